"""One tourney, whole, at one version. Commands decide from it and boards are built from it, with no further query."""

import copy
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, TypeVar

from tilts.models.bout import MELEE, Bout, BoutState
from tilts.models.favour import Favour, FavourState
from tilts.models.hosts import Cohost
from tilts.models.jouster import Jouster, Status
from tilts.models.options import FIELD_LIMIT, Options
from tilts.models.tourney import Notice, Part, Tourney
from tilts.rules.draws import Draw, Plan, TieBreak, plan
from tilts.rules.games import Game
from tilts.rules.knights import Knight, Virtue
from tilts.rules.names import folded
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import Tilt

T = TypeVar("T")
P = TypeVar("P", bound=Part)
PARTS: tuple[type[Part], ...] = (Jouster, Bout, Favour, Notice, Cohost)

# Stamps beside the one that each kind of row has under its own name.
SETTINGS = "Tourney"  # the tourney's own row
RESULTS = "results"  # who meets whom and how it ended, but not the moves of a live bout
SPENT = "spent"  # re-rolls
DROPPED = "dropped"  # a row was deleted, which no query by version would show

_folded = lru_cache(maxsize=4096)(folded)


class Night:
    """Treat it and its rows as frozen: every thread shares them. Only an `Act` changes a fork of one."""

    def __init__(self, tourney: Tourney, rows: dict[type[Part], dict[str, Any]], memo: dict[Any, Any] | None) -> None:
        self.tourney, self._rows, self._memo = tourney, rows, memo
        self.code = tourney.code
        self.jousters, self.bouts, self.favours = self.rows(Jouster), self.rows(Bout), self.rows(Favour)

    @classmethod
    def blank(cls, tourney: Tourney) -> "Night":
        return cls(tourney, {kind: {} for kind in PARTS}, {})

    def rows(self, kind: type[P]) -> dict[str, P]:
        return self._rows[kind]

    def fork(self) -> "Night":
        return Night(copy.copy(self.tourney), {kind: dict(rows) for kind, rows in self._rows.items()}, None)

    def succeeded_by(self, later: "Night") -> "Night":
        """The later version, with all that this one remembers."""
        return Night(later.tourney, later._rows, self._memo)

    def stamp(self, *parts: str) -> int:
        return int(max(self.tourney.stamps.get(part, 0) for part in parts))

    @cached_property
    def cast_stamp(self) -> int:
        """Changes with anything that a knight's or the tourney's description depends on."""
        return self.stamp(SETTINGS, "Jouster", "Favour")

    @cached_property
    def purse_stamp(self) -> int:
        """As `cast_stamp`, and when a re-roll is spent or given back."""
        return max(self.cast_stamp, self.stamp(SPENT))

    @cached_property
    def draw_stamp(self) -> int:
        return max(self.purse_stamp, self.stamp(RESULTS))

    def remember(self, name: Hashable, valid_for: Hashable, build: Callable[[], T]) -> T:
        """What `build` gives, kept from one version to the next for as long as `valid_for` stays the same."""
        if self._memo is None:
            return build()
        kept: tuple[Hashable, T] | None = self._memo.get(name)
        if kept is None or kept[0] != valid_for:
            kept = self._memo[name] = (valid_for, build())
        return kept[1]

    @cached_property
    def options(self) -> Options:
        return self.tourney.options

    def having(self, *statuses: Status) -> list[Jouster]:
        return [jouster for jouster in self.jousters.values() if jouster.status in statuses]

    def drawn_now(self) -> list[Jouster]:
        """Who a draw would take. Those who have not checked in give their places to reserves who have."""
        if not self.options.check_in:
            return self.having(Status.ENTERED)
        waiting = self.having(Status.ENTERED) + self.having(Status.RESERVE)
        return [jouster for jouster in waiting if jouster.checked_in][: self.options.cap or FIELD_LIMIT]

    def in_state(self, state: BoutState) -> list[Bout]:
        return [bout for bout in self.bouts.values() if bout.state == state]

    def live_bout(self, jouster_id: str | None) -> Bout | None:
        return next((bout for bout in self.in_state(BoutState.LIVE) if jouster_id in bout.knights), None)

    @property
    def host_champion(self) -> Jouster | None:
        return next(iter(self.having(Status.HOST_CHAMPION)), None)

    @property
    def challenger(self) -> Jouster | None:
        """Who is to meet the Champion of the Host."""
        tourney = self.tourney
        return self.jousters.get((tourney.runner_up_id if tourney.runner_up_fights else tourney.champion_id) or "")

    @property
    def melee(self) -> Bout | None:
        return next((bout for bout in reversed(self.bouts.values()) if bout.key == MELEE), None)

    def game_of(self, bout: Bout) -> Game | None:
        """None for a Melee that is held elsewhere."""
        name = bout.setup.get("game") or (self.options.melee if bout.key == MELEE else self.options.game)
        return Game(name) if name in tuple(Game) else None

    def rider(self, bout: Bout, side: Side) -> Jouster:
        return self.jousters[bout.knights[side] or ""]

    def label(self, jouster_id: str | None) -> str:
        """The name, with the house where two knights share one."""
        jouster = self.jousters[jouster_id or ""]
        if not jouster.house:
            return jouster.name
        everyone = self.jousters.values()
        names = self.remember("names", self.cast_stamp, lambda: Counter(_folded(each.name) for each in everyone))
        return f"{jouster.name} ({jouster.house})" if names[_folded(jouster.name)] > 1 else jouster.name

    def virtue_of(self, jouster: Jouster) -> Virtue | None:
        return Virtue(jouster.virtue) if jouster.virtue and self.options.virtues else None

    def knight(self, jouster: Jouster) -> Knight | None:
        if jouster.body is None or jouster.handling is None:
            return None
        return Knight(jouster.body, jouster.handling, jouster.armour_save, self.virtue_of(jouster))

    def worn_by(self, jouster_id: str | None) -> Favour | None:
        def worn() -> dict[str | None, Favour]:
            return {favour.bearer_id: favour for favour in self.favours.values() if favour.state == FavourState.WORN}

        return self.remember("worn", self.cast_stamp, worn).get(jouster_id)

    def rerolls_spent(self, jouster_id: str | None) -> int:
        """Counted from the bouts, so that undoing one gives its re-rolls back."""

        def spent() -> Counter[str | None]:
            counts: Counter[str | None] = Counter()
            for bout in self.bouts.values():
                if any(bout.spent):
                    counts.update(dict(zip(bout.knights, bout.spent, strict=True)))
            return counts

        return self.remember("spent", self.purse_stamp, spent)[jouster_id]

    def rerolls_left(self, jouster: Jouster) -> int:
        if self.worn_by(jouster.id) is None:
            return 0
        worth = Knight(0, 0, virtue=self.virtue_of(jouster)).favour_rerolls
        return max(0, worth - self.rerolls_spent(jouster.id))

    def setup(self, bout: Bout) -> dict[str, Any]:
        """What calling the bout now would freeze; empty while a knight or their stats are unknown."""
        game = self.game_of(bout)
        if game is None or None in bout.knights:
            return {}
        mounted = {side.letter: self._mounted(self.rider(bout, side)) for side in SIDES if game is Game.TILT}
        return {"game": game.value, "rules": self.options.rules.of(game), **mounted} if all(mounted.values()) else {}

    def _mounted(self, jouster: Jouster) -> dict[str, Any]:
        if (knight := self.knight(jouster)) is None:
            return {}
        entry: dict[str, Any] = {"body": knight.body, "handling": knight.handling, "armour_save": knight.armour_save}
        if knight.virtue:
            entry["virtue"] = knight.virtue.value
        if self.worn_by(jouster.id):
            entry |= {"token": True, "rerolls": self.rerolls_left(jouster)}
        if self.options.rules.carry_wounds:
            ridden = [
                bout for bout in self.in_state(BoutState.DONE) if "a" in bout.setup and jouster.id in bout.knights
            ]
            if ridden and isinstance(tilt := (last := max(ridden, key=attrgetter("ended"))).position, Tilt):
                entry["wounds"] = max(1, min(tilt.riders[last.knights.index(jouster.id)].wounds, knight.body))
        return entry

    def draw(self) -> Draw:
        tourney, options = self.tourney, self.options
        gone = {jouster.id for jouster in self.having(Status.WITHDRAWN, Status.DISQUALIFIED) if not jouster.left_late}
        return Draw(
            options.format,
            tuple(holder is not None for holder in tourney.seats),
            {bout.key: bout.as_met() for bout in self.bouts.values() if bout.key != MELEE},
            frozenset(seat for seat, holder in enumerate(tourney.seats) if holder in gone),
            options.third_place,
            options.rounds,
            tuple(TieBreak(frozenset(among), lot) for among, lot in tourney.tie_breaks),
        )

    def plan(self, known: Plan | None = None) -> Plan:
        """`known` saves working it out again, after the act that has just done so."""
        return self.remember("plan", self.draw_stamp, lambda: known or plan(self.draw()))
