"""The real launcher around a tiny application that tests drive over its own sockets.

Usage: python -m tests.site.stand_in OPEN_FILES PATIENCE_SECONDS
"""

import asyncio
import gc
import json
import socket
import sys
import zlib

import django

django.setup()

from tilts import callers  # noqa: E402
from tilts.access.priority import Priority  # noqa: E402
from tourney_site.launcher import http, server, websocket  # noqa: E402
from tourney_site.launcher.wire import Wire  # noqa: E402

rooms = {}


def numbered(number, size):
    return f"{number}:".ljust(size, chr(ord("a") + number % 26))


async def obey(order, wire, send):
    match order:
        case ["broadcast", room, first, count, size]:
            for number in range(first, first + count):
                Wire.broadcast(rooms.get(room, []), Wire.frame(numbered(number, size)))
                await asyncio.sleep(0)
        case ["mixed", count, size]:
            for number in range(0, count, 2):
                wire.send(Wire.frame(numbered(number, size)))
                await send({"type": "websocket.send", "text": numbered(number + 1, size)})
        case ["close", code]:
            await send({"type": "websocket.close", "code": code})
            Wire.broadcast([wire], Wire.frame("too late"))
        case ["crash"]:
            raise RuntimeError("at /k/very-private/")
        case ["stall"]:
            await asyncio.Event().wait()
        case ["census"]:
            kinds = [type(each) for each in gc.get_objects()]
            return {kind.__name__: kinds.count(kind) for kind in (websocket.Socket, http.Channel)}
    return "done"


async def application(scope, receive, send):
    if scope["type"] == "http":
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message["body"], message["more_body"]
        await send({"type": "http.response.start", "status": 200})
        answer = b"x" * 2**23 if scope["path"] == "/long" else str(zlib.crc32(body)).encode()
        await send({"type": "http.response.body", "body": answer})
        return
    await receive()
    if scope["path"] == "/refused":
        await send({"type": "websocket.close"})
        return
    await send({"type": "websocket.accept"})
    wire = scope["extensions"]["tiltyard.wire"]
    if scope["path"] != "/":
        # Wires are never taken out of a room, so broadcasts reach closed ones too. A small buffer forces short writes.
        rooms.setdefault(scope["path"], []).append(wire)
        wire._transport.socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 8192)
    while (message := await receive())["type"] == "websocket.receive":
        wire.send(Wire.frame(json.dumps(await obey(json.loads(message["text"]), wire, send))))


async def identify(keys, address):
    """There is no database here to hold a key."""
    await asyncio.sleep(0.01)
    return callers.Caller(Priority.STAFF if keys.api_key == "ty_staff" else Priority.STRANGER, address)


async def ready():
    gc.disable()  # so that the census sees whatever reference counting alone would not free
    print(port, flush=True)


if __name__ == "__main__":
    callers.identify = identify
    launcher = server.Launcher(application, open_files=int(sys.argv[1]))
    launcher.ping_interval = launcher.ping_timeout = http.BODY_SECONDS = http.IDLE_SECONDS = float(sys.argv[2])
    server.SWEEP_SECONDS = 0.05
    port = launcher.listen("127.0.0.1", 0)
    launcher.run(ready)
