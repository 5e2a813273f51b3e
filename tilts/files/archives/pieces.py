"""A large JSON object, read and written a row at a time. In one call it would hold the GIL, and so every ploy.

msgspec finds where each part and row begins and ends, without building any of them. pydantic then reads each.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from pydantic import BeforeValidator, FailFast, Json
from pydantic_core import PydanticKnownError, to_jsonable_python

from tilts.lulls import pause

ROWS_AT_ONCE = 200  # fetched from the database
MOST_VALUES = 1_000_000  # in one piece, which pydantic copies whole for each complaint about it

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


def _bounded(piece: msgspec.Raw) -> bytes:
    pause()
    text = bytes(piece)
    if text.count(b",") > MOST_VALUES:
        raise ValueError(f"has more than {MOST_VALUES:,} values in one row")
    return text


Piece: TypeAlias = Annotated[T, Json, BeforeValidator(_bounded)]
Pieces: TypeAlias = Annotated[list[Piece[T]], FailFast(), BeforeValidator(_rows)]


def encoded(value: object) -> bytes:
    pause()
    return msgspec.json.encode(value, enc_hook=to_jsonable_python)


def one_by_one(rows: Iterable[object]) -> list[msgspec.Raw]:
    """Rows that `encoded` has only to copy."""
    return [msgspec.Raw(encoded(row)) for row in rows]
