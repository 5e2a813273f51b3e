"""What the typed games share. Each one's state is a `TypedState`: a tally, and what a line does to it."""

from collections.abc import Mapping, Sequence
from math import comb
from typing import Any, TypeVar

from tilts.rules.typed import Tally, TypedState, exchanges

from .shape import Beat, GameRules, Result, Setup

T = TypeVar("T", bound=TypedState)


def _points_fought(to_win: int) -> float:
    """On average, between equals."""
    chance_of_level: float = comb(2 * to_win, to_win) / 4**to_win
    return 2 * to_win * (1 - chance_of_level)


class TypedGame(GameRules[T]):
    rule_names = ("points",)
    is_typed = True
    usual_points: int

    def stretch(self, rules: Mapping[str, Any]) -> float:
        return _points_fought(rules["points"]) / _points_fought(self.usual_points)

    def tally(self, setup: Setup) -> Tally:
        return Tally(setup.get("rules", {}).get("points", self.usual_points))

    def result(self, state: T) -> Result:
        tally = state.tally
        return Result(tally.winner, None if tally.winner is None else "points", tally.score)

    def starts(self, setup: Setup, moves: Sequence[Any]) -> list[int]:
        return [exchange.places[0] for exchange in exchanges(self.begin(setup), moves)]

    def beats(self, state: T) -> list[Beat]:
        return [Beat(play, 0, point, closes=True) for play, point in enumerate(state.tally.points)]

    def sheet(self, setup: Setup, moves: Sequence[Any]) -> dict[str, Any]:
        return {**setup, "lines": [list(line) for line in moves]}
