"""Calls for seasons, knights' pages and the public roll of honour."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from tilts.boards import careers, honour
from tilts.boards import seasons as board
from tilts.commands import hosts, seasons
from tilts.files.seasons import table_csv

from . import answers
from .door import actor, answer, parse_body, route
from .reading import tourney_for


def _plain(value: Any) -> Any:
    """Named tuples as objects."""
    if hasattr(value, "_asdict"):
        return {name: _plain(part) for name, part in value._asdict().items()}
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else value


@route("POST", "/seasons", takes=seasons.SeasonName, gives=answers.Created)
def create(request: HttpRequest) -> HttpResponse:
    """Makes a season, and gives its `code`. For any host."""
    hosts.require_host(actor(request))
    return answer(seasons.create(actor(request), parse_body(request, seasons.SeasonName)))


@route("GET", "/seasons")
def mine(request: HttpRequest) -> HttpResponse:
    """This host's seasons."""
    found = board.of_host(hosts.require_account(actor(request)))
    return answer({"seasons": list(found.values("code", "name", "is_closed"))})


@route("GET", "/seasons/{code}", public=True)
def season(request: HttpRequest, code: str) -> HttpResponse:
    """The season's `table` of knights, its houses, its race and its nights."""
    return answer(_plain(board.overview(seasons.find(code, actor(request)))))


@route("GET", "/seasons/{code}/table.csv", gives="text/csv", public=True)
def table(request: HttpRequest, code: str) -> HttpResponse:
    """The season's table, for a spreadsheet."""
    return table_csv(seasons.find(code, actor(request)))


def _offer(verb: str, action: seasons.Action) -> None:
    def act(request: HttpRequest, code: str) -> HttpResponse:
        season = seasons.own(code, actor(request))
        return answer(action.do(season, parse_body(request, action.params)))

    description = f"{action.do.__doc__} For the host who made it."
    route("POST", f"/seasons/{{code}}/{verb}", takes=action.params, gives=answers.Done, description=description)(act)


for _verb, _action in seasons.ACTIONS.items():
    _offer(_verb, _action)


@route("GET", "/seasons/{code}/careers/{id}", public=True)
def career_in_season(request: HttpRequest, code: str, id: str) -> HttpResponse:
    """A lasting knight's record, from this season and its host's listed tourneys."""
    return answer(_plain(careers.career(careers.from_season(seasons.find(code, actor(request))), id)))


@route("GET", "/tourneys/{code}/careers/{id}", public=True)
def career_in_tourney(request: HttpRequest, code: str, id: str) -> HttpResponse:
    """A lasting knight's record, from this tourney, its season and its host's listed tourneys."""
    return answer(_plain(careers.career(careers.from_tourney(tourney_for(request, code)), id)))


@route("GET", "/careers/{id}")
def whole_career(request: HttpRequest, id: str) -> HttpResponse:
    """A lasting knight's record, from all of this host's tourneys."""
    return answer(_plain(careers.career(careers.of_host(hosts.require_account(actor(request))), id)))


@route("POST", "/honours", takes=seasons.Publicity)
def publish(request: HttpRequest) -> HttpResponse:
    """Makes this host's roll of honour public and gives its `code`, or private again."""
    hosts.require_host(actor(request))
    return answer(seasons.publish_honours(actor(request), parse_body(request, seasons.Publicity)))


@route("GET", "/honours/{code}", public=True)
def public_honours(request: HttpRequest, code: str, page: int = 0) -> HttpResponse:
    """A public roll of honour. It has the codes of listed tourneys only."""
    host_id = seasons.find_honours(code, actor(request))
    champions = honour.public_champions(host_id, page)
    knights = honour.records(host_id, page)
    return answer(
        {"champions": _plain(champions.rows), "knights": _plain(knights.rows), "more": champions.more or knights.more}
    )
