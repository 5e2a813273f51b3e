"""Each seat's wins, losses and margin over some pairings, and the ranking of seats by any such measure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, zip_longest

from .terms import Draw, Margin, Met, Pairing, Placing, Record, Records, Standing, Tier


def tally(draw: Draw, pairings: Iterable[Pairing], *, byes_win: bool = False, among: Sequence[int] = ()) -> Records:
    results: dict[int | None, list[Met]] = defaultdict(list)
    inherited: list[tuple[int, Met]] = []  # ridden by the knight whose seat a reserve has since taken
    byes = []
    for pairing in pairings:
        if pairing.bye:
            byes.append(pairing)
        elif pairing.ready and (met := draw.result(pairing.key, pairing.seats)):
            predecessors = draw.before_reserves.get(pairing.key, ())
            for seat in met.seats:
                if seat not in predecessors:
                    results[seat].append(met)
            if predecessors:
                inherited += [(seat, met) for seat in predecessors if seat in met.seats]
    records = {seat: replace(_record(seat, tuple(results[seat]))) for seat in among or draw.field}
    for seat, met in inherited:
        records[seat].faced |= _others(met, seat)
    for pairing in byes:
        holder = pairing.seats[0]
        if holder is not None:
            records[holder].byes += 1
            records[holder].wins += byes_win and holder not in draw.before_reserves.get(pairing.key, ())
    # A knight with only walkovers has a margin of nought, which must beat a negative one.
    nought = (0,) * max(len(record.margin) for record in records.values())
    for record in records.values():
        record.margin = _added(record.margin, nought)
    return records


@lru_cache(maxsize=1024)
def _record(seat: int, results: tuple[Met, ...]) -> Record:
    """A result changes only two seats' records."""
    record = Record()
    for met in results:
        side = met.seats.index(seat)
        won = met.winner == seat
        record.played += 1
        record.wins += won
        record.losses += not won
        record.earned += won and met.was_contested
        record.missed += not won and not met.was_contested
        record.margin = _added(record.margin, met.margin[side])
    record.faced = frozenset(other for met in results for other in _others(met, seat))
    record.beaten = frozenset(other for met in results if met.winner == seat for other in _others(met, seat))
    return record


def _others(met: Met, seat: int) -> set[int]:
    return {other for other in met.seats if other is not None and other != seat}


@lru_cache(maxsize=8192)
def _added(margin: Margin, more: Margin) -> Margin:
    return tuple(map(sum, zip_longest(margin, more, fillvalue=0)))


def split(tier: Tier, measure: Callable[[int], tuple[float, ...]], why: Placing = Placing.RESULTS) -> list[Tier]:
    """The tier parted by a measure, highest first."""
    groups = [tuple(seats) for _, seats in groupby(sorted(tier.seats, key=measure, reverse=True), measure)]
    return [tier] if len(groups) == 1 else [Tier(seats, why) for seats in groups]


def without(tiers: Sequence[Tier], seats: frozenset[int]) -> list[Tier]:
    thinned = (Tier(tuple(seat for seat in tier.seats if seat not in seats), tier.why) for tier in tiers)
    return [tier for tier in thinned if tier.seats]


def ranked(tiers: Sequence[Tier], records: Records) -> tuple[Standing, ...]:
    rows: list[Standing] = []
    for tier in tiers:
        rank = len(rows) + 1
        why = Placing.LEVEL if len(tier.seats) > 1 else tier.why
        for seat in tier.seats:
            record = records[seat]
            rows.append(
                Standing(seat, rank, record.played, record.wins, record.losses, record.byes, record.margin, why)
            )
    return tuple(rows)
