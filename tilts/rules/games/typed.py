"""The two typed games, in the shape of every game. `rules/joust.py` and `rules/swordplay.py` judge their lines."""

from collections.abc import Mapping, Sequence
from math import comb
from typing import Any, TypeVar

from tilts.rules import joust, swordplay
from tilts.rules.joust import Joust
from tilts.rules.swordplay import Swordplay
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


class JoustGame(TypedGame[Joust]):
    name = "The typed joust"
    summary = "A race of attacks and defences"
    icon = "helm"
    minutes = 2.5
    usual_points = joust.POINTS
    lines = joust.WORDS
    calls = (joust.CALL,)
    reasons = joust.REASONS

    def begin(self, setup: Setup) -> Joust:
        return Joust(self.tally(setup))


class SwordplayGame(TypedGame[Swordplay]):
    name = "Swordplay"
    summary = "Call and response, against the clock"
    icon = "swords"
    has_leader = True
    minutes = 4.0
    usual_points = swordplay.POINTS
    lines = swordplay.LINES
    calls = (swordplay.TIME,)
    reasons = swordplay.REASONS

    def begin(self, setup: Setup) -> Swordplay:
        return Swordplay(self.tally(setup))
