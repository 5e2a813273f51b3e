"""The host's dashboard: the registry, and what the field will mean."""

from typing import NamedTuple

from tilts.models import Jouster, Status
from tilts.models.night import Night

from . import brackets, claims, crowd, desk, discord, forecasts, ledger, picks
from .desk import Attendance
from .knights import Portrait, portrait
from .next_action import Action, command, what_next
from .regions import Region


class RegistryRow(NamedTuple):
    attendance: Attendance
    portrait: Portrait
    notes: str
    words: tuple[str, ...]  # of their own, which approving them lets the herald say


class Counts(NamedTuple):
    entered: int
    places: int | None
    reserves: int


def _registered(night: Night, jouster: Jouster, present: frozenset[str]) -> Region:
    row = desk.attendance(night, jouster, present)
    words: tuple[str, ...] = ()
    if jouster.status == Status.PENDING:
        approve = Action("Approve", command("jousters.approve", id=jouster.id, seen=jouster.version))
        warning = f"The entry of {jouster.name} is deleted."
        refuse = Action("Refuse", command("jousters.remove", id=jouster.id), ask=warning)
        row = row._replace(actions=(approve, refuse))
        words = jouster.own_words
    view = RegistryRow(row, portrait(night, jouster), jouster.notes, words)
    return Region(f"entry-{jouster.number}", "host.entry", view)


def registry(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        entries = [*night.having(Status.PENDING), *desk.reserves_last(night)]
        counts = Counts(len(night.having(Status.ENTERED)), night.options.cap, len(night.reserves()))
        return Region("registry", "host.registry", counts, [_registered(night, each, present) for each in entries])

    return night.remember("registry", (night.rerolls_stamp, present), build)


def board(night: Night, present: frozenset[str]) -> list[Region]:
    return [
        desk.lists(night, present),
        crowd.banner(night),
        what_next(night, host=True, at_desk=False),
        claims.requests(night, present, host=True),
        discord.summary(night),
        ledger.requests(night),
        picks.names_to_approve(night),
        desk.unanswered_offers(night),
        Region("outlook", "host.outlook", forecasts.outlooks(night)),
        registry(night, present),
        brackets.draw(night),
        crowd.notices(night),
    ]
