"""Watches every bout's timers, and acts when one runs out."""

import logging
import time
from collections.abc import Callable

from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from tilts.access import rates
from tilts.access.actors import Actor
from tilts.models import Bout, Kind, Pulse
from tilts.refusals import Missing, Unavailable
from tilts.rules.sides import BY_LETTER

from . import outages, timers
from .act import Act, acting
from .games import referee_of
from .locks import writing
from .progress import sync_after_move
from .tourneys import PRACTICE_LASTS

logger = logging.getLogger(__name__)
PULSE_SECONDS = 1.0
OUTAGE_SECONDS = 3.0  # a longer gap between pulses means that no server was watching
PRACTICES_A_TICK = 1  # anyone can start one, and a ploy may be waiting for the lock
REJOIN_SECONDS = 3.0  # for phones to find the server again


def tick(*, restarted: bool = False) -> float | None:
    """Acts on every timer that has run out, and says when the next one will. Any number of processes may tick."""
    any_running = _running().exists()
    now = time.time()
    if any_running:
        _take_pulse(now, restarted=restarted)
    if watch := outages.watch:
        watch.look()  # after the pulse, or a clock would be paused without the time that it is owed
    if not any_running:
        return None
    if time.time() - now > OUTAGE_SECONDS:
        return now  # nobody could move while the database was locked, and the next pulse gives that time back
    due = _running().filter(wake__lte=time.time()).values_list("tourney_id", "id")
    in_earnest = due.exclude(tourney__kind=Kind.PRACTICE).order_by("wake")
    at_practice = due.filter(tourney__kind=Kind.PRACTICE).order_by("-wake")[:PRACTICES_A_TICK]
    broken = []
    for code, bout_id in [*in_earnest, *at_practice]:
        if not _attend(code, [bout_id], _run_out):
            _attend(code, [bout_id], timers.stop)  # the desk then shows it paused, and the herald can rule on it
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
        if restarted or any(abs(act.now - each.since) > OUTAGE_SECONDS for each in timers.running(bout).values()):
            timers.restart(bout, last, act.now, extra_seconds=REJOIN_SECONDS)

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
    running = timers.running(bout)
    name = min(running, key=lambda name: running[name].due)
    if running[name].due > act.now:
        return  # someone moved while this waited for the lock
    del running[name]
    timers.store(bout, running)
    if name in BY_LETTER:
        referee_of(bout).move_for_computer(act, bout, BY_LETTER[name])
    else:
        referee_of(bout).time_out(act, bout, name)
    sync_after_move(act, bout)
