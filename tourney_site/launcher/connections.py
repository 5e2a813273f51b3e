"""Counts connections, and makes room for a new one by ending one that is doing nothing."""

# ruff: noqa: N802
# mypy: allow-untyped-calls

import heapq
import time
from operator import attrgetter
from typing import Any, Protocol

from twisted.internet import tcp

from tilts.access.priority import Priority
from tilts.refusals import Unavailable

MB = 2**20
MOST_PASSING = 2048
ACCEPTED_AT_ONCE = 8  # in one round of the event loop
RETRY_SECONDS = 0.02
STAFF_BODIES = 32 * MB
OTHER_BODIES = 8 * MB
UNREAD_ANSWERS = 16 * MB


class Passing(Protocol):
    """An HTTP connection, or a websocket that is not yet open."""

    kept_until: float

    def give_way(self) -> None:
        """End the connection, or else put off `kept_until`."""


class Connections:
    def __init__(self, most: int) -> None:
        self.most = most
        self.passing: set[Passing] = set()
        self.open_sockets = 0

    def room(self) -> int:
        """One more than `most` would crash select() on Windows, and leave SQLite no files elsewhere."""
        return min(self.most - self.open_sockets, MOST_PASSING) - len(self.passing)

    def is_crowded(self) -> bool:
        return self.room() < ACCEPTED_AT_ONCE

    def make_room(self) -> bool:
        """Whether any connection's time had come."""
        now = time.monotonic()
        first = heapq.nsmallest(ACCEPTED_AT_ONCE, self.passing, key=attrgetter("kept_until"))
        due = [connection for connection in first if connection.kept_until <= now]
        for connection in due:
            connection.give_way()
        return bool(due)


class Port(tcp.Port):
    """While there is no room, newcomers wait in the system's queue, in order."""

    factory: Any
    reactor: Any

    def doRead(self) -> None:
        connections = self.factory.connections
        room = connections.room()
        if room > 0:
            self.numberAccepts = min(room, ACCEPTED_AT_ONCE)
            super().doRead()
        elif not connections.make_room():
            self.stopReading()
            self.reactor.callLater(RETRY_SECONDS, self._listen_again)

    def _listen_again(self) -> None:
        if self.connected:
            self.startReading()


class Bodies:
    """The bytes of all the requests in flight. Staff have an allowance that nobody else can use up."""

    def __init__(self) -> None:
        self._staff: dict[object, int] = {}
        self._others: dict[object, int] = {}

    def hold(self, channel: object, size: int, priority: Priority) -> None:
        is_staff = priority is Priority.STAFF
        held = self._staff if is_staff else self._others
        held[channel] = size
        if sum(held.values()) > (STAFF_BODIES if is_staff else OTHER_BODIES):
            del held[channel]
            raise Unavailable("The server is taking in as much as it can just now. Try again shortly.")

    def release(self, channel: object) -> None:
        self._staff.pop(channel, None)
        self._others.pop(channel, None)
