"""Transactions. PostgreSQL locks a tourney's row; SQLite has one lock for all tourneys, so it is taken late."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from typing import Any
from weakref import WeakValueDictionary

from django.db import DEFAULT_DB_ALIAS, OperationalError, connection, connections, transaction

from tilts.models.night import Night, is_current, load
from tilts.refusals import Unavailable

_sqlite_writer = threading.Lock()  # SQLite's own wait sleeps and polls, which would add milliseconds
_tourney_locks: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_finding_a_lock = threading.Lock()


class Overtaken(Unavailable):
    """By a change to the roll, or by another program, neither of which waits for a tourney's own lock."""

    def __init__(self) -> None:
        super().__init__("The tourney was being changed at the same moment, so nothing was done. Try again.")


def unavailable(error: OperationalError) -> Unavailable:
    if "full" in str(error) or "space" in str(error):
        return Unavailable("The server's disk is full, so nothing was changed. Free some space and try again.")
    if "locked" in str(error):
        return Unavailable("Another program has locked the database, so nothing was changed. Close it and try again.")
    return Unavailable("The server cannot use its database (is the disk full?), so nothing was changed. Try again.")


@contextmanager
def _transaction() -> Iterator[None]:
    try:
        with transaction.atomic(durable=True):
            yield
    except OperationalError as error:
        raise unavailable(error) from error


@contextmanager
def writing() -> Iterator[None]:
    """The outermost transaction: when it ends without an error, the change is on disk."""
    with _sqlite_writer if connection.vendor == "sqlite" else nullcontext(), _transaction():
        yield


@contextmanager
def writing_late(check: Callable[[], None] = lambda: None) -> Iterator[None]:
    """As `writing`, but on SQLite other writers go on until its first write. `check` may then refuse to go ahead."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if database.vendor != "sqlite" or database.in_atomic_block:
        with writing():
            yield
        return

    def begin_if_writing(execute: Callable[..., Any], sql: str, *details: Any) -> Any:
        if database.begins_late and not sql.startswith("SELECT"):
            held.enter_context(_sqlite_writer)
            with transaction.mark_for_rollback_on_error():
                database.begin()
                check()
        return execute(sql, *details)

    database.ensure_connection()
    database.begins_late = True
    try:
        with ExitStack() as held, database.execute_wrapper(begin_if_writing), _transaction():
            yield
    finally:
        database.begins_late = False


@contextmanager
def locking(code: str) -> Iterator[Night]:
    """A transaction, and the tourney as it is, which no other command can change meanwhile."""
    if connection.vendor != "sqlite":
        with writing():
            yield load(code, lock=True)
        return

    def check() -> None:
        if not is_current(night):
            raise Overtaken

    with _finding_a_lock:
        lock = _tourney_locks.setdefault(code, threading.Lock())
    with lock:
        night = load(code)
        with writing_late(check):
            yield night
