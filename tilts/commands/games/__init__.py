"""How each game is played live."""

from tilts.models import Bout
from tilts.rules.games import Game

from . import typed
from .joust import JoustReferee
from .referee import Referee
from .swordplay import SwordplayReferee
from .tilt import TiltReferee

__all__ = ["REFEREES", "referee_of", "typed"]

REFEREES: dict[Game, Referee] = {
    Game.TILT: TiltReferee(),
    Game.JOUST: JoustReferee(),
    Game.SWORDPLAY: SwordplayReferee(),
}


def referee_of(bout: Bout) -> Referee:
    """Of a bout that has been called."""
    return REFEREES[bout.setup["game"]]
