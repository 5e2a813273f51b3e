"""The draw at a glance, for the records: its tables, its brackets, and the meetings that decided it."""

from typing import NamedTuple, cast

from tilts.models import BoutState
from tilts.models.night import Night
from tilts.voice import stakes

from . import brackets
from .brackets import Round, Section, Slot, TableRow
from .regions import Region

_AFTER_THE_TABLE = ("section-ride_off", "section-melee")


class Table(NamedTuple):
    title: str
    rows: tuple[TableRow, ...]


class Column(NamedTuple):
    title: str
    slots: tuple[Slot, ...]
    onward: str  # as a `Round`'s


class Bracket(NamedTuple):
    title: str
    is_tree: bool
    columns: tuple[Column, ...]


class Meeting(NamedTuple):
    """A bout, or a whole series, that somebody has won."""

    title: str
    winner: str
    loser: str
    how: str


def tables(night: Night) -> tuple[Table, ...]:
    """The standings, or each pool's. A plain bracket has none."""
    if not night.tourney.is_drawn:
        return ()
    if night.format.is_table:
        return (Table("The standings", tuple(brackets.standings(night))),)
    return tuple(Table(f"Pool {pool.letter}", pool.rows) for pool in brackets.pool_tables(night))


def _column(region: Region) -> Column:
    view = cast(Round, region.view)
    return Column(view.title, tuple(cast(Slot, each.view) for each in region.children), view.onward)


def knockouts(night: Night) -> tuple[Bracket, ...]:
    """Every part of the draw that no table sums up."""
    is_summed_up = night.format.is_table or night.format.between_houses
    found = []
    for part in brackets.draw(night).children:
        if isinstance(part.view, Section) and (part.id in _AFTER_THE_TABLE or not is_summed_up):
            found.append(Bracket(part.view.title, part.view.is_tree, tuple(map(_column, part.children))))
    return tuple(found)


def _meeting(title: str, slot: Slot, *, is_series: bool) -> Meeting | None:
    winner, loser = sorted(slot.places, key=lambda place: not place.won)
    if not (winner.won and winner.knight and loser.knight):
        return None
    how = slot.how
    if is_series:
        how = f"{winner.score}–{loser.score} in the series"
    elif (winner.score or 0) > (loser.score or 0):
        how = f"{how}, {winner.score}–{loser.score}"
    return Meeting(title, winner.knight.name, loser.knight.name, how)


def deciders(night: Night) -> list[Meeting]:
    """The meetings of the knockout rounds, the latest first."""
    by_number = {bout.number: bout for bout in night.bouts.values()}
    slots = [slot for bracket in knockouts(night) for column in bracket.columns for slot in column.slots]
    finished = [slot for slot in slots if slot.state == BoutState.DONE]
    meetings = []
    for slot in sorted(finished, key=lambda slot: (by_number[slot.number].ended, slot.number), reverse=True):
        bout = by_number[slot.number]
        series = stakes.series_of(night, bout)
        meetings.append(_meeting(bout.title, slot, is_series=series is not None and series.is_won))
    return [meeting for meeting in meetings if meeting]
