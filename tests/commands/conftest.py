import time

import pytest

from tilts.commands import act, timeouts


class Clock:
    """Stands in for the time of day, and for the server that watches the timers."""

    def __init__(self):
        self.now = float(int(time.time()))

    def time(self):
        return self.now

    def wait(self, seconds):
        """Time passes with a server running."""
        end = self.now + seconds
        while (soonest := timeouts.tick()) and (self.now < end or soonest <= end):
            self.now = max(self.now, min(soonest, end, self.now + timeouts.OUTAGE_SECONDS - 0.1))
        self.now = end

    def sleep(self, seconds):
        """Time passes with nobody watching."""
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(act, "time", clock)
    monkeypatch.setattr(timeouts, "time", clock)
    return clock
