"""The host's dashboard: the registry, and what the field will mean."""

from typing import NamedTuple

from tilts.models import Jouster, Phase, Status
from tilts.models.night import Night
from tilts.rules import draws

from . import brackets, crowd, desk, ledger
from .desk import Attendance
from .knights import Portrait, portrait
from .next_action import Action, command, what_next
from .regions import Region

SLOWEST_BOUT = 1.5  # times the usual length. A round lasts as long as its slowest bout


class RegistryRow(NamedTuple):
    attendance: Attendance
    portrait: Portrait
    notes: str
    cautions: tuple[str, ...]


class Counts(NamedTuple):
    entered: int
    places: int | None
    reserves: int


class FormatOutlook(NamedTuple):
    format: str
    name: str
    bouts: int
    most: int
    rounds: int
    minutes_singly: int
    minutes_together: int
    chosen: bool


def _registered(night: Night, jouster: Jouster, present: frozenset[str]) -> Region:
    row = desk.attendance(night, jouster, present)
    seen = portrait(night, jouster)
    if jouster.status == Status.PENDING:
        approve = Action("Approve", command("jousters.approve", id=jouster.id))
        refuse = Action(
            "Refuse", command("jousters.remove", id=jouster.id), ask=f"The entry of {jouster.name} is deleted."
        )
        row = row._replace(actions=(approve, refuse))
    view = RegistryRow(row, seen, jouster.notes, seen.stats.cautions if seen.stats else ())
    return Region(f"entry-{jouster.number}", "host.entry", view)


def registry(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        entries = [*night.having(Status.PENDING), *desk.reserves_last(night)]
        counts = Counts(len(night.having(Status.ENTERED)), night.options.cap, len(night.reserves()))
        return Region("registry", "host.registry", counts, [_registered(night, each, present) for each in entries])

    return night.remember("registry", (night.purse_stamp, present), build)


def outlooks(night: Night) -> tuple[FormatOutlook, ...]:
    """For everyone who has a place, since those who have not checked in are still expected."""
    options = night.options
    field = len(night.having(Status.ENTERED))
    if night.tourney.phase != Phase.PAGEANT or field < 2:
        return ()
    found = []
    for each, rules in draws.FORMATS.items():
        if field > rules.most_knights:
            continue
        bouts, most, rounds = draws.forecast(each, field, third_place=options.third_place, rounds=options.rounds)
        singly = round(bouts * night.game.minutes)
        together = min(singly, round(rounds * night.game.minutes * SLOWEST_BOUT))
        found.append(
            FormatOutlook(each, rules.name, bouts, most, rounds, singly, together, chosen=each is options.format)
        )
    return tuple(found)


def board(night: Night, present: frozenset[str]) -> list[Region]:
    return [
        desk.lists(night, present),
        crowd.banner(night),
        what_next(night, host=True, at_desk=False),
        ledger.requests(night),
        desk.unanswered_offers(night),
        Region("outlook", "host.outlook", outlooks(night)),
        registry(night, present),
        brackets.draw(night),
        crowd.notices(night),
    ]
