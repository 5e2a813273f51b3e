"""Runs one command, for any door: who may, then what it is about, then what it takes."""

import time
from collections.abc import Mapping
from typing import Any

from tilts.access import lookup
from tilts.access.actors import Actor
from tilts.fields.values import Values
from tilts.models import Part
from tilts.refusals import Stale

from . import grudges, sightings
from .act import acting
from .catalogue import Answer, named, parse
from .locks import Overtaken
from .progress import sync_after_move


class Deadline(Values):
    """What a page may add to any command."""

    expires: float | None = None  # the server's time at which the sender stops waiting for an answer


class Expired(Stale):
    def __init__(self) -> None:
        super().__init__("That took too long to reach the server, so it was not done. Try again.", field="expires")

    @property
    def body(self) -> dict[str, object]:
        return {**super().body, "now": time.time()}


def run(name: str, actor: Actor, code: str, subject_id: str = "", fields: Mapping[str, Any] | None = None) -> Answer:
    try:
        return _run(name, actor, code, subject_id, fields)
    except Overtaken:
        return _run(name, actor, code, subject_id, fields)


def _run(name: str, actor: Actor, code: str, subject_id: str, fields: Mapping[str, Any] | None) -> Answer:
    command = named(name)
    given = dict(fields or {})
    deadline = parse(Deadline, {"expires": given.pop("expires", None)})
    with acting(code, actor) as act:
        act.party.require(command.allowed)
        if deadline.expires is not None and act.now > deadline.expires:
            raise Expired
        arguments: list[Part | Values] = []
        if command.subject:
            subject = lookup.own_row(act.night, command.subject, subject_id, act.party, command.allowed)
            arguments.append(act.edit(subject))
        if command.params:
            arguments.append(parse(command.params, given))
        answer = command.decide(act, *arguments)
        if command.is_move:
            sync_after_move(act, act.night.bouts[subject_id])
        grudges.sync_grudges(act, is_move=command.is_move)
        sightings.note_answer(act, answer)
    return answer or {"ok": True}
