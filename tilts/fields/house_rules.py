"""The rules of a game that a host, or a score sheet, may change."""

from typing import Any, Literal

from pydantic import Field

from tilts.rules.games import GAMES, Game
from tilts.rules.knights import TiltRules

from .values import Flag, Passes, Points, Values

_USUAL = TiltRules()


class HouseRules(Values):
    passes: Passes = _USUAL.passes
    naturals: Flag = Field(
        _USUAL.naturals, description="To hit and to wound, a 6 always succeeds and a 1 always fails."
    )
    lance_breaks_on: Literal["hit", "wound"] = _USUAL.lance_breaks_on
    carry_wounds: Flag = Field(_USUAL.carry_wounds, description="A tilt starts with the wounds left from the last.")
    points: Points | None = Field(None, description="To win a typed game; null for its usual.")

    def of(self, game: Game) -> dict[str, Any]:
        """The rules that this game's score sheet carries."""
        chosen = self.model_dump() | {"points": self.points or GAMES[game].usual_points}
        return {name: chosen[name] for name in GAMES[game].rule_names}
