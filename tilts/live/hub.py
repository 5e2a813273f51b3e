"""One hub for each tourney that this process has sockets on. It alone listens to the channel layer."""

import asyncio
import logging
import time
from collections import Counter
from typing import Any

from channels.layers import get_channel_layer

from tilts import notify
from tilts.access.actors import Actor
from tilts.boards.regions import encode
from tilts.commands import cheers
from tilts.models import Tourney
from tilts.models.night import Night, held, load
from tilts.notify import presence
from tilts.refusals import Missing, Refusal
from tilts.workers import busy, work

from .audience import Audience, Socket

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 1.0
IDLE_SECONDS = 2  # enough to outlast a reload
RENEW_SECONDS = 3600  # the in-memory layer forgets a member after a day
GONE, BROKEN = 4404, 1011
ONLOOKER = 4  # served last
CROWD = ("crowd", Actor())

_hubs: dict[str, "Hub"] = {}
_opening: dict[str, asyncio.Task["Hub"]] = {}


class Hub:
    def __init__(self, night: Night, cheered: dict[str, int]) -> None:
        self.night, self.code, self.cheered = night, night.code, cheered
        self.audiences: dict[tuple[str, Actor], Audience] = {}
        self.commands = asyncio.Lock()  # first come, first served: arrival decides a typed joust
        self.cheers: Counter[str] = Counter()
        self.used_at = self._reported_at = time.monotonic()
        self._latest = self._delivered = night.tourney.version
        self._present = presence.present(self.code)
        self._redraw = False  # more odds are known
        self._stirred = asyncio.Event()
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._relay())]

    def learn(self, night: Night) -> None:
        if night.tourney.version > self.night.tourney.version:
            self.night = night
            self._stirred.set()

    def expect(self, version: int) -> None:
        if version > self._delivered:
            self._latest = max(self._latest, version)
            self._stirred.set()

    async def admit(self, screen: str, actor: Actor, socket: Socket, version_held: int) -> Audience:
        key = CROWD if screen == "crowd" else (screen, actor._replace(address=""))
        if key not in self.audiences:
            self.audiences[key] = Audience(*key, self.night)
        audience = self.audiences[key]
        await audience.admit(socket, version_held)
        if audience.jouster_id:
            presence.report(self.code, [audience.jouster_id])
        if key is CROWD and self.cheered:
            await socket.say(encode({"cheers": self.cheered}))
        return audience

    def release(self, audience: Audience, socket: Socket) -> None:
        audience.release(socket)
        if not audience and self.audiences.get(key := (audience.screen, audience.actor)) is audience:
            del self.audiences[key]
            if audience.jouster_id:
                presence.report(self.code, [audience.jouster_id], here=False)

    async def _listen(self) -> None:
        layer, group = get_channel_layer(), notify.group(self.code)
        while True:
            channel = None
            try:
                channel = await layer.new_channel()
                await layer.group_add(group, channel)
                async with asyncio.timeout(RENEW_SECONDS):
                    while True:
                        await self._hear(await layer.receive(channel))
            except Exception:
                await asyncio.sleep(SWEEP_SECONDS)  # the sweep keeps viewers current meanwhile
            finally:
                if channel:
                    await asyncio.gather(layer.group_discard(group, channel), return_exceptions=True)

    async def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "changed":
            self.expect(message["version"])
        elif message["type"] == "presence":
            presence.hear(self.code, message["jousters"], here=message["here"])
            self._notice_presence()
        elif message["type"] == "cheers":
            self.cheered |= message["totals"]
            if crowd := self.audiences.get(CROWD):
                await crowd.tell(encode({"cheers": message["totals"]}))
        else:
            self._redraw = True
            self._stirred.set()

    def _notice_presence(self) -> None:
        if (present := presence.present(self.code)) != self._present:
            self._present = present
            self._stirred.set()

    async def _relay(self) -> None:
        while True:
            await self._stirred.wait()
            self._stirred.clear()
            try:
                await self._catch_up()
                with busy():
                    await self._deliver()
            except Missing:
                await self.close()
            except Refusal as refusal:
                logger.warning("%s", refusal)  # the sweep will try again
            except Exception:
                logger.exception("A tourney's screens could not be brought up to date.")

    async def _catch_up(self) -> None:
        self.learn(held(self.code) or self.night)
        if self.night.tourney.version < self._latest:
            self.learn(await work(load, self.code))
        self._stirred.clear()
        if self.night.tourney.version < self._latest:
            self._stirred.set()

    async def _deliver(self) -> None:
        """The jousters whom this concerns, then the desk, then the crowd, then everyone else."""
        since, self._delivered = self._delivered, self.night.tourney.version
        concerned = {knight for bout in self.night.bouts.values() if bout.version > since for knight in bout.knights}

        # When nothing has changed but moves in live bouts, the phones of other knights and of givers stay as they are.
        only_moves = self.night.draw_stamp <= since and not self._redraw
        self._redraw = False

        def rank(audience: Audience) -> int:
            if audience.jouster_id and audience.jouster_id in concerned:
                return 0
            return {"desk": 1, "crowd": 2, "host": 3}.get(audience.screen, ONLOOKER)

        due = [audience for audience in self.audiences.values() if not only_moves or rank(audience) != ONLOOKER]
        for count, audience in enumerate(sorted(due, key=rank), 1):
            try:
                await audience.show(self.night)
            except Refusal:
                await audience.dismiss(GONE)
            except Exception:
                logger.exception("The %s screen could not be drawn.", audience.screen)
                await audience.dismiss(BROKEN)
            if count % 16 == 0:
                await asyncio.sleep(0)

    async def tend(self) -> None:
        now = time.monotonic()
        if self.audiences:
            self.used_at = now
        elif now - self.used_at > IDLE_SECONDS:
            return await self.close()
        self._notice_presence()
        if now - self._reported_at > presence.REPORT_SECONDS:
            self._reported_at = now
            if here := [each.jouster_id for each in self.audiences.values() if each.jouster_id]:
                presence.report(self.code, here)
        if self.cheers:
            batch, self.cheers = self.cheers, Counter()
            await work(cheers.count, self.code, batch)
        return None

    async def close(self) -> None:
        if _hubs.get(self.code) is self:
            del _hubs[self.code]
            presence.forget(self.code)
        for audience in list(self.audiences.values()):
            await audience.dismiss(GONE)
        while self._tasks:  # a task that was kept would keep this hub and its night until a full collection
            self._tasks.pop().cancel()


async def _open(code: str) -> Hub:
    try:
        _hubs[code] = Hub(*await work(lambda: (load(code), cheers.totals(code))))
        return _hubs[code]
    finally:
        del _opening[code]


async def hub_of(code: str) -> Hub:
    """However many sockets arrive at once, the tourney is read once."""
    if code in _hubs:
        _hubs[code].used_at = time.monotonic()
        return _hubs[code]
    if code not in _opening:
        _opening[code] = asyncio.create_task(_open(code))
    return await asyncio.shield(_opening[code])


async def sweep() -> None:
    """Finds whatever the channel layer failed to say, in one query for all hubs."""
    if hubs := list(_hubs.values()):
        rows = Tourney.objects.filter(code__in=[hub.code for hub in hubs]).values_list("code", "version")
        versions = await work(lambda: dict(rows))
        for hub in hubs:
            hub.expect(versions.get(hub.code, hub.night.tourney.version + 1))
        for hub in hubs:
            await hub.tend()
