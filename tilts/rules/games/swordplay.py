"""Swordplay, in the shape of every game. `rules/swordplay.py` judges its lines."""

from tilts.rules import swordplay
from tilts.rules.swordplay import Swordplay

from .shape import Setup
from .typed import TypedGame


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
