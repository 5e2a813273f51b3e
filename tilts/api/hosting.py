"""Calls that make or delete whole tourneys, or concern a host's account."""

from django.http import HttpRequest, HttpResponse

from tilts.access import lookup, rates
from tilts.access.actors import Role
from tilts.boards import hosting
from tilts.commands import hosts, tourneys
from tilts.commands.catalogue import Confirmation

from . import answers
from .door import actor, answer, parse_body, route, tourney_for


@route("POST", "/tourneys", takes=tourneys.NewTourney, gives=answers.Created)
def create(request: HttpRequest) -> HttpResponse:
    """Makes a tourney, and gives its `code`. For any host."""
    hosts.require_host(actor(request))
    created = tourneys.create(actor(request), parse_body(request, tourneys.NewTourney))
    rates.note_tried(actor(request).address, created["code"])
    return answer(created)


@route("GET", "/tourneys")
def mine(request: HttpRequest, page: int = 0) -> HttpResponse:
    """The tourneys that this host runs or shares, newest first, fifty to a page."""
    rows = hosting.hosted_by(hosts.require_account(actor(request)), page).rows
    return answer({"tourneys": [row._asdict() for row in rows]})


@route("POST", "/tourneys/{code}/delete", takes=Confirmation, gives=answers.Done)
def delete(request: HttpRequest, code: str) -> HttpResponse:
    """Deletes the tourney and all that it holds. For the host who made it."""
    code = tourney_for(request, code, Role.OWNER).code
    return answer(tourneys.delete(actor(request), code, parse_body(request, Confirmation)))


@route("POST", "/friendlies", takes=tourneys.Friendly, gives=answers.FriendlyBout)
def friendly(request: HttpRequest) -> HttpResponse:
    """Starts a single bout with no bracket, and gives both knights' keys. For any host."""
    hosts.require_host(actor(request))
    return answer(tourneys.create_friendly(actor(request), parse_body(request, tourneys.Friendly)))


@route("POST", "/tourneys/{code}/practice", takes=tourneys.Practice, gives=answers.PracticeBout, public=True)
def practice(request: HttpRequest, code: str) -> HttpResponse:
    """Starts a bout against the computer, which leaves no record. For anyone with the code."""
    code = lookup.admit(code, actor(request))
    return answer(tourneys.create_practice(actor(request), code, parse_body(request, tourneys.Practice)))


@route("GET", "/champions")
def champions(request: HttpRequest) -> HttpResponse:
    """This host's past champions, and the Virtue that each earned."""
    found = hosting.past_champions(hosts.require_account(actor(request)))
    return answer({"champions": [each._asdict() for each in found]})


@route("GET", "/keys")
def keys(request: HttpRequest) -> HttpResponse:
    """This host's API keys, without the keys themselves."""
    found = hosting.api_keys(hosts.require_account(actor(request)))
    return answer({"keys": list(found.values("id", "label", "created_at"))})


@route("POST", "/keys", takes=hosts.KeyLabel, gives=answers.NewKey)
def new_key(request: HttpRequest) -> HttpResponse:
    """Makes an API key, which is shown this once."""
    hosts.require_account(actor(request))
    return answer(hosts.new_key(actor(request), parse_body(request, hosts.KeyLabel)))


@route("DELETE", "/keys/{id}", gives=answers.Done)
def revoke_key(request: HttpRequest, id: str) -> HttpResponse:
    """Revokes an API key."""
    hosts.revoke_key(actor(request), id)
    return answer({"ok": True})


@route("POST", "/invitations", gives=answers.Invitation)
def invite(request: HttpRequest) -> HttpResponse:
    """Gives a link that makes one person a host."""
    return answer(hosts.invite_host(actor(request)))


@route("DELETE", "/invitations/{id}", gives=answers.Done)
def cancel_invitation(request: HttpRequest, id: str) -> HttpResponse:
    """Cancels an invitation that has not been used."""
    hosts.cancel_invitation(actor(request), id)
    return answer({"ok": True})
