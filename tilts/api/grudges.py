"""Calls for a knight's grudge matches. Challenging, accepting and declining are commands."""

from django.http import HttpRequest, HttpResponse

from tilts.access import lookup
from tilts.access.actors import Role, party_to
from tilts.boards import grudges as board
from tilts.commands import grudges

from . import answers
from .door import actor, answer, route, tourney_for


@route("GET", "/tourneys/{code}/grudges")
def challenges(request: HttpRequest, code: str) -> HttpResponse:
    """This knight's `challenges`, and the `rivals` whom they may challenge. For a jouster."""
    night = tourney_for(request, code, Role.JOUSTER)
    jouster = party_to(night, actor(request)).jouster
    assert jouster is not None
    own = [each._asdict() | {"rival": each.rival.id} for each in board.challenges(night, jouster.id)]
    return answer({"challenges": own, "rivals": [each.id for each in board.rivals(night, jouster.id)]})


@route("POST", "/tourneys/{code}/grudge", gives=answers.PracticeBout)
def take_place(request: HttpRequest, code: str) -> HttpResponse:
    """The `bout` of this knight's accepted grudge match, and their `key` to it. For a jouster."""
    return answer(grudges.take_place(actor(request), lookup.admit(code, actor(request))))
