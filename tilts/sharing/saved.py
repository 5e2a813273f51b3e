"""What the owner chose, in files of the data folder. The database would carry the token into every backup."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from pydantic import BaseModel, Field, ValidationError

from tilts import addresses
from tilts.refusals import Invalid, Unavailable
from tilts.storage.files import replacing


class Saved(BaseModel):
    token: str = Field("", repr=False)
    lasting: bool = False  # whether the lasting link opens at each start
    url: str = ""  # the last that the guild may have been given
    sent_url: str = ""  # the last changed address that the owner says they have sent
    is_in_use: bool = False  # whether that link is open, or was when the site stopped


def read() -> Saved:
    try:
        return Saved.model_validate_json(_file().read_bytes())
    except (FileNotFoundError, ValidationError):  # the owner is asked for the token again
        return Saved()


def change(**changes: object) -> None:
    with _writing(_file()) as draft:
        draft.write_text(read().model_copy(update=changes).model_dump_json(), encoding="utf-8")


def choose_network(adapter: str | None) -> None:
    """Links for the room's Wi-Fi will use this adapter's address or, with None, the likeliest."""
    if adapter and adapter not in {network.adapter for network in addresses.networks()}:
        raise Invalid("This computer is not connected to that network. Choose another.", field="adapter")
    with _writing(addresses.network_file()) as draft:
        draft.write_text(adapter or "", encoding="utf-8")


def _file() -> Path:
    return Path(settings.DATA_DIR) / "sharing.json"


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        with replacing(path) as draft:
            yield draft
    except OSError as error:
        raise Unavailable(f"That could not be saved in {path.parent}: {error.strerror}.") from None
