"""Which jousters have a page open. Each process reports its own every few seconds, and a report soon lapses."""

import time
from collections.abc import Iterable

from . import tell

REPORT_SECONDS = 4
_LAPSE_SECONDS = 2.5 * REPORT_SECONDS
_heard: dict[str, dict[str, float]] = {}


def report(code: str, jouster_ids: Iterable[str], *, here: bool = True) -> None:
    tell(code, {"type": "presence", "jousters": list(jouster_ids), "here": here})


def hear(code: str, jouster_ids: Iterable[str], *, here: bool) -> None:
    until = time.monotonic() + _LAPSE_SECONDS if here else 0.0
    _heard[code] = {**_heard.get(code, {}), **dict.fromkeys(jouster_ids, until)}


def forget(code: str) -> None:
    _heard.pop(code, None)


def present(code: str) -> frozenset[str]:
    now = time.monotonic()
    return frozenset(jouster_id for jouster_id, until in _heard.get(code, {}).items() if until > now)
