"""Exact odds for the tilt, without favours, kept for the match-ups that were most recently begun.

A pass that is being ridden counts as not yet begun, so that the odds give away nothing of it.
The `known_` functions only read, and are safe beside a thread that is working.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from threading import Lock
from typing import NamedTuple, TypeAlias

from .knights import Knight, Ploy, TiltRules
from .outcomes import WAYS, Change, Outcome, Outcomes, Seat, endings, outcomes, ridden_to
from .sides import SIDES, Pair, Side
from .tilt import EXTRA_PASSES, Rider, Tilt

MATCH_UPS = 128
POSITIONS = 250_000  # in all match-ups together; long tilts between hardy knights have many
_CHOICES = (len(Ploy) * (len(Ploy) - 1)) ** 2  # divisible by the count of legal pairs, whoever has used Crest


class PassOdds(NamedTuple):
    lance: Pair[Fraction]  # of breaking one or more
    fells: Pair[Fraction]  # of ending the tilt by unhorsing or wounds


class _Stage(NamedTuple):
    """A position between passes, but for the lances, of which only side a's lead matters."""

    ridden: int
    riders: Pair[Rider]


_Lineup: TypeAlias = tuple[Pair[Seat], bool]  # and whether this is the first pass
_Leads: TypeAlias = dict[int, int]  # for each lead, side a's ways to win out of `_MatchUp.ways`


class _MatchUp:
    def __init__(self, rules: TiltRules, knights: Pair[Knight]) -> None:
        self.rules, self.knights = rules, knights
        self.tables: dict[_Lineup, dict[Pair[Ploy], PassOdds]] = {}
        self.wins: dict[_Stage, _Leads] = {}
        self.positions = 0

    def passes_left(self, ridden: int) -> int:
        return self.rules.passes + EXTRA_PASSES - ridden

    def ways(self, ridden: int) -> int:
        """The common denominator after so many passes. The 2 is for a deciding roll-off."""
        return int(2 * (_CHOICES * WAYS) ** self.passes_left(ridden))

    def plain(self, ridden: int, rider: Rider) -> Rider:
        ample = self.passes_left(ridden) + 1  # wounds that cannot run out
        return Rider(min(rider.wounds, ample), crest=rider.crest, recovery=rider.recovery)

    def stage(self, ridden: int, riders: Pair[Rider]) -> _Stage:
        return _Stage(ridden, (self.plain(ridden, riders[0]), self.plain(ridden, riders[1])))

    def tabulate(self, lineup: _Lineup, give_way: Callable[[], None]) -> Outcomes:
        found, table = outcomes(self.rules, self.knights, *lineup, give_way), {}
        for ploys, counts in found.items():
            table[ploys] = _pass_odds(counts)
            give_way()
        self.tables[lineup] = table
        return found


_match_ups: dict[tuple[TiltRules, Pair[Knight]], _MatchUp] = {}  # the oldest first
_shelving = Lock()


def _shelve(tilt: Tilt) -> _MatchUp:
    """The tilt's match-up, with room made for it."""
    key = tilt.rules, tilt.knights
    with _shelving:
        match_up = _match_ups[key] = _match_ups.get(key) or _MatchUp(*key)
        others = [other for other in _match_ups if other != key]
        while others and (len(others) >= MATCH_UPS or sum(kept.positions for kept in _match_ups.values()) > POSITIONS):
            del _match_ups[others.pop(0)]
    return match_up


def _open_pass(tilt: Tilt) -> tuple[int, Pair[Rider]]:
    return tilt.number - 1, tilt.passes[-1].before if tilt.mid_pass else tilt.riders


def _lineup(ridden: int, riders: Pair[Rider]) -> _Lineup:
    return (Seat.of(riders[0]), Seat.of(riders[1])), ridden == 0


@lru_cache(maxsize=4)
def _legal(crests: Pair[bool]) -> tuple[Pair[Ploy], ...]:
    riders = Rider(1, crest=crests[0]), Rider(1, crest=crests[1])
    tilt = Tilt(TiltRules(), (Knight(1, 1), Knight(1, 1)), riders)
    return tuple(product(tilt.ploys_open(Side.A), tilt.ploys_open(Side.B)))


@lru_cache(maxsize=4096)
def _chances(a: int, b: int) -> Pair[Fraction]:
    return Fraction(a, WAYS), Fraction(b, WAYS)


def _pass_odds(counts: Counter[Outcome]) -> PassOdds:
    lance = (sum(ways for outcome, ways in counts.items() if outcome.lances[side]) for side in SIDES)
    fells = (sum(ways for outcome, ways in counts.items() if outcome.victor is side) for side in SIDES)
    return PassOdds(_chances(*lance), _chances(*fells))


def _read_table(match_up: _MatchUp, tilt: Tilt) -> Mapping[Pair[Ploy], PassOdds]:
    ridden, riders = _open_pass(tilt)
    table = match_up.tables[_lineup(ridden, riders)]
    return {ploys: table[ploys] for ploys in _legal((riders[0].crest, riders[1].crest))}


def known_pass_odds(tilt: Tilt) -> Mapping[Pair[Ploy], PassOdds] | None:
    if tilt.winner is not None:
        return {}
    match_up = _match_ups.get((tilt.rules, tilt.knights))
    return _read_table(match_up, tilt) if match_up and _lineup(*_open_pass(tilt)) in match_up.tables else None


def pass_odds(tilt: Tilt) -> Mapping[Pair[Ploy], PassOdds]:
    """For each legal pair of ploys in the open pass; nothing once the tilt is over."""
    if (known := known_pass_odds(tilt)) is not None:
        return known
    match_up = _shelve(tilt)
    match_up.tabulate(_lineup(*_open_pass(tilt)), lambda: None)
    return _read_table(match_up, tilt)


def known_win_chance(tilt: Tilt) -> Fraction | None:
    if tilt.winner is not None:
        return Fraction(tilt.winner is Side.A)
    if (match_up := _match_ups.get((tilt.rules, tilt.knights))) is None:
        return None
    ridden, (a, b) = _open_pass(tilt)
    ways = match_up.wins.get(match_up.stage(ridden, (a, b)), {}).get(a.lances - b.lances)
    return None if ways is None else Fraction(ways, match_up.ways(ridden))


def win_chance(tilt: Tilt, give_way: Callable[[], None]) -> Fraction:
    """Side a's chance if both choose evenly among their legal ploys from here. Every later position is then known.

    `give_way` is called after each small piece of work, and may hold it up or raise to abandon it.
    """
    if (known := known_win_chance(tilt)) is not None:
        return known
    match_up, (ridden, (a, b)) = _shelve(tilt), _open_pass(tilt)
    search = _Search(match_up, give_way)
    ways = search.ways_to_win(match_up.stage(ridden, (a, b)), a.lances - b.lances)
    search.forget()
    _shelve(tilt)
    return Fraction(ways, match_up.ways(ridden))


class _Spread(NamedTuple):
    """One pass with the ploys left to chance, in ways out of `_CHOICES * WAYS`."""

    fells: int  # side a's
    goes_on: dict[Pair[Change], Counter[int]]  # by what befell the riders, then by what side a's lead gained


class _Fork(NamedTuple):
    won: int  # side a's ways to win by felling in this pass
    branches: list[tuple[_Stage, _Leads, Counter[int]]]


def _changed(rider: Rider, change: Change) -> Rider:
    return Rider(rider.wounds - change.wounded, crest=rider.crest and not change.crest_used, recovery=change.recovery)


class _Search:
    """One run through a match-up's positions. A position is written only after all that follow from it."""

    def __init__(self, match_up: _MatchUp, give_way: Callable[[], None]) -> None:
        self.match_up, self.give_way = match_up, give_way
        self.outcomes: dict[_Lineup, Outcomes] = {}
        self.spreads: dict[tuple[_Lineup, Pair[bool]], _Spread] = {}
        self.forks: dict[_Stage, _Fork] = {}
        self.verdicts: dict[tuple[int, int], int | None] = {}
        self.steps: dict[tuple[int, Rider, Change], Rider] = {}

    def ways_to_win(self, stage: _Stage, lead: int) -> int:
        ways = self._verdict(stage, lead)
        if ways is None:
            ways, branches = self.forks.get(stage) or self._fork(stage)
            for after, known, gains in branches:
                for gain, weight in gains.items():
                    later = known.get(lead + gain)
                    ways += weight * (self.ways_to_win(after, lead + gain) if later is None else later)
        self.match_up.wins.setdefault(stage, {})[lead] = ways
        self.match_up.positions += 1
        self.give_way()
        return ways

    def forget(self) -> None:
        """Freeing the working all at once would be too long between breaths."""
        for working in (self.forks, self.spreads, self.outcomes, self.steps):
            while working:
                working.popitem()
                self.give_way()

    def _verdict(self, stage: _Stage, lead: int) -> int | None:
        """Side a's ways to win if the riding stops here; None if it goes on."""
        match_up, ridden, (a, b) = self.match_up, *stage
        if (ridden, lead) not in self.verdicts:
            riders = a._replace(lances=max(lead, 0)), b._replace(lances=max(-lead, 0))
            judged = ridden_to(match_up.rules, match_up.knights, riders, ridden).judged(ridden)
            ends = list(endings(judged, match_up.ways(ridden)))
            won = sum(ways for end, ways in ends if end.winner is Side.A)
            self.verdicts[ridden, lead] = None if ends[0][0].winner is None else won
        return self.verdicts[ridden, lead]

    def _fork(self, stage: _Stage) -> _Fork:
        ridden, (a, b) = stage
        key = _lineup(ridden, (a, b)), (a.crest, b.crest)
        spread = self.spreads.get(key) or self._spread(*key)
        fork = _Fork(spread.fells * self.match_up.ways(ridden + 1), [])
        for (a_change, b_change), gains in spread.goes_on.items():
            after = _Stage(ridden + 1, (self._step(ridden, a, a_change), self._step(ridden, b, b_change)))
            fork.branches.append((after, self.match_up.wins.setdefault(after, {}), gains))
        self.forks[stage] = fork
        self.give_way()
        return fork

    def _step(self, ridden: int, rider: Rider, change: Change) -> Rider:
        key = ridden, rider, change
        if key not in self.steps:
            self.steps[key] = self.match_up.plain(ridden + 1, _changed(rider, change))
        return self.steps[key]

    def _spread(self, lineup: _Lineup, crests: Pair[bool]) -> _Spread:
        if lineup not in self.outcomes:
            self.outcomes[lineup] = self.match_up.tabulate(lineup, self.give_way)
        legal, fells = _legal(crests), 0
        share, goes_on = _CHOICES // len(legal), defaultdict[Pair[Change], Counter[int]](Counter)
        for ploys in legal:
            for ((a, b), changes, victor), ways in self.outcomes[lineup][ploys].items():
                if victor is None:
                    goes_on[changes][a - b] += ways * share
                elif victor is Side.A:
                    fells += ways * share
            self.give_way()
        spread = self.spreads[lineup, crests] = _Spread(fells, goes_on)
        return spread
