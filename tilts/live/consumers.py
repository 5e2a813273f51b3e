"""The private sockets, which are Channels consumers, and the crowd's, which is not."""

import asyncio
from contextlib import nullcontext, suppress

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import parse_cookie

from tilts import commands
from tilts.access import actors, lookup, rates
from tilts.access.actors import Actor, Party, Role, party_to
from tilts.access.priority import Priority
from tilts.boards.screens import SCREENS
from tilts.callers import Caller, Job, Receive, Scope, bearer_key, caller_of, header, logged_in
from tilts.models.night import Night, held
from tilts.refusals import Forbidden, Refusal, Unavailable

from . import hub
from .audience import Send
from .room import Occupant
from .viewer import Message, Viewer

SESSION_CHECK_SECONDS = 5.0


class PrivateConsumer(AsyncWebsocketConsumer):  # type: ignore[misc]
    """A jouster's, giver's, herald's or host's screen, and their commands."""

    channel_layer_alias = None  # the hub listens for everyone; a channel for each socket would be quadratic

    session_check: "asyncio.Task[None] | None" = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.screen = scope["url_route"]["kwargs"]["screen"]
        self.viewer = Viewer(scope, send)
        try:
            await super().__call__(scope, receive, send)
        finally:  # `disconnect` would not be called after a fault
            self.viewer.leave()
            if self.session_check:
                self.session_check.cancel()
                self.session_check = None  # or it would keep this socket's hub until a full collection

    async def dispatch(self, message: Message) -> None:
        """Channels would first visit its one database thread, for every message. Our workers tidy their own."""
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        try:
            self.viewer.check_origin()
            caller = await caller_of(self.scope)
            self.actor, night = await caller.serve(Job.READ, self._authorise)
            found = await hub.hub_of(night.code)  # last, because a hub that is left waiting with nobody in it closes
            found.learn(night)
            occupant = Occupant(_occupant_name(night, party_to(night, self.actor)), self._priority)
            await self.viewer.join(found, self.screen, self.actor, occupant)
            self._set_pace()
        except Refusal as refusal:
            await self.viewer.refuse(refusal)
            raise StopConsumer from None
        if self.actor.host_id is not None:
            self.session_check = asyncio.create_task(self._close_once_logged_out())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        await self.viewer.hear(text_data, self._run_command)
        self._set_pace()  # the draw may have seated them since

    async def websocket_disconnect(self, message: Message) -> None:
        raise StopConsumer  # Channels would visit its database thread here too

    async def _run_command(self, fields: Message) -> commands.Answer:
        name = fields.pop("do")
        subject = fields.pop("id", "")
        caller = self._caller()
        # A stranger's command waits for a lull, and must not keep the jousters' waiting with it.
        async with self.viewer.hub.commands if caller.priority >= Priority.SEATED else nullcontext():
            return await caller.serve(
                Job.SOCKET, lambda: commands.run(name, self._identify(), self.viewer.code, subject, fields)
            )

    async def _close_once_logged_out(self) -> None:
        """Logging out or revoking a key changes no tourney, so the hub would never hear of it."""
        try:
            while True:
                await asyncio.sleep(SESSION_CHECK_SECONDS)
                with suppress(Unavailable):  # an outage logs nobody out
                    await self._caller().serve(Job.READ, self._authorise)
        except Refusal as refusal:
            await self.viewer.refuse(refusal)

    def _identify(self) -> Actor:
        key = bearer_key(header(self.scope, b"authorization"))
        if key is not None:
            return actors.from_key(key, self.viewer.address)
        cookies = parse_cookie(header(self.scope, b"cookie"))
        user = None if self.screen == "ride" else logged_in(cookies.get(settings.SESSION_COOKIE_NAME, ""))
        return actors.from_browser(user, cookies, self.viewer.address)

    def _authorise(self) -> tuple[Actor, Night]:
        actor = self._identify()
        night = lookup.find(self.viewer.code, actor)
        party_to(night, actor).require(SCREENS[self.screen].allowed)
        return actor, night

    def _set_pace(self) -> None:
        if wire := self.viewer.socket.wire:
            wire.pace(self._priority() < Priority.SEATED)

    def _priority(self) -> Priority:
        return self._caller().priority

    def _caller(self) -> Caller:
        night = held(self.viewer.code) or self.viewer.hub.night
        return Caller.of(night, party_to(night, self.actor), self.viewer.address)


def _occupant_name(night: Night, party: Party) -> str:
    if party.roles & Role.STAFF:
        return f"{night.code} {party.posts[0]}"
    row = party.jouster or party.favour
    assert row is not None
    return row.id


async def crowd(scope: Scope, receive: Receive, send: Send) -> None:
    """A bare ASGI callable: a consumer would add a task and its memory to each of ten thousand sockets."""
    await receive()
    viewer = Viewer(scope, send)
    try:
        viewer.check_origin()
        if not (hub.is_open(viewer.code) and rates.has_tried(viewer.address, viewer.code)):
            caller = await caller_of(scope)
            await caller.serve(Job.READ, lambda: lookup.find(viewer.code, Actor(address=viewer.address)))
        await viewer.join(await hub.hub_of(viewer.code), "crowd", Actor())
        while (message := await receive())["type"] == "websocket.receive":
            await viewer.hear(message.get("text"), _take_no_commands)
    except Refusal as refusal:
        await viewer.refuse(refusal)
    finally:
        viewer.leave()


async def _take_no_commands(fields: Message) -> Message:
    raise Forbidden("The crowd's socket takes no commands.")


async def nowhere(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})
