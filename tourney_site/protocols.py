"""Daphne's HTTP and websocket protocols, with bounds on what a client can make them hold.

These lean on the insides of daphne, autobahn and Twisted; tests/site exercises each override on real sockets.
"""

# ruff: noqa: N802, N803, N815
# mypy: allow-untyped-calls

import time
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote

from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol
from twisted.web.http import HTTPChannel

from tilts.refusals import Refusal, Unavailable
from tourney_site import bodies
from tourney_site.wire import Wire

PING = b"\x89\x00"
MOST_UNREAD_MESSAGES = 1024
MOST_UNREAD_PONGS = 256
LINGER_SECONDS = 10


class Request(WebRequest):  # type: ignore[misc]
    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)  # Django parses forms, off the event loop

    def handleContentChunk(self, data: bytes) -> None:
        if self.channel.admits(self.content.tell() + len(data)):
            super().handleContentChunk(data)

    def process(self) -> None:
        channel = self.channel
        super().process()
        if self.transport is None:
            # Upgraded. Daphne would keep this request and its channel for as long as the websocket.
            channel.transport.unregisterProducer()
            channel.requests.clear()


class Channel(HTTPChannel):
    """Refuses a body that is too large before storing it, and a websocket that there is no room for."""

    requestFactory: Any = Request
    factory: Any
    transport: Any
    _path: Any
    refused = False

    def allHeadersReceived(self) -> None:
        upgrade = self.requests[-1].requestHeaders.hasHeader(b"upgrade")
        if upgrade and not self.factory.server.has_room_for_a_socket():
            self._refuse(Unavailable("The server has as many live connections as it can hold. Try again shortly."))
        elif self.admits(self.length or 0):
            super().allHeadersReceived()

    def admits(self, size: int) -> bool:
        if size and not self.refused:
            path = unquote(self._path.partition(b"?")[0])
            try:
                bodies.check_size(self._command.decode(), path, size)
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
        else:
            super().allContentReceived()

    def _refuse(self, refusal: Refusal) -> None:
        self.refused = True
        body = bodies.detail(refusal)
        head = (
            f"HTTP/1.1 {refusal.status} {HTTPStatus(refusal.status).phrase}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
        )
        self.transport.write(head.encode() + body)
        # Closing on a client that is still sending would reset the connection before it had read the answer.
        self.transport.loseWriteConnection()
        self.factory.reactor.callLater(LINGER_SECONDS, self.transport.abortConnection)


class Silence:
    """Stands in for autobahn's log, which daphne discards only after it has been formatted."""

    def debug(self, *args: object, **kwargs: object) -> None:
        pass

    info = warn = error = failure = debug


class Socket(WebSocketProtocol):  # type: ignore[misc]
    log = Silence()
    __hash__ = object.__hash__
    __eq__ = object.__eq__

    # Autobahn copies these to each connection, and pretty-prints them. `configure` sets them once instead.
    CONFIG_ATTRS = ()

    pinged = False
    unread_pongs = 0
    last_backlog = 0

    @classmethod
    def configure(cls, factory: Any) -> None:
        factory.protocol = cls
        for name in WebSocketProtocol.CONFIG_ATTRS:
            value = getattr(factory, name)
            setattr(cls, name, staticmethod(value) if callable(value) else value)

    def connectionMade(self) -> None:
        self.wire = Wire(self.transport)
        self.heard_at = time.monotonic()
        super().connectionMade()

    def dataReceived(self, data: bytes) -> None:
        self.heard_at, self.pinged = time.monotonic(), False
        self._dataReceived(data)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self.wire.write(data)

    def sendMessage(self, payload: bytes, isBinary: bool) -> None:
        # Autobahn would hold what we send to the limit that is meant for what we receive.
        if self.state == self.STATE_OPEN:
            self.sendFrame(opcode=2 if isBinary else 1, payload=payload)

    def onOpen(self) -> None:
        self.wire.open()
        self.request = self.http_request_data = self.http_response_data = self.http_headers = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < MOST_UNREAD_MESSAGES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def onPing(self, payload: bytes) -> None:
        self.unread_pongs = self.unread_pongs + 1 if self.wire.backlog() else 0
        if self.unread_pongs < MOST_UNREAD_PONGS:
            super().onPing(payload)
        else:
            self.dropConnection(abort=True)

    def sendCloseFrame(self, *args: Any, **kwargs: Any) -> None:
        self.wire.close()
        super().sendCloseFrame(*args, **kwargs)

    def dropConnection(self, abort: bool = False) -> None:
        self.wire.close()
        super().dropConnection(abort)

    def onClose(self, wasClean: bool, code: int | None, reason: str | None) -> None:
        self.wire.close()
        self.is_closed = None  # it refers back to this object, which would then wait for a full collection
        self.factory.server_class.protocol_disconnected(self)
        if hasattr(self, "application_queue"):
            self.application_queue.put_nowait({"type": "websocket.disconnect", "code": code})

    def check_timeouts(self) -> None:
        """Ping a quiet client and drop a silent one. Autobahn's own ping costs ten times as much."""
        now, backlog = time.monotonic(), self.wire.backlog()
        if backlog < self.last_backlog:
            self.heard_at = now  # it is reading, though it has not got as far as our ping
        self.last_backlog = backlog
        quiet = now - self.heard_at
        if quiet > self.server.ping_interval + self.server.ping_timeout and self.pinged:
            self.wire.abort()
        elif quiet > self.server.ping_interval and not self.pinged:
            self.heard_at, self.pinged = now - self.server.ping_interval, True
            self.wire.send(PING)
