"""How often things may be done. One address may be a whole hall, so limits by address are generous and soon over."""

import logging
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from ipaddress import IPv6Address, IPv6Network
from typing import NamedTuple

from django.conf import settings
from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter

from tilts.addresses import as_ip
from tilts.refusals import Missing, TooOften

logger = logging.getLogger(__name__)
TRIES_REMEMBERED = 50_000
REDIS_REST_SECONDS = 10  # a silent Redis costs a second each time that it is asked
_ask_redis_at = 0.0


@cache
def limiter(url: str) -> FixedWindowRateLimiter:
    """Shared through Redis at this address, or else this process's own."""
    options = {"wrap_exceptions": True, "socket_timeout": 1} if url else {}
    if url.startswith("unix://"):
        url = f"redis+{url}"  # as `limits` spells it
    return FixedWindowRateLimiter(storage_from_string(url or "memory://", **options))


def household(who: str) -> str:
    """Whoever has one IPv6 address has all the rest of its /64."""
    ip = as_ip(who) if ":" in who else None
    return str(IPv6Network((int(ip), 64), strict=False)) if isinstance(ip, IPv6Address) else who


class Rate(NamedTuple):
    """Never use one on the event loop: it may have to ask Redis."""

    what: str
    limit: RateLimitItem

    def spend(self, who: str, *about: str) -> None:
        self._ask("hit", who, about)

    def check(self, who: str, *about: str) -> None:
        """Refuses once the allowance is used up, but uses none of it."""
        self._ask("test", who, about)

    def _ask(self, question: str, who: str, about: tuple[str, ...]) -> None:
        global _ask_redis_at
        url = settings.REDIS_URL if time.monotonic() >= _ask_redis_at else ""
        asked = self.limit, self.what, household(who), *about
        try:
            allowed = getattr(limiter(url), question)(*asked)
        except StorageError:
            _ask_redis_at = time.monotonic() + REDIS_REST_SECONDS
            logger.warning("Redis is not answering, so each process is counting rates by itself.")
            allowed = getattr(limiter(""), question)(*asked)
        if not allowed:
            raise TooOften(f"Too many {self.what}. Wait a little and try again.")


LOGINS = Rate("wrong passwords", RateLimitItemPerMinute(10, 5))  # by address and name
LOGINS_BY_ADDRESS = Rate("attempts to log in", RateLimitItemPerMinute(60, 5))
JOINS = Rate("sign-ups from here", RateLimitItemPerMinute(300))
TOKEN_REQUESTS = Rate("requests for tokens from here", RateLimitItemPerMinute(400))
PRACTICES = Rate("practice bouts from here", RateLimitItemPerMinute(400, 5))
SPECTATORS = Rate("names from here", RateLimitItemPerMinute(3000))
PICKS = Rate("picks", RateLimitItemPerMinute(300))  # by picker
LINES = Rate("lines at once", RateLimitItemPerSecond(100, 5))  # by jouster
WRONG_CODES = Rate("wrong codes", RateLimitItemPerMinute(100))

_tried: OrderedDict[tuple[str, str], None] = OrderedDict()


def has_tried(address: str, code: str) -> bool:
    return (household(address), code) in _tried


def note_tried(address: str, code: str) -> None:
    _tried[household(address), code] = None
    if len(_tried) > TRIES_REMEMBERED:
        _tried.popitem(last=False)


@contextmanager
def looking_up(address: str, code: str) -> Iterator[None]:
    """An address that guesses codes is refused new ones, right or wrong. A code it has tried before is no guess."""
    if has_tried(address, code):
        yield
        return
    WRONG_CODES.check(address)
    try:
        yield
    except Missing:
        WRONG_CODES.spend(address)
        note_tried(address, code)
        raise
    note_tried(address, code)


@contextmanager
def logging_in(who: str, name: str) -> Iterator[None]:
    """Only a failure is counted."""
    LOGINS_BY_ADDRESS.check(who)
    LOGINS.check(who, name)
    try:
        yield
    except Exception:
        LOGINS_BY_ADDRESS.spend(who)
        LOGINS.spend(who, name)
        raise
