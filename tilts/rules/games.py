"""The three games behind one shape: a setup and a list of moves give a state, and a state gives a result.

A setup is a score sheet without its passes or lines. Setups and moves are plain JSON, as a bout's log holds them.
"""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, TypeAlias

from . import joust, swordplay
from .joust import Joust
from .knights import PLATE, Knight, TiltRules, Virtue
from .sides import Pair, Side
from .swordplay import Swordplay
from .tilt import KEEP, Rider, Tilt
from .typed import Tally, exchanges

State: TypeAlias = Tilt | Joust | Swordplay
Setup: TypeAlias = Mapping[str, Any]


class Game(StrEnum):
    TILT = "tilt"
    JOUST = "joust"
    SWORDPLAY = "swordplay"


GAME_NAMES = {Game.TILT: "The tilt", Game.JOUST: "The typed joust", Game.SWORDPLAY: "Swordplay"}
DEFAULT_POINTS = {Game.JOUST: joust.POINTS, Game.SWORDPLAY: swordplay.POINTS}


class Result(NamedTuple):
    winner: Side | None
    by: str | None
    score: Pair[int]  # lances, or points


def _mount(entry: Mapping[str, Any]) -> tuple[Knight, Rider]:
    virtue = Virtue(entry["virtue"]) if entry.get("virtue") else None
    knight = Knight(entry["body"], entry["handling"], entry.get("armour_save", PLATE), virtue)
    rerolls = entry.get("rerolls", knight.favour_rerolls if entry.get("token") else 0)
    return knight, Rider(entry.get("wounds", knight.body), rerolls)


def begin(setup: Setup) -> State:
    game, rules = Game(setup["game"]), setup.get("rules", {})
    if game is Game.TILT:
        (a, a_rider), (b, b_rider) = _mount(setup["a"]), _mount(setup["b"])
        return Tilt(TiltRules(**rules), (a, b), (a_rider, b_rider))
    tally = Tally(rules.get("points", DEFAULT_POINTS[game]))
    return Joust(tally) if game is Game.JOUST else Swordplay(tally)


def replay(setup: Setup, moves: Iterable[Any]) -> State:
    state = begin(setup)
    for move in moves:
        state = state.play(move)
    return state


def result(state: State) -> Result:
    if isinstance(state, Tilt):
        return Result(state.winner, state.by, state.score)
    return Result(state.tally.winner, None if state.tally.winner is None else "points", state.tally.score)


def stages(setup: Setup, moves: Sequence[Any]) -> list[int]:
    """Where each pass, or each exchange, begins in `moves`. An undo cuts back to one of these."""
    state = begin(setup)
    if isinstance(state, Tilt):
        return [place for place, move in enumerate(moves) if not isinstance(move, int | str)]
    return [exchange.places[0] for exchange in exchanges(state, moves)]


def sheet(setup: Setup, moves: Sequence[Any]) -> dict[str, Any]:
    """The score sheet. A pass that is still being ridden is left off, since its dice would not add up."""
    state = replay(setup, moves)
    if not isinstance(state, Tilt):
        return {**setup, "lines": [list(line) for line in moves]}
    passes: list[dict[str, list[Any]]] = []
    for move in moves:
        if not isinstance(move, int | str):
            passes.append({"ploys": list(move), "dice": []})
        elif move != KEEP:
            passes[-1]["dice"].append(move)
    return {**setup, "passes": passes[:-1] if state.mid_pass else passes}
