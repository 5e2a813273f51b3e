"""What happens when a timer runs out, and the herald's hand on the clock."""

import logging
import time
from collections.abc import Callable
from typing import Annotated

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from tilts.access import rates
from tilts.access.actors import Actor, Role
from tilts.models import Bout, Kind, Pulse
from tilts.models.bout import SALUTES, Timer, replaced
from tilts.models.values import Between, Values
from tilts.refusals import Illegal, Missing, Stale, Unavailable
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
from .tourneys import PRACTICE_LASTS

logger = logging.getLogger(__name__)
PULSE_SECONDS = 1.0
OUTAGE_SECONDS = 3.0  # a longer gap between pulses means that no server was watching
PRACTICES_A_TICK = 1  # anyone can start one, and a ploy may be waiting for the lock
REJOIN_SECONDS = 3.0  # for phones to find the server again


class Extension(Values):
    seconds: Annotated[int, Between(1, 3600)] = 30


def _require_clock(bout: Bout) -> None:
    bouts.require_live(bout)
    if not bout.timers:
        raise Illegal("No clock is running in that bout.")


def _stop_clock(act: Act, bout: Bout) -> None:
    bout.paused_at, bout.wake = bout.paused_at or act.now, None


@command(Role.STAFF)
def pause(act: Act, bout: Bout) -> None:
    """Stops the bout's clocks."""
    _require_clock(bout)
    _stop_clock(act, bout)


@command(Role.STAFF)
def resume(act: Act, bout: Bout) -> None:
    """Starts them again where they stopped."""
    bouts.require_live(bout)
    if bout.paused_at is None:
        raise Stale("That bout's clock is not paused.")
    timers.restart(bout, bout.paused_at, act.now)


@command(Role.STAFF)
def extend(act: Act, bout: Bout, order: Extension) -> None:
    """Adds time to the running clock."""
    _require_clock(bout)
    timers.extend(bout, order.seconds)


def tick(*, restarted: bool = False) -> float | None:
    """Acts on every timer that has run out, and says when the next one will. Any number of processes may tick."""
    if not _running().exists():
        return None
    now = time.time()
    _take_pulse(now, restarted=restarted)
    if time.time() - now > OUTAGE_SECONDS:
        return now  # nobody could move while the database was locked, and the next pulse gives that time back
    due = _running().filter(wake__lte=time.time()).values_list("tourney_id", "id")
    in_earnest = due.exclude(tourney__kind=Kind.PRACTICE).order_by("wake")
    at_practice = due.filter(tourney__kind=Kind.PRACTICE).order_by("-wake")[:PRACTICES_A_TICK]
    broken = []
    for code, bout_id in [*in_earnest, *at_practice]:
        if not _attend(code, [bout_id], _run_out):
            _attend(code, [bout_id], _stop_clock)  # the desk then shows it paused, and the herald can rule on it
            broken.append(bout_id)
    soonest: float | None = _running().exclude(id__in=broken).aggregate(soonest=Min("wake"))["soonest"]
    return soonest


def _running() -> QuerySet[Bout]:
    """A practice that has outlived its hour is only waiting to be swept away."""
    expired = Q(tourney__kind=Kind.PRACTICE, tourney__created_at__lt=timezone.now() - PRACTICE_LASTS)
    return Bout.objects.filter(wake__isnull=False).exclude(expired)


def _attend(code: str, bout_ids: list[str], change: Callable[[Act, Bout], None]) -> bool:
    """Changes those whose clocks still run, and says whether it could. A fault in one bout must not stop the rest."""
    try:
        with acting(code, Actor()) as act:
            for bout in map(act.night.bouts.get, bout_ids):
                if bout and bout.wake:
                    change(act, act.edit(bout))
    except Unavailable:
        raise
    except Missing:
        pass  # deleted meanwhile
    except Exception:
        logger.exception("A bout's clock could not be attended to.")
        return False
    return True


def _take_pulse(now: float, *, restarted: bool) -> None:
    """Nobody is timed out for the time that the server was down or the laptop shut, nor waits out a clock set back."""
    last = Pulse.objects.values_list("at", flat=True).first() or 0.0
    gap = now - last

    def give_back(act: Act, bout: Bout) -> None:
        # After a quiet spell the pulse is old too, but then every timer is new.
        if restarted or any(abs(act.now - since) > OUTAGE_SECONDS for _, since, _ in bout.timers.values()):
            timers.restart(bout, last, act.now)
            timers.extend(bout, REJOIN_SECONDS)

    if gap < -OUTAGE_SECONDS:
        rates.limiter("").storage.reset()  # its windows end at a time of day too
    if restarted or abs(gap) > OUTAGE_SECONDS:
        running: dict[str, list[str]] = {}
        for code, bout_id in _running().exclude(tourney__kind=Kind.PRACTICE).values_list("tourney_id", "id"):
            running.setdefault(code, []).append(bout_id)
        for code, bout_ids in running.items():
            _attend(code, bout_ids, give_back)
    elif 0 <= gap < PULSE_SECONDS:
        return
    with writing():
        Pulse.objects.update_or_create(id=1, defaults={"at": now})


def _run_out(act: Act, bout: Bout) -> None:
    name = min(bout.timers, key=lambda name: bout.timers[name][2])
    if bout.timers[name][2] > act.now:
        return  # someone moved while this waited for the lock
    timers.store(bout, {other: timer for other, timer in bout.timers.items() if other != name})
    if name in BY_LETTER:
        _computer_moves(act, bout, BY_LETTER[name])
    elif name == Timer.PLOY:
        for side in SIDES:
            if timers.is_clocked(act, bout, side):
                _hurry(bout, side)
    elif name == Timer.OFFER:
        bouts.play(act, bout, KEEP)
    elif name == Timer.CALL:
        typed.engage(act, bout)
    elif name == Timer.IDLE:
        typed.break_off(act, bout, "Nobody moved.", idle=True)
    else:
        typed.speak(act, bout, JUDGE, swordplay.TIME)
    move_on(act, bout)


def _hurry(bout: Bout, side: Side) -> None:
    if not isinstance(bout.position, Tilt):
        bout.salutes, bout.ready = replaced(bout.salutes, side, len(SALUTES)), replaced(bout.ready, side, 1)
    elif not bout.sealed[side]:
        tilting.seal(bout, side, Ploy.SHIELD, bout.position.number, "clock")


def _computer_moves(act: Act, bout: Bout, side: Side) -> None:
    position = bout.position
    if isinstance(position, Tilt):
        if position.offer:
            bouts.play(act, bout, SPEND)
        else:
            tilting.seal(bout, side, squire.choose_ploy(position, side, act.chance), position.number)
    elif bout.engaged and typed.has_said_enough(bout, side):
        _stop_clock(act, bout)
    elif bout.engaged:
        typed.say(act, bout, side, squire.next_line(position, side, act.chance, tapping=act.night.options.tapping))
    else:
        saluting = isinstance(position, Joust) and bout.salutes[side] < len(SALUTES)
        typed.say(act, bout, side, typed.SALUTE if saluting else typed.READY)
