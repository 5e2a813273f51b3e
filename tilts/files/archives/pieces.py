"""A large JSON object, read and written a row at a time. In one call it would hold the GIL, and so every ploy.

msgspec finds where each part and row begins and ends, without building any of them. pydantic then reads each.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from pydantic import BeforeValidator, FailFast, Json
from pydantic_core import PydanticKnownError, to_json

from tilts.lulls import pause

ROWS_AT_ONCE = 200  # fetched from the database

T = TypeVar("T")
Parts: TypeAlias = Mapping[str, msgspec.Raw]


def split(text: str) -> Parts:
    """Empty if it is JSON but not an object. Raises ValueError if it is not JSON."""
    try:
        with suppress(msgspec.ValidationError):
            return msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        msgspec.json.decode(text, type=msgspec.Raw)
        return {}
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _rows(part: msgspec.Raw) -> list[msgspec.Raw]:
    try:
        return msgspec.json.decode(part, type=list[msgspec.Raw])
    except (msgspec.ValidationError, RecursionError):  # there is less room on the stack here than in `split`
        raise PydanticKnownError("list_type") from None


def _taken_up(piece: msgspec.Raw) -> bytes:
    pause()
    return bytes(piece)


Piece: TypeAlias = Annotated[T, Json, BeforeValidator(_taken_up)]
Pieces: TypeAlias = Annotated[list[Piece[T]], FailFast(), BeforeValidator(_rows)]


def written(value: object) -> bytes:
    """As JSON, unless it is that already."""
    pause()
    return value if isinstance(value, bytes) else to_json(value)


def _raw(part: bytes | Iterable[object]) -> msgspec.Raw | list[msgspec.Raw]:
    return msgspec.Raw(part) if isinstance(part, bytes) else [msgspec.Raw(written(row)) for row in part]


def joined(parts: Mapping[str, bytes | Iterable[object]]) -> bytes:
    """Each part is already `written`, or else is a run of rows."""
    return msgspec.json.encode({name: _raw(part) for name, part in parts.items()})
