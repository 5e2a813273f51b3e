"""The threads that run synchronous code for the event loop, and the lulls between their jobs."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from django.db import OperationalError, close_old_connections

from tilts.commands.act import unavailable

T = TypeVar("T")
Args = TypeVarTuple("Args")

LONGEST_BREATH = 0.05

# The threads last as long as the process, and so do their SQLite connections.
_quick = ThreadPoolExecutor(4, "work")
_slow = ThreadPoolExecutor(2, "toil")

_lull = threading.Condition()
_busy_threads: list[int] = []


async def work(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a short piece of ORM code off the event loop."""
    with busy():
        return await asyncio.get_running_loop().run_in_executor(_quick, _run_busily, fn, args)


async def toil(fn: Callable[[*Args], T], *args: *Args) -> T:
    """Run a long piece, on threads of its own so that `work` never queues behind it."""
    return await asyncio.get_running_loop().run_in_executor(_slow, _run, fn, args)


def dismiss() -> None:
    """Finish the jobs under way and end the threads. Nothing can be run afterwards."""
    for pool in (_quick, _slow):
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


def breathe() -> None:
    """Let a background computation give way until nothing is busy. Never call it inside a transaction."""
    if threading.get_ident() in _busy_threads:
        return  # it would be waiting for itself
    time.sleep(0)  # hands over the GIL, so that the loop can notice a new request
    with _lull:
        _lull.wait_for(lambda: not _busy_threads, LONGEST_BREATH)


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
