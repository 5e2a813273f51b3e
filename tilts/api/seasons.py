"""Calls for seasons, knights' pages and the roll of honour."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from tilts.boards import careers, honour
from tilts.boards import seasons as board
from tilts.boards.paging import Page
from tilts.commands import hosts, seasons
from tilts.files import downloads

from . import answers
from .door import actor, answer, parse_body, route, tourney_for


def _as_objects(value: Any) -> Any:
    """Named tuples as objects."""
    if hasattr(value, "_asdict"):
        return {name: _as_objects(part) for name, part in value._asdict().items()}
    return [_as_objects(part) for part in value] if isinstance(value, list | tuple) else value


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
    return answer(_as_objects(board.overview(seasons.find(code, actor(request)))))


@route("GET", "/seasons/{code}/table.csv", gives="text/csv", public=True)
def table(request: HttpRequest, code: str) -> HttpResponse:
    """The season's table, for a spreadsheet."""
    return downloads.season_table(seasons.find(code, actor(request)))


def _add_action_route(verb: str, action: seasons.Action) -> None:
    def act(request: HttpRequest, code: str) -> HttpResponse:
        season = seasons.own(code, actor(request))
        return answer(action.do(season, parse_body(request, action.params)))

    description = f"{action.do.__doc__} For the host who made it."
    route("POST", f"/seasons/{{code}}/{verb}", takes=action.params, gives=answers.Done, description=description)(act)


for _verb, _action in seasons.ACTIONS.items():
    _add_action_route(_verb, _action)


@route("GET", "/seasons/{code}/careers/{id}", public=True)
def career_in_season(request: HttpRequest, code: str, id: str) -> HttpResponse:
    """A lasting knight's record, from this season and its host's listed tourneys."""
    return answer(_as_objects(careers.career(careers.from_season(seasons.find(code, actor(request))), id)))


@route("GET", "/tourneys/{code}/careers/{id}", public=True)
def career_in_tourney(request: HttpRequest, code: str, id: str) -> HttpResponse:
    """A lasting knight's record, from this tourney, its season and its host's listed tourneys."""
    return answer(_as_objects(careers.career(careers.from_tourney(tourney_for(request, code)), id)))


@route("GET", "/careers/{id}")
def whole_career(request: HttpRequest, id: str) -> HttpResponse:
    """A lasting knight's record, from all of this host's tourneys."""
    return answer(_as_objects(careers.career(careers.of_host(hosts.require_account(actor(request))), id)))


def _honours(champions: Page[Any], knights: Page[honour.Record]) -> HttpResponse:
    more = champions.more or knights.more
    return answer({"champions": _as_objects(champions.rows), "knights": _as_objects(knights.rows), "more": more})


@route("GET", "/honours")
def honours(request: HttpRequest, page: int = 0) -> HttpResponse:
    """This host's champions, and each knight's record across their tourneys: fifty of each to a page."""
    host_id = hosts.require_account(actor(request))
    return _honours(honour.champions(host_id, page), honour.records(host_id, page))


@route("POST", "/honours", takes=seasons.Publicity)
def publish(request: HttpRequest) -> HttpResponse:
    """Makes this host's roll of honour public and gives its `code`, or private again."""
    hosts.require_host(actor(request))
    return answer(seasons.publish_honours(actor(request), parse_body(request, seasons.Publicity)))


@route("GET", "/honours/{code}", public=True)
def public_honours(request: HttpRequest, code: str, page: int = 0) -> HttpResponse:
    """A public roll of honour. It has the codes of listed tourneys only."""
    host_id = seasons.find_honours(code, actor(request))
    return _honours(honour.public_champions(host_id, page), honour.records(host_id, page))
