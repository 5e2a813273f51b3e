"""Daphne's server: listening, and the life of each connection's task."""

import asyncio
import errno
import logging
import sys
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from daphne.server import Server, reactor, twisted_loop
from daphne.ws_protocol import WebSocketFactory
from twisted.internet.defer import Deferred
from twisted.internet.error import CannotListenError, ReactorNotRunning
from twisted.logger import LogLevel, STDLibLogObserver, globalLogBeginner

from tilts.live.room import room
from tilts.refusals import Unavailable

from .connections import Connections, Port
from .http import Channel, Factory
from .websocket import Socket

logger = logging.getLogger(__name__)

BACKLOG = 4096
HANDSHAKE_SECONDS = 30
LARGEST_MESSAGE = 4096
SWEEP_SECONDS = 2
SWEEP_SLICE = 100
WINDOWS_SELECT_LIMIT = 512
SPARE_FILES = 48  # for the database, static files and uploads
SPARE_FOR_PAGES = 40


def raise_open_file_limit() -> int:
    """Return how many sockets and files the process can now hold."""
    if sys.platform == "win32":
        return WINDOWS_SELECT_LIMIT
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS reports no hard limit, but refuses more than one that it keeps elsewhere.
    for wanted in (2**20, 2**16, 24_576, 10_240):
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
        except (ValueError, OSError):
            continue
        return limit
    return soft


class Launcher(Server):  # type: ignore[misc]
    """Daphne's server, without its passes over every connection at once, which would hold up a broadcast."""

    def __init__(self, application: Callable[..., Awaitable[None]], *, open_files: int) -> None:
        super().__init__(application, endpoints=["see listen()"], request_buffer_size=256 * 1024)
        self.counted = Connections(open_files - SPARE_FILES)
        room.limit(self.counted.most - SPARE_FOR_PAGES)
        self.connections: dict[Any, dict[str, Any]] = {}
        self.ws_factory = WebSocketFactory(self, server=self.server_name)
        self.ws_factory.connections = self.counted
        self.ws_factory.setProtocolOptions(
            allowNullOrigin=True,
            utf8validateIncoming=False,  # it would see compressed bytes; decoding checks them later
            failByDrop=False,  # a client is told why it is closed
            openHandshakeTimeout=HANDSHAKE_SECONDS,
            maxMessagePayloadSize=LARGEST_MESSAGE,
            maxFramePayloadSize=LARGEST_MESSAGE,
        )
        Socket.configure(self.ws_factory)
        observers: list[Any] = [_log_failures]
        globalLogBeginner.beginLoggingTo(observers, redirectStandardIO=False, discardBuffer=True)

    def listen(self, bind: str, port: int) -> int:
        """Return the port, which the system chooses if 0 is asked for."""
        listener: Any = Port(port, Factory(self, self.counted), BACKLOG, bind, reactor)
        try:
            listener.startListening()
        except CannotListenError as failure:
            raise _cannot_listen(bind, port, failure.socketError) from None
        return int(listener.getHost().port)

    def run(self, ready: Callable[[], Awaitable[None]]) -> None:
        """Serve until Ctrl-C or SIGTERM."""
        asyncio.set_event_loop(twisted_loop)
        reactor.callWhenRunning(self._begin, ready)
        reactor.addSystemEventTrigger("before", "shutdown", self._cancel_every_task)
        reactor.stop = partial(_stop_once, reactor.stop)
        reactor.run()

    def abandon(self, protocol: object) -> None:
        if task := self.connections.get(protocol, {}).get("application_instance"):
            task.cancel()

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> object:
        if isinstance(protocol, Socket):
            scope["extensions"] = {"tiltyard.wire": protocol.wire}
        queue = super().create_application(protocol, scope)
        self.connections[protocol]["application_instance"].add_done_callback(partial(self._reap, protocol))
        return queue

    def protocol_disconnected(self, protocol: object) -> None:
        details = self.connections.get(protocol, {})
        details.setdefault("disconnected", time.time())
        if "application_instance" not in details:
            self.connections.pop(protocol, None)

    def _reap(self, protocol: Any, task: "asyncio.Task[None]") -> None:
        details = self.connections[protocol]
        del details["application_instance"]
        error = None if task.cancelled() else task.exception()
        if error:
            logger.error("Exception inside application", exc_info=error)
        if "disconnected" in details:
            del self.connections[protocol]
        elif error:
            protocol.handle_exception(error)

    def _begin(self, ready: Callable[[], Awaitable[None]]) -> None:
        self.sweeper = twisted_loop.create_task(self._sweep(ready))

    async def _sweep(self, ready: Callable[[], Awaitable[None]]) -> None:
        try:
            await ready()
        except Exception:
            logger.exception("Could not finish starting")
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for each in list(self.counted.passing):
                if isinstance(each, Channel):
                    each.check_deadline()
            for count, protocol in enumerate(list(self.connections), 1):
                self._check(protocol)
                if count % SWEEP_SLICE == 0:
                    await asyncio.sleep(0.02)

    def _check(self, protocol: Any) -> None:
        details = self.connections.get(protocol)
        if details is None:
            return
        if "disconnected" not in details:
            protocol.check_timeouts()
        elif time.time() - details["disconnected"] > self.application_close_timeout:
            details["application_instance"].cancel()

    def _cancel_every_task(self) -> "Deferred[Any]":
        tasks = asyncio.all_tasks(twisted_loop)
        for task in tasks:
            task.cancel()
        return Deferred.fromFuture(twisted_loop.create_task(asyncio.wait(tasks, timeout=3)))


def _cannot_listen(bind: str, port: int, error: Any) -> Unavailable:
    if error.errno == errno.EADDRINUSE:
        message = f"Port {port} is already in use. Stop what is using it, and start Tiltyard again."
        return Unavailable(message, for_typists="Or choose another --port.")
    if error.errno == errno.EADDRNOTAVAIL:
        return Unavailable(f"{bind} is not one of this computer's addresses.", for_typists="Choose another --bind.")
    return Unavailable(f"Cannot listen on {bind}, port {port}: {error.strerror}.")


def _stop_once(stop: Callable[[], None]) -> None:
    """Twisted calls `stop` at every signal, and raises at the second."""
    with suppress(ReactorNotRunning):
        stop()


def _log_failures(event: Any) -> None:
    if event["log_level"] is LogLevel.critical:
        STDLibLogObserver(__name__)(event)
