"""Deals each use of a phrase the next of its wordings, as it happens.

The night counts each phrase's uses, and a bout keeps the turns that it was dealt. So no wording comes again while
another is unused, however the lists interleave, and telling a bout needs nothing from any other.
"""

from collections.abc import Iterable

from tilts.models import Bout
from tilts.models.bout import blank_bout
from tilts.models.night import Night

from . import bouts
from .cast import cast
from .ceremony import first_turn
from .games import REHEARSALS
from .speaker import Rehearser, Speaker


def _rehearse(speaker: Speaker, night: Night, bout: Bout, was: Bout) -> None:
    """Says whatever is new, only to learn which phrases it needs."""
    if bout.setup and not was.setup:
        bouts.call(speaker, night, bout)
    if bout.setup and bout.moves is not was.moves:
        REHEARSALS[bout.setup["game"]](speaker, bout.position)
    if (bout.by, bout.winner_id) != (was.by, was.winner_id):
        bouts.victory(speaker, night, bout)
        bouts.contest_score(speaker, night, bout)


def deal(before: Night, night: Night, changed: Iterable[Bout]) -> None:
    """Writes to the changed bouts and to the tourney, which must be a command's own copies."""
    tourney = night.tourney
    if night.entries_stamp == before.entries_stamp:
        cast(before)  # which remembers it, as `night` cannot
    for bout in changed:
        speaker = Rehearser()
        _rehearse(speaker, night, bout, before.bouts.get(bout.id) or blank_bout())
        for key, uses in speaker.uses.items():
            held = bout.turns.get(key, [])
            if uses > len(held):
                start = tourney.turns.get(key, first_turn(night))
                end = start + uses - len(held)
                bout.turns = {**bout.turns, key: [*held, *range(start, end)]}
                tourney.turns = {**tourney.turns, key: end}
