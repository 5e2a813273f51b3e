"""Calls for a host's roll of lasting knights."""

from django.http import HttpRequest, HttpResponse

from tilts.access.lookup import spelt
from tilts.boards import roll as board
from tilts.commands import hosts, roll
from tilts.commands.catalogue import Confirmation
from tilts.models.roll import KnightState, LastingKnight, earned_virtues

from . import answers
from .door import actor, answer, parse_body, route


def _own_knight(request: HttpRequest, id: str) -> LastingKnight:
    """Asked before a body is read, so that whoever may not make the call is told that instead."""
    return roll.find(hosts.require_account(actor(request)), id)


@route("GET", "/knights")
def knights(request: HttpRequest, search: str = "", tourney: str = "") -> HttpResponse:
    """This host's lasting knights, by name. `search` is part of a name or house; `tourney` is a code."""
    found = board.lines(hosts.require_account(actor(request)), search)
    if tourney:
        entered = board.knights_of(spelt(tourney))
        found = [each for each in found if each.id in entered]
    return answer({"knights": [each._asdict() for each in found]})


@route("GET", "/knights/{id}")
def knight(request: HttpRequest, id: str) -> HttpResponse:
    """What a knight brings to their next night, the Virtues that they have earned, and their entries."""
    found = _own_knight(request, id)
    return answer(
        {
            "id": found.id,
            **found.likeness,
            "retired": found.state == KnightState.RETIRED,
            "virtues": earned_virtues(found.id),
            "entries": [each._asdict() for each in board.appearances(found)],
            "merged": [{"id": each.id, "name": each.name, "house": each.house} for each in board.merged_into(found)],
        }
    )


@route("POST", "/knights/{id}/merge", takes=roll.Merging)
def merge(request: HttpRequest, id: str) -> HttpResponse:
    """Makes another knight's nights, titles and links this one's."""
    _own_knight(request, id)
    return answer(roll.merge(actor(request), id, parse_body(request, roll.Merging)))


@route("POST", "/knights/{id}/part", takes=roll.Parting)
def part(request: HttpRequest, id: str) -> HttpResponse:
    """Undoes a merging, or makes a new knight of some entries. Gives that knight's `id`."""
    _own_knight(request, id)
    return answer(roll.part(actor(request), id, parse_body(request, roll.Parting)))


@route("POST", "/knights/{id}/retire", takes=roll.Retirement, gives=answers.Done)
def retire(request: HttpRequest, id: str) -> HttpResponse:
    """Retires a knight, who keeps their record but cannot be entered, or brings them back."""
    _own_knight(request, id)
    return answer(roll.retire(actor(request), id, parse_body(request, roll.Retirement)))


@route("POST", "/knights/{id}/delete", takes=Confirmation, gives=answers.Done)
def delete(request: HttpRequest, id: str) -> HttpResponse:
    """Deletes a knight, and wipes their name, arms and words from every tourney."""
    _own_knight(request, id)
    return answer(roll.delete(actor(request), id, parse_body(request, Confirmation)))


@route("POST", "/knights/{id}/link")
def link(request: HttpRequest, id: str) -> HttpResponse:
    """Gives the knight's own `key` and `link`, which serve at every tourney of this host's."""
    return answer(roll.link(actor(request), id))


@route("POST", "/knights/{id}/relink")
def relink(request: HttpRequest, id: str) -> HttpResponse:
    """Gives a fresh link. No earlier link or device can ride again as this knight."""
    return answer(roll.relink(actor(request), id))
