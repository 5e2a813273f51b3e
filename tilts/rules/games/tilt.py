"""The tilt, in the shape of every game. `rules/tilt.py` is its resolver."""

from collections.abc import Mapping, Sequence
from typing import Any

from tilts.rules.knights import PLATE, Knight, TiltRules, Virtue
from tilts.rules.sides import Pair, Side
from tilts.rules.tilt import KEEP, Rider, Tilt

from .shape import Beat, GameRules, Result, Setup

_PASSES_OFFSET = 3  # fitted to random tilts of 1 to 9 passes


def _mount(entry: Mapping[str, Any]) -> tuple[Knight, Rider]:
    virtue = Virtue(entry["virtue"]) if entry.get("virtue") else None
    knight = Knight(entry["body"], entry["handling"], entry.get("armour_save", PLATE), virtue)
    rerolls = entry.get("rerolls", knight.favour_rerolls if entry.get("token") else 0)
    return knight, Rider(entry.get("wounds", knight.body), rerolls)


def _are_ploys(move: Any) -> bool:
    return not isinstance(move, int | str)


class TiltGame(GameRules[Tilt]):
    name = "The tilt"
    summary = "Seal a ploy, and let the dice fall"
    rule_names = TiltRules._fields
    minutes = 1.5
    needs_stats = True
    has_rerolls = True

    def begin(self, setup: Setup) -> Tilt:
        a, a_rider = _mount(setup["a"])
        b, b_rider = _mount(setup["b"])
        return Tilt(TiltRules(**setup.get("rules", {})), (a, b), (a_rider, b_rider))

    def stretch(self, rules: Mapping[str, Any]) -> float:
        """Not in proportion: a fall ends a long tilt early, and level lances draw a short one out."""
        passes: int = rules["passes"]
        return (passes + _PASSES_OFFSET) / (TiltRules().passes + _PASSES_OFFSET)

    def result(self, state: Tilt) -> Result:
        return Result(state.winner, state.by, state.score)

    def starts(self, setup: Setup, moves: Sequence[Any]) -> list[int]:
        return [place for place, move in enumerate(moves) if _are_ploys(move)]

    def sheet(self, setup: Setup, moves: Sequence[Any]) -> dict[str, Any]:
        """A pass that is still being ridden is left off, since its dice would not add up."""
        passes: list[dict[str, list[Any]]] = []
        for move in moves:
            if _are_ploys(move):
                passes.append({"ploys": list(move), "dice": []})
            elif move != KEEP:
                passes[-1]["dice"].append(move)
        return {**setup, "passes": passes[:-1] if self.replay(setup, moves).mid_pass else passes}

    def beats(self, state: Tilt) -> list[Beat]:
        beats = []
        for play, ridden in enumerate(state.passes):
            shown = [ridden.ploys, *(roll.face for roll in ridden.rolls)]
            beats += [Beat(play, place, what) for place, what in enumerate(shown)]
            beats.append(Beat(play, len(shown), None, closes=True))
        return beats[:-1] if state.mid_pass else beats

    def rerolls_spent(self, state: Tilt) -> Pair[int]:
        first = state.passes[0].before if state.passes else state.riders
        return first[0].rerolls - state.riders[0].rerolls, first[1].rerolls - state.riders[1].rerolls

    def ploys(self, moves: Sequence[Any], side: Side) -> list[str]:
        return [move[side] for move in moves if _are_ploys(move)]

    def wounds_left(self, state: Tilt, side: Side) -> int:
        return state.riders[side].wounds
