"""The page on which somebody asks for their seat, token, desk or points back, and waits for the answer."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from tilts import addresses, commands
from tilts.access.keys import Holder, read_badge
from tilts.boards.claims import name_of
from tilts.commands import claims
from tilts.refusals import Missing, Refusal

from . import returning
from .entrance import LANDINGS
from .errors import is_htmx
from .visits import Visit, get_or_post, go, grant, keeping, visit, way_back

TICKET = "claim"
TICKET_SECONDS = 6 * 3600
LOOK_SECONDS = 3


def _ticket(here: Visit) -> str:
    return here.request.COOKIES.get(TICKET, "")


def _ask(here: Visit) -> HttpResponse:
    """The form for signing up posts here too, with more fields."""
    form = here.request.POST
    fields = {name: form[name] for name in claims.Claimant.model_fields if form.get(name)}
    fields["ticket"] = _ticket(here)
    asked = commands.run("tourneys.claim", here.party.actor, here.night.code, fields=fields)
    response = redirect(way_back(here.night.code, form.get("place") or "jouster"))
    response.set_cookie(TICKET, asked["ticket"], **keeping(here.url("thats-me"), TICKET_SECONDS))
    return response


def _take_place(here: Visit, key: str) -> HttpResponse:
    badge = read_badge(key)
    assert badge is not None
    if badge.holder is Holder.KNIGHT:
        response = returning.remember(here.request, go(here.request, here.url("join")), badge)
    else:
        landing = LANDINGS.get(badge.holder, "crowd")
        response = grant(go(here.request, here.url(landing)), here.night.code, key)
    response.delete_cookie(TICKET, here.url("thats-me"))
    return response


def _outcome(here: Visit) -> commands.Answer:
    try:
        return claims.outcome(here.night, _ticket(here))
    except Missing:
        return {"state": ""}


@get_or_post
def thats_me(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    refusal = None
    if request.method == "POST":
        try:
            return _ask(here)
        except Refusal as error:
            refusal = error
    outcome = _outcome(here)
    if "key" in outcome:
        return _take_place(here, outcome["key"])
    if is_htmx(request):
        return HttpResponse(status=204) if outcome["state"] == "asked" else go(request, request.get_full_path())
    people = [each for each in here.night.public_entries() if not each.computer]
    asked = claims.of_ticket(here.night, _ticket(here))
    tunnel = addresses.tunnel_of(request)  # it may count each request against a month's allowance
    return here.page(
        "ride/thats_me.html",
        outcome=outcome,
        asked_for=name_of(here.night, asked) if asked else "",
        look_seconds=tunnel.players_pace.longest_wait if tunnel else LOOK_SECONDS,
        refusal=refusal,
        place=request.POST.get("place") or request.GET.get("place", "jouster"),
        typed=request.POST,
        knights={each.id: here.night.label(each.id) for each in people},
    )
