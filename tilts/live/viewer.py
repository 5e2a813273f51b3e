"""What every socket does: it is checked, greeted with its whole screen, and answered until it closes."""

import re
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic_core import from_json

from tilts.access import lookup
from tilts.access.actors import Actor
from tilts.addresses import public_url
from tilts.boards.regions import encode
from tilts.callers import address_of, header
from tilts.refusals import Forbidden, Invalid, Refusal, TooOften, Unavailable

from .audience import Audience, Send, Socket
from .hub import GONE, Hub
from .room import TRY_LATER, Occupant, enter_rooms, leave_rooms

Message = dict[str, Any]
FLOOD_FRAMES = 200
FLOOD_SECONDS = 5.0
FLOODED = 1008
CHEER_SECONDS = 0.4
FAN_LENGTH = 32
# The many. The others are few, and show private words beside strangers', which compression could give away.
DEFLATED_SCREENS = ("crowd", "ride")


class Viewer:
    __slots__ = ("_audience", "_cheered_at", "_fan", "_frames", "_since", "address", "code", "hub", "scope", "socket")
    hub: Hub

    def __init__(self, scope: dict[str, Any], send: Send) -> None:
        self.scope = scope
        self.code = lookup.spelt(scope["url_route"]["kwargs"]["code"])
        self.address = address_of(scope)
        self.socket = Socket(send, scope.get("extensions", {}).get("tiltyard.wire"))
        self._audience: Audience | None = None
        self._cheered_at = 0.0
        self._fan = ""
        self._since = time.monotonic()
        self._frames = 0  # heard since then

    def check_origin(self) -> None:
        """A browser always names the page that opens a socket. A program need not."""
        origin = header(self.scope, b"origin").lower()
        host = header(self.scope, b"host").lower()
        if origin not in ("", public_url(), f"http://{host}", f"https://{host}"):
            raise Forbidden("That socket was opened by another site.")

    async def join(self, hub: Hub, screen: str, actor: Actor, occupant: Occupant | None = None) -> None:
        self.hub = hub
        enter_rooms(self.socket, self.scope, occupant)
        if self.socket.wire:
            self.socket.wire.may_deflate = screen in DEFLATED_SCREENS
        await self.socket.send({"type": "websocket.accept"})
        self._audience = await hub.admit(screen, actor, self.socket, _version_held(self.scope))

    async def refuse(self, refusal: Refusal) -> None:
        await self.socket.close(TRY_LATER if isinstance(refusal, Unavailable | TooOften) else GONE)

    def leave(self) -> None:
        leave_rooms(self.socket)
        if self._audience is not None:
            self.hub.release(self._audience, self.socket)
            self._audience = None

    async def hear(self, text: str | None, run_command: Callable[[Message], Awaitable[Message]]) -> None:
        """Answers pings and cheers itself, and hands anything else to `run_command`."""
        if self._audience is None:
            return  # it has been closed, and these were on their way
        if self._is_flooding():
            self.leave()
            await self.socket.close(FLOODED)
        elif answer := await self._answer(text, run_command):
            await self.socket.say(encode(answer))

    def _is_flooding(self) -> bool:
        now = time.monotonic()
        if now - self._since > FLOOD_SECONDS:
            self._since = now
            self._frames = 0
        self._frames += 1
        return self._frames > FLOOD_FRAMES

    async def _answer(self, text: str | None, run_command: Callable[[Message], Awaitable[Message]]) -> Message | None:
        ref = None
        try:
            message = _read(text)
            ref = _take_ref(message)
            if "ping" in message:
                return {"pong": round(time.time(), 2)}
            if isinstance(message.get("cheer"), str):
                self._cheer(message["cheer"], message.get("fan"))
                return None
            if not (isinstance(message.get("do"), str) and isinstance(message.get("id", ""), str)):
                raise Invalid("A message must name its command in `do`, and what it is about in `id`.")
            return {"ref": ref, **await run_command(message)}
        except Refusal as refusal:
            return {"ref": ref, "status": refusal.status, **refusal.body}

    def _cheer(self, jouster_id: str, token: object) -> None:
        self._fan = self._fan or _fan_named(token)  # a socket is one person, whatever it says later
        now = time.monotonic()
        if now - self._cheered_at >= CHEER_SECONDS:
            self._cheered_at = now
            self.hub.cheer(jouster_id, self.address, self._fan)


def _take_ref(message: Message) -> int | None:
    ref = message.pop("ref", None)
    return ref if isinstance(ref, int) else None


def _fan_named(token: object) -> str:
    if isinstance(token, str) and token.isascii() and token.isalnum():
        return token[:FAN_LENGTH]
    return secrets.token_hex(8)


def _version_held(scope: Mapping[str, Any]) -> int:
    found = re.fullmatch(rb"v=(\d{1,16})", scope.get("query_string", b""))
    return int(found[1]) if found else -1


def _read(text: str | None) -> Message:
    try:
        message = from_json(text or "", allow_inf_nan=False)
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise Invalid("A message must be one JSON object, sent as text.")
    return message
