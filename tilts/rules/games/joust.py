"""The typed joust, in the shape of every game. `rules/joust.py` judges its lines."""

from tilts.rules import joust
from tilts.rules.joust import Joust

from .shape import Setup
from .typed import TypedGame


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
