"""Pauses the clocks while the guild's link is down, so that nobody is timed out for being cut off."""

from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from tilts.access.actors import Actor
from tilts.models import Bout, BoutState, Kind
from tilts.models.bout import Timer
from tilts.refusals import Missing

from . import timers
from .act import acting

REJOIN_SECONDS = 10  # for pages to find that the link is back
_AGAINST_PEOPLE = {Timer.TURN, Timer.OFFER, Timer.IDLE, Timer.LINE}


class Link(Protocol):
    @property
    def state(self) -> str: ...

    @property
    def url(self) -> str | None: ...


class Watch:
    """Clocks run on by themselves if the link comes back at the same address.

    At any other, each knight has first to get their seat back, so staff resume them.
    """

    def __init__(self, link: Callable[[], Link], *, guilds_url: str | None) -> None:
        """`guilds_url` is the address that was in use when the site last stopped."""
        self._link = link
        self._guilds_url = guilds_url
        self._has_worked = False
        self._is_cut_off = False
        self._paused: dict[tuple[str, str], float] = {}  # when, by tourney and bout

    def look(self) -> None:
        link = self._link()
        if self._guilds_url and link.url != self._guilds_url:
            # A lasting link that has not opened since the start may mean a night in one room, with no internet.
            if self._has_worked or not self._is_cut_off:
                self._pause()
            self._is_cut_off = True
        elif self._paused:
            self._resume()
        if link.state in ("open", "off"):
            self._guilds_url = link.url
            self._has_worked = link.state == "open"
            self._is_cut_off = False
            self._paused.clear()

    def _pause(self) -> None:
        """Each bout only once, so that staff can resume one whose knights are in the room."""
        running = Bout.objects.filter(wake__isnull=False).exclude(tourney__kind=Kind.PRACTICE)
        for code, bout_id, names in running.values_list("tourney_id", "id", "timers"):
            if (code, bout_id) in self._paused or _AGAINST_PEOPLE.isdisjoint(names):
                continue
            with suppress(Missing):
                with acting(code, Actor()) as act:
                    bout = act.night.bouts.get(bout_id)
                    if bout and bout.wake:
                        timers.stop(act, act.edit(bout))
                self._paused[code, bout_id] = act.now

    def _resume(self) -> None:
        for (code, bout_id), paused_at in self._paused.items():
            with suppress(Missing), acting(code, Actor()) as act:
                bout = act.night.bouts.get(bout_id)
                if bout and bout.state == BoutState.LIVE and bout.paused_at == paused_at:
                    timers.restart(act.edit(bout), paused_at, act.now, extra_seconds=REJOIN_SECONDS)


watch: Watch | None = None  # set by tilts.sharing for as long as a link may be opened
