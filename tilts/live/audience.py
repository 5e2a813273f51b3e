"""Sockets that are shown the same screen, so that each frame is made once for all of them."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any

from tilts.access.actors import Actor, party_to
from tilts.boards import regions, screens
from tilts.models.night import Night

Send = Callable[[Mapping[str, Any]], Awaitable[None]]
LARGE = ("draw", "roll")  # regions that change only with `Night.draw_stamp`
BATCH = 512  # sockets written to before the loop gets a turn


class Socket:
    """`wire` is our launcher's direct line to the socket. Under TLS or plain daphne there is none."""

    __slots__ = ("send", "wire")

    def __init__(self, send: Send, wire: Any) -> None:
        self.send, self.wire = send, wire

    async def say(self, text: str) -> None:
        if self.wire:
            self.wire.send(self.wire.frame(text))
        else:
            await self._try({"type": "websocket.send", "text": text})

    async def close(self, code: int) -> None:
        try:
            await self.send({"type": "websocket.close", "code": code})
        except Exception:  # plain daphne cannot send the standard codes, such as 1008
            await self._try({"type": "websocket.close"})

    async def _try(self, message: dict[str, Any]) -> None:
        with suppress(Exception):  # it has just closed, which is no reason to fail the others
            await self.send(message)


class Audience:
    def __init__(self, screen: str, actor: Actor, night: Night) -> None:
        self.screen, self.actor = screen, actor
        self.party = party_to(night, actor)
        self.version, self.shown = night.tourney.version, screens.board(screen, night, self.party)
        self._wires: dict[Socket, Any] = {}
        self._others: set[Socket] = set()
        self._drawn = night.draw_stamp
        self._greetings: dict[bool, tuple[str, bytes | None]] = {}

    def __len__(self) -> int:
        return len(self._wires) + len(self._others)

    @property
    def jouster_id(self) -> str | None:
        return self.party.jouster.id if self.party.jouster and self.screen == "ride" else None

    async def admit(self, socket: Socket, held: int) -> None:
        """A page that holds a recent version is not sent the draw again, which is most of a large screen."""
        brief = self._drawn <= held <= self.version
        if brief not in self._greetings:
            text = regions.whole(self.version, [each for each in self.shown if not (brief and each.id in LARGE)])
            self._greetings[brief] = text, socket.wire and socket.wire.frame(text)
        text, frame = self._greetings[brief]
        if socket.wire:
            self._wires[socket] = socket.wire
            socket.wire.send(frame or socket.wire.frame(text))
        else:
            self._others.add(socket)
            await socket.say(text)

    def release(self, socket: Socket) -> None:
        self._wires.pop(socket, None)
        self._others.discard(socket)

    async def show(self, night: Night) -> None:
        """Raises a `Refusal` if they may no longer see this screen."""
        self.party = party_to(night, self.actor)
        board = screens.board(self.screen, night, self.party)
        changes = [] if board is self.shown else list(regions.changes(self.shown, board))
        self.version, self._drawn, self.shown = night.tourney.version, night.draw_stamp, board
        if changes:
            self._greetings = {}
            await self.tell(*regions.frames(self.version, changes))

    async def tell(self, *texts: str) -> None:
        """Whoever is admitted meanwhile is greeted with the new state, so must get none of these."""
        wires, others = list(self._wires.values()), list(self._others)
        for text in texts:
            frame = wires[0].frame(text) if wires else b""
            for start in range(0, len(wires), BATCH):
                if start:
                    await asyncio.sleep(0)
                wires[0].broadcast(wires[start : start + BATCH], frame)
            for count, socket in enumerate(others, 1):
                await socket.say(text)
                if count % 64 == 0:
                    await asyncio.sleep(0)  # daphne writes nothing until the loop has a turn

    async def dismiss(self, code: int) -> None:
        sockets = [*self._wires, *self._others]
        self._wires, self._others = {}, set()
        for socket in sockets:
            await socket.close(code)
