"""A live bout's timers, and the herald's hand on them. They are stored with it, so a restart loses none."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from tilts.access.actors import Role
from tilts.fields.values import Between, Values
from tilts.models import Bout
from tilts.refusals import Illegal, Stale

from . import bouts
from .act import Act
from .catalogue import command


class Wanted(NamedTuple):
    name: str
    moment: str  # a timer runs on for as long as this stays the same
    seconds: float | None  # None for no timer


class Running(NamedTuple):
    moment: str
    since: float
    due: float


class Extension(Values):
    seconds: Annotated[int, Between(1, 3600)] = 30


def running(bout: Bout) -> dict[str, Running]:
    return {name: Running(*stored) for name, stored in bout.timers.items()}


def store(bout: Bout, timers: dict[str, Running]) -> None:
    bout.timers = {name: list(timer) for name, timer in timers.items()}
    bout.wake = None if bout.paused_at else min((timer.due for timer in timers.values()), default=None)


def keep_only(act: Act, bout: Bout, wanted: Iterable[Wanted]) -> None:
    """Starts those that are not running yet, and stops all others."""
    now = bout.paused_at or act.now
    known = running(bout)
    kept = {}
    for name, moment, seconds in wanted:
        if seconds is not None:
            runs_on = name in known and known[name].moment == moment
            kept[name] = known[name] if runs_on else Running(moment, now, now + seconds)
    store(bout, kept)


def stop(act: Act, bout: Bout) -> None:
    bout.paused_at = bout.paused_at or act.now
    bout.wake = None


def restart(bout: Bout, stopped_at: float, now: float, *, extra_seconds: float = 0) -> None:
    """Each timer runs on from `now` with what it had left at `stopped_at`, or with all its time if it is newer."""
    bout.paused_at = None
    restarted = {}
    for name, timer in running(bout).items():
        left = timer.due - max(timer.since, stopped_at)
        restarted[name] = Running(timer.moment, now, now + left + extra_seconds)
    store(bout, restarted)


def _require_clock(bout: Bout) -> None:
    bouts.require_live(bout)
    if not bout.timers:
        raise Illegal("No clock is running in that bout.")


@command(Role.STAFF)
def pause(act: Act, bout: Bout) -> None:
    """Stops the bout's clocks."""
    _require_clock(bout)
    stop(act, bout)


@command(Role.STAFF)
def resume(act: Act, bout: Bout) -> None:
    """Starts them again where they stopped."""
    bouts.require_live(bout)
    if bout.paused_at is None:
        raise Stale("That bout's clock is not paused.")
    restart(bout, bout.paused_at, act.now)


@command(Role.STAFF)
def extend(act: Act, bout: Bout, params: Extension) -> None:
    """Adds time to the running clock."""
    _require_clock(bout)
    store(bout, {name: timer._replace(due=timer.due + params.seconds) for name, timer in running(bout).items()})
