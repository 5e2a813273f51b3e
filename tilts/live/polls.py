"""A spectator's poll may wait for news. While it does, it takes the place of a socket, and gives way as one would."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django.http import QueryDict
from django.urls import resolve

from tilts.access import lookup
from tilts.refusals import Refusal

from . import hub
from .audience import Socket
from .room import enter_rooms, leave_rooms

LONGEST_SECONDS = 25  # proxies give up on a silent answer after 30 or more
MOST_WAITING = 1000  # half of the connections that are not websockets
_waiting: set[Socket] = set()


async def wait_for_news(scope: Mapping[str, Any]) -> bool:
    """For a request that has just been answered 204. Whether it should be answered afresh."""
    query = QueryDict(scope["query_string"])
    wait = query.get("wait", "")
    if not re.fullmatch(r"[1-9][0-9]{0,5}", wait) or len(_waiting) >= MOST_WAITING:
        return False
    page = resolve(scope["path"])
    if page.url_name != "poll":
        return False
    version = int(query.get("v", ""))
    woken = asyncio.Event()

    async def give_way(message: Mapping[str, Any]) -> None:
        woken.set()

    place = Socket(give_way, None)
    _waiting.add(place)
    try:
        enter_rooms(place, scope)
        found = await hub.hub_of(lookup.spelt(page.kwargs["code"]))
        with suppress(TimeoutError):
            async with asyncio.timeout(min(int(wait), LONGEST_SECONDS)):
                await found.wake_after(version, woken)
        return found.night.tourney.version > version or not hub.is_open(found.code)
    except Refusal:
        return False
    finally:
        _waiting.discard(place)
        leave_rooms(place)
