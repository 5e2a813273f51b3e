"""Calling knights to the lists."""

from tilts.access.actors import Role
from tilts.models import Bout, BoutState, Jouster
from tilts.models.melee import waits_only_for
from tilts.refusals import Illegal, Stale

from . import bouts, live_bouts
from .act import Act
from .catalogue import command


@command(Role.STAFF)
def call(act: Act, bout: Bout) -> None:
    """A ready bout goes live."""
    bouts.require_open(bout, "That bout is over.")
    if bout.state == BoutState.LIVE:
        raise Stale("That bout has already been called.")
    if reason := bouts.hindrance(act.night, bout, bouts.riding(act.night)):
        raise Illegal(reason)
    live_bouts.call(act, bout)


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
    busy = bouts.riding(act.night)
    hindrances = {bout.id: bouts.hindrance(act.night, bout, busy) for bout in ready}
    if all(hindrances.values()):
        raise Illegal(hindrances[ready[0].id])
    for bout in ready:
        if not hindrances[bout.id]:
            live_bouts.call(act, act.edit(bout))
