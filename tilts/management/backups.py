"""A backup is one SQLite file: the database, and a table that holds the site's secret."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

from tilts.management.data_folder import replacing, write_secret
from tilts.refusals import Illegal, Invalid, Unavailable

APPLIED_MIGRATIONS = "SELECT app, name FROM django_migrations"


@dataclass(frozen=True)
class Backup:
    path: Path
    secret: str
    migrations: frozenset[tuple[str, str]]


def require_sqlite() -> None:
    if settings.DATABASE_URL:
        raise Illegal("This site is on PostgreSQL. Use pg_dump and pg_restore, which carry its secret too.")


def write(target: Path) -> None:
    secret = str(settings.SECRET_KEY)
    try:
        with replacing(target) as draft, closing(_connect(draft)) as copy:
            with closing(_connect(settings.DATABASE_FILE)) as live:
                live.execute("SELECT 1 FROM sqlite_master")  # fails if locked, where backup() would wait for ever
                live.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # so that the copy is one file
            copy.execute("DROP TABLE IF EXISTS tiltyard_secret")  # there if a backup was put in place by hand
            copy.execute("CREATE TABLE tiltyard_secret AS SELECT ? AS secret", [secret])
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(f"Cannot write a backup to {target}: {_cause(error)}.") from error


def keep(occasion: str) -> Path:
    """Back up into the data folder."""
    target = _kept_path(occasion)
    write(target)
    return target


def read(path: Path) -> Backup:
    if not path.is_file():
        raise Invalid(f"There is no file {path}.")
    try:
        with closing(_connect(path, "?mode=ro&immutable=1")) as file:
            if not _is_sound(file):
                raise Invalid(f"{path} is damaged, or is not a Tiltyard backup.")
            [(secret,)] = file.execute("SELECT secret FROM tiltyard_secret")
            return Backup(path, str(secret), frozenset(file.execute(APPLIED_MIGRATIONS)))
    except (sqlite3.Error, ValueError) as error:
        raise Invalid(f"{path} cannot be read as a Tiltyard backup ({error}).") from error


def restore(backup: Backup) -> Path | None:
    """Put the backup in the site's place, and say where the database that was there has been kept."""
    database: Path = settings.DATABASE_FILE
    try:
        with replacing(database) as draft:
            with closing(_connect(backup.path, "?mode=ro&immutable=1")) as file, closing(_connect(draft)) as copy:
                file.backup(copy)
                copy.execute("DROP TABLE tiltyard_secret")
            kept = _set_aside(database) if database.exists() else None
            for suffix in ("-wal", "-shm"):
                Path(f"{database}{suffix}").unlink(missing_ok=True)
            write_secret(backup.secret)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(f"Cannot restore {backup.path}: {_cause(error)}.") from error
    return kept


def _set_aside(database: Path) -> Path:
    with closing(_connect(database)) as present:
        sound = _is_sound(present)
    if sound:
        return keep("before-restore")
    kept = _kept_path("damaged")  # SQLite cannot copy it, so it is moved as it is
    for suffix in ("", "-wal"):
        if (part := Path(f"{database}{suffix}")).exists():
            part.rename(f"{kept}{suffix}")
    return kept


def _is_sound(database: sqlite3.Connection) -> bool:
    try:
        return database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except sqlite3.OperationalError:
        raise  # locked or unreadable, which says nothing about its content
    except sqlite3.DatabaseError:
        return False


def _kept_path(occasion: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-{occasion}.sqlite3"


def _connect(path: Path, options: str = "") -> sqlite3.Connection:
    # An empty authority and a path from "//" on, so that a Windows network share is a URI that SQLite takes.
    uri = path.resolve().as_uri().removeprefix("file:")
    return sqlite3.connect(f"file:{'' if uri.startswith('///') else '//'}{uri}{options}", uri=True, timeout=10)


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
