"""Pages for those who run a tourney."""

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from tilts.access import links, lookup
from tilts.access.actors import Role
from tilts.addresses import site_address
from tilts.boards import discord, ledger
from tilts.boards.knights import nameplates
from tilts.commands import sightings, tourneys
from tilts.commands.catalogue import Confirmation
from tilts.models import Favour, Jouster, Phase
from tilts.paths import url
from tilts.rules import draws

from .forms import posted_params
from .jinja import qr
from .visits import go, visit

SVG = "http://www.w3.org/2000/svg"


@require_safe
def dashboard(request: HttpRequest, code: str) -> HttpResponse:
    return visit(request, code, Role.HOST).live_page("run/dashboard.html", "host")


@require_safe
def desk(request: HttpRequest, code: str) -> HttpResponse:
    return visit(request, code, Role.STAFF).live_page("run/desk.html", "desk")


@csp_replace({"frame-ancestors": ["'self'"]})  # type: ignore[arg-type]  # its hints allow a view no arguments
@xframe_options_sameorigin
@require_safe
def small_desk(request: HttpRequest, code: str) -> HttpResponse:
    """For a little window that stays on top of the game. That has no address of its own, so it frames this page."""
    return visit(request, code, Role.STAFF).live_page("run/small_desk.html", "desk")


@require_safe
def discord_channel(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    return here.page("run/discord.html", delivery=discord.delivery(here.night))


@require_safe
def tokens(request: HttpRequest, code: str) -> HttpResponse:
    return visit(request, code, Role.HOST).live_page("run/ledger.html", "ledger")


@require_safe
def settings(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    night = here.night
    seat = draws.leader(night.draw()) if night.tourney.phase == Phase.TILT else None
    leader = None if seat is None else nameplates(night)[night.tourney.seats[seat]]
    return here.page("run/settings.html", leader=leader)


@require_POST
def delete(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.OWNER)
    params = posted_params(request, Confirmation)
    tourneys.delete(here.party.actor, here.night.code, params)
    return go(request, url("tourneys"))


@require_safe
def seeding(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    seeds = {knight: seed for seed, knight in enumerate(here.night.tourney.hand_seeding)}
    field = sorted(here.night.drawn_now(), key=lambda knight: seeds.get(knight.id, len(seeds)))
    return here.page("run/seeding.html", field=[nameplates(here.night)[knight.id] for knight in field])


@require_safe
def knight(request: HttpRequest, code: str, jouster_id: str) -> HttpResponse:
    here = visit(request, code, Role.STAFF)
    night = here.night
    tourney = night.tourney
    return here.page(
        "run/knight.html",
        knight=lookup.row(night, Jouster, jouster_id),
        seated=jouster_id in tourney.seats,
        crowned=tourney.champion_id == jouster_id,
        earned=tourney.virtue,
        my_post=next(iter(here.party.posts)),
        reserves=night.reserves(),
        named=nameplates(night),
    )


@require_safe
def champion(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    return here.page("run/champion.html", knight=here.night.host_champion)


@require_safe
def cards(request: HttpRequest, code: str) -> HttpResponse:
    """Private links, each on a card. They appear on no page that is meant to be left open."""
    here = visit(request, code, Role.HOST)
    night = here.night
    only = request.GET.get("knight")
    if only:
        chosen = [lookup.row(night, Jouster, only)]
    else:
        chosen = [each for each in night.jousters.values() if not each.computer]
    cards = [(nameplates(night)[each.id], links.of_jouster(each).path) for each in chosen]
    sightings.note_page(night, here.party, map(links.of_jouster, chosen))
    return here.page("run/cards.html", cards=cards, single=only)


@require_safe
def card_code(request: HttpRequest, code: str, jouster_id: str) -> HttpResponse:
    """Fetched one by one, since drawing a whole field's codes would hold the page up."""
    here = visit(request, code, Role.HOST)
    jouster = lookup.row(here.night, Jouster, jouster_id)
    link = site_address(request).url + here.private_link(links.of_jouster(jouster))
    return HttpResponse(qr(link).replace(Markup("<svg"), Markup(f'<svg xmlns="{SVG}"')), content_type="image/svg+xml")


@require_safe
def token(request: HttpRequest, code: str, favour_id: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    found = lookup.row(here.night, Favour, favour_id)
    link = here.private_link(links.of_giver(found))
    knights = ledger.unfavoured(here.night)
    return here.page("run/token.html", token=ledger.token(here.night, found), link=link, knights=knights)
