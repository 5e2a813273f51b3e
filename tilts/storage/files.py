"""Opening an SQLite file, checking it, and replacing a file safely."""

import os
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings

READ_ONLY = "?mode=ro&immutable=1"  # for a file that nothing is writing to
EXISTING = "?mode=rw"  # SQLite would otherwise make a file that is missing


def connect(path: Path, options: str = EXISTING) -> closing[sqlite3.Connection]:
    # An empty authority and a path from "//" on, so that a Windows network share is a URI that SQLite takes.
    uri = path.resolve().as_uri().removeprefix("file:")
    authority = "" if uri.startswith("///") else "//"
    return closing(sqlite3.connect(f"file:{authority}{uri}{options}", uri=True, timeout=10))


def is_empty(path: Path) -> bool:
    return path.exists() and path.stat().st_size == 0


def means_damage(error: BaseException | None) -> bool:
    """A file that is locked or unreadable raises other errors, which say nothing about its content."""
    name: str = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_sound(path: Path, options: str = EXISTING) -> bool:
    """Reads every page."""
    if is_empty(path):
        return False  # and opening it would delete its WAL file
    try:
        with connect(path, options) as database:
            return database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.DatabaseError as error:
        if means_damage(error):
            return False
        raise


def new_draft(path: Path) -> Path:
    """An empty, private file beside `path`. On Windows, tempfile tries for ever in a folder that denies writing."""
    draft = path.parent / f".{path.name}.{secrets.token_hex(6)}"
    draft.touch(mode=0o600, exist_ok=False)
    return draft


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private draft, which takes the place of `path` whole or not at all."""
    draft = new_draft(path)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)


def write_secret(secret: str) -> None:
    with replacing(settings.SECRET_FILE) as draft:
        draft.write_text(secret, encoding="utf-8")


def has_secret() -> bool:
    return bool(settings.SECRET_FILE.exists() and settings.SECRET_FILE.read_bytes().strip(b"\0 \r\n"))
