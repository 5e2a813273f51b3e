"""The list of commands. Each is declared once, with who may give it and what it takes, and every door reads that."""

import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias, TypeVar, get_type_hints

from pydantic import ValidationError

from tilts.access import lookup
from tilts.access.actors import Actor, Role
from tilts.models import Bout, Favour, Jouster, Part
from tilts.models.values import Values, explain
from tilts.refusals import Missing, Stale

from . import sightings
from .act import acting

Answer: TypeAlias = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Answer | None])
V = TypeVar("V", bound=Values)


class Command(NamedTuple):
    name: str  # such as "bouts.call", which the API spells /bouts/ID/call
    allowed: Role
    subject: type[Part] | None  # None when it is about the tourney itself
    order: type[Values] | None  # what it takes
    decide: Callable[..., Answer | None]

    @property
    def edits(self) -> bool:
        """Whether it changes the fields that it is given and leaves the rest."""
        return self.name.partition(".")[2] in ("edit", "profile", "settings", "chat")


class Errand(Values):
    """What a page may add to any command."""

    expires: float | None = None  # the server's time at which the sender stops waiting for an answer


class Expired(Stale):
    def __init__(self) -> None:
        super().__init__("That took too long to reach the server, so it was not done. Try again.", field="expires")

    @property
    def body(self) -> dict[str, object]:
        return {**super().body, "now": time.time()}


COMMANDS: dict[str, Command] = {}


def command(allowed: Role, verb: str = "") -> Callable[[F], F]:
    """Lists a function that takes the `Act`, then the row it is about and its `order` if it has them."""

    def declare(decide: F) -> F:
        hints = get_type_hints(decide)
        subject = next((kind for kind in (Bout, Jouster, Favour) if kind in hints.values()), None)
        noun = f"{subject.__name__.lower()}s" if subject else "tourneys"
        name = f"{noun}.{verb or decide.__name__.replace('_', '-')}"
        COMMANDS[name] = Command(name, allowed, subject, hints.get("order"), decide)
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


def run(name: str, actor: Actor, code: str, subject_id: str = "", fields: Mapping[str, Any] | None = None) -> Answer:
    command = named(name)
    given = dict(fields or {})
    errand = parse(Errand, {"expires": given.pop("expires", None)})
    with acting(code, actor) as act:
        act.party.require(command.allowed)
        if errand.expires is not None and act.now > errand.expires:
            raise Expired
        arguments: list[Part | Values] = []
        if command.subject:
            subject = lookup.own_row(act.night, command.subject, subject_id, act.party, command.allowed)
            arguments.append(act.edit(subject))
        if command.order:
            arguments.append(parse(command.order, given))
        answer = command.decide(act, *arguments)
        sightings.note_answer(act, answer)
    return answer or {"ok": True}
