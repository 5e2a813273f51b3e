"""One hub for each tourney that this process has sockets on. It alone listens to the channel layer."""

import asyncio
import logging
import time
from collections import Counter
from typing import Any

from channels.layers import get_channel_layer

from tilts import notify
from tilts.access import rates
from tilts.access.actors import Actor
from tilts.boards.regions import encode
from tilts.commands import cheers
from tilts.lulls import busy, lull
from tilts.models import Tourney
from tilts.models.night import Night, held, hold, load
from tilts.notify import presence
from tilts.refusals import Missing, Refusal
from tilts.workers import run_quick

from .audience import Audience, Socket

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 1.0
IDLE_SECONDS = 2  # enough to outlast a reload
RENEW_SECONDS = 3600  # the in-memory layer forgets a member after a day
GONE = 4404
BROKEN = 1011
MOST_CHEERS = 600  # from an address in CHEERING_SECONDS: two each for a hall of 300
CHEERING_SECONDS = 10
SHOWN_FIRST = ("desk", "crowd", "host")  # after the knights concerned
HEAR_CHEERS = ("crowd", "ride")
CROWD = ("crowd", Actor())

_hubs: dict[str, "Hub"] = {}
_opening: dict[str, asyncio.Task["Hub"]] = {}


class Hub:
    def __init__(self, night: Night, cheered: dict[str, int]) -> None:
        self.night = night
        self.code = night.code
        self.cheered = cheered
        self.audiences: dict[tuple[str, Actor], Audience] = {}
        self.commands = asyncio.Lock()  # first come, first served: arrival decides a typed joust
        self.cheers: Counter[str] = Counter()
        self._fans: set[tuple[str, str]] = set()  # of those cheers: a knight, and who cheered them
        self._cheerers: Counter[str] = Counter()
        self.used_at = self._reported_at = self._cheering_since = time.monotonic()
        self._delivered = night.tourney.version
        self._expected: set[int] = set()  # versions that the database is said to have
        self._owed: dict[Audience, None] = {}  # onlookers who are behind, longest first
        self._polls: dict[asyncio.Event, int] = {}  # that wait for news, each with the version that it has
        self._present = presence.present(self.code)
        self._redraw = False  # more odds are known
        self._stirred = asyncio.Event()
        self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._relay())]

    def learn(self, night: Night) -> None:
        if night.tourney.version > self.night.tourney.version:
            self.night = night
            self._stirred.set()

    def expect(self, version: int) -> None:
        """A lower version counts too: the database may have been taken back in time."""
        if version != self._delivered:
            self._expected.add(version)
            self._stirred.set()

    def cheer(self, jouster_id: str, address: str, fan: str) -> None:
        household = rates.household(address)
        if jouster_id in self.night.jousters and self._cheerers[household] < MOST_CHEERS:
            self._cheerers[household] += 1
            self.cheers[jouster_id] += 1
            self._fans.add((jouster_id, fan))

    async def admit(self, screen: str, actor: Actor, socket: Socket, version_held: int) -> Audience:
        key = CROWD if screen == "crowd" else (screen, actor._replace(address=""))
        if key not in self.audiences:
            self.audiences[key] = Audience(*key, self.night)
        audience = self.audiences[key]
        await audience.admit(socket, version_held)
        if audience.jouster_id:
            presence.report(self.code, [audience.jouster_id])
        if screen in HEAR_CHEERS and self.cheered:
            await socket.say(encode({"cheers": self.cheered}))
        return audience

    def release(self, audience: Audience, socket: Socket) -> None:
        audience.release(socket)
        if not audience and self.audiences.get(key := (audience.screen, audience.actor)) is audience:
            del self.audiences[key]
            self._owed.pop(audience, None)
            if audience.jouster_id:
                presence.report(self.code, [audience.jouster_id], here=False)

    async def wake_after(self, version: int, woken: asyncio.Event) -> None:
        """Waits for a later version, for the hub to close, or for somebody else to set `woken`."""
        if self._delivered <= version:
            self._polls[woken] = version
            try:
                await woken.wait()
            finally:
                del self._polls[woken]

    def _wake_polls(self) -> None:
        for woken, version in self._polls.items():
            if version < self._delivered:
                woken.set()

    async def _listen(self) -> None:
        layer = get_channel_layer()
        group = notify.group(self.code)
        failing = False
        while True:
            channel = None
            try:
                channel = await layer.new_channel()
                await layer.group_add(group, channel)
                # Kept in a variable, the timeout would keep this task and its hub until a full collection.
                async with asyncio.timeout(RENEW_SECONDS):
                    while True:
                        message = await layer.receive(channel)
                        failing = False
                        await self._hear_safely(message)
            except Exception as error:
                if not (isinstance(error, TimeoutError) or failing):
                    logger.warning("The channel layer cannot be heard, so screens may be a second late: %r", error)
                    failing = True
                await asyncio.sleep(SWEEP_SECONDS)  # the sweep keeps viewers current meanwhile
            finally:
                if channel:
                    await asyncio.gather(layer.group_discard(group, channel), return_exceptions=True)

    async def _hear_safely(self, message: dict[str, Any]) -> None:
        try:
            await self._hear(message)
        except Exception:
            logger.exception("A message about a tourney could not be acted on.")

    async def _hear(self, message: dict[str, Any]) -> None:
        if message["type"] == "changed":
            if message["version"] > self._delivered:  # an older one was merely overtaken
                self.expect(message["version"])
        elif message["type"] == "presence":
            presence.hear(self.code, message["jousters"], here=message["here"])
            self._notice_presence()
        elif message["type"] == "cheers":
            self.cheered |= message["totals"]
            text = encode({"cheers": message["totals"]})
            for audience in list(self.audiences.values()):
                if audience.screen in HEAR_CHEERS:
                    await audience.tell(text)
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
                self._wake_polls()
                await self._serve_onlookers()
            except Missing:
                await self.close()
            except Refusal as refusal:
                logger.warning("%s", refusal)  # the sweep will try again
            except Exception:
                logger.exception("A tourney's screens could not be brought up to date.")

    async def _catch_up(self) -> None:
        self.learn(held(self.code) or self.night)
        expected = self._expected
        self._expected = set()
        if any(not self._delivered < version <= self.night.tourney.version for version in expected):
            hold(self.night)  # so that `load` can tell if the database has gone back, even if it had let go
            self.learn(await run_quick(load, self.code))
        if not self._expected:
            self._stirred.clear()

    async def _deliver(self) -> None:
        """The jousters whom this concerns, then the desk, then the crowd. Everyone else is left owed."""
        since = self._delivered
        self._delivered = self.night.tourney.version
        changed = self.night.bouts_changed_since(since)
        concerned = {knight for bout in changed for knight in bout.knights if knight}
        riding = self.night.in_live_bouts()
        # When nothing has changed but moves in live bouts, only the knights who are watching them see a difference.
        only_moves = self.night.draw_stamp <= since and not self._redraw
        self._redraw = False

        await self._show_all([each for each in self.audiences.values() if each.jouster_id in concerned])
        for screen in SHOWN_FIRST:
            await self._show_all([each for each in self.audiences.values() if each.screen == screen])
        for audience in self.audiences.values():
            is_shown = audience.screen in SHOWN_FIRST or audience.jouster_id in concerned
            is_watching = audience.jouster_id and audience.jouster_id not in riding
            if not is_shown and (is_watching or not only_moves):
                self._owed[audience] = None

    async def _show_all(self, audiences: list[Audience]) -> None:
        for count, audience in enumerate(audiences, 1):
            await self._show(audience)
            if count > 2:  # more than one bout's knights, as after a draw: other tourneys must not wait for them all
                await asyncio.sleep(0)

    async def _serve_onlookers(self) -> None:
        """Anyone can add to these, so the next ploy does not wait for them all."""
        while self._owed:
            audience = next(iter(self._owed))
            del self._owed[audience]
            await self._show(audience)
            if self._owed:
                await lull(unless=self._stirred)
            if self._stirred.is_set():
                return

    async def _show(self, audience: Audience) -> None:
        try:
            await audience.show(self.night)
            if audience.is_partial:
                self._owed[audience] = None
        except Refusal:
            await audience.dismiss(GONE)
        except Exception:
            logger.exception("The %s screen could not be drawn.", audience.screen)
            await audience.dismiss(BROKEN)

    async def tend(self) -> None:
        now = time.monotonic()
        if self.audiences or self._polls:
            self.used_at = now
        elif now - self.used_at > IDLE_SECONDS:
            return await self.close()
        self._notice_presence()
        if now - self._reported_at > presence.REPORT_SECONDS:
            self._reported_at = now
            if here := [each.jouster_id for each in self.audiences.values() if each.jouster_id]:
                presence.report(self.code, here)
        if now - self._cheering_since > CHEERING_SECONDS:
            self._cheering_since = now
            self._cheerers.clear()
        if self.cheers:
            batch = self.cheers
            fans = self._fans
            self.cheers = Counter()
            self._fans = set()
            await run_quick(cheers.count, self.code, batch, fans)
        return None

    async def close(self) -> None:
        if _hubs.get(self.code) is self:
            del _hubs[self.code]
            presence.forget(self.code)
        for woken in self._polls:
            woken.set()
        for audience in list(self.audiences.values()):
            await audience.dismiss(GONE)
        while self._tasks:  # a task that was kept would keep this hub and its night until a full collection
            self._tasks.pop().cancel()


async def _open(code: str) -> Hub:
    try:
        _hubs[code] = Hub(*await run_quick(lambda: (load(code), cheers.totals(code))))
        return _hubs[code]
    finally:
        del _opening[code]


def any_are_open() -> bool:
    return bool(_hubs)


def is_open(code: str) -> bool:
    return code in _hubs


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
        versions = await run_quick(lambda: dict(rows))
        for hub in hubs:
            hub.expect(versions.get(hub.code, hub.night.tourney.version + 1))
        for hub in hubs:
            await hub.tend()
