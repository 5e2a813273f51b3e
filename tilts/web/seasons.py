"""The pages that outlast a night: seasons, knights' records and the roll of honour."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from tilts.addresses import site_address
from tilts.boards import careers, honour
from tilts.boards import seasons as board
from tilts.commands import seasons
from tilts.files import downloads
from tilts.paths import url
from tilts.refusals import Missing

from .forms import posted_params
from .visits import actor_of, asked_number, get_or_post, go, host_of, show, unlisted, visit

ROWS = 100
NIGHTS = 30


def _career(request: HttpRequest, career: careers.Career, *, back: str, back_to: str) -> HttpResponse:
    return unlisted(show(request, "records/career.html", career=career, back=back, back_to=back_to))


@get_or_post
def mine(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    if request.method == "POST":
        return go(request, url("season", seasons.create(actor, posted_params(request, seasons.SeasonName))["code"]))
    return show(request, "host/seasons.html", seasons=list(board.of_host(host_id)))


@require_safe
def season(request: HttpRequest, season_code: str) -> HttpResponse:
    actor = actor_of(request)
    found = seasons.find(season_code, actor)
    page = show(
        request,
        "records/season.html",
        season=board.overview(found),
        is_host=actor.host_id == found.host_id,
        address=site_address(request),
        rows=asked_number(request, "rows", ROWS),
        nights=asked_number(request, "nights", NIGHTS),
    )
    return unlisted(page)


@require_POST
def change(request: HttpRequest, season_code: str) -> HttpResponse:
    found = seasons.own(season_code, host_of(request).actor)
    verb = request.POST.get("do", "")
    if verb not in seasons.ACTIONS:
        raise Missing("There is no such command.")
    action = seasons.ACTIONS[verb]
    action.do(found, posted_params(request, action.params))
    return go(request, url("seasons") if verb == "delete" else url("season", season_code))


@require_safe
def table(request: HttpRequest, season_code: str) -> HttpResponse:
    return downloads.season_table(seasons.find(season_code, actor_of(request)))


@require_safe
def career_in_season(request: HttpRequest, season_code: str, knight_id: str) -> HttpResponse:
    found = seasons.find(season_code, actor_of(request))
    career = careers.career(careers.from_season(found), knight_id)
    return _career(request, career, back=found.name, back_to=url("season", found.code))


@require_safe
def career_in_tourney(request: HttpRequest, code: str, knight_id: str) -> HttpResponse:
    here = visit(request, code)
    career = careers.career(careers.from_tourney(here.night), knight_id)
    return _career(request, career, back=here.night.tourney.name, back_to=here.url("crowd"))


@require_safe
def whole_career(request: HttpRequest, knight_id: str) -> HttpResponse:
    career = careers.career(careers.of_host(host_of(request).id), knight_id)
    return _career(request, career, back="Roll of honour", back_to=url("roll-of-honour"))


@get_or_post
def own_honours(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    if request.method == "POST":
        seasons.publish_honours(actor, posted_params(request, seasons.Publicity))
        return go(request, request.path)
    return show(
        request,
        "records/honour.html",
        champions=honour.champions(host_id, asked_number(request, "champions", 0)),
        knights=honour.records(host_id, asked_number(request, "knights", 0)),
        is_host=True,
        code=honour.public_code(host_id),
        address=site_address(request),
    )


@require_safe
def public_honours(request: HttpRequest, honours_code: str) -> HttpResponse:
    host_id = seasons.find_honours(honours_code, actor_of(request))
    champions = honour.public_champions(host_id, asked_number(request, "champions", 0))
    knights = honour.records(host_id, asked_number(request, "knights", 0))
    return unlisted(show(request, "records/honour.html", champions=champions, knights=knights, is_host=False))
