"""Writes ready-made websocket frames straight to the socket.

Going through Channels, daphne, autobahn and Twisted for each spectator costs three times the system call.
Every byte of a connection, autobahn's own included, leaves through its Wire, which is what keeps them in order.
Use it only on the event loop.
"""

import struct
import sys
from collections.abc import Iterable
from socket import socket
from typing import Any

from .deflate import deflate

BACKLOG_LIMIT = 512 * 1024
FINAL_TEXT = 0x81
COMPRESSED = 0x40
PACED_READ = 256  # bytes
FULL_READ = 2**16


def unsent(transport: Any) -> int:
    """The bytes that Twisted holds for a connection."""
    return int(len(transport.dataBuffer) - transport.offset + transport._tempDataLen)


def _framed(first_byte: int, payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", first_byte, size) + payload
    if size < 2**16:
        return struct.pack("!BBH", first_byte, 126, size) + payload
    return struct.pack("!BBQ", first_byte, 127, size) + payload


class Wire:
    __slots__ = ("_allowance", "_clear", "_open", "_transport", "deflates", "is_paced", "may_deflate")

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._open = False
        # The socket, while the websocket is open and nothing is queued. Unlike a descriptor's number,
        # a closed socket object can never come to mean somebody else's connection.
        self._clear: socket | None = None
        self._allowance = BACKLOG_LIMIT
        self.may_deflate = False  # the application says so before it accepts
        self.deflates = False  # and the client has agreed
        self.pace(True)

    def pace(self, is_paced: bool) -> None:
        """What a paced socket says is read a little at a time, in turn with the others."""
        self.is_paced = is_paced
        self._transport.bufferSize = PACED_READ if is_paced else FULL_READ

    @staticmethod
    def frame(text: str) -> bytes:
        """Any client can read it, and it leaves a compressing one's history as it was."""
        return _framed(FINAL_TEXT, text.encode(errors="replace"))

    @staticmethod
    def deflated_frame(message: bytes, history: bytes) -> bytes:
        return _framed(FINAL_TEXT | COMPRESSED, deflate(message, history))

    @staticmethod
    def broadcast(wires: Iterable["Wire"], frame: bytes) -> None:
        size = len(frame)
        # Each send lets go of the GIL. A computing thread would keep it for a whole interval every time.
        interval = sys.getswitchinterval()
        sys.setswitchinterval(1e-6)
        try:
            for wire in wires:
                clear = wire._clear
                if clear is None:
                    wire.send(frame)
                    continue
                try:
                    sent = clear.send(frame)
                except OSError:
                    sent = 0
                if sent != size:
                    wire._begin_backlog(frame[sent:])
        finally:
            sys.setswitchinterval(interval)

    def send(self, frame: bytes) -> None:
        if self._open:
            self.write(frame)

    def write(self, data: bytes) -> None:
        """Send any bytes, even before or after the websocket is open."""
        if not self._transport.connected:
            return
        backlog = self.backlog()
        if backlog > self._allowance:
            self.abort()
        elif backlog:
            self._transport.write(data)
        else:
            self._write_directly(data)

    def backlog(self) -> int:
        return unsent(self._transport)

    def open(self) -> None:
        self._open = True

    def close(self) -> None:
        self._open = False
        self._clear = None

    def abort(self) -> None:
        self.close()
        self._transport.abortConnection()

    def _write_directly(self, data: bytes) -> None:
        try:
            sent = self._transport.socket.send(data)
        except OSError:
            sent = 0  # full or broken: Twisted will find out which
        if sent != len(data):
            self._begin_backlog(data[sent:])
        elif self._open:
            self._clear = self._transport.socket

    def _begin_backlog(self, remainder: bytes) -> None:
        self._clear = None
        # Only what queues behind this frame counts, so that one large frame can reach a slow reader.
        self._allowance = BACKLOG_LIMIT + len(remainder)
        self._transport.write(remainder)
