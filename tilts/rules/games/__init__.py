"""The table of games. Each layer that must tell them apart has a `games` folder with a table like this one."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from .joust import JoustGame
from .shape import GameRules, Result, Setup
from .swordplay import SwordplayGame
from .tilt import TiltGame

__all__ = ["GAMES", "GAME_NAMES", "Game", "GameRules", "Result", "Setup", "begin", "of", "replay", "sheet", "starts"]


class Game(StrEnum):
    TILT = "tilt"
    JOUST = "joust"
    SWORDPLAY = "swordplay"


GAMES: dict[Game, GameRules[Any]] = {
    Game.TILT: TiltGame(),
    Game.JOUST: JoustGame(),
    Game.SWORDPLAY: SwordplayGame(),
}
GAME_NAMES = {game: rules.name for game, rules in GAMES.items()}


def of(setup: Setup) -> GameRules[Any]:
    return GAMES[setup["game"]]


def begin(setup: Setup) -> Any:
    return of(setup).begin(setup)


def replay(setup: Setup, moves: Iterable[Any]) -> Any:
    return of(setup).replay(setup, moves)


def starts(setup: Setup, moves: Sequence[Any]) -> list[int]:
    return of(setup).starts(setup, moves)


def sheet(setup: Setup, moves: Sequence[Any]) -> dict[str, Any]:
    return of(setup).sheet(setup, moves)
