"""The threads that run synchronous code for the event loop."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import TypeVar, TypeVarTuple

from django.db import OperationalError, close_old_connections

from tilts.commands.locks import unavailable
from tilts.lulls import busy, give_way
from tilts.refusals import TooOften

T = TypeVar("T")
Args = TypeVarTuple("Args")

LONGEST_QUEUE = 1000

# The threads last as long as the process, and so do their SQLite connections.
_quick = ThreadPoolExecutor(4, "work")
_staff = ThreadPoolExecutor(2, "staff")  # with more at work, a ploy would seldom get the GIL
_slow = ThreadPoolExecutor(2, "run_slow")
_public = ThreadPoolExecutor(2, "public")
_pictures = ThreadPoolExecutor(1, "pictures")
_keys = ThreadPoolExecutor(1, "keys")

_queues: dict[Hashable, asyncio.Lock] = {}
_queued: Counter[Hashable] = Counter()


async def run_quick(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a short piece of ORM code off the event loop."""
    with busy():
        return await asyncio.get_running_loop().run_in_executor(_quick, _run_busily, fn, args)


async def run_staff(fn: Callable[[], T]) -> T:
    """Run a host's or herald's job, or build a large board. Some are slow, so no ploy may queue behind them."""
    with busy():
        return await asyncio.get_running_loop().run_in_executor(_staff, _run_busily, fn, ())


async def run_slow(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a long piece, on threads of its own so that `run_quick` never queues behind it."""
    return await asyncio.get_running_loop().run_in_executor(_slow, _run, fn, args)


async def run_public(fn: Callable[[], T]) -> T:
    """Run a stranger's job, on threads of their own, once no ploy is under way."""
    return await asyncio.get_running_loop().run_in_executor(_public, _run_after_others, fn)


async def run_picture(fn: Callable[[], T]) -> T:
    """Run a job that waits for a picture. A large one takes seconds, and only other pictures queue behind it."""
    return await asyncio.get_running_loop().run_in_executor(_pictures, _run_after_others, fn)


async def look_up(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Find out whose a key is. Until then nobody knows which of the other threads its bearer may use."""
    return await asyncio.get_running_loop().run_in_executor(_keys, _run, fn, args)


@asynccontextmanager
async def turn(queue: Hashable) -> AsyncIterator[None]:
    """One at a time from each queue, so that a thousand requests in one delay another by a single job."""
    if _queued[queue] >= LONGEST_QUEUE:
        raise TooOften("Too many requests from here are waiting. Wait a little and try again.")
    _queued[queue] += 1
    try:
        async with _queues.setdefault(queue, asyncio.Lock()):
            yield
    finally:
        _queued[queue] -= 1
        if not _queued[queue]:
            del _queued[queue], _queues[queue]


def dismiss() -> None:
    """Finish the jobs under way and end the threads. Nothing can be run afterwards."""
    for pool in (_quick, _staff, _slow, _public, _pictures, _keys):
        pool.shutdown(cancel_futures=True)


def _run_after_others(fn: Callable[[], T]) -> T:
    give_way()
    return _run(fn, ())


def _run_busily(fn: Callable[[*Args], T], args: tuple[*Args]) -> T:
    with busy():
        return _run(fn, args)


def _run(fn: Callable[[*Args], T], args: tuple[*Args]) -> T:
    try:
        return fn(*args)
    except OperationalError as error:
        raise unavailable(error) from error
    finally:
        close_old_connections()  # drops a broken connection, and returns a pooled one
