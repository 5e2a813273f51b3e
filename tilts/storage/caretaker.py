"""Looks after the embedded database while the site runs, on a thread of its own so that no command waits."""

import logging
import queue
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.signals import got_request_exception

from tilts.commands.events import committed
from tilts.models import Kind, Phase
from tilts.models.night import Night
from tilts.refusals import Refusal

from . import backups
from .backups import Damaged, Occasion
from .files import connect, is_empty, is_sound, means_damage

logger = logging.getLogger(__name__)
CHECKPOINT_SECONDS = 5
CHECK_SECONDS = 600


class Condition:
    """What this process knows to be wrong with its data, in words for the site's owner."""

    damage = ""  # never cleared: the cure is a restore, for which the site is stopped
    failed_backup = ""

    @property
    def warnings(self) -> list[str]:
        return [text for text in (self.damage, self.failed_backup) if text]


condition = Condition()
_backups_due: queue.SimpleQueue[Occasion | None] = queue.SimpleQueue()  # None tells the thread to end


@contextmanager
def on_duty() -> Iterator[None]:
    """Backs up now and at each tourney's end. Afterwards, the database is whole in its one file."""
    for draft in backups.folder().glob(".*.sqlite3.*"):  # left by a server that was killed in mid-backup
        draft.unlink()
    thread = threading.Thread(target=_work, name="caretaker", daemon=True)
    committed.connect(_on_commit)
    got_request_exception.connect(_on_request_exception)
    _backups_due.put(Occasion.START)
    thread.start()
    try:
        yield
    finally:
        committed.disconnect(_on_commit)
        got_request_exception.disconnect(_on_request_exception)
        _backups_due.put(None)
        checkpoint()
        thread.join()


def back_up(occasion: Occasion) -> backups.Kept:
    backups.require_sqlite()
    try:
        path = backups.keep(occasion)
    except Damaged as damage:
        _report(damage)
        raise
    condition.failed_backup = ""
    return backups.find(path.stem)


def checkpoint() -> None:
    """Copies recent changes from the WAL file into the database's own. It waits for nobody, and nobody for it."""
    if is_empty(settings.DATABASE_FILE):
        return
    with suppress(sqlite3.Error), connect(settings.DATABASE_FILE) as database:  # the WAL keeps them meanwhile
        database.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _work() -> None:
    checked_at = time.monotonic()
    while True:
        try:
            occasion = _backups_due.get(timeout=CHECKPOINT_SECONDS)
        except queue.Empty:
            checkpoint()
        else:
            if occasion is None:
                return
            _back_up_unasked(occasion)
        if time.monotonic() - checked_at > CHECK_SECONDS:
            checked_at = time.monotonic()
            _check()


def _back_up_unasked(occasion: Occasion) -> None:
    try:
        back_up(occasion)
    except Damaged:
        pass  # it has been reported
    except Refusal as failure:
        condition.failed_backup = f"The last backup could not be made. {failure}"
        logger.warning("%s", condition.failed_backup)


def _check() -> None:
    with suppress(sqlite3.Error):  # locked, perhaps; the next check will tell
        if not is_sound(settings.DATABASE_FILE):
            _report(Damaged())


def _report(damage: Damaged) -> None:
    condition.damage = str(damage)
    logger.error("%s", damage)


def _on_commit(before: Night, after: Night, **signal: Any) -> None:
    has_just_ended = after.tourney.phase == Phase.DONE and before.tourney.phase != Phase.DONE
    if has_just_ended and after.tourney.kind == Kind.TOURNEY:
        _backups_due.put(Occasion.TOURNEY_END)


def _on_request_exception(**signal: Any) -> None:
    error = sys.exception()
    if error and means_damage(error.__cause__) and not condition.damage:  # Django wraps SQLite's own error
        _report(Damaged())
