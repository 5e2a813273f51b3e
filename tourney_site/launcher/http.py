"""Daphne's HTTP protocol, with bounds on what a client can make it hold, and for how long."""

# ruff: noqa: N802, N815
# mypy: allow-untyped-calls

import asyncio
import json
import math
import time
from http import HTTPStatus
from io import BytesIO
from typing import Any
from urllib.parse import unquote

from daphne.http_protocol import HTTPFactory, WebRequest
from twisted.web.http import HTTPChannel

from tilts import callers
from tilts.access.priority import Priority
from tilts.refusals import Refusal
from tourney_site import bodies

from .connections import UNREAD_ANSWERS, Bodies, Connections
from .wire import BACKLOG_LIMIT, unsent

SMALL = 4096  # bytes of a body or an answer that are not worth counting
IDLE_SECONDS = 60  # for a request's headers to be whole
BODY_SECONDS = 10  # and a second more for every SLOWEST_BODY bytes that arrive
SLOWEST_BODY = 8192
LINGER_SECONDS = 10
# How long a connection is safe when others are waiting for its place.
GRACE_TO_SPEAK = 0.25
GRACE_TO_BE_ANSWERED = 2.0


class TooSlow(Refusal):
    status = 408


class Request(WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)  # Django parses forms, off the event loop

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()  # Twisted would spend a file on a large one

    def handleContentChunk(self, data: bytes) -> None:
        if self.channel.admits_more(self.content.tell(), len(data)):
            super().handleContentChunk(data)

    def process(self) -> None:
        channel = self.channel
        super().process()
        if self.transport is None:
            # Upgraded. Daphne would keep this request and its channel for as long as the websocket.
            channel.transport.unregisterProducer()
            channel.requests.clear()
            channel.forget()

    def connectionLost(self, reason: object) -> None:
        if self.channel.priority < Priority.SEATED:
            self.server.abandon(self)  # or those who ask and hang up could fill every queue
        super().connectionLost(reason)


class Channel(HTTPChannel):
    requestFactory: Any = Request
    factory: Any
    transport: Any
    _path: Any
    priority = Priority.STRANGER  # of the latest request
    refused = False
    awaits_body = False
    last_unsent = 0
    answered_at = -math.inf
    identifying: "asyncio.Task[None] | None" = None

    def connectionMade(self) -> None:
        super().connectionMade()
        self.factory.connections.passing.add(self)
        self._allow(IDLE_SECONDS, grace=GRACE_TO_SPEAK)

    def connectionLost(self, reason: Any) -> None:  # type: ignore[override]
        self.forget()
        super().connectionLost(reason)

    def forget(self) -> None:
        self.factory.connections.passing.discard(self)
        self.factory.bodies.release(self)
        self.factory.unread.pop(self, None)
        if self.identifying:
            self.identifying.cancel()

    # A request, from its headers to its answer

    def allHeadersReceived(self) -> None:
        if unsent(self.transport) > BACKLOG_LIMIT:  # it keeps asking, and reads none of the answers
            self.refused = True
            self.transport.abortConnection()
            return
        request = self.requests[-1]
        keys = callers.keys_in(request.getHeader("authorization") or "", request.getHeader("cookie") or "")
        address = self.transport.getPeer().host
        caller = callers.recall(keys, address)
        self.priority = caller.priority if caller else Priority.STRANGER
        if caller is None and (self.length is None or self.length > SMALL):
            self.paused = True
            self.transport.pauseProducing()
            self._allow(BODY_SECONDS, grace=GRACE_TO_BE_ANSWERED)
            self.identifying = asyncio.create_task(self._identify(keys, address))
        else:
            self._begin_body()

    async def _identify(self, keys: callers.Keys, address: str) -> None:
        self.priority = (await callers.identify(keys, address)).priority
        self.identifying = None
        self._begin_body()
        self.paused = False
        self.transport.resumeProducing()
        self.dataReceived(b"")

    def _begin_body(self) -> None:
        self.awaits_body = True
        self._allow(BODY_SECONDS, grace=math.inf if self.priority is Priority.STAFF else GRACE_TO_SPEAK)
        if not self._admits(self.length or 0):
            return
        super().allHeadersReceived()
        request = self.requests[-1]
        crowded = self.priority < Priority.SEATED and self.factory.connections.is_crowded()
        if crowded and not request.requestHeaders.hasHeader(b"upgrade"):
            self.persistent = False
            request.setHeader(b"Connection", b"close")

    def admits_more(self, so_far: int, size: int) -> bool:
        self.deadline += size / SLOWEST_BODY
        return self._admits(so_far + size) if self.length is None else not self.refused

    def _admits(self, size: int) -> bool:
        if size > SMALL and not self.refused:
            path = unquote(self._path.partition(b"?")[0])
            try:
                bodies.check_size(self._command.decode(), path, size, self.priority)
                self.factory.bodies.hold(self, size, self.priority)
            except Refusal as refusal:
                self._refuse(refusal)
        return not self.refused

    def dataReceived(self, data: bytes) -> None:
        if not self.refused:
            super().dataReceived(data)

    def rawDataReceived(self, data: bytes) -> None:
        if not self.refused:
            super().rawDataReceived(data)

    def allContentReceived(self) -> None:
        if self.refused:
            self.setRawMode()  # so that nothing after it is read as another request
            return
        self.awaits_body = False
        self._allow(math.inf, grace=math.inf if self.priority is Priority.STAFF else GRACE_TO_BE_ANSWERED)
        super().allContentReceived()

    def requestDone(self, request: Any) -> None:
        self.factory.bodies.release(self)
        self.last_unsent = unsent(self.transport)
        self.answered_at = time.monotonic()
        self._allow(IDLE_SECONDS, grace=GRACE_TO_SPEAK if self.priority >= Priority.SEATED else 0)
        if self.last_unsent > SMALL and self.priority is not Priority.STAFF:
            self.factory.note_unread(self)
        super().requestDone(request)

    # Ending it

    def _allow(self, seconds: float, *, grace: float) -> None:
        now = time.monotonic()
        self.deadline = now + seconds
        self.kept_until = now + grace

    def check_deadline(self) -> None:
        now = time.monotonic()
        still_unsent = unsent(self.transport)
        if 0 < still_unsent < self.last_unsent:  # it is reading a long answer
            self.deadline = max(self.deadline, now + IDLE_SECONDS)
        self.last_unsent = still_unsent
        if now < self.deadline:
            return
        if self.awaits_body and not self.refused:
            self._refuse(TooSlow("That took too long to arrive, so nothing was changed. Try again."))
        else:
            self.transport.abortConnection()

    def give_way(self) -> None:
        now = time.monotonic()
        is_fresh = now < self.answered_at + GRACE_TO_BE_ANSWERED
        if unsent(self.transport) and (is_fresh or self.priority is Priority.STAFF):
            self.kept_until = now + GRACE_TO_SPEAK
        else:
            self.kept_until = math.inf
            self.transport.abortConnection()

    def _refuse(self, refusal: Refusal) -> None:
        self.refused = True
        self.factory.bodies.release(self)
        self.requests[-1].content = None
        body = json.dumps(refusal.body).encode()
        head = (
            f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        # Closing on a client that is still sending would reset the connection before it had read the answer.
        self.transport.loseWriteConnection()
        self._allow(LINGER_SECONDS, grace=GRACE_TO_SPEAK)


class Factory(HTTPFactory):  # type: ignore[misc]
    protocol = Channel

    def __init__(self, server: Any, connections: Connections) -> None:
        super().__init__(server)
        self.connections = connections
        self.bodies = Bodies()
        self.unread: dict[Channel, None] = {}  # with an answer that may not have left yet, oldest first

    def buildProtocol(self, addr: object) -> Channel:
        channel = Channel()
        channel.factory = self
        return channel

    def note_unread(self, channel: Channel) -> None:
        """Drops the oldest of those who do not read their answers, once these add up to too much."""
        self.unread = {each: None for each in self.unread if unsent(each.transport) and each is not channel}
        total = sum(unsent(each.transport) for each in self.unread)
        while total > UNREAD_ANSWERS:
            oldest = next(iter(self.unread))
            total -= unsent(oldest.transport)
            del self.unread[oldest]
            oldest.transport.abortConnection()
        self.unread[channel] = None

    def log(self, request: object) -> None:
        """There is no access log: it would hold private links."""
