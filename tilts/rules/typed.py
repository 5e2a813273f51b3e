"""What the two typed games share: lines, points, and a record of exchanges."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol, Self, TypeAlias

from .sides import SIDES, Pair, Side

JUDGE = "judge"
TARGETS = range(1, 100)  # the points that a bout may be fought to
Line: TypeAlias = tuple[str, str]  # who ("a", "b" or JUDGE), and what they typed


def plain(text: str) -> str:
    """Without letter case, commas or extra spaces."""
    return " ".join(text.replace(",", " ").casefold().split())


class Point(NamedTuple):
    side: Side  # who scores
    reason: str


class Tally(NamedTuple):
    target: int
    points: tuple[Point, ...] = ()
    score: Pair[int] = (0, 0)
    winner: Side | None = None

    def award(self, side: Side, reason: str) -> "Tally":
        a, b = (self.score[each] + (each is side) for each in SIDES)
        return Tally(self.target, (*self.points, Point(side, reason)), (a, b), side if self.target in (a, b) else None)


class TypedState(Protocol):
    @property
    def tally(self) -> Tally: ...

    def play(self, line: Line) -> Self:
        """The game after this line; the very same object if the line is ignored."""


class Exchange(NamedTuple):
    """The lines that counted, as places in the list that was judged, and the point they led to."""

    places: tuple[int, ...]
    point: Point | None


def exchanges(game: TypedState, lines: Iterable[Line]) -> list[Exchange]:
    """One for each point, then the unfinished one if it has begun."""
    found: list[Exchange] = []
    places: list[int] = []
    for place, line in enumerate(lines):
        before, game = game, game.play(line)
        if game is not before:
            places.append(place)
        if game.tally is not before.tally:
            found.append(Exchange(tuple(places), game.tally.points[-1]))
            places = []
    return [*found, Exchange(tuple(places), None)] if places else found
