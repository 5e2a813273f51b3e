"""Threads share the GIL, so long work is done in the lulls between the jobs that somebody is waiting for."""

import asyncio
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")

LONGEST_WAIT = 0.05
LULL_SECONDS = 0.002
STINT_SECONDS = 0.002

_lull = threading.Condition()
_busy_threads: list[int] = []
_stint = threading.local()


@contextmanager
def busy() -> Iterator[None]:
    """Mark a stretch that somebody is waiting for, on the loop or in a thread."""
    thread = threading.get_ident()
    with _lull:
        _busy_threads.append(thread)
    try:
        yield
    finally:
        with _lull:
            _busy_threads.remove(thread)
            if not _busy_threads:
                _lull.notify_all()


def give_way() -> None:
    """Let a background computation give way until nothing is busy. Never call it inside a transaction."""
    if threading.get_ident() in _busy_threads:
        return  # it would be waiting for itself
    time.sleep(0)  # hands over the GIL, so that the loop can notice a new request
    with _lull:
        _lull.wait_for(lambda: not _busy_threads, LONGEST_WAIT)


def pause() -> None:
    """`give_way`, cheap enough for every row of a long job. However busy the server, it gets short stints."""
    if _busy_threads and time.perf_counter() > getattr(_stint, "ends", 0):
        give_way()
        _stint.ends = time.perf_counter() + STINT_SECONDS


def unhurried(items: Iterable[T]) -> Iterator[T]:
    """With a `pause` before each."""
    for item in items:
        pause()
        yield item


async def lull(unless: asyncio.Event) -> None:
    """`give_way`, for work on the loop, which would otherwise take turns with a ploy's thread."""
    await asyncio.sleep(0)
    if _busy_threads:
        with suppress(TimeoutError):
            async with asyncio.timeout(LULL_SECONDS):
                await unless.wait()
