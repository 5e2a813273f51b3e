"""A tourney's story as anyone may read it: so far, or whole."""

from datetime import datetime
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tilts.models import Bout, BoutState, By, Notice, Phase
from tilts.models.night import Night
from tilts.paths import url
from tilts.refusals import Missing
from tilts.rules.sides import Side

from . import brackets, crowd, knights, play_by_play
from .games import BOARDS, board_of
from .knights import Nameplate, Portrait, nameplates

BOUTS_TO_A_PART = 130  # so that any bracket of 64 is told in one


class Tale(NamedTuple):
    number: int
    href: str
    knights: tuple[Nameplate, ...]
    won: Side | None
    passages: tuple[str, ...]
    ending: str


class Chapter(NamedTuple):
    title: str
    tales: tuple[Tale, ...]


class Placing(NamedTuple):
    title: str
    knight: Nameplate


class Front(NamedTuple):
    """All but the bouts."""

    name: str
    billing: str
    held_at: datetime
    finished: bool
    crowned: str  # what the winner is called
    champion: Portrait | None
    virtue: str
    winning_house: str
    pools: dict[str, tuple[brackets.TableRow, ...]]  # by their letters
    placings: tuple[Placing, ...]
    story: str
    roll: tuple[Portrait, ...]
    standings: tuple[brackets.TableRow, ...]
    margins: tuple[str, ...]  # what each number of a standing's margin counts
    houses: tuple[brackets.House, ...]
    notices: tuple[crowd.ShownNotice, ...]


class Chronicle(NamedTuple):
    front: Front
    chapters: tuple[Chapter, ...]
    part: int  # from 1
    parts: int


def _placings(night: Night, honours: crowd.Honours) -> tuple[Placing, ...]:
    if honours.single:
        return ()
    honoured = {night.tourney.champion_id, night.tourney.runner_up_id}
    others = [row for row in night.standings() if night.tourney.seats[row.seat] not in honoured]
    has_third = honours.runner_up and others and others[0].why != "level"
    third = others[0].seat if has_third else None
    placed = {
        "Victor of the Melee": honours.melee_victor,
        "Runner-up": honours.runner_up,
        "Third": None if third is None else nameplates(night)[night.tourney.seats[third]],
    }
    return tuple(Placing(title, knight) for title, knight in placed.items() if knight)


def _front(night: Night) -> Front:
    tourney = night.tourney
    honours = crowd.honours(night)
    finished = tourney.phase == Phase.DONE
    has_table = tourney.is_drawn and night.format.is_table
    return Front(
        name=tourney.name,
        billing=f"{night.game.name} · {'A single bout' if honours.single else night.format.name}",
        held_at=tourney.starts_at or tourney.created_at,
        finished=finished,
        crowned="Victor" if honours.single else "Champion",
        champion=honours.champion,
        virtue=tourney.virtue,
        winning_house=honours.house,
        pools={letter: tuple(rows) for letter, rows in brackets.pool_tables(night).items()},
        placings=_placings(night, honours),
        story=honours.story if finished else "",
        roll=tuple(knights.portrait(night, each) for each in knights.public_entries(night)),
        standings=tuple(brackets.standings(night)) if has_table else (),
        margins=BOARDS[night.options.game].margins,
        houses=brackets.houses(night) if tourney.is_drawn else (),
        notices=tuple(crowd.shown_notice(night, each) for each in night.rows(Notice).values()),
    )


def _tale(night: Night, bout: Bout) -> Tale:
    return Tale(
        bout.number,
        url("bout", night.code, bout.id),
        tuple(nameplates(night)[knight] for knight in bout.knights),
        bout.side_of(bout.winner_id),
        tuple(board_of(bout).stories(night, bout)) if bout.setup else (),
        play_by_play.victory(night, bout) or "This bout is still being fought.",
    )


def bouts_told(night: Night) -> list[Bout]:
    """Those in which two knights have met, or were to: a table's round by round, a bracket's as they were ridden."""
    begun = (bout for bout in night.bouts.values() if bout.state in (BoutState.LIVE, BoutState.DONE))
    met = (bout for bout in begun if all(bout.knights) and bout.by != By.BYE)
    if night.format.is_table:
        return sorted(met, key=lambda bout: (bout.round, bout.number))
    return sorted(met, key=lambda bout: (bout.state == BoutState.LIVE, bout.ended, bout.number))


def _chapters(night: Night, bouts: list[Bout]) -> tuple[Chapter, ...]:
    def tale(bout: Bout) -> Tale:
        return night.remember(("tale", bout.id), (bout.version, night.cast_stamp), partial(_tale, night, bout))

    return tuple(Chapter(title, tuple(map(tale, each))) for title, each in groupby(bouts, lambda bout: bout.title))


def chronicle(night: Night, part: int | None = None) -> Chronicle:
    """One part of it, or with no number the whole."""
    front = night.remember("chronicle", (night.draw_stamp, night.stamp("Notice")), partial(_front, night))
    bouts = bouts_told(night)
    if part is None:
        return Chronicle(front, _chapters(night, bouts), 1, 1)
    starts = range(0, len(bouts) or 1, BOUTS_TO_A_PART)
    if not 1 <= part <= len(starts):
        raise Missing("The chronicle has no such part.")
    first = starts[part - 1]
    return Chronicle(front, _chapters(night, bouts[first : first + BOUTS_TO_A_PART]), part, len(starts))
