"""Pools, each a round robin, and then a knockout of the best from each."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from . import bracket, knockout, round_robin, separation, table, ties
from .bracket import Known
from .records import ranked, tally, without
from .schedule import all_done, all_meet, rounds_to_meet_all
from .terms import Draw, Forecast, FormatRules, Group, Met, Pairing, Qualifier, Ranking, Records, Schedule, Tier

USUAL_SIZE = 4
USUAL_ADVANCE = 2


class Pool(NamedTuple):
    pairings: list[Pairing]  # with its ride-offs
    tiers: list[Tier]
    records: Records
    through: Sequence[int | None] = ()  # in order, as far as is certain; None if too few have stayed
    tied: tuple[int, ...] = ()
    tie_breaks_used: frozenset[int] = frozenset()


class _Hashable(dict[str, Any]):
    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple(self.values()))


def letter(pool: int) -> str:
    """A to Z, and then AA."""
    before, last = divmod(pool - 1, len(ascii_uppercase))
    return (letter(before) if before else "") + ascii_uppercase[last]


def _advance(draw: Draw) -> int:
    return draw.advance or USUAL_ADVANCE


def _dealt(draw: Draw) -> list[list[int]]:
    """In a snake."""
    count = draw.pools or max(1, len(draw.field) // USUAL_SIZE)
    pools: list[list[int]] = [[] for _ in range(count)]
    for place, seat in enumerate(draw.field):
        lap, step = divmod(place, count)
        pools[-1 - step if lap % 2 else step].append(seat)
    return pools


def objection(draw: Draw) -> str:
    sizes = [len(pool) for pool in _dealt(draw)]
    field = len(draw.field)
    advance = _advance(draw)
    if min(sizes) < 2:
        return f"Each pool needs two knights, and {field} cannot fill {len(sizes)}. Choose fewer pools."
    if max(sizes) > round_robin.RULES.most_knights:
        return f"A pool takes at most {round_robin.RULES.most_knights} knights. Choose more pools."
    if advance > min(sizes):
        return f"{advance} cannot go on from a pool of {min(sizes)}. Choose fewer pools, or fewer to go on."
    if advance * len(sizes) < 2:
        return "The knockout needs two knights, so at least two must go on from a single pool."
    return ""


@lru_cache(maxsize=256)
def _pool(draw: Draw, number: int, seats: tuple[int, ...], skipped: frozenset[int]) -> Pool:
    """The `skipped` keep their places in its table, but cannot go on."""
    pairings = [
        each._replace(section="pool", pool=number, round_name=f"pool_round:{letter(number)}:{each.round}")
        for each in all_meet(draw, seats, f"P{number}.")
    ]
    records = tally(draw, pairings, among=seats)
    tiers = table.tiers(draw, seats, records)
    if not all_done(draw, pairings):
        return Pool(pairings, tiers, records)
    advance = _advance(draw)
    its_own = [(each, tie_break) for each, tie_break in ties.numbered(draw) if tie_break.among.issubset(seats)]
    parted = ties.break_ties(draw, tiers, its_own, last_round=pairings[-1].round, cut=advance)
    pairings += [each._replace(pool=number, round_name=f"pool_ride_off:{letter(number)}") for each in parted.ride_offs]
    through: list[int | None] = []
    tied: tuple[int, ...] = ()
    for tier in without(parted.tiers, skipped):
        if len(through) + len(tier.seats) > advance:
            tied = tier.seats if len(through) < advance else ()
            break
        through += tier.seats
    if not tied:
        through += [None] * (advance - len(through))
    return Pool(pairings, parted.tiers, records, through, () if parted.riding else tied, parted.used)


def _pools(draw: Draw) -> list[Pool]:
    """Whoever leaves before they are drawn in the knockout makes way for the next. After that it is a walkover."""
    in_knockout = {seat for key, met in draw.met.items() if key.startswith("M") for seat in met.seats}
    by_stage: dict[str, dict[str, Met]] = defaultdict(dict)
    for key, met in draw.met.items():
        by_stage["X" if key.startswith("X") else key.partition(".")[0]][key] = met
    inherited = _Hashable(draw.before_reserves)
    pools = []
    for number, seats in enumerate(_dealt(draw), 1):
        # Given only its own bouts and the ride-offs, a pool is not worked out again for another pool's result.
        its_draw = draw._replace(met=_Hashable(by_stage[f"P{number}"] | by_stage["X"]), before_reserves=inherited)
        pools.append(_pool(its_draw, number, tuple(seats), draw.gone - in_knockout))
    return pools


def schedule(draw: Draw) -> Schedule:
    pools = _pools(draw)
    advance = _advance(draw)
    known: Known = {None: None}
    for number, pool in enumerate(pools, 1):
        known |= {Qualifier(number, place): seat for place, seat in enumerate(pool.through, 1)}
    rounds = max(rounds_to_meet_all(len(pool.records)) for pool in pools)
    finals = knockout.schedule_for(draw, separation.seeded(len(pools), advance), known, after_round=rounds)
    in_pools = sorted((each for pool in pools for each in pool.pairings), key=lambda each: each.round)
    return finals._replace(
        pairings=[*in_pools, *finals.pairings],
        unlisted=frozenset(seat for pool in pools if len(pool.through) < advance for seat in pool.records),
        tied=next((pool.tied for pool in pools if pool.tied), ()),
        tie_breaks_used=frozenset(number for pool in pools for number in pool.tie_breaks_used),
    )


def rank(draw: Draw, pairings: Sequence[Pairing]) -> Ranking:
    """By how far they went in the knockout, and the rest by their place in their pool."""
    reach: dict[int, tuple[float, float]] = {}
    for pool in _pools(draw):
        reach |= {row.seat: (0, -row.rank) for row in ranked(pool.tiers, pool.records)}
    reach |= bracket.reaches(draw, [each for each in pairings if each.pool is None])
    return bracket.ranked_by(draw, pairings, reach)


def groups(draw: Draw) -> tuple[Group, ...]:
    return tuple(
        Group(
            ranked(without(pool.tiers, draw.disqualified), pool.records),
            going_on=frozenset(seat for seat in pool.through if seat is not None),
        )
        for pool in _pools(draw)
    )


def free_seat(draw: Draw) -> None:
    """A newcomer would change who is dealt to which pool, or how many there are."""
    return


def forecast(draw: Draw) -> Forecast:
    sizes = [len(pool) for pool in _dealt(draw)]
    in_pools = sum(size * (size - 1) // 2 for size in sizes)
    finals = knockout.forecast_for(draw, len(sizes) * _advance(draw))
    return Forecast(in_pools + finals.bouts, in_pools + finals.most, rounds_to_meet_all(max(sizes)) + finals.rounds)


RULES = FormatRules(
    "Pools, then a knockout",
    schedule,
    rank,
    free_seat,
    forecast,
    summary="Pools, where you meet everyone in yours, and then a knockout of the best.",
    settings=("pools", "advance", *knockout.SETTINGS),
    trees=("main",),
    objection=objection,
    groups=groups,
)
