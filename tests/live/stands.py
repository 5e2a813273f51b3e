"""Sockets on the real ASGI application, with no network between."""

import asyncio
import json
from contextlib import asynccontextmanager

from tilts import notify
from tilts.live import hub
from tilts.live.routing import application
from tilts.models.night import load
from tilts.workers import run_quick


class Viewer:
    """Puts frames together as a browser does."""

    def __init__(self, stands, path, key=None, address="127.0.0.1"):
        self.stands, self.frames, self.answers, self.closed = stands, [], [], None
        self.shells, self.orders = {}, {}
        self._inbox = asyncio.Queue()
        self._inbox.put_nowait({"type": "websocket.connect"})
        headers = [(b"authorization", f"Bearer {key}".encode())] if key else []
        path, _, query = path.partition("?")
        scope = {
            "type": "websocket",
            "path": path,
            "query_string": query.encode(),
            "headers": headers,
            "client": [address, 1],
        }
        self.task = asyncio.create_task(application(scope, self._inbox.get, self._receive))

    async def _receive(self, message):
        if message["type"] == "websocket.close":
            self.closed = message.get("code", True)
        elif message["type"] == "websocket.send":
            frame = json.loads(message["text"])
            (self.frames if "v" in frame else self.answers).append(frame)
            self.shells |= frame.get("put", {})
            self.orders |= frame.get("order", {})
            self.stands.served.append(self)

    def html(self, region):
        inner = "".join(map(self.html, self.orders.get(region, ())))
        return self.shells[region].replace("<!--inner-->", inner)

    def send(self, text=None, **message):
        fields = {key.rstrip("_"): value for key, value in message.items()}
        self._inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(fields) if text is None else text})

    async def leave(self):
        self._inbox.put_nowait({"type": "websocket.disconnect"})
        await self.task


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.002)


class Stands:
    def __init__(self, night):
        self.night, self.viewers, self.served = night, [], []

    async def join(self, screen="crowd", key=None, query="", address="127.0.0.1"):
        home = f"/t/{self.night.code}/"
        path = f"/ws{home}?{query}" if screen == "crowd" else f"{home}{screen}/socket/"
        viewer = Viewer(self, path, key, address)
        self.viewers.append(viewer)
        await until(lambda: viewer.frames or viewer.closed)
        return viewer

    async def do(self, job, *arguments, **fields):
        """Gives the job's answer once every viewer has been told of it."""
        answer = await run_quick(lambda: job(*arguments, **fields))
        await self.settled()
        return answer

    async def settled(self):
        await hub.sweep()
        found = await hub.hub_of(self.night.code)
        version = await run_quick(lambda: load(self.night.code).tourney.version)
        await until(
            lambda: found._delivered == version and not found._owed
        )  # with so few sockets, a delivery never yields


@asynccontextmanager
async def stands_at(night):
    notify.attach(asyncio.get_running_loop())
    stands = Stands(night)
    try:
        yield stands
    finally:
        for viewer in stands.viewers:
            await viewer.leave()
        for each in list(hub._hubs.values()):
            await each.close()
        await asyncio.sleep(0)
