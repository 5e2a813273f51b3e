"""Pages for jousters and for those who give favours."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from tilts import commands
from tilts.access import links
from tilts.access.actors import Role
from tilts.access.keys import Holder
from tilts.boards import grudges as grudge_board
from tilts.boards import prospects
from tilts.commands import grudges, registry, tourneys
from tilts.commands.catalogue import Answer, named
from tilts.models import BoutState
from tilts.models.discord import discord_id_of
from tilts.models.favour import CANCELLED
from tilts.paths import url
from tilts.refusals import Refusal

from . import returning
from .forms import form_fields, posted_params
from .visits import Visit, get_or_post, grant, visit


def _lost_place(here: Visit, holder: Holder) -> str:
    """Of a browser that lacks this place: "removed", "relinked" if a new key holds it, or "" if it never had one."""
    badge = next((each for each in here.party.actor.badges if each.holder is holder), None)
    if badge is None:
        return ""
    return "relinked" if badge.id in here.night.jousters or badge.id in here.night.favours else "removed"


def _sign_up(here: Visit, name: str, template: str, then: str, **context: object) -> HttpResponse:
    """A form that wins its sender a key. A refusal shows it again, as it was typed."""
    request = here.request
    refusal = None
    if request.method == "POST":
        try:
            fields = form_fields(named(name).params, request.POST)
            answer = commands.run(name, here.party.actor, here.night.code, fields=fields)
            return grant(redirect(here.url(then)), here.night.code, answer["key"])
        except Refusal as error:
            refusal = error
    return here.page(template, typed=request.POST, refusal=refusal, **context)


@get_or_post
def join(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    if here.party.jouster:
        return redirect(here.url("ride"))
    return _sign_up(here, "tourneys.join", "ride/join.html", "ride", lost=_lost_place(here, Holder.JOUSTER))


@require_safe
def ride(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    if here.party.jouster is None:
        return redirect(here.url("crowd" if "or-watch" in request.GET else "join"))
    parent = here.night.tourney.parent_id
    is_grudge = grudges.is_match(here.night)
    page = here.live_page("ride/ride.html", "ride", parent=parent, is_grudge=is_grudge)
    return returning.remember_seat(here, page)


@require_safe
def profile(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    if not here.party.jouster and _lost_place(here, Holder.JOUSTER) == "removed":
        return redirect(here.url("join"))
    here.party.require(Role.JOUSTER)
    fixed = registry.is_fixed(here.night, here.jouster)
    own_link = here.private_link(links.of_jouster(here.jouster))
    return here.page("ride/profile.html", knight=here.jouster, fixed=fixed, own_link=own_link)


@require_safe
def discord_ping(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.JOUSTER)
    return here.page("ride/discord.html", knight=here.jouster, user_id=discord_id_of(here.jouster))


@require_safe
def summons(request: HttpRequest, code: str) -> HttpResponse:
    """For a jouster away from their seat: whether the lists want them, and whether their grudge match is still on."""
    here = visit(request, code)
    own = prospects.own_bouts(here.night, here.party.jouster.id if here.party.jouster else "")
    state = here.night.bouts[own.coming].state if own.coming else None
    soon = state == BoutState.READY and prospects.is_next(here.night, own.ahead)
    match = request.GET.get("match")
    is_off = bool(match and not grudges.is_on(here.night, match))
    return here.page("ride/summons.html", called=state == BoutState.LIVE, soon=soon, is_off=is_off)


def _to_side_bout(place: Answer) -> HttpResponse:
    seconds = tourneys.PRACTICE_LASTS.total_seconds()  # a browser keeps only so many cookies for one site
    return grant(redirect(url("ride", place["code"])), place["code"], place["key"], seconds)


@get_or_post
def practice(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    if request.method != "POST":
        return here.page("ride/practice.html")
    params = posted_params(request, tourneys.Practice)
    return _to_side_bout(tourneys.create_practice(here.party.actor, here.night.code, params))


@get_or_post
def grudge(request: HttpRequest, code: str) -> HttpResponse:
    """Lists the knights who can be challenged. Posting leads to the match that has been agreed."""
    here = visit(request, code, Role.JOUSTER)
    if request.method == "POST":
        return _to_side_bout(grudges.take_place(here.party.actor, here.night.code))
    return here.page("ride/grudge.html", rivals=grudge_board.rivals(here.night, here.jouster.id))


@get_or_post
def favour(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    token = here.party.favour
    if token and token.state not in CANCELLED:
        if request.method == "POST":
            return redirect(request.path)
        own_link = here.private_link(links.of_giver(token))
        return here.live_page(
            "ride/favour.html", "favour", token=token.id, description=token.description, own_link=own_link
        )
    lost = token.state if token else _lost_place(here, Holder.GIVER)
    barred = here.night.no_tokens_because()
    return _sign_up(here, "tourneys.ask", "ride/ask.html", "favour", lost=lost, barred=barred)
