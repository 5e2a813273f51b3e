"""A night's finished bouts, indexed. Play only adds to them, so a result need not go through those before it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import NamedTuple

from tilts.models.bout import MELEE, Bout, BoutState
from tilts.rules.draws import Met


class Finished(NamedTuple):
    by_id: dict[str, Bout] = {}  # in the order in which they ended
    by_key: dict[str, Bout] = {}
    by_knight: dict[str, tuple[Bout, ...]] = {}
    # These two leave out the Melee, which is no part of the draw.
    met: dict[str, Met] = {}
    wins: Counter[str | None] = Counter()  # byes too, as in a table

    def of(self, jouster_id: str | None) -> tuple[Bout, ...]:
        return self.by_knight.get(jouster_id or "", ())

    def latest_first(self) -> Iterable[Bout]:
        return reversed(self.by_id.values())

    def others_among(self, bouts: Mapping[str, Bout]) -> list[Bout]:
        known = self.by_id
        return [bout for bout_id, bout in bouts.items() if bout_id not in known]

    def brought_up_to(self, bouts: Mapping[str, Bout]) -> "Finished":
        """All that it holds already must still stand among these."""
        later = [bout for bout in self.others_among(bouts) if bout.state == BoutState.DONE]
        later.sort(key=attrgetter("ended"))
        if not later:
            return self
        by_knight = dict(self.by_knight)
        for bout in later:
            for knight in filter(None, bout.knights):
                by_knight[knight] = (*by_knight.get(knight, ()), bout)
        drawn = [bout for bout in later if bout.key != MELEE]
        wins = self.wins.copy()
        wins.update(bout.winner_id for bout in drawn)
        return Finished(
            by_id=self.by_id | {bout.id: bout for bout in later},
            by_key=self.by_key | {bout.key: bout for bout in later},
            by_knight=by_knight,
            met=self.met | {bout.key: bout.as_met() for bout in drawn},
            wins=wins,
        )
