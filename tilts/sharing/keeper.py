"""Keeps one link open, on a thread of its own: starts its program, watches it, and starts it again if it dies."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from tilts import addresses
from tilts.refusals import Unavailable

from . import saved
from .programs import Failure, Program, Service

logger = logging.getLogger(__name__)
LOOK_SECONDS = 0.25
OPENING_SECONDS = 45
# A program that has lost its line keeps its address if it finds the line again, so it is given longer.
RECONNECTING_SECONDS = 180
FIRST_REST_SECONDS = 0.5
LONGEST_REST_SECONDS = 60
CHANGED = "The address has changed, and links that you gave out before no longer work. Send your guild the new one."


class Status(NamedTuple):
    state: Literal["off", "opening", "open", "failed"]
    url: str | None = None  # only while it works
    detail: str = ""
    by: str | None = None


class _Closed(Exception):
    """The owner has closed the link, or the site is stopping."""


class Keeper:
    """A link that has worked is tried until it works again. So is one that is to `persist` from the start."""

    def __init__(self, service: Service, origin: str, announce: Callable[[Status], None], *, persist: bool) -> None:
        self.service = service
        self.status = Status("opening", detail="Opening the link, which can take half a minute.", by=service.name)
        self.dropped_at: float | None = None  # when it last stopped working
        self._origin = origin
        self._announce = announce
        self._persist = persist
        self._given_url = saved.read().url  # which the guild may hold
        self._news = ""
        self._has_worked = False  # in the present attempt
        self._closing = threading.Event()
        self._running = threading.Lock()  # held while there is a program
        threading.Thread(target=self._keep, name="link", daemon=True).start()

    def close(self) -> None:
        """Returns once the program has ended. A download that hangs is not waited for."""
        self._closing.set()
        with self._running:
            pass

    def _keep(self) -> None:
        rest = FIRST_REST_SECONDS
        with suppress(_Closed):
            while True:
                began = time.monotonic()
                self._has_worked = False
                failure = self._attempt()
                if failure.final or not self._persist:
                    self._tell("failed", str(failure))
                    return
                if self._has_worked:
                    self._report("The link dropped, and is being opened again.")
                else:
                    self._tell("failed", f"{failure} Tiltyard keeps trying.")
                if time.monotonic() - began > LONGEST_REST_SECONDS:
                    rest = FIRST_REST_SECONDS
                self._rest(rest)
                rest = min(2 * rest, LONGEST_REST_SECONDS)

    def _attempt(self) -> Failure:
        """Lasts for as long as the link does."""
        try:
            self.service.prepare(self._report)
            with self._running:
                self._rest(0)
                return self._run()
        except Failure as failure:
            return failure
        except OSError as error:
            return Failure(f"This computer could not start the link: {error.strerror}. Put that right, and try again.")
        except _Closed:
            raise
        except Exception:
            logger.exception("The link failed.")
            return Failure("The link failed through a fault in Tiltyard. Try again, or use the other kind of link.")

    def _run(self) -> Failure:
        program = self.service.start(self._origin)
        addresses.tunnel = self.service.tunnel  # a visitor may arrive before we have heard that it works
        try:
            self._watch(program)
        finally:
            program.end()
            addresses.tunnel = None
        return self.service.failure(program)

    def _watch(self, program: Program) -> None:
        deadline = time.monotonic() + OPENING_SECONDS
        while time.monotonic() < deadline:
            url = self.service.url(program)
            if program.has_ended():
                return
            if url:
                deadline = time.monotonic() + RECONNECTING_SECONDS
                if url != self.status.url:
                    self._opened(url)
            elif self.status.state == "open":
                self._report("The link has lost its connection, and is finding it again.")
            self._rest(LOOK_SECONDS)

    def _opened(self, url: str) -> None:
        addresses.tunnel = replace(self.service.tunnel, url=url)
        self._persist = True
        self._has_worked = True
        if self._given_url not in ("", url):
            self._news = CHANGED
        self._given_url = url
        detail = self._news
        try:
            saved.change(url=url, is_in_use=True, **self.service.to_save())
        except Unavailable as refusal:
            detail = f"{detail} The link works, but will be forgotten when Tiltyard stops. {refusal}".strip()
        self._tell("open", detail, url)

    def _report(self, detail: str) -> None:
        self._become(Status("opening", detail=detail, by=self.service.name))

    def _tell(self, state: Literal["open", "failed"], detail: str, url: str | None = None) -> None:
        before = self.status
        self._become(Status(state, url, detail, self.service.name))
        if self.status != before:
            self._announce(self.status)

    def _become(self, status: Status) -> None:
        self._rest(0)
        if self.status.url:
            self.dropped_at = time.time()
        self.status = status

    def _rest(self, seconds: float) -> None:
        if self._closing.wait(seconds):
            raise _Closed
