"""When the next call may be made. Discord allows a channel 5 in two seconds, and 30 in a minute."""

from collections import deque

# (calls, in so many seconds), a little under the limits
_FOR_NEWS = ((4, 2.2), (30, 61))
# The passes of live bouts are spread out, and leave room for the next call to the lists.
_FOR_PROGRESS = ((1, 1), (5, 12), (24, 61))


class Throttle:
    def __init__(self) -> None:
        self._calls: deque[float] = deque(maxlen=30)
        self._rests_until = 0.0

    def allows(self, now: float, *, is_news: bool) -> bool:
        calls = list(self._calls)
        limits = _FOR_NEWS if is_news else _FOR_PROGRESS
        is_full = any(len(calls) >= most and calls[-most] > now - seconds for most, seconds in limits)
        return now >= self._rests_until and not is_full

    def count(self, now: float) -> None:
        self._calls.append(now)

    def rest_until(self, moment: float) -> None:
        self._rests_until = moment
