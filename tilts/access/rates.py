"""How often things may be done. One address may be a whole hall, so limits by address are generous."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from django.conf import settings
from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter

from tilts.refusals import Missing, TooOften

logger = logging.getLogger(__name__)


@cache
def limiter() -> FixedWindowRateLimiter:
    if settings.REDIS_URL:
        return FixedWindowRateLimiter(storage_from_string(settings.REDIS_URL, wrap_exceptions=True, socket_timeout=1))
    return FixedWindowRateLimiter(storage_from_string("memory://"))


class Rate(NamedTuple):
    what: str
    limit: RateLimitItem

    def spend(self, *who: str) -> None:
        self._ask("hit", who)

    def check(self, *who: str) -> None:
        """Refuses once the allowance is used up, but uses none of it."""
        self._ask("test", who)

    def _ask(self, question: str, who: tuple[str, ...]) -> None:
        try:
            allowed = getattr(limiter(), question)(self.limit, self.what, *who)
        except StorageError:
            logger.warning("Redis is not answering, so rate limits are not being applied.")
            return
        if not allowed:
            raise TooOften(f"Too many {self.what}. Wait a little and try again.")


LOGINS = Rate("wrong passwords", RateLimitItemPerMinute(10, 5))  # by address and name
LOGINS_BY_ADDRESS = Rate("attempts to log in", RateLimitItemPerMinute(60, 5))
JOINS = Rate("sign-ups from here", RateLimitItemPerMinute(300, 10))
TOKEN_REQUESTS = Rate("requests for tokens from here", RateLimitItemPerMinute(600, 10))
PRACTICES = Rate("practice bouts from here", RateLimitItemPerMinute(600, 10))
LINES = Rate("lines at once", RateLimitItemPerSecond(100, 5))  # by jouster
WRONG_CODES = Rate("wrong codes", RateLimitItemPerMinute(100, 1))


@lru_cache(maxsize=50_000)
def _found(address: str, code: str) -> list[bool]:
    return [False]


def has_opened(address: str, code: str) -> bool:
    return _found(address, code)[0]


@contextmanager
def looking_up(address: str, code: str) -> Iterator[None]:
    """An address that guesses codes is refused new ones, right or wrong, but keeps those it has already opened."""
    found = _found(address, code)
    if not found[0]:
        WRONG_CODES.check(address)
    try:
        yield
    except Missing:
        WRONG_CODES.spend(address)
        raise
    found[0] = True
