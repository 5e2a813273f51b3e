"""A socket's life: checked, greeted with its whole screen, then kept current until it closes.

These are plain ASGI callables, because a Channels consumer hops to the database thread for every message.
"""

import asyncio
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from types import SimpleNamespace
from typing import Any, cast

from channels.routing import URLRouter
from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, parse_cookie
from django.urls import re_path
from pydantic_core import from_json, to_json

from tilts import commands
from tilts.access import actors, lookup, rates
from tilts.access.actors import Actor, party_to
from tilts.access.sessions import SessionStore
from tilts.boards.screens import SCREENS
from tilts.models.night import Night, load
from tilts.refusals import Forbidden, Invalid, Refusal
from tilts.workers import work

from .audience import Send, Socket
from .hub import GONE, Hub, hub_of

Receive = Callable[[], Awaitable[Mapping[str, Any]]]
FLOOD_FRAMES, FLOOD_SECONDS, FLOODED = 200, 5.0, 1008
CHEER_SECONDS = 0.4
SESSION_CHECK_SECONDS = 5.0


def _header(scope: Mapping[str, Any], name: bytes) -> str:
    return next((str(value.decode("latin-1")) for key, value in scope["headers"] if key == name), "")


def _version_held(scope: Mapping[str, Any]) -> int:
    found = re.fullmatch(rb"v=(\d{1,10})", scope.get("query_string", b""))
    return int(found[1]) if found else -1


def _from_this_site(scope: Mapping[str, Any]) -> bool:
    """A browser always names the page that opens a socket. A program need not."""
    origin = _header(scope, b"origin").lower()
    if not origin or origin == settings.PUBLIC_URL:
        return True
    return origin.startswith(("http://", "https://")) and origin.partition("://")[2] == _header(scope, b"host").lower()


class Visit:
    __slots__ = ("address", "checked_at", "cheered_at", "code", "hub", "scope", "screen", "socket")
    hub: Hub

    def __init__(self, scope: dict[str, Any], send: Send) -> None:
        route = scope["url_route"]["kwargs"]
        self.scope, self.code, self.screen = scope, lookup.spelt(route["code"]), route.get("screen", "crowd")
        self.address = scope["client"][0] if scope.get("client") else ""
        self.socket = Socket(send, scope.get("extensions", {}).get("tiltyard.wire"))
        self.cheered_at, self.checked_at = 0.0, time.monotonic()

    def identify(self) -> Actor:
        scheme, _, bearer = _header(self.scope, b"authorization").partition(" ")
        if scheme.lower() == "bearer":  # any other is a proxy's own
            return actors.from_key(bearer.strip(), self.address)
        cookies, user = parse_cookie(_header(self.scope, b"cookie")), None
        if self.screen != "ride" and (key := cookies.get(settings.SESSION_COOKIE_NAME)):
            user = auth.get_user(cast(HttpRequest, SimpleNamespace(session=SessionStore(key))))
        return actors.from_browser(user, cookies, self.address)

    def _authorise(self) -> tuple[Actor, Night]:
        actor, night = self.identify(), load(self.code)
        party_to(night, actor).require(SCREENS[self.screen].allowed)
        return actor, night

    async def open(self) -> Actor:
        if not _from_this_site(self.scope):
            raise Forbidden("That socket was opened by another site.")
        with rates.looking_up(self.address, self.code):
            actor, night = (Actor(), None) if self.screen == "crowd" else await work(self._authorise)
            self.hub = await hub_of(self.code)  # last, because a hub that is left waiting with nobody in it closes
        if night:
            self.hub.learn(night)
        return actor

    async def listen(self, receive: Receive, *, account: bool) -> None:
        began, count = time.monotonic(), 0
        while True:
            message = await (self._while_logged_in(receive) if account else receive())
            if message["type"] != "websocket.receive":
                return None
            now = time.monotonic()
            began, count = (now, 1) if now - began > FLOOD_SECONDS else (began, count + 1)
            if count > FLOOD_FRAMES:
                return await self.socket.close(FLOODED)
            if answer := await self._answer(message.get("text")):
                await self.socket.say(to_json(answer).decode())

    async def _while_logged_in(self, receive: Receive) -> Mapping[str, Any]:
        """Logging out or revoking a key changes no tourney, so the hub would never hear of it."""
        while True:
            if time.monotonic() - self.checked_at > SESSION_CHECK_SECONDS:
                await work(self._authorise)
                self.checked_at = time.monotonic()
            try:
                return await asyncio.wait_for(receive(), SESSION_CHECK_SECONDS)
            except TimeoutError:
                continue

    async def _answer(self, text: str | None) -> dict[str, Any] | None:
        ref = None
        try:
            message = _read(text)
            ref = given if isinstance(given := message.pop("ref", None), int) else None
            if "ping" in message:
                return {"pong": round(time.time(), 2)}
            if isinstance(knight := message.get("cheer"), str):
                self._cheer(knight)
                return None
            return {"ref": ref, **await self._obey(message)}
        except Refusal as refusal:
            return {"ref": ref, "status": refusal.status, **refusal.body}

    def _cheer(self, jouster_id: str) -> None:
        now = time.monotonic()
        if jouster_id in self.hub.night.jousters and now - self.cheered_at >= CHEER_SECONDS:
            self.cheered_at = now
            self.hub.cheers[jouster_id] += 1

    async def _obey(self, fields: dict[str, Any]) -> commands.Answer:
        name, subject = fields.pop("do", None), fields.pop("id", "")
        if not isinstance(name, str) or not isinstance(subject, str):
            raise Invalid("A message must name its command in `do`, and what it is about in `id`.")
        if self.screen == "crowd":
            raise Forbidden("The crowd's socket takes no commands.")
        async with self.hub.commands:
            return await work(lambda: commands.run(name, self.identify(), self.code, subject, fields))


def _read(text: str | None) -> dict[str, Any]:
    try:
        message = from_json(text or "", allow_inf_nan=False)
    except ValueError:
        message = None
    if not isinstance(message, dict):
        raise Invalid("A message must be one JSON object, sent as text.")
    return message


async def watch(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await receive()
    visit = Visit(scope, send)
    try:
        actor = await visit.open()
        await send({"type": "websocket.accept"})
        audience = await visit.hub.admit(visit.screen, actor, visit.socket, _version_held(scope))
    except Refusal:
        return await visit.socket.close(GONE)
    try:
        await visit.listen(receive, account=actor.host_id is not None)
    except Refusal:
        await visit.socket.close(GONE)
    finally:
        visit.hub.release(audience, visit.socket)
    return None


async def refuse(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


_PRIVATE = "|".join(name for name in SCREENS if name != "crowd")
routes = [
    re_path(r"^ws/t/(?P<code>[^/]+)/$", watch),  # type: ignore[arg-type]
    # Under the tourney's own path, which is where its cookies are sent.
    re_path(rf"^t/(?P<code>[^/]+)/(?P<screen>{_PRIVATE})/socket/$", watch),  # type: ignore[arg-type]
    re_path("", refuse),  # type: ignore[arg-type]
]
application = URLRouter(routes)
