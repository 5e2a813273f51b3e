"""A backup is one SQLite file: the database, and a table that holds the site's secret."""

import re
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.http import FileResponse

from tilts.refusals import Illegal, Invalid, Missing, Unavailable

from .files import READ_ONLY, connect, is_empty, is_sound, means_damage, replacing, write_secret

APPLIED_MIGRATIONS = "SELECT app, name FROM django_migrations"
MEDIA_TYPE = "application/vnd.sqlite3"
KEPT_OF_EACH = 5  # counted by occasion, so that a run of restarts cannot push out last week's tourney
_MOMENT = "%Y-%m-%d-%H%M%S-%f"


class Occasion(StrEnum):
    START = "start"
    TOURNEY_END = "tourney-end"
    ASKED = "asked-for"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"


ROLLING = (Occasion.START, Occasion.TOURNEY_END, Occasion.ASKED)
_KEPT_NAME = re.compile(rf"(\d{{4}}-\d\d-\d\d-\d{{6}}-\d{{6}})-({'|'.join(Occasion)})")


class Damaged(Unavailable):
    def __init__(self, fault: str = "damaged, empty or not a database") -> None:
        advice = "Stop Tiltyard. When it is started again, its window says how to go back to a backup."
        super().__init__(f"The database {settings.DATABASE_FILE} is {fault}. {advice}", for_typists=_how_to_recover())


@dataclass(frozen=True)
class Backup:
    path: Path
    secret: str
    migrations: frozenset[tuple[str, str]]


class Kept(NamedTuple):
    """A backup in the data folder."""

    id: str
    made_at: datetime
    occasion: Occasion
    size: int

    @property
    def path(self) -> Path:
        return folder() / f"{self.id}.sqlite3"


def require_sqlite() -> None:
    if settings.DATABASE_URL:
        raise Illegal("This site is on PostgreSQL. Use pg_dump and pg_restore, which carry its secret too.")


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def write(target: Path) -> None:
    """A file that is already there is replaced only by a copy that has been checked."""
    if not settings.DATABASE_FILE.exists():
        raise Missing(f"There is no site to back up in {settings.DATA_DIR}.")
    if is_empty(settings.DATABASE_FILE):
        raise Damaged
    secret = str(settings.SECRET_KEY)
    try:
        with replacing(target) as draft:
            with connect(draft) as copy:
                with connect(settings.DATABASE_FILE) as live:
                    live.execute("SELECT 1 FROM sqlite_master")  # fails if locked, where backup() would wait for ever
                    live.backup(copy)
                copy.execute("PRAGMA journal_mode=DELETE")  # so that the copy is one file
                copy.execute("DROP TABLE IF EXISTS tiltyard_secret")  # there if a backup was put in place by hand
                copy.execute("CREATE TABLE tiltyard_secret AS SELECT ? AS secret", [secret])
            if not is_sound(draft):
                raise Damaged
    except (OSError, sqlite3.Error) as error:
        if means_damage(error):
            raise Damaged from error
        raise Unavailable(f"Cannot write a backup to {target}: {_cause(error)}.") from error


def keep(occasion: Occasion) -> Path:
    """Back up into the data folder, and let the oldest of that occasion go."""
    target = _new_path(occasion)
    write(target)
    if occasion in ROLLING:
        # Never the new one, which sorts last if the clock has been set back.
        earlier = [each for each in kept() if each.occasion is occasion and each.path != target]
        for surplus in earlier[KEPT_OF_EACH - 1 :]:
            with suppress(OSError):  # Windows will not delete one that is being downloaded
                surplus.path.unlink()
    return target


def kept() -> list[Kept]:
    """Newest first."""
    found = []
    for path in sorted(folder().glob("*.sqlite3"), reverse=True):
        if name := _KEPT_NAME.fullmatch(path.stem):
            with suppress(FileNotFoundError, ValueError):  # it has just been let go, or is not of our naming
                made_at = datetime.strptime(name[1], _MOMENT).replace(tzinfo=UTC)
                found.append(Kept(path.stem, made_at, Occasion(name[2]), path.stat().st_size))
    return found


def find(backup_id: str) -> Kept:
    for each in kept():
        if each.id == backup_id:
            return each
    raise Missing("There is no such backup. A newer one may have taken its place.")


def download(backup_id: str) -> FileResponse:
    path = find(backup_id).path
    return FileResponse(path.open("rb"), as_attachment=True, filename=f"tiltyard-{path.name}", content_type=MEDIA_TYPE)


def newest_sound() -> Backup | None:
    """Of the site as it has been run here. What a restore replaced may be another site's."""
    for each in kept():
        if each.occasion is not Occasion.RESTORE:
            with suppress(Invalid):
                return read(each.path)
    return None


def _how_to_recover() -> str:
    if backup := newest_sound():
        return f'To go back to the newest backup now, run: tiltyard restore "{backup.path}"'
    return (
        "If you have a backup, run `tiltyard restore FILE`. "
        f"To begin again with nothing, rename the folder {settings.DATA_DIR}."
    )


def read(path: Path) -> Backup:
    if not path.is_file():
        raise Invalid(f"There is no file {path}.")
    try:
        if not is_sound(path, READ_ONLY):
            raise Invalid(f"{path} is damaged, or is not a Tiltyard backup.")
        with connect(path, READ_ONLY) as file:
            [(secret,)] = file.execute("SELECT secret FROM tiltyard_secret")
            return Backup(path, str(secret), frozenset(file.execute(APPLIED_MIGRATIONS)))
    except (sqlite3.Error, ValueError) as error:
        raise Invalid(f"{path} cannot be read as a Tiltyard backup ({error}).") from error


def restore(backup: Backup) -> Path | None:
    """Put the backup in the site's place, and say where the database that was there has been kept."""
    database: Path = settings.DATABASE_FILE
    try:
        with replacing(database) as draft:
            with connect(backup.path, READ_ONLY) as file, connect(draft) as copy:
                file.backup(copy)
                copy.execute("DROP TABLE tiltyard_secret")
            replaced = _set_aside(database) if database.exists() else None
            for suffix in ("-wal", "-shm"):
                Path(f"{database}{suffix}").unlink(missing_ok=True)
            write_secret(backup.secret)
    except (OSError, sqlite3.Error) as error:
        raise Unavailable(f"Cannot restore {backup.path}: {_cause(error)}.") from error
    return replaced


def begin_again() -> Path:
    """Move the database and its backups out of the way, and say where to."""
    target = Path(settings.DATA_DIR, f"damaged-{datetime.now(UTC):{_MOMENT}}")
    try:
        target.mkdir(mode=0o700)
        for path in (folder(), *settings.DATA_DIR.glob(f"{settings.DATABASE_FILE.name}*")):
            if path.exists():
                path.rename(target / path.name)
    except OSError as error:
        raise Unavailable(f"Cannot move the damaged data to {target}: {_cause(error)}.") from error
    return target


def _set_aside(database: Path) -> Path:
    if is_sound(database):
        return keep(Occasion.RESTORE)
    target = _new_path("damaged")  # SQLite cannot copy it, so it is moved as it is
    for suffix in ("", "-wal"):
        part = Path(f"{database}{suffix}")
        if part.exists():
            part.rename(f"{target}{suffix}")
    return target


def _new_path(label: str) -> Path:
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"Cannot write a backup to {folder()}: {_cause(error)}.") from error
    return folder() / f"{datetime.now(UTC):{_MOMENT}}-{label}.sqlite3"


def _cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
