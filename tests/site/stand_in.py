"""The real launcher around a tiny application that tests drive over its own sockets.

Usage: python -m tests.site.stand_in OPEN_FILES PING_SECONDS
"""

import asyncio
import gc
import json
import socket
import sys
import zlib

import django

django.setup()

from tourney_site import launcher, protocols  # noqa: E402
from tourney_site.wire import Wire  # noqa: E402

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
        case ["close"]:
            await send({"type": "websocket.close", "code": 4000})
            Wire.broadcast([wire], Wire.frame("too late"))
        case ["crash"]:
            raise RuntimeError("at /k/very-private/")
        case ["stall"]:
            await asyncio.Event().wait()
        case ["census"]:
            kinds = [type(each) for each in gc.get_objects()]
            return {kind.__name__: kinds.count(kind) for kind in (protocols.Socket, protocols.Channel)}
    return "done"


async def application(scope, receive, send):
    if scope["type"] == "http":
        body, more = b"", True
        while more:
            message = await receive()
            body, more = body + message["body"], message["more_body"]
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": str(zlib.crc32(body)).encode()})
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


async def ready():
    gc.disable()  # so that the census sees whatever reference counting alone would not free
    print(port, flush=True)


if __name__ == "__main__":
    server = launcher.Launcher(application, open_files=int(sys.argv[1]))
    server.ping_interval = server.ping_timeout = float(sys.argv[2])
    launcher.SWEEP_SECONDS = 0.05
    port = server.listen("127.0.0.1", 0)
    server.run(ready)
