"""Tells a request's `Priority` from its headers, before any thread or memory is spent on it, and serves it by that.

The answer may be a minute old. That is safe because each page, call and socket still checks the key for itself.
"""

import math
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping
from enum import Enum, auto
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar, cast

from django.conf import settings
from django.contrib import auth
from django.db import DatabaseError
from django.http import HttpRequest, parse_cookie

from tilts import workers
from tilts.access import actors, lookup, rates
from tilts.access.actors import COOKIES, Actor, Party, party_to
from tilts.access.keys import API_PREFIX, Badge, Holder, read_badge
from tilts.access.priority import Priority, priority_of
from tilts.access.sessions import SessionStore
from tilts.models import Jouster, Kind
from tilts.models.night import Night, held, load
from tilts.refusals import Missing, Refusal

T = TypeVar("T")
Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Mapping[str, Any]]]
ACCOUNT_SECONDS = 60
KEYS_REMEMBERED = 4096


class Job(Enum):
    """A caller has a queue for each, so that a ploy or a sign-up never waits behind reads."""

    READ = auto()
    WRITE = auto()
    SLOW = auto()
    PICTURE = auto()
    SOCKET = auto()


class Caller(NamedTuple):
    priority: Priority
    name: str  # whose turn it is: a seated jouster's id, and otherwise the address
    code: str = ""  # of a seated jouster's tourney

    @classmethod
    def of(cls, night: Night, party: Party, address: str) -> "Caller":
        priority = priority_of(night, party)
        if priority is Priority.SEATED and party.jouster:
            return cls(priority, party.jouster.id, night.code)
        return cls(priority, rates.household(address))

    async def serve(self, job: Job, fn: Callable[[], T]) -> T:
        """Run `fn` on the threads that this caller has a right to. All but staff get one turn at a time."""
        if job is Job.PICTURE:
            async with workers.turn((self.name, job)):
                return await workers.run_picture(fn)
        if self.priority is Priority.STAFF:
            run = workers.run_slow if job is Job.SLOW else workers.run_staff
            return await run(fn)
        async with workers.turn((self.name, job)):
            if self.priority is not Priority.SEATED or job is Job.SLOW:
                return await workers.run_public(fn)
            if job is Job.READ:
                return await workers.run_quick(fn)
            # A tourney makes one change at a time. Behind a slow one, its ploys would each hold a thread.
            async with workers.turn(self.code):
                return await workers.run_quick(fn)


class Keys(NamedTuple):
    """What a request carries that might give it a priority."""

    api_key: str = ""
    session: str = ""
    badges: tuple[Badge, ...] = ()


class Identity(NamedTuple):
    """What the database said of some keys."""

    actor: Actor
    codes: tuple[str, ...]  # the real tourneys that the badges belong to
    good_until: float


_identities: OrderedDict[Keys, Identity] = OrderedDict()


def header(scope: Mapping[str, Any], name: bytes) -> str:
    return next((str(value.decode("latin-1")) for key, value in scope["headers"] if key == name), "")


def address_of(scope: Mapping[str, Any]) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def bearer_key(authorization: str) -> str | None:
    scheme, _, key = authorization.partition(" ")
    return key.strip() if scheme.lower() == "bearer" else None  # any other scheme is a proxy's own


def logged_in(session: str) -> Any:
    return auth.get_user(cast(HttpRequest, SimpleNamespace(session=SessionStore(session)))) if session else None


def keys_in(authorization: str, cookie: str) -> Keys:
    key = bearer_key(authorization)
    if key and key.startswith(API_PREFIX):
        return Keys(api_key=key)
    cookies = parse_cookie(cookie)
    holders = (Holder.JOUSTER, Holder.HERALD)
    offered = [key] if key else [cookies.get(COOKIES[holder], "") for holder in holders]
    signed = filter(None, map(read_badge, offered))
    badges = tuple(badge for badge in signed if badge.holder in holders)
    return Keys(session=cookies.get(settings.SESSION_COOKIE_NAME, ""), badges=badges)


def recall(keys: Keys, address: str) -> Caller | None:
    """None if only the database can say."""
    if not any(keys):
        return _stranger(address)
    identity = _identities.get(keys)
    if identity is None or time.monotonic() > identity.good_until or not all(map(held, identity.codes)):
        return None
    _identities.move_to_end(keys)
    return _as_caller(identity, address)


async def identify(keys: Keys, address: str) -> Caller:
    if caller := recall(keys, address):
        return caller
    # Made-up keys wait behind each other, and not in front of one that is signed or has been good before.
    queue = keys.badges or (keys if keys in _identities else rates.household(address))
    try:
        async with workers.turn(("keys", queue)):
            if caller := recall(keys, address):  # whoever was ahead in the queue had the same keys
                return caller
            identity = await workers.look_up(_identity_of, keys)
            _remember(keys, identity)
            return _as_caller(identity, address)
    except (Refusal, DatabaseError):  # the page or call will find the same, and say so
        _identities.pop(keys, None)
        return _stranger(address)


async def caller_of(scope: Scope) -> Caller:
    if "tiltyard.caller" not in scope:
        keys = keys_in(header(scope, b"authorization"), header(scope, b"cookie"))
        scope["tiltyard.caller"] = await identify(keys, address_of(scope))
    return cast(Caller, scope["tiltyard.caller"])


def known_priority(request: HttpRequest) -> Priority:
    """As it was told when the request arrived."""
    caller: Caller | None = getattr(request, "scope", {}).get("tiltyard.caller")
    return caller.priority if caller else Priority.STRANGER


def _stranger(address: str) -> Caller:
    return Caller(Priority.STRANGER, rates.household(address))


def _identity_of(keys: Keys) -> Identity:
    if keys.api_key:
        actor = actors.from_key(keys.api_key, "")
    else:
        actor = actors.from_browser(logged_in(keys.session), {}, "")._replace(badges=keys.badges)
    codes = tuple(filter(None, map(_tourney_of, keys.badges)))
    return Identity(actor, codes, time.monotonic() + ACCOUNT_SECONDS if actor.host_id else math.inf)


def _tourney_of(badge: Badge) -> str | None:
    try:
        night = load(badge.id if badge.holder is Holder.HERALD else lookup.code_of(Jouster, badge.id))
    except Missing:
        return None
    return None if night.tourney.kind == Kind.PRACTICE else night.code


def _remember(keys: Keys, identity: Identity) -> None:
    if identity.actor.host_id or (keys.badges and len(keys.session) < 100):  # a stranger chooses the session's length
        _identities[keys] = identity
        if len(_identities) > KEYS_REMEMBERED:
            _identities.popitem(last=False)
    else:
        _identities.pop(keys, None)


def _as_caller(identity: Identity, address: str) -> Caller:
    if identity.actor.host_id:
        return Caller(Priority.STAFF, address)
    nights = filter(None, map(held, identity.codes))
    callers = [Caller.of(night, party_to(night, identity.actor), address) for night in nights]
    return max(callers, default=_stranger(address))
