"""What the two elimination formats share: a tree of slots, through which winners and losers move on."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple

from . import series
from .records import split, tally
from .terms import Draw, Pairing, Qualifier, Ranking, Schedule, Source, Tier, knockout_rounds

Feed = int | Source | Qualifier | None  # a seed, another slot's winner or loser, a pool's place, or a hole
Known = dict[Feed, int | None]  # None once it is certain that nobody comes; absent while it is undecided


class Slot(NamedTuple):
    """A pairing before anyone has ridden."""

    blank: Pairing
    first: Feed
    second: Feed
    winner: Feed
    loser: Feed
    best_of: int = 1


def seeding(size: int) -> list[int]:
    """Seats from the top of the bracket down, so that the best seeds meet last."""
    order = [0]
    while len(order) < size:
        order = [seat for seed in order for seat in (seed, 2 * len(order) - 1 - seed)]
    return order


def slot(blank: Pairing, first: Feed, second: Feed) -> Slot:
    """A bye hands on its one feed unchanged, so later slots always name a real bout."""
    if first is None or second is None:
        only = second if first is None else first
        return Slot(blank._replace(bye=True), only, None, only, None)
    return Slot(blank, first, second, Source(blank.key, True), Source(blank.key, False))


def lay_round(name: str, section: str, number: int, round_name: str, feeds: Sequence[Feed]) -> list[Slot]:
    """Slots in which each feed meets its neighbour."""
    return [
        slot(Pairing(f"{name}.{place + 1}", section, number, place, round_name, (None, None)), first, second)
        for place, (first, second) in enumerate(zip(feeds[::2], feeds[1::2], strict=True))
    ]


def main_rounds(seeded: Sequence[Feed], name_of: Callable[[int, int], str]) -> list[list[Slot]]:
    """The tree of the unbeaten. `name_of` is given a round's number and how many rounds follow it."""
    depth = knockout_rounds(len(seeded))
    feeds = [seeded[seed] if seed < len(seeded) else None for seed in seeding(2**depth)]
    rounds = []
    for number in range(1, depth + 1):
        rounds.append(lay_round(f"M{number}", "main", number, name_of(number, depth - number), feeds))
        feeds = [each.winner for each in rounds[-1]]
    return rounds


def as_feeds(seats: tuple[bool, ...]) -> tuple[Feed, ...]:
    return tuple(seat if filled else None for seat, filled in enumerate(seats))


def seeds(draw: Draw) -> Known:
    return {None: None} | {seat: seat for seat in draw.field}


def fill(draw: Draw, slots: Iterable[Slot], known: Known) -> list[Pairing]:
    """The slots with whoever has reached them. Each result is added to `known`."""
    pairings = []
    for blank, first, second, winner, loser, best_of in slots:
        seats = known.get(first), known.get(second)
        sources = _awaited(first, known), _awaited(second, known)
        ready = not blank.bye and sources == (None, None)
        if ready and seats[0] is None:
            seats = seats[::-1]
        key, section, number, place, round_name = blank[:5]
        pairing = Pairing(key, section, number, place, round_name, seats, sources, ready, blank.bye, blank.note)
        if best_of > 1 and not blank.bye:
            bouts, decided, won = series.ride(draw, pairing, best_of)
            pairings += bouts
        else:
            met = draw.result(key, seats) if ready else None
            decided = met is not None
            won = met.winner if met else None
            pairings.append(pairing)
        if decided:
            known[winner] = won
            known[loser] = None if won is None else seats[won == seats[0]]
    return pairings


def _awaited(feed: Feed, known: Known) -> Source | Qualifier | None:
    return feed if feed not in known and isinstance(feed, Source | Qualifier) else None


def reaches(draw: Draw, pairings: Sequence[Pairing]) -> dict[int, tuple[float, float]]:
    """How far each seat in these pairings went. For those still riding it is without end."""
    last = {seat: pairing for pairing in pairings for seat in pairing.seats if seat is not None}

    def reach(seat: int, pairing: Pairing) -> tuple[float, float]:
        met = draw.result(pairing.key, pairing.seats) if pairing.ready else None
        out = met is not None and met.winner != seat
        if pairing.section == "third":
            return pairing.round - 1, 1 if out else 2
        return pairing.round if out else inf, 0

    return {seat: reach(seat, pairing) for seat, pairing in last.items()}


def ranked_by(draw: Draw, pairings: Sequence[Pairing], reach: dict[int, tuple[float, float]]) -> Ranking:
    tiers = split(Tier(tuple(draw.field)), reach.__getitem__)
    return Ranking(tiers, tally(draw, pairings), top_is_out=reach[tiers[0].seats[0]][0] != inf)


def rank(draw: Draw, pairings: Sequence[Pairing]) -> Ranking:
    return ranked_by(draw, pairings, reaches(draw, pairings))


def free_seat(draw: Draw, schedule: Callable[[Draw], Schedule]) -> int | None:
    """The place of the lowest seed's bye that can become a bout without undoing any other."""
    size = 2 ** knockout_rounds(len(draw.seats))
    field = set(draw.field)
    started = _started(draw, schedule(draw))
    riding = {seat for pairing in started for seat in pairing.seats}
    for seat in range(size):
        if seat in field or size - 1 - seat in riding:
            continue
        # The new bout's loser can also end a bye among the losers, whose holder may have ridden on.
        joined = draw._replace(seats=tuple(each in field or each == seat for each in range(size)))
        if started <= _started(joined, schedule(joined)):
            return seat
    return None


def _started(draw: Draw, schedule: Schedule) -> set[Pairing]:
    return {
        pairing
        for pairing in schedule.pairings
        if pairing.ready and (met := draw.stored(pairing.key, pairing.seats)) and (met.begun or met.done)
    }
