"""The leaderboard of picks."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role, party_to
from tilts.boards import picks as board
from tilts.commands.picks import picker_of

from .door import actor, answer, route, tourney_for


@route("GET", "/tourneys/{code}/picks", public=True)
def leaderboard(request: HttpRequest, code: str) -> HttpResponse:
    """The `table` of pickers, best first. With a picker's key, their `own` score, rank and picks too."""
    night = tourney_for(request, code)
    party = party_to(night, actor(request))
    picker = picker_of(night, party)
    rows = board.table(night, host=bool(party.roles & Role.HOST))
    return answer({"table": [row._asdict() for row in rows], "own": board.own(night, picker) if picker else None})
