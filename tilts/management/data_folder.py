"""The folder that holds the database and the site's secret, and who may use it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock, Timeout

from tilts.refusals import Illegal, Unavailable
from tilts.storage.files import new_draft


class AlreadyRunning(Illegal):
    def __init__(self) -> None:
        super().__init__(f"Tiltyard is already running on the data folder {settings.DATA_DIR}. Stop it first.")


def make_data_folder() -> Path:
    folder: Path = settings.DATA_DIR
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        new_draft(folder / "trial").unlink()
    except OSError as error:
        raise Unavailable(
            f"Cannot write to the data folder {folder} ({error.strerror}). "
            "Check that the disk has room and that you may change that folder, then start Tiltyard again.",
            for_typists="Or set TILTYARD_DATA_DIR to another folder.",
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
        raise AlreadyRunning from None
    with held:
        yield
