"""How each game is written in a file: a score sheet, an archive or a chat log."""

from typing import Any

from tilts.rules.games import Game, Setup

from .joust import JoustFiles
from .shape import GameFiles
from .swordplay import SwordplayFiles
from .tilt import TiltFiles
from .typed import TypedFiles

GAME_FILES: dict[Game, GameFiles[Any]] = {
    Game.TILT: TiltFiles(),
    Game.JOUST: JoustFiles(),
    Game.SWORDPLAY: SwordplayFiles(),
}
CHAT_GAMES: dict[Game, TypedFiles[Any]] = {
    game: files for game, files in GAME_FILES.items() if isinstance(files, TypedFiles)
}


def files_of(setup: Setup) -> GameFiles[Any]:
    return GAME_FILES[setup["game"]]
