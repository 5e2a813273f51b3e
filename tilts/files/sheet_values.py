"""Checks a part of a score sheet against its model, and words the fault for someone who is looking at the JSON."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainValidator, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from tilts.refusals import Invalid, Refusal

from .text import quoted

T = TypeVar("T")

_WANTED = {
    "model_type": "a JSON object",
    "dict_type": "a JSON object",
    "list_type": "a list",
    "string_type": "text",
    "int_type": "a whole number",
    "bool_type": "true or false",
}


class SheetPart(BaseModel):
    """Unknown keys are passed over, so a sheet can carry its keeper's own notes."""

    model_config = ConfigDict(defer_build=True)


def in_lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def one_of(choices: Collection[str]) -> PlainValidator:
    """In any letter case."""

    def check(value: object) -> object:
        word = in_lower_case(value)
        if not isinstance(word, str) or word not in choices:
            raise ValueError(f"must be one of {', '.join(choices)}")
        return word

    return PlainValidator(check)


def _two(value: object) -> tuple[object, ...]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise ValueError("must be a list of two")
    return tuple(value)


ListOfTwo: TypeAlias = Annotated[T, BeforeValidator(_two)]


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"{place}: {refusal}") from None


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def checked(kind: type[T], value: object, what: str, labels: Mapping[Any, str] | None = None) -> T:
    """A fault is put down to `what`, or to the key at fault, or to that key's label if it has one."""
    try:
        result: T = _adapter(kind).validate_python(value, strict=True)
    except ValidationError as error:
        faults = error.errors(include_url=False)
        if unknown := [fault["loc"][0] for fault in faults if fault["type"] == "extra_forbidden"]:
            known = ", ".join(getattr(kind, "model_fields", ()))
            raise Invalid(f"{quoted(str(unknown[0]))} is not a key of {what.lower()} (known: {known}).") from None
        if path := faults[0]["loc"]:
            key = f"Each of '{path[0]}'" if len(path) > 1 else f"'{path[0]}'"
            what = (labels or {}).get(path[0], key)
        raise _refusal(what, faults[0]) from None
    return result


def _refusal(what: str, fault: ErrorDetails) -> Invalid:
    if fault["type"] == "missing":
        return Invalid(f"{what} is missing.")
    if fault["type"] in _WANTED:
        return expected(what, _WANTED[fault["type"]], fault["input"])
    if fault["type"] == "literal_error":
        choices = fault["ctx"]["expected"].replace("'", "").replace(" or ", ", ")
        return expected(what, f"one of {choices}", fault["input"])
    if fault["type"] == "string_unicode":
        return Invalid(f"{what} holds a broken character.")
    reason = fault["msg"].removeprefix("Value error, ")
    if reason.startswith("must be "):
        return expected(what, reason.removeprefix("must be "), fault["input"])
    return Invalid(f"{what}: {reason}")


def expected(what: str, wanted: str, value: object) -> Invalid:
    return Invalid(f"{what} must be {wanted}, not {_shown(value)}.")


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f"the text {quoted(value)}"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, int) and abs(value) > 10**12:
        return "so large a number"
    return json.dumps(value)
