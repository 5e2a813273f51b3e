"""One ill-mannered visitor to the benchmark's own server, in a process apart from the one that holds the stopwatch.

It reads a plan as JSON, and stops when its input closes or after LONGEST_SECONDS, whichever is first.
"""

import asyncio
import itertools
import json
import os
import sys
from contextlib import suppress

from tests.bench.rig import Room

LONGEST_SECONDS = 60
MEGABYTE = b"x" * 2**20
numbers = itertools.count()


def head(method, path, size=0, key=""):
    authorization = f"Authorization: Bearer {key}\r\n" if key else ""
    return f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{authorization}Content-Length: {size}\r\n\r\n".encode()


async def read_answer(reader):
    headers = (await reader.readuntil(b"\r\n\r\n")).lower()
    if b"content-length: " in headers:
        await reader.readexactly(int(headers.split(b"content-length: ")[1].split()[0]))
    else:
        await reader.readuntil(b"\r\n0\r\n\r\n")


async def ask(reader, writer, path, body="", key=""):
    """Again and again. A # in the body is a new number each time."""
    while True:
        data = body.replace("#", str(next(numbers))).encode()
        writer.write(head("POST" if body else "GET", path, len(data), key) + data)
        await read_answer(reader)


async def upload(reader, writer, path, megabytes):
    writer.write(head("POST", path, megabytes * len(MEGABYTE)))
    for _ in range(megabytes):
        writer.write(MEGABYTE)
        await writer.drain()
    await read_answer(reader)


async def trickle(reader, writer, path):
    writer.write(head("POST", path, 1000) + b"x")
    await reader.read()


async def be_silent(reader, writer):
    await reader.read()


async def never_read(reader, writer, path):
    writer.transport.pause_reading()
    writer.write(head("GET", path) * 200)
    await asyncio.sleep(LONGEST_SECONDS)


async def over_http(port, manner, **details):
    with suppress(OSError, EOFError):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**24)
        try:
            await manner(reader, writer, **details)
        finally:
            writer.transport.abort()


async def over_a_socket(port, path, key=None, message=None, every=0.5):
    with suppress(OSError):
        ear = await Room(port).join(path, key)
        while not ear.transport.is_closing():
            if message:
                ear.send(**message)
            await asyncio.sleep(every)


async def keep_at_it(port, manner, **details):
    while True:
        if manner == "socket":
            await over_a_socket(port, **details)
        else:
            await over_http(port, MANNERS[manner], **details)
        await asyncio.sleep(1)


async def main():
    plan = json.loads(sys.stdin.readline())
    tasks = []
    for details in plan["connections"]:
        tasks.append(asyncio.create_task(keep_at_it(plan["port"], **details)))
        await asyncio.sleep(0.001)
    print("flooding", flush=True)
    asyncio.get_running_loop().add_reader(sys.stdin, os._exit, 0)
    await asyncio.sleep(LONGEST_SECONDS)


MANNERS = {manner.__name__: manner for manner in (ask, upload, trickle, be_silent, never_read)}

if __name__ == "__main__":
    os.nice(10)
    asyncio.run(main())
