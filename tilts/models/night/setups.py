"""The rules and stats that a bout is called with, and then keeps."""

from typing import Any

from tilts.models.bout import Bout
from tilts.models.jouster import Jouster
from tilts.rules.games import GAMES
from tilts.rules.sides import SIDES

from .snapshot import Night


def setup_of(night: Night, bout: Bout) -> dict[str, Any]:
    """What calling the bout now would freeze; empty while a knight or their stats are unknown."""
    game = night.game_of(bout)
    if game is None or None in bout.knights:
        return {}
    setup: dict[str, Any] = {"game": game.value, "rules": night.options.rules.of(game)}
    if not GAMES[game].needs_stats:
        return setup
    mounted = {side.letter: _mounted(night, night.rider(bout, side)) for side in SIDES}
    return setup | mounted if all(mounted.values()) else {}


def _mounted(night: Night, jouster: Jouster) -> dict[str, Any]:
    knight = night.knight(jouster)
    if knight is None:
        return {}
    entry: dict[str, Any] = {"body": knight.body, "handling": knight.handling, "armour_save": knight.armour_save}
    if knight.virtue:
        entry["virtue"] = knight.virtue.value
    if night.worn_by(jouster.id):
        entry |= {"token": True, "rerolls": night.rerolls_left(jouster)}
    carried = _wounds_left(night, jouster) if night.options.rules.carry_wounds else None
    if carried is not None:
        entry["wounds"] = max(1, min(carried, knight.body))
    return entry


def _wounds_left(night: Night, jouster: Jouster) -> int | None:
    """After the last bout that they rode."""
    ridden = [bout for bout in night.finished().of(jouster.id) if bout.setup]
    if not ridden:
        return None
    last = ridden[-1]
    return GAMES[last.setup["game"]].wounds_left(last.position, last.side(jouster.id))
