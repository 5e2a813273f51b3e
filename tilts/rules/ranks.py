"""Places in a table where those who are level share one."""

from collections.abc import Hashable, Iterable


def shared_ranks(merits: Iterable[Hashable], first: int = 1) -> list[int]:
    """`merits` are in the table's order. Two who are level at the top make it 1, 1, 3."""
    best_place: dict[Hashable, int] = {}
    return [best_place.setdefault(merit, place) for place, merit in enumerate(merits, first)]
