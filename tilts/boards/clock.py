"""The countdown that a bout shows."""

from typing import NamedTuple

from tilts.models import Bout
from tilts.models.bout import Timer


class Clock(NamedTuple):
    until: float
    left: int | None  # seconds, while it is paused


def clock(bout: Bout) -> Clock | None:
    """Not the judge's wait, which would give the call away, nor a computer's."""
    for name in (Timer.TURN, Timer.OFFER, Timer.LINE):
        if name in bout.timers:
            *_, until = bout.timers[name]
            left = max(0, round(until - bout.paused_at)) if bout.paused_at else None
            return Clock(round(until, 1), left)
    return None
