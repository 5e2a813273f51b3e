"""A tourney's story as anyone may read it: so far, or whole."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tilts.lulls import pause
from tilts.models import Bout, BoutState, By, Notice, Phase
from tilts.models.night import Night
from tilts.paths import url
from tilts.refusals import Missing
from tilts.rules.draws.terms import Placing
from tilts.rules.sides import Side
from tilts.voice import stakes

from . import brackets, contests, crowd, knights, overview, picks, play_by_play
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
    contest: str  # the score of its series


class Chapter(NamedTuple):
    title: str
    tales: tuple[Tale, ...]


class Honour(NamedTuple):
    title: str
    name: str
    arms: str = ""  # if it went to a knight
    note: str = ""
    is_foremost: bool = False  # so that it heads the picture of the draw

    @property
    def in_words(self) -> str:
        return f"{self.name}, {self.note}" if self.note else self.name


class Front(NamedTuple):
    """All but the bouts."""

    name: str
    billing: str
    held_at: datetime
    finished: bool
    crowned: str  # what the winner is called
    champion: Portrait | None
    honours: tuple[Honour, ...]  # a champion's comes first
    story: str
    roll: tuple[Portrait, ...]
    tables: tuple[overview.Table, ...]
    armies: tuple[contests.Army, ...]
    margins: tuple[str, ...]  # what each number of a standing's margin counts
    houses: tuple[brackets.House, ...]
    notices: tuple[crowd.ShownNotice, ...]


class Chronicle(NamedTuple):
    front: Front
    chapters: tuple[Chapter, ...]
    part: int  # from 1
    parts: int


def _third(night: Night) -> Nameplate | None:
    if night.format.between_houses:
        return None
    tourney = night.tourney
    honoured = {tourney.champion_id, tourney.runner_up_id}
    others = [row for row in night.standings() if tourney.seats[row.seat] not in honoured]
    if not others or others[0].why == Placing.LEVEL:
        return None
    return nameplates(night)[tourney.seats[others[0].seat]]


def _final_series(night: Night) -> str:
    finalists = {night.tourney.champion_id, night.tourney.runner_up_id}
    met = [bout for bout in night.bouts.values() if set(bout.knights) == finalists]
    for bout in met:
        series = stakes.series_of(night, bout)
        if series and series.is_won:
            return f"beaten {max(series.wins)}–{min(series.wins)} in the series"
    return ""


def _crowned(won: crowd.Honours) -> str:
    return "Victor" if won.single else "Champion"


def _honours(night: Night, won: crowd.Honours) -> Iterator[Honour]:
    """The one list of honours. The chronicle, forum posts, recap, keepsake and champion's picture all show it."""
    if won.champion:
        yield Honour(_crowned(won), won.champion.knight.name, won.champion.knight.arms, is_foremost=True)
    if won.single:
        return
    if won.house:
        yield Honour("Winning house", won.house, is_foremost=True)
    if won.virtue:
        yield Honour("Earned", f"Virtue of {won.virtue.title()}")
    if won.melee_victor:
        yield Honour("Victor of the Melee", won.melee_victor.name, won.melee_victor.arms)
    if won.runner_up:
        yield Honour("Runner-up", won.runner_up.name, won.runner_up.arms, _final_series(night))
        if third := _third(night):
            yield Honour("Third", third.name, third.arms)
    for each in picks.honours(night):
        yield Honour(each.title, each.name, note=each.detail)


def _front(night: Night) -> Front:
    tourney = night.tourney
    honours = crowd.honours(night)
    finished = tourney.phase == Phase.DONE
    return Front(
        name=tourney.name,
        billing=f"{night.game.name} · {'A single bout' if honours.single else night.format.name}",
        held_at=tourney.starts_at or tourney.created_at,
        finished=finished,
        crowned=_crowned(honours),
        champion=honours.champion,
        honours=tuple(_honours(night, honours)),
        story=honours.story if finished else "",
        roll=tuple(knights.portrait(night, each) for each in night.public_entries()),
        tables=overview.tables(night),
        armies=contests.armies(night),
        margins=BOARDS[night.options.game].margins,
        houses=brackets.houses(night) if tourney.is_drawn and not night.format.between_houses else (),
        notices=tuple(crowd.shown_notice(night, each) for each in night.rows(Notice).values()),
    )


def front(night: Night) -> Front:
    return night.remember("chronicle", (night.draw_stamp, night.stamp("Notice", "Leaderboard")), partial(_front, night))


def _tale(night: Night, bout: Bout, contest: str) -> Tale:
    return Tale(
        number=bout.number,
        href=url("bout", night.code, bout.id),
        knights=tuple(nameplates(night)[knight] for knight in bout.knights),
        won=bout.side_of(bout.winner_id),
        passages=tuple(board_of(bout).stories(night, bout)) if bout.setup else (),
        ending=play_by_play.victory(night, bout) or "This bout is still being fought.",
        contest=contest,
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
        pause()
        contest = contests.running_score(night, bout)
        valid_for = bout.version, night.entries_stamp, contest
        return night.remember(("tale", bout.id), valid_for, partial(_tale, night, bout, contest))

    return tuple(Chapter(title, tuple(map(tale, each))) for title, each in groupby(bouts, lambda bout: bout.title))


def chronicle(night: Night, part: int | None = None) -> Chronicle:
    """One part of it, or with no number the whole."""
    bouts = bouts_told(night)
    if part is None:
        return Chronicle(front(night), _chapters(night, bouts), 1, 1)
    starts = range(0, len(bouts) or 1, BOUTS_TO_A_PART)
    if not 1 <= part <= len(starts):
        raise Missing("The chronicle has no such part.")
    first = starts[part - 1]
    return Chronicle(front(night), _chapters(night, bouts[first : first + BOUTS_TO_A_PART]), part, len(starts))
