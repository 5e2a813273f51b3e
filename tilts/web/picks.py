"""The whole leaderboard, and what a page asks in order to pick."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from tilts import commands
from tilts.access import links
from tilts.access.actors import Actor, party_to
from tilts.access.keys import Badge
from tilts.boards import picks as board
from tilts.commands.picks import picker_of
from tilts.models.night import load
from tilts.paths import url
from tilts.refusals import Missing

from .errors import is_htmx, wants_json
from .visits import get_or_post, go, grant, show, visit

ROWS_SHOWN = 300


@get_or_post
def leaderboard(request: HttpRequest, code: str) -> HttpResponse:
    """Posting to it gives a name, or changes one."""
    here = visit(request, code)
    night = here.night
    if request.method == "POST":
        fields = {"name": request.POST.get("name", "")}
        key = commands.run("tourneys.spectate", here.party.actor, night.code, fields=fields)["key"]
        as_data = wants_json(request) and not is_htmx(request)
        response = JsonResponse({"ok": True}) if as_data else go(request, request.path)
        return grant(response, night.code, key)
    picker = picker_of(night, here.party)
    return here.page(
        "crowd/picks.html",
        rows=board.table(night, host=here.holds("HOST"), most=ROWS_SHOWN),
        most=ROWS_SHOWN,
        picker=picker,
        own=board.own(night, picker) if picker else None,
        own_link=links.of_spectator(picker).path if picker and not picker.jouster_id else "",
    )


def own_link(request: HttpRequest, badge: Badge) -> HttpResponse:
    """Brings a spectator's name and points to this browser."""
    night = load(badge.generation)
    picker = picker_of(night, party_to(night, Actor(badges=(badge,))))
    if picker is None:
        raise Missing("The host has taken that name off the leaderboard.")
    if request.method == "POST":
        return grant(redirect(url("crowd", night.code)), night.code, badge.key)
    return show(request, "site/picker_link.html", tourney=night.tourney.name, name=picker.name)


@require_safe
def own(request: HttpRequest, code: str) -> HttpResponse:
    """The crowd's pages set no cookie until somebody picks, so this is where they get a token to post with."""
    here = visit(request, code)
    picker = picker_of(here.night, here.party)
    own = board.own(here.night, picker) if picker and board.are_on(here.night) else None
    return JsonResponse({"token": get_token(request), "named": bool(picker or here.party.jouster), "own": own})
