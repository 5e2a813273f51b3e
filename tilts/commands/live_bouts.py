"""Calling a bout, and keeping it going by its game's referee."""

from tilts.models import Bout, By
from tilts.models.night.setups import setup_of
from tilts.rules.games import GAMES

from . import bouts, timers
from .act import Act
from .games import referee_of


def call(act: Act, bout: Bout) -> None:
    game = act.night.game_of(bout)
    assert game is not None
    if GAMES[game].has_leader and act.chance.randrange(2):
        bouts.swap_sides(bout)
    bouts.begin(act, bout, setup_of(act.night, bout))
    bout.paused_at = None
    sync_bout(act, bout)


def sync_bout(act: Act, bout: Bout) -> None:
    """Does all that needs nobody's word, then ends the bout if it is won, or sets its timers."""
    referee_of(bout).play_on(act, bout)
    winner, by, _ = bout.outcome
    if winner is not None and by:
        bouts.finish(act, bout, bout.knights[winner], By(by))
    else:
        sync_timers(act, bout)


def sync_timers(act: Act, bout: Bout) -> None:
    timers.keep_only(act, bout, referee_of(bout).timers(act, bout))
