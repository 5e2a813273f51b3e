"""A note in the data folder of where its server listens, by which a second double click finds the first."""

import json
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from tilts.storage.files import replacing


class Running(NamedTuple):
    url: str
    program: str  # the folder of its code


def note(url: str) -> None:
    with replacing(_file()) as draft:
        draft.write_text(json.dumps([url, str(settings.PACKAGE)]), encoding="utf-8")


def forget() -> None:
    _file().unlink(missing_ok=True)


def find() -> Running | None:
    """A killed server leaves its note behind, so believe it only while the data folder is in use."""
    try:
        return Running(*json.loads(_file().read_bytes()))
    except FileNotFoundError:
        return None


def _file() -> Path:
    return Path(settings.DATA_DIR, "running.json")
