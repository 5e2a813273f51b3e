"""How each game is shown."""

from tilts.models import Bout
from tilts.rules.games import Game

from .joust import JoustBoard
from .shape import GameBoard
from .swordplay import SwordplayBoard
from .tilt import TiltBoard

BOARDS: dict[Game, GameBoard] = {
    Game.TILT: TiltBoard(),
    Game.JOUST: JoustBoard(),
    Game.SWORDPLAY: SwordplayBoard(),
}


def board_of(bout: Bout) -> GameBoard:
    """Of a bout that has been called."""
    return BOARDS[bout.setup["game"]]
