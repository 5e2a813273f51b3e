"""The night in one message. It has no links, so it outlives the site that it came from."""

from collections.abc import Iterator
from typing import NamedTuple

from tilts.boards import chronicle, overview
from tilts.boards.chronicle import Front
from tilts.models import BoutState
from tilts.models.night import Night
from tilts.rules.plurals import counted

from .forum_posts import DIALECTS, MESSAGE_LENGTH, Dialect, Markup, dateline, length

MEETINGS_TOLD = 7  # from the quarter-finals on


class Listing(NamedTuple):
    title: str
    items: list[tuple[str, str]]  # each a name and what is said of it, the most important first

    def first(self, count: int, dialect: Dialect) -> list[str]:
        items = self.items[:count]
        if items and count < len(self.items):
            items.append((f"And {len(self.items) - count} more", ""))
        return list(dialect.section(self.title, items))


def _tables(front: Front) -> Iterator[Listing]:
    if len(front.tables) == 1:
        (table,) = front.tables
        rows = [(f"{row.rank}. {row.knight.name}", f"{row.wins}–{row.losses}") for row in table.rows]
        yield Listing(table.title, rows)
        return
    pools = []
    for table in front.tables:
        pools.append((table.title, ", ".join(f"{row.knight.name} {row.wins}–{row.losses}" for row in table.rows)))
    yield Listing("The pools", pools)


def _listings(night: Night, front: Front) -> Iterator[Listing]:
    yield Listing("The honours", [(each.title, each.in_words) for each in front.honours])
    yield Listing("The war", [(army.house, f"won {army.wins}, with {army.standing} standing") for army in front.armies])
    meetings = overview.deciders(night)[:MEETINGS_TOLD]
    told = [(each.title, f"{each.winner} beat {each.loser} {each.how}") for each in meetings]
    yield Listing("How it was won" if front.champion else "The latest results", told)
    yield from _tables(front)


def _figures(night: Night, front: Front) -> str:
    knights = len(night.tourney.seats) if night.tourney.is_drawn else len(front.roll)
    bouts = sum(bout.state == BoutState.DONE for bout in chronicle.bouts_told(night))
    figures = f"{counted(knights, 'knight')}, {counted(bouts, 'bout')}."
    return f"{figures} It ended with no champion." if front.finished and not front.champion else figures


def written(night: Night, markup: Markup = Markup.MARKDOWN) -> str:
    """The honours come first. The other lists then grow in turn, a line at a time, until the message is full."""
    dialect = DIALECTS[markup]
    front = chronicle.front(night)
    opening = [dialect.heading(1, front.name), dateline(front), _figures(night, front)]
    listings = list(_listings(night, front))
    counts = [0] * len(listings)

    def message() -> str:
        blocks = (listing.first(count, dialect) for listing, count in zip(listings, counts, strict=True))
        return "\n".join([*opening, *(line for block in blocks for line in block)])

    def grow(index: int) -> bool:
        counts[index] += 1
        fits = counts[index] <= len(listings[index].items) and length(message()) <= MESSAGE_LENGTH
        if not fits:
            counts[index] -= 1
        return fits

    while grow(0):
        pass
    growing = list(range(1, len(listings)))
    while growing:
        growing = [index for index in growing if grow(index)]
    return message()
