"""Pairing one Swiss round: like scores meet, and if it can be helped nobody meets twice or has a second bye."""

from collections.abc import Mapping, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

BYE = -1  # stands in an odd field as one more opponent, so a second bye is just a rematch
WINDOW = 12  # matching takes cubic time, so the table is paired a few seats at a time
SMALL_FIELD = 16
REPEAT_WEIGHT = 10**12  # more than all of a round's other unfairness together

Pair = tuple[int, int]


class Pool(NamedTuple):
    """The seats to be paired."""

    wins: Mapping[int, int]
    barred: frozenset[frozenset[int]]
    bye_order: Sequence[int]  # every seat, the first in line for a bye first

    def allows(self, pair: Pair) -> bool:
        return frozenset(pair) not in self.barred

    def barring(self, pairs: Sequence[Pair]) -> "Pool":
        return self._replace(barred=self.barred.union(map(frozenset, pairs)))


def pair_round(pool: Pool, *, another_follows: bool) -> list[Pair] | None:
    """Pairs from the top of the table down, with any bye last. None if a rematch cannot be avoided."""
    order = _ideal_order(pool)
    pairs = _match_in_windows(pool, order)
    if pairs and another_follows and len(order) <= SMALL_FIELD:
        pairs = _leaving_a_way_on(pool, order, pairs)
    return pairs and sorted(pairs, key=lambda pair: pair[1] == BYE)


def pair_with_fewest_repeats(pool: Pool) -> list[Pair]:
    """For a round that `pair_round` cannot pair. Only a small field comes to that, so it is matched whole."""
    pairs = _fairest(pool, _ideal_order(pool), repeats=True)
    return sorted(pairs, key=lambda pair: pair[1] == BYE)


def _leaving_a_way_on(pool: Pool, order: Sequence[int], best: list[Pair]) -> list[Pair]:
    """A small field can pair itself into a corner: six knights left as two threes. Give up a pair to avoid it."""
    if _match(pool.barring(best), order):
        return best
    others = (_match(pool.barring([pair]), order) for pair in reversed(best))
    return next((pairs for pairs in others if pairs and _match(pool.barring(pairs), order)), best)


def _ideal_order(pool: Pool) -> list[int]:
    """Neighbours here would meet if nobody had met before: each score's top half against its bottom half."""
    resting = [pool.bye_order[0], BYE] if len(pool.wins) % 2 else []
    table = sorted(pool.wins.keys() - resting, key=lambda seat: (-pool.wins[seat], seat))
    order: list[int] = []
    for _, level in groupby(table, pool.wins.get):
        seats = list(level)
        if len(order) % 2:
            order.append(seats.pop(0))
        half = len(seats) // 2
        order += [seat for place in range(half) for seat in (seats[place], seats[half + place])] + seats[2 * half :]
    return order + resting


def _match_in_windows(pool: Pool, order: Sequence[int]) -> list[Pair] | None:
    """A window that cannot be paired doubles: down the table, and once at the foot, back over pairs already made."""
    pairs: list[Pair] = []
    width = WINDOW
    while (start := 2 * len(pairs)) < len(order):
        made = {seat for pair in pairs for seat in pair}
        if found := _match(pool, [seat for seat in order if seat not in made][:width]):
            pairs += found
            width = WINDOW
        elif width >= len(order):
            return None
        else:
            width *= 2
            pairs = pairs[: max(0, min(start, len(order) - width)) // 2]
    return pairs


def _match(pool: Pool, seats: Sequence[int]) -> list[Pair] | None:
    neighbours = list(zip(seats[::2], seats[1::2], strict=True))
    if all(map(pool.allows, neighbours)):
        return neighbours
    pairs = _fairest(pool, seats, repeats=False)
    return pairs if 2 * len(pairs) == len(seats) else None


def _fairest(pool: Pool, seats: Sequence[int], *, repeats: bool) -> list[Pair]:
    import networkx  # slow to load, and most tourneys never need it

    graph = networkx.Graph()
    for (high, first), (low, second) in combinations(enumerate(seats), 2):
        # The distance down the order only chooses among pairings that are equally fair.
        weight = _unfairness(pool, first, second) * len(seats) ** 2 + low - high
        if pool.allows((first, second)):
            graph.add_edge(high, low, weight=weight)
        elif repeats:
            graph.add_edge(high, low, weight=weight + REPEAT_WEIGHT)
    places = sorted(map(sorted, networkx.min_weight_matching(graph)))
    return [(seats[high], seats[low]) for high, low in places]


def _unfairness(pool: Pool, first: int, second: int) -> int:
    if second == BYE:
        return pool.bye_order.index(first) * len(pool.wins)
    return (pool.wins[first] - pool.wins[second]) ** 2
