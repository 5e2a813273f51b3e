"""The folder that holds the database and the site's secret, and who may use it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from tilts.refusals import Illegal, Unavailable


def make_data_folder() -> Path:
    folder: Path = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise Unavailable(
            f"Cannot write to the data folder {folder} ({error.strerror}). Set TILTYARD_DATA_DIR to another."
        ) from error
    return folder


def lock(name: str) -> BaseFileLock:
    """A lock between processes, which its holder may take again. It dies with the process."""
    return FileLock(make_data_folder() / f"{name}.lock", is_singleton=True)


@contextmanager
def sole_use() -> Iterator[None]:
    """Keep any other server off the embedded database."""
    try:
        held = lock("serve").acquire(blocking=False)
    except Timeout:
        raise Illegal(f"Tiltyard is already running on the data folder {settings.DATA_DIR}. Stop it first.") from None
    with held:
        yield
