"""What release 0.1 worked out afresh each time, and later releases store. Its databases and archives both need it."""

from collections.abc import Iterable, Mapping
from typing import Any

from tilts.fields.options import stored_format
from tilts.rules import draws
from tilts.rules.draws import FORMATS, Draw, TieBreak
from tilts.rules.sides import SIDES

from .bout import MELEE, met


def upgraded_options(chosen: Mapping[str, Any]) -> dict[str, Any]:
    """It stored `approval: false` for every tourney made on a private site, whether or not the host had chosen it."""
    return {**chosen, "approval": chosen.get("approval") or None}


def places(tourney: Any, bouts: Iterable[Any], left_early: set[str]) -> list[dict[str, Any]]:
    """The rows may be a migration's, which have fields but no methods. `left_early` holds jousters' ids."""
    format = stored_format(tourney.chosen)
    results = {}
    for bout in bouts:
        knights = [bout.a_id, bout.b_id]
        won = SIDES[knights.index(bout.winner_id)] if bout.winner_id else None
        if bout.key != MELEE:
            results[bout.key] = met(tuple(bout.seats), bout.state, bout.by, won, tuple(bout.score))
    draw = Draw(
        format=format,
        seats=tuple(holder is not None for holder in tourney.seats),
        met=results,
        third_place=tourney.chosen.get("third_place", False),
        rounds=tourney.chosen.get("rounds"),
        tie_breaks=tuple(TieBreak(frozenset(among), lot) for among, lot in tourney.tie_breaks),
    )
    leavers = frozenset(seat for seat, holder in enumerate(tourney.seats) if holder in left_early)
    ranked_last = leavers if FORMATS[format].is_table else frozenset()
    return [row.stored() for row in draws.first_release_standings(draw, ranked_last)]
