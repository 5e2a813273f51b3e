"""The crowd's pages, and the two addresses that every live page falls back on when it has no socket."""

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.views.decorators.http import require_POST, require_safe

from tilts import commands, wording
from tilts.access import lookup
from tilts.boards import bout_log, brackets, cards, contests, odds, play_by_play, regions, screens
from tilts.commands import corrections
from tilts.commands.catalogue import named
from tilts.models import Bout, BoutState
from tilts.notify import presence
from tilts.paths import url
from tilts.refusals import Missing
from tilts.voice import stakes

from .errors import is_htmx, wants_json
from .forms import changed_fields, form_fields
from .visits import actor_of, asked_next, go, require_spelling, visit


@require_safe
def crowd(request: HttpRequest, code: str, layout: str = "crowd") -> HttpResponse:
    here = visit(request, code)
    return here.live_page(f"crowd/{layout}.html", "crowd", starts_at=here.night.tourney.starts_at)


@require_safe
def bout(request: HttpRequest, code: str, bout_id: str) -> HttpResponse:
    here = visit(request, code)
    night = here.night
    found = lookup.row(night, Bout, bout_id)
    called = all(found.knights) and found.state in (BoutState.LIVE, BoutState.DONE)
    about = {"id": found.id, "title": found.title, "step": found.step, "game": night.game_of(found) or ""}
    log = bout_log.lines(night, found)
    return here.page(
        "crowd/bout.html",
        log=log,
        ruling=bout_log.ruling(found, log),
        contest=contests.running_score(night, found),
        series=stakes.same_series(night, found),
        slot=brackets.slot(night, found),
        about=about | {"undo": wording.UNDO_BUTTONS[corrections.undoes(found)]},
        ended_early=night.tourney.ended_early,
        score=cards.score(night, found) if called else None,
        plays=play_by_play.replay(night, found),
        victory=play_by_play.victory(night, found),
    )


@require_safe
def now(request: HttpRequest, code: str, screen: str) -> HttpResponse:
    """The whole screen as one frame. With `v`, nothing if that is still the crowd's version."""
    if screen not in screens.SCREENS:
        raise Missing("There is no such screen.")
    here = visit(request, code, screens.SCREENS[screen].allowed)
    night = here.night
    party = here.party
    version = night.tourney.version

    def frame() -> str:
        return regions.whole(version, screens.board(screen, night, party))

    if screen == "crowd" and request.GET.get("v") == str(version):
        return HttpResponse(status=204)
    if screen == "ride" and party.jouster:
        presence.report(night.code, [party.jouster.id])
    body = night.remember("whole", (version, odds.computed), frame) if screen == "crowd" else frame()
    return HttpResponse(body, content_type="application/json")


@require_POST
def do(request: HttpRequest, code: str) -> HttpResponse:
    """Any command. `do` is its name, then the fields that its button carries as a query string."""
    name, _, query = request.POST.get("do", "").partition("?")
    carried = QueryDict(query)
    actor = actor_of(request)
    code = lookup.admit(code, actor)
    require_spelling(request, code)
    command = named(name)
    fields = form_fields(command.params, request.POST, carried)
    if command.params and command.edits:
        fields = changed_fields(command.params, fields, request.POST)
    fields["expires"] = carried.get("expires")
    answer = commands.run(name, actor, code, carried.get("id") or request.POST.get("id", ""), fields)
    then = asked_next(request)
    if not wants_json(request) or (then and is_htmx(request)):
        return go(request, then or url("crowd", code))
    return JsonResponse(answer)
