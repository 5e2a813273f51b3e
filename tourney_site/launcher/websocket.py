"""Daphne's websocket protocol, made lighter, and with bounds on what a client can make it hold."""

# ruff: noqa: N802, N803
# mypy: allow-untyped-calls

import math
import time
import zlib
from typing import Any

from autobahn.websocket.types import ConnectionDeny
from daphne.ws_protocol import WebSocketProtocol

from tilts.live.room import TRY_LATER
from tilts.live.viewer import FLOODED
from tilts.refusals import TooLarge

from . import deflate
from .http import GRACE_TO_BE_ANSWERED
from .pacing import Pacer
from .wire import Wire

PING = b"\x89\x00"
MOST_UNREAD_BYTES = 96 * 1024  # of messages that the application has yet to take
MESSAGE_OVERHEAD = 250
MOST_UNREAD_PONGS = 256
UNREADABLE = 1007
TOO_LARGE = 1009


class Silence:
    """Stands in for autobahn's log, which daphne discards only after it has been formatted."""

    def debug(self, *args: object, **kwargs: object) -> None:
        pass

    info = warn = error = failure = debug


class Socket(WebSocketProtocol):  # type: ignore[misc]
    log = Silence()
    pacer = Pacer()
    __hash__ = object.__hash__
    __eq__ = object.__eq__

    # Autobahn copies these to each connection, and pretty-prints them. `configure` sets them once instead.
    CONFIG_ATTRS = ()

    is_counted = False
    pinged = False
    unread_pongs = 0
    unread_bytes = 0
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
        self.kept_until = self.heard_at + GRACE_TO_BE_ANSWERED
        self.factory.connections.passing.add(self)
        super().connectionMade()

    def connectionLost(self, reason: object) -> None:
        self.factory.connections.passing.discard(self)
        if self.is_counted:
            self.is_counted = False
            self.factory.connections.open_sockets -= 1
        super().connectionLost(reason)

    def give_way(self) -> None:
        self.kept_until = math.inf
        self.wire.abort()

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message.get("code") == TRY_LATER and self.state == self.STATE_CONNECTING:
            # Daphne would say 403, as if it were the visitor's fault.
            self.handshake_deferred.errback(ConnectionDeny(503, "No room for another live connection just now"))
            del self.handshake_deferred
            self.server.protocol_disconnected(self)
        else:
            super().handle_reply(message)

    def succeedHandshake(self, subprotocol: str | None) -> None:
        offers = self.websocket_extensions
        self.websocket_extensions: list[deflate.Offer] = []  # autobahn would refuse the socket for an odd one
        headers = {}
        if self.wire.may_deflate and (answer := deflate.agree(offers)):
            headers["Sec-WebSocket-Extensions"] = answer
            self.wire.deflates = True
            self._perMessageCompress = deflate.Inflater()
        super().succeedHandshake((subprotocol, headers))

    def dataReceived(self, data: bytes) -> None:
        self.heard_at = time.monotonic()
        self.pinged = False
        if self.is_counted and self.wire.is_paced:
            self.pacer.note_read(self.transport)
        self._dataReceived(data)

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        self.wire.write(data)

    def sendMessage(self, payload: bytes, isBinary: bool) -> None:
        # Autobahn would hold what we send to the limit that is meant for what we receive.
        if self.state == self.STATE_OPEN:
            self.sendFrame(opcode=2 if isBinary else 1, payload=payload)

    def onOpen(self) -> None:
        self.wire.open()
        self.factory.connections.passing.discard(self)
        self.factory.connections.open_sockets += 1
        self.is_counted = True
        self.request = self.http_request_data = self.http_response_data = self.http_headers = None

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        try:
            if self._isMessageCompressed:
                payload = self._perMessageCompress.inflate(payload, self.maxMessagePayloadSize)
            self._pass_on(payload, isBinary)
        except TooLarge as refusal:
            self._fail_connection(TOO_LARGE, str(refusal))
        except (zlib.error, UnicodeDecodeError):
            self._fail_connection(UNREADABLE, "That message cannot be read")

    def _pass_on(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.empty():
            self.unread_bytes = 0
        self.unread_bytes += len(payload) + MESSAGE_OVERHEAD
        if self.unread_bytes <= MOST_UNREAD_BYTES:
            super().onMessage(payload, isBinary)
        else:
            self._fail_connection(FLOODED, "Too many messages")

    def onPing(self, payload: bytes) -> None:
        self.unread_pongs = self.unread_pongs + 1 if self.wire.backlog() else 0
        if self.unread_pongs < MOST_UNREAD_PONGS:
            super().onPing(payload)
        else:
            self.dropConnection(abort=True)

    def serverClose(self, code: int | None = None) -> None:
        self.sendCloseFrame(code=code or 1000)  # autobahn's own way refuses the standard codes above 1000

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
        now = time.monotonic()
        backlog = self.wire.backlog()
        if backlog < self.last_backlog:
            self.heard_at = now  # it is reading, though it has not got as far as our ping
        self.last_backlog = backlog
        quiet = now - self.heard_at
        if quiet > self.server.ping_interval + self.server.ping_timeout and self.pinged:
            self.wire.abort()
        elif quiet > self.server.ping_interval and not self.pinged:
            self.heard_at = now - self.server.ping_interval
            self.pinged = True
            self.wire.send(PING)
