"""The list of commands. Each is declared once, with who may give it and what it takes, and every door reads that."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar, get_type_hints

from pydantic import ValidationError

from tilts.access.actors import Role
from tilts.fields.values import Flag, Values, explain
from tilts.models import Bout, Favour, Jouster, Part
from tilts.refusals import Missing

Answer: TypeAlias = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Answer | None])
V = TypeVar("V", bound=Values)


class Confirmation(Values):
    confirm: Flag = False


class Command(NamedTuple):
    name: str  # such as "bouts.call", which the API spells /bouts/ID/call
    allowed: Role
    subject: type[Part] | None  # None when it is about the tourney itself
    params: type[Values] | None  # what it takes
    decide: Callable[..., Answer | None]
    is_move: bool  # in a live bout, which then plays on as far as it can
    edits: bool  # it changes the fields that it is given, and leaves the rest


COMMANDS: dict[str, Command] = {}


def command(allowed: Role, verb: str = "", *, is_move: bool = False, edits: bool = False) -> Callable[[F], F]:
    """Lists a function that takes the `Act`, then the row it is about and its `params` if it has them."""

    def declare(decide: F) -> F:
        hints = get_type_hints(decide)
        subject = next((kind for kind in (Bout, Jouster, Favour) if kind in hints.values()), None)
        noun = f"{subject.__name__.lower()}s" if subject else "tourneys"
        name = f"{noun}.{verb or decide.__name__.replace('_', '-')}"
        COMMANDS[name] = Command(name, allowed, subject, hints.get("params"), decide, is_move, edits)
        return decide

    return declare


def named(name: str) -> Command:
    if name not in COMMANDS:
        raise Missing("There is no such command.")
    return COMMANDS[name]


def parse(kind: type[V], fields: Mapping[str, Any]) -> V:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise explain(error.errors()) from None
