"""Sockets that are shown the same screen, so that each frame is made once for all of them."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tilts.access.actors import Actor, Party, party_to
from tilts.boards import regions, rider, screens
from tilts.models.night import Night
from tilts.workers import run_staff

from .cohorts import Cohort, Cohorts

Send = Callable[[Mapping[str, Any]], Awaitable[None]]
LARGE = ("draw", "roll")  # regions that change only with `Night.draw_stamp`
SECRET = "controls"  # the region that shows a knight their sealed ploy; compressed, its size would tell which
MOST_ROWS_ON_THE_LOOP = 150  # beyond this a thread redraws the screens, or every other tourney would wait
BATCH = 512  # sockets written to before the loop gets a turn


class Socket:
    """`wire` is our launcher's direct line to the socket. Under TLS or plain daphne there is none."""

    __slots__ = ("send", "wire")

    def __init__(self, send: Send, wire: Any) -> None:
        self.send = send
        self.wire = wire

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


class Write(NamedTuple):
    wires: list[Any]
    frames: bytes


class Draft(NamedTuple):
    """An audience's screen at a later version, and the frames that lead to it."""

    party: Party
    board: list[regions.Region]
    texts: list[str]
    is_secret: bool
    is_partial: bool


def _is_large(night: Night) -> bool:
    return len(night.jousters) + len(night.bouts) + len(night.favours) > MOST_ROWS_ON_THE_LOOP


class Greeting:
    """The whole screen at one version, made once in each form for all who arrive while it is current."""

    def __init__(self, text: str, *, is_secret: bool) -> None:
        self.text = text
        self._is_secret = is_secret
        self._plain = b""
        self._deflated = b""
        self._cohort: Cohort | None = None

    def send_plain(self, wire: Any) -> None:
        self._plain = self._plain or wire.frame(self.text)
        wire.send(self._plain)

    def send_deflated(self, wire: Any, cohorts: Cohorts) -> None:
        """If it holds a secret it goes plain all the same, and the cohort starts with no history."""
        if self._cohort is None:
            history = b"" if self._is_secret else self.text.encode()
            self._deflated = wire.deflated_frame(history, b"") if history else wire.frame(self.text)
            self._cohort = cohorts.found(history)
        self._cohort.wires[wire] = None
        wire.send(self._deflated)


class Audience:
    def __init__(self, screen: str, actor: Actor, night: Night) -> None:
        self.screen = screen
        self.actor = actor
        party = party_to(night, actor)
        self._move_on(night, party, screens.board(screen, night, party))
        self.is_partial = False  # the rest of the screen is still to be shown
        self._wires: dict[Socket, Any] = {}
        self._plain: dict[Any, None] = {}  # each wire is here, or else in a cohort
        self._cohorts = Cohorts()
        self._others: set[Socket] = set()
        self._greetings: dict[bool, Greeting] = {}

    def __len__(self) -> int:
        return len(self._wires) + len(self._others)

    def _move_on(self, night: Night, party: Party, board: list[regions.Region]) -> None:
        self.jouster_id = party.jouster.id if party.jouster and self.screen == "ride" else None
        self.shown = board
        self.version = night.tourney.version
        self._drawn = night.draw_stamp
        self._is_riding = self.jouster_id in night.in_live_bouts()

    async def admit(self, socket: Socket, held: int) -> None:
        """A page that holds a recent version is not sent the draw again, which is most of a large screen."""
        brief = self._drawn <= held <= self.version
        if brief not in self._greetings:
            shown = [each for each in self.shown if not (brief and each.id in LARGE)]
            shown.reverse()  # the lists come last, where the next compressed frames can point back to them
            self._greetings[brief] = Greeting(regions.whole(self.version, shown), is_secret=self.screen == "ride")
        greeting = self._greetings[brief]
        if not socket.wire:
            self._others.add(socket)
            await socket.say(greeting.text)
            return
        self._wires[socket] = socket.wire
        if socket.wire.deflates:
            greeting.send_deflated(socket.wire, self._cohorts)
        else:
            self._plain[socket.wire] = None
            greeting.send_plain(socket.wire)

    def release(self, socket: Socket) -> None:
        self._wires.pop(socket, None)
        self._plain.pop(socket.wire, None)
        self._cohorts.release(socket.wire)
        self._others.discard(socket)

    def _draft(self, night: Night) -> Draft:
        """Changes nothing, so any thread may do it."""
        party = party_to(night, self.actor)
        knight = party.jouster if self._is_riding else None
        if knight and knight.id not in night.in_live_bouts():
            board = rider.result_alone(night, knight)
            is_partial = True
        else:
            board = screens.board(self.screen, night, party)
            is_partial = False
        changes = [] if board is self.shown else list(regions.changes(self.shown, board))
        is_secret = any(change.id == SECRET for change in changes)
        return Draft(party, board, regions.frames(night.tourney.version, changes), is_secret, is_partial)

    async def show(self, night: Night) -> None:
        """Raises a `Refusal` if they may no longer see this screen."""
        # A seat is small in any tourney, and a thread would take longer to wake than to draw it.
        is_long_work = self.screen != "ride" and night.draw_stamp != self._drawn and _is_large(night)
        draft = await run_staff(lambda: self._draft(night)) if is_long_work else self._draft(night)
        self._move_on(night, draft.party, draft.board)
        self.is_partial = draft.is_partial
        if not draft.texts:
            return
        self._greetings = {}
        self._cohorts.regroup()
        if draft.is_secret:
            await self.tell(*draft.texts)
        else:
            await self._tell_deflated(draft.texts)

    async def _tell_deflated(self, texts: Sequence[str]) -> None:
        messages = [text.encode() for text in texts]
        writes = [Write(list(cohort.wires), cohort.frames(messages)) for cohort in self._cohorts]
        await self._send(texts, self._plain, writes)

    async def tell(self, *texts: str) -> None:
        """These go plain and stay out of every history, so they may come between any two other frames."""
        await self._send(texts, self._wires.values(), [])

    async def _send(self, texts: Sequence[str], plain: Iterable[Any], writes: list[Write]) -> None:
        """Whoever is admitted meanwhile is greeted with the new state, so must get none of these."""
        others = list(self._others)
        if wires := list(plain):
            writes.append(Write(wires, b"".join(map(wires[0].frame, texts))))
        for wires, frames in writes:
            for start in range(0, len(wires), BATCH):
                if start:
                    await asyncio.sleep(0)
                wires[0].broadcast(wires[start : start + BATCH], frames)
        for count, socket in enumerate(others, 1):
            for text in texts:
                await socket.say(text)
            if count % 64 == 0:
                await asyncio.sleep(0)  # daphne writes nothing until the loop has a turn

    async def dismiss(self, code: int) -> None:
        sockets = [*self._wires, *self._others]
        for socket in sockets:
            self.release(socket)
        for socket in sockets:
            await socket.close(code)
