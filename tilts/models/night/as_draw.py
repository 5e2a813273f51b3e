"""A night as the rules of its format see it: seats and results, with no people."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tilts.models.bout import MELEE
from tilts.models.jouster import Status
from tilts.rules.draws import FORMATS, Draw, Format, TieBreak
from tilts.rules.names import first_spellings

if TYPE_CHECKING:
    from .snapshot import Night


def before_any_bout(night: "Night", seats: Sequence[str | None], format: Format) -> Draw:
    """What these seats would be drawn as."""
    rules = FORMATS[format]
    settings = {name: getattr(night.options, name) for name in rules.settings}
    if rules.between_houses:
        houses = [night.jousters[holder].house if holder else "" for holder in seats]
        spelling = first_spellings(houses)
        settings["houses"] = tuple(spelling[house] for house in houses)
    return Draw(format, tuple(holder is not None for holder in seats), {}, **settings)


def as_it_stands(night: "Night") -> Draw:
    to_come = {bout.key: bout.as_met() for bout in night.unfinished() if bout.key != MELEE}
    return before_any_bout(night, night.tourney.seats, night.options.format)._replace(
        met=night.finished().met | to_come,
        gone=_seats_of(night, Status.WITHDRAWN, Status.DISQUALIFIED),
        disqualified=_seats_of(night, Status.DISQUALIFIED),
        tie_breaks=tuple(TieBreak(frozenset(among), lot) for among, lot in night.tourney.tie_breaks),
        before_reserves=_before_reserves(night),
    )


def _before_reserves(night: "Night") -> dict[str, tuple[int, ...]]:
    """A reserve who comes in after a section, such as the pools, keeps the place that was won in it."""
    holders = night.tourney.seats
    unseated = night.jousters.keys() - set(holders)
    theirs = [bout for knight in unseated for bout in night.finished().of(knight)]
    if not theirs:
        return {}
    taken_over = {
        bout.key: tuple(
            seat
            for seat, knight in zip(bout.seats, bout.knights, strict=True)
            if seat is not None and knight in unseated
        )
        for bout in theirs
    }
    if night.format.is_table:
        return taken_over
    drawn_in = {(knight, bout.section) for bout in night.bouts.values() for knight in bout.knights}
    return {
        bout.key: tuple(seat for seat in taken_over[bout.key] if (holders[seat], bout.section) in drawn_in)
        for bout in theirs
    }


def _seats_of(night: "Night", *statuses: Status) -> frozenset[int]:
    holders = {jouster.id for jouster in night.having(*statuses)}
    return frozenset(seat for seat, holder in enumerate(night.tourney.seats) if holder in holders)
