"""What happens when a timer runs out, and the herald's hand on the clock."""

import time
from typing import Annotated

from django.db.models import Min

from tilts.access.actors import Actor, Role
from tilts.models import Bout, Pulse
from tilts.models.bout import SALUTES, Timer
from tilts.models.values import Between, Values
from tilts.refusals import Illegal, Missing, Stale
from tilts.rules import squire, swordplay
from tilts.rules.joust import Joust
from tilts.rules.knights import Ploy
from tilts.rules.sides import BY_LETTER, SIDES, Side
from tilts.rules.tilt import KEEP, SPEND, Tilt
from tilts.rules.typed import JUDGE

from . import bouts, tilting, timers, typed
from .act import Act, acting, writing
from .catalogue import command
from .progress import move_on

PULSE_SECONDS = 1.0
OUTAGE_SECONDS = 3.0  # a longer gap between pulses means that no server was watching
REJOIN_SECONDS = 3.0  # for phones to find the server again


class Extension(Values):
    seconds: Annotated[int, Between(1, 3600)] = 30


def _require_clock(bout: Bout) -> None:
    bouts.require_live(bout)
    if not bout.timers:
        raise Illegal("No clock is running in that bout.")


@command(Role.STAFF)
def pause(act: Act, bout: Bout) -> None:
    """Stops the bout's clocks."""
    _require_clock(bout)
    bout.paused_at, bout.wake = bout.paused_at or act.now, None


@command(Role.STAFF)
def resume(act: Act, bout: Bout) -> None:
    """Starts them again where they stopped."""
    if bout.paused_at is None:
        raise Stale("That bout's clock is not paused.")
    stopped, bout.paused_at = act.now - bout.paused_at, None
    timers.put_off(bout, stopped)


@command(Role.STAFF)
def extend(act: Act, bout: Bout, order: Extension) -> None:
    """Adds time to the running clock."""
    _require_clock(bout)
    timers.put_off(bout, order.seconds)


def tick(*, restarted: bool = False) -> float | None:
    """Acts on every timer that has run out, and says when the next one will. Any number of processes may tick."""
    running = Bout.objects.filter(wake__isnull=False)
    if not running.exists():
        return None
    _take_pulse(restarted=restarted)
    for code, bout_id in running.filter(wake__lte=time.time()).order_by("wake").values_list("tourney_id", "id"):
        try:
            with acting(code, Actor()) as act:
                bout = act.night.bouts.get(bout_id)
                if bout and bout.wake and bout.wake <= act.now:
                    _run_out(act, act.edit(bout))
        except Missing:
            continue  # deleted meanwhile
    soonest: float | None = running.aggregate(soonest=Min("wake"))["soonest"]
    return soonest


def _take_pulse(*, restarted: bool) -> None:
    """Nobody is timed out for the time that the server was down, or the laptop shut."""
    now = time.time()
    last = Pulse.objects.values_list("at", flat=True).first() or 0.0
    if restarted or now - last > OUTAGE_SECONDS:
        for code in set(Bout.objects.filter(wake__isnull=False).values_list("tourney_id", flat=True)):
            with acting(code, Actor()) as act:
                for bout in list(act.night.bouts.values()):
                    # After a quiet spell the pulse is old too, but then every timer is new.
                    if bout.wake and (restarted or act.now - min(t[1] for t in bout.timers.values()) > OUTAGE_SECONDS):
                        timers.put_off(act.edit(bout), act.now - last + REJOIN_SECONDS, since=last or 1.0)
    elif now - last < PULSE_SECONDS:
        return
    with writing():
        Pulse.objects.update_or_create(id=1, defaults={"at": time.time()})


def _run_out(act: Act, bout: Bout) -> None:
    name = min(bout.timers, key=lambda name: bout.timers[name][2])
    timers.store(bout, {other: timer for other, timer in bout.timers.items() if other != name})
    position = bout.position
    if name in BY_LETTER:
        _computer_moves(act, bout, BY_LETTER[name])
    elif name == Timer.PLOY and isinstance(position, Tilt):
        for side in SIDES:
            if not bout.sealed[side] and timers.is_clocked(act, bout, side):
                tilting.seal(bout, side, Ploy.SHIELD, position.number, "clock")
    elif name == Timer.OFFER:
        bouts.play(act, bout, KEEP)
    elif name == Timer.CALL:
        typed.engage(act, bout)
    elif name == Timer.IDLE:
        typed.break_off(act, bout, "Nobody moved.")
    else:
        typed.speak(act, bout, JUDGE, swordplay.TIME)
    move_on(act, bout)


def _computer_moves(act: Act, bout: Bout, side: Side) -> None:
    position = bout.position
    if isinstance(position, Tilt):
        if position.offer:
            bouts.play(act, bout, SPEND)
        else:
            tilting.seal(bout, side, squire.choose_ploy(position, side, act.chance), position.number)
    elif len(bout.moves) >= typed.LINE_LIMIT:
        bout.paused_at = act.now
    elif bout.engaged:
        typed.say(act, bout, side, squire.next_line(position, side, act.chance, tapping=act.night.options.tapping))
    else:
        saluting = isinstance(position, Joust) and bout.salutes[side] < len(SALUTES)
        typed.say(act, bout, side, typed.SALUTE if saluting else typed.READY)
