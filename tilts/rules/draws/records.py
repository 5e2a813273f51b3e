"""Each seat's wins, losses and margin over some pairings, and the ranking of seats by any such measure."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby, zip_longest

from .terms import Draw, Margin, Met, Pairing, Record, Records, Standing, Tier


def tally(draw: Draw, pairings: Iterable[Pairing], *, byes_win: bool = False, among: Sequence[int] = ()) -> Records:
    records = {seat: Record() for seat in among or draw.field}
    for pairing in pairings:
        holder = pairing.seats[0]
        predecessors = draw.before_reserves.get(pairing.key, ())
        if pairing.bye and holder is not None:
            records[holder].byes += 1
            records[holder].wins += byes_win and holder not in predecessors
        elif pairing.ready and (met := draw.result(pairing.key, pairing.seats)):
            _enter(records, met, predecessors)
    # A knight with only walkovers has a margin of nought, which must beat a negative one.
    nought = (0,) * max(len(record.margin) for record in records.values())
    for record in records.values():
        record.margin = _added(record.margin, nought)
    return records


def _enter(records: Records, met: Met, predecessors: Sequence[int]) -> None:
    for seat, other, margin in zip(met.seats, met.seats[::-1], met.margin, strict=True):
        if seat is None:
            continue
        record = records[seat]
        if other is not None:
            record.faced.add(other)
        if seat in predecessors:
            continue
        won = met.winner == seat
        record.played += 1
        record.wins += won
        record.losses += not won
        record.earned += won and met.was_contested
        record.missed += not won and not met.was_contested
        record.margin = _added(record.margin, margin)
        if won and other is not None:
            record.beaten.add(other)


@lru_cache(maxsize=8192)
def _added(margin: Margin, more: Margin) -> Margin:
    return tuple(map(sum, zip_longest(margin, more, fillvalue=0)))


def split(tier: Tier, measure: Callable[[int], tuple[float, ...]], why: str = "") -> list[Tier]:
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
        why = "level" if len(tier.seats) > 1 else tier.why
        for seat in tier.seats:
            record = records[seat]
            rows.append(
                Standing(seat, rank, record.played, record.wins, record.losses, record.byes, record.margin, why)
            )
    return tuple(rows)
