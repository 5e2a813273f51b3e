"""Which timers a live bout should have. They are stored with it, so a restart loses none."""

from collections.abc import Iterator
from typing import NamedTuple

from tilts.models import Bout
from tilts.models.bout import Timer
from tilts.rules import squire
from tilts.rules.joust import Joust
from tilts.rules.sides import SIDES, Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt

from .act import Act

IDLE_SECONDS = 20


class Wanted(NamedTuple):
    name: str
    moment: str  # a timer runs on for as long as this stays the same
    seconds: float | None


def wind(act: Act, bout: Bout) -> None:
    now = bout.paused_at or act.now
    running: dict[str, list[str | float]] = {}
    for name, moment, seconds in _wanted(act, bout):
        if seconds is not None:
            known = bout.timers.get(name)
            running[name] = known if known and known[0] == moment else [moment, now, now + seconds]
    store(bout, running)


def store(bout: Bout, timers: dict[str, list[str | float]]) -> None:
    bout.timers = timers
    bout.wake = None if bout.paused_at else min((float(timer[2]) for timer in timers.values()), default=None)


def extend(bout: Bout, seconds: float) -> None:
    store(bout, {name: [moment, since, due + seconds] for name, (moment, since, due) in bout.timers.items()})


def restart(bout: Bout, stopped_at: float, now: float) -> None:
    """Each timer runs on from `now` with what it had left at `stopped_at`, or with all its time if it is newer."""
    bout.paused_at = None
    left = {name: (moment, due - max(since, stopped_at)) for name, (moment, since, due) in bout.timers.items()}
    store(bout, {name: [moment, now, now + seconds] for name, (moment, seconds) in left.items()})


def is_clocked(act: Act, bout: Bout, side: Side) -> bool:
    knight = act.night.rider(bout, side)
    return not knight.phoneless and not knight.computer


def _wanted(act: Act, bout: Bout) -> Iterator[Wanted]:
    position, options = bout.position, act.night.options
    computers = [side for side in SIDES if act.night.rider(bout, side).computer]

    def squires(sides: list[Side], moment: str) -> Iterator[Wanted]:
        for side in sides:
            yield Wanted(side.letter, moment, squire.delay(position, side, act.chance, tapping=options.tapping))

    if isinstance(position, Tilt):
        moment = f"{position.number}/{len(position.passes[-1].rolls) if position.mid_pass else ''}"
        if position.offer:
            owner = position.offer.die.side
            yield from squires([side for side in computers if side is owner], moment)
            if is_clocked(act, bout, owner):
                yield Wanted(Timer.OFFER, moment, options.reroll_seconds)
        elif not position.mid_pass:
            unsealed = [side for side in SIDES if not bout.sealed[side]]
            yield from squires([side for side in computers if side in unsealed], moment)
            if any(is_clocked(act, bout, side) for side in unsealed):
                yield Wanted(Timer.PLOY, f"{moment}/{options.ploy_seconds}", options.ploy_seconds)
    elif not bout.engaged:
        for side in computers:
            if not bout.ready[side]:
                yield Wanted(side.letter, f"{bout.exchange}/{bout.salutes[side]}", act.chance.uniform(0.6, 1.6))
        if any(bout.ready) and any(is_clocked(act, bout, side) for side in SIDES if not bout.ready[side]):
            yield Wanted(Timer.PLOY, f"{bout.exchange}/{options.ploy_seconds}", options.ploy_seconds)
        if all(bout.ready) and options.judge == "software":
            yield Wanted(Timer.CALL, str(bout.exchange), act.chance.uniform(1, 3))
    elif isinstance(position, Joust):
        for side in computers:
            yield from squires([side], f"{bout.exchange}/{sum(who == side.letter for who, _ in bout.moves)}")
        yield Wanted(Timer.IDLE, f"{bout.exchange}/{len(bout.moves)}", IDLE_SECONDS)
    elif isinstance(position, Swordplay):
        moment = f"{bout.exchange}/{position.spoken}"
        yield from squires(computers, moment)
        if not act.night.rider(bout, position.turn).phoneless:
            yield Wanted(Timer.LINE, moment, position.seconds(tapping=options.tapping))
