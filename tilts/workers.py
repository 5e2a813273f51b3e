"""The threads that run synchronous code for the event loop, and the lulls between their jobs."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import TypeVar, TypeVarTuple

from django.db import OperationalError, close_old_connections

from tilts.commands.locks import unavailable
from tilts.refusals import TooOften

T = TypeVar("T")
Args = TypeVarTuple("Args")

LONGEST_WAIT = 0.05
LULL_SECONDS = 0.002
STINT_SECONDS = 0.002
LONGEST_QUEUE = 1000

# The threads last as long as the process, and so do their SQLite connections.
_quick = ThreadPoolExecutor(4, "work")
_staff = ThreadPoolExecutor(3, "staff")
_slow = ThreadPoolExecutor(2, "run_slow")
_public = ThreadPoolExecutor(2, "public")
_pictures = ThreadPoolExecutor(1, "pictures")
_keys = ThreadPoolExecutor(1, "keys")

_queues: dict[Hashable, asyncio.Lock] = {}
_queued: Counter[Hashable] = Counter()

_lull = threading.Condition()
_busy_threads: list[int] = []
_stint = threading.local()


async def run_quick(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a short piece of ORM code off the event loop."""
    with busy():
        return await asyncio.get_running_loop().run_in_executor(_quick, _run_busily, fn, args)


async def run_staff(fn: Callable[[], T]) -> T:
    """Run a host's or herald's job. A few of those are slow, so no jouster's ploy may queue behind them."""
    with busy():
        return await asyncio.get_running_loop().run_in_executor(_staff, _run_busily, fn, ())


async def run_slow(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a long piece, on threads of its own so that `work` never queues behind it."""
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
