"""Calls for those who ask for their place back, and for the staff who answer them."""

from django.http import HttpRequest, HttpResponse
from pydantic import Field

from tilts.access.actors import Role, party_to
from tilts.boards import claims as board
from tilts.commands import claims
from tilts.fields.values import Values
from tilts.notify import presence

from .door import actor, answer, parse_body, route, tourney_for


class Ticket(Values):
    ticket: str = Field(max_length=100)


@route("GET", "/tourneys/{code}/claims")
def waiting(request: HttpRequest, code: str) -> HttpResponse:
    """Those who ask for their place back, with the words that their screens show. For the host or the herald."""
    night = tourney_for(request, code, Role.STAFF)
    host = bool(party_to(night, actor(request)).roles & Role.HOST)
    return answer({"claims": [each._asdict() for each in board.waiting(night, presence.present(code), host=host)]})


@route("POST", "/tourneys/{code}/collect", takes=Ticket, public=True)
def collect(request: HttpRequest, code: str) -> HttpResponse:
    """The `state` of a claim: asked, refused, or granted with its `key`. For whoever has its ticket."""
    return answer(claims.outcome(tourney_for(request, code), parse_body(request, Ticket).ticket))
