"""How each game's play is told. To rehearse it is to say it with no names, only to learn which phrases it needs.

Nothing here may import the models, since `tiltyard adjudicate` tells a tilt without starting Django.
"""

from collections.abc import Callable
from typing import Any

from tilts.rules.games import Game
from tilts.voice.speaker import Speaker

from . import tilt, typed

REHEARSALS: dict[Game, Callable[[Speaker, Any], None]] = {
    Game.TILT: tilt.rehearse,
    Game.JOUST: typed.rehearse,
    Game.SWORDPLAY: typed.rehearse,
}
