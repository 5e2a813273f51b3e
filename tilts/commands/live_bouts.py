"""Calling a bout, and keeping it going by its game's referee."""

from tilts.access.actors import Role
from tilts.models import Bout, BoutState, By, Jouster
from tilts.models.melee import waits_only_for
from tilts.models.night.setups import setup_of
from tilts.refusals import Illegal, Stale
from tilts.rules.games import GAMES

from . import bouts, timers
from .act import Act
from .catalogue import command
from .games import referee_of


def go_live(act: Act, bout: Bout) -> None:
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


@command(Role.STAFF)
def call(act: Act, bout: Bout) -> None:
    """A ready bout goes live."""
    bouts.require_open(bout, "That bout is over.")
    if bout.state == BoutState.LIVE:
        raise Stale("That bout has already been called.")
    if reason := bouts.hindrance(act.night, bout, act.night.in_live_bouts()):
        raise Illegal(reason)
    go_live(act, bout)


@command(Role.JOUSTER)
def begin_melee(act: Act, jouster: Jouster) -> None:
    """Calls one's own Melee against a computer knight, where the lists are kept busy and the software judges."""
    melee = act.night.melee
    if melee is None or not waits_only_for(act.night, jouster.id):
        raise Illegal("The Melee is not waiting for you.")
    call(act, act.edit(melee))


@command(Role.STAFF)
def call_all(act: Act) -> None:
    """Every ready bout goes live."""
    ready = act.night.in_state(BoutState.READY)
    if not ready:
        raise Stale("No bout is ready to be called.")
    busy = act.night.in_live_bouts()
    hindrances = {bout.id: bouts.hindrance(act.night, bout, busy) for bout in ready}
    if all(hindrances.values()):
        raise Illegal(hindrances[ready[0].id])
    for bout in ready:
        if not hindrances[bout.id]:
            go_live(act, act.edit(bout))
