"""A server to measure, and clients light enough not to be what is measured."""

import asyncio
import json
import os
import resource
import statistics
import struct
import subprocess
import tempfile
import time
import zlib
from contextlib import contextmanager
from pathlib import Path

from tests.guild import Api
from tests.site.processes import LOOPBACK, TILTYARD, environment, tiltyard

SERVER_CORE = {min(os.sched_getaffinity(0))}
HANDSHAKE = (
    "GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n{headers}"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
OFFER = "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n"
PING = 0x89
COMPRESSED = 0x40


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(process.stdout.readline().split("127.0.0.1:")[1].split("/")[0])

    @property
    def megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20

    @property
    def peak_megabytes(self):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def started(command, env=None, open_files=None):
    def pin():
        os.sched_setaffinity(0, SERVER_CORE)
        if open_files:
            resource.setrlimit(resource.RLIMIT_NOFILE, (open_files, open_files))

    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8", preexec_fn=pin) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


@contextmanager
def site(open_files=None):
    with tempfile.TemporaryDirectory() as folder:
        printed = tiltyard(folder, "addhost", "Bench").stdout
        with started([*TILTYARD, "serve", *LOOPBACK], environment(folder), open_files) as server:
            server.host = Api(printed.split()[-1], f"http://127.0.0.1:{server.port}")
            server.folder = folder
            server.password_path = "/k/" + printed.split("/k/")[1].split()[0]
            yield server


def tourney(server, size, **settings):
    """Drawn, with stats and houses that differ as they would on a real night."""
    night = server.host.tourney(**settings)
    houses = 2 if settings.get("format") == "war" else 9
    entries = [
        {"name": f"Knight number {n}", "house": f"House {n % houses}", "body": 3 + n % 3, "handling": 2 + n % 4}
        for n in range(size)
    ]
    for entry in night.do("entries", entries=entries)["jousters"]:
        night.ids.append(entry["id"])
        night.keys[entry["id"]] = entry["key"]
    night.do("start")
    return night


class Ear(asyncio.Protocol):
    """A websocket that keeps only its last frame, and tells `heard` of each."""

    kept = None  # or a list, to keep every frame in
    inflater = None
    received = 0  # bytes

    def __init__(self, path, headers, heard):
        self.handshake = HANDSHAKE.format(path=path, headers=headers)
        self.heard, self.buffer, self.upgraded, self.last = heard, bytearray(), False, b""
        self.greeted = asyncio.get_running_loop().create_future()

    def connection_made(self, transport):
        self.transport = transport
        transport.write(self.handshake.encode())

    def connection_lost(self, error):
        if not self.greeted.done():
            self.greeted.set_exception(ConnectionError("refused"))

    def data_received(self, data):
        self.buffer += data
        self.received += len(data)
        if not self.upgraded and b"\r\n\r\n" in self.buffer:
            if not self.buffer.startswith(b"HTTP/1.1 101"):
                self.transport.abort()
                return
            self.upgraded, self.buffer = True, self.buffer.partition(b"\r\n\r\n")[2]
        while self.upgraded and (frame := self._next_frame()):
            first_byte, payload = frame
            if first_byte == PING:
                self.transport.write(b"\x8a\x80\0\0\0\0")
            elif first_byte & COMPRESSED:
                self.inflater = self.inflater or zlib.decompressobj(-15)
                self.hear(self.inflater.decompress(payload + b"\0\0\xff\xff"))
            else:
                self.hear(payload)

    def hear(self, message):
        self.last = message
        if self.kept is not None:
            self.kept.append(message)
        if self.greeted.done():
            self.heard(self)
        else:
            self.greeted.set_result(None)

    def _next_frame(self):
        buffer = self.buffer
        if len(buffer) < 2 or len(buffer) < (start := {126: 4, 127: 10}.get(buffer[1], 2)):
            return None
        end = start + (buffer[1] if start == 2 else int.from_bytes(buffer[2:start]))
        if len(buffer) < end:
            return None
        frame = buffer[0], bytes(buffer[start:end])
        del buffer[:end]
        return frame

    def send(self, **message):
        self.send_text(json.dumps({key.rstrip("_"): value for key, value in message.items()}).encode())

    def send_text(self, payload):
        size = bytes([0x80 | len(payload)]) if len(payload) < 126 else struct.pack("!BH", 0xFE, len(payload))
        self.transport.write(b"\x81" + size + b"\0\0\0\0" + payload)


class Room:
    """Many sockets, and the moment when the last of those that matter has a certain frame."""

    def __init__(self, port, deflate=False, kind=Ear):
        self.port, self.ears, self._waits = port, [], []
        self.offer = OFFER if deflate else ""
        self.kind = kind

    async def join(self, path, key=None):
        loop = asyncio.get_running_loop()
        headers = self.offer + (f"Authorization: Bearer {key}\r\n" if key else "")
        _, ear = await loop.create_connection(lambda: self.kind(path, headers, self._heard), "127.0.0.1", self.port)
        self.ears.append(ear)
        await ear.greeted
        return ear

    async def fill(self, path, count, at_once=100):
        joined = []
        while len(joined) < count:
            joined += await asyncio.gather(*(self.join(path) for _ in range(min(at_once, count - len(joined)))))
        return joined

    def when(self, ears, mark):
        arrived = asyncio.get_running_loop().create_future()
        self._waits.append((set(ears), mark.encode(), arrived))
        return asyncio.wait_for(arrived, 30)

    def _heard(self, ear):
        for wait in [wait for wait in self._waits if ear in wait[0] and wait[1] in ear.last]:
            wait[0].remove(ear)
            if not wait[0]:
                self._waits.remove(wait)
                wait[2].set_result(time.perf_counter())

    async def empty(self):
        for ear in self.ears:
            ear.transport.abort()
        self.ears = []
        await asyncio.sleep(0.05)


def p95(seconds):
    return statistics.quantiles(seconds, n=20, method="inclusive")[-1]


def report(label, seconds):
    median = statistics.median(seconds)
    spread = f"p95 {p95(seconds) * 1000:7.1f} ms" if len(seconds) >= 20 else f"worst {max(seconds) * 1000:5.1f} ms"
    print(f"  {label:46} median {median * 1000:7.1f} ms   {spread}   n={len(seconds)}", flush=True)
    return median
