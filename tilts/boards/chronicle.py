"""A tourney's story as anyone may read it: so far, or whole."""

from datetime import datetime
from functools import partial
from itertools import groupby
from typing import NamedTuple

from tilts import wording
from tilts.models import Bout, BoutState, By, Kind, Notice, Phase
from tilts.models.night import Night
from tilts.refusals import Missing
from tilts.rules.draws import FORMAT_NAMES
from tilts.rules.games import GAME_NAMES, Game
from tilts.rules.sides import Side
from tilts.rules.tilt import Tilt

from . import brackets, cards, crowd, knights, play_by_play, prose
from .knights import Blazon, Portrait, blazons

BOUTS_TO_A_PART = 130  # so that any bracket of 64 is told in one


class Tale(NamedTuple):
    number: int
    href: str
    knights: tuple[Blazon, ...]
    won: Side | None
    passages: tuple[str, ...]
    ending: str


class Chapter(NamedTuple):
    title: str
    tales: tuple[Tale, ...]


class Placing(NamedTuple):
    title: str
    knight: Blazon


class Correction(NamedTuple):
    text: str
    by: str
    why: str


class Front(NamedTuple):
    """All but the bouts."""

    name: str
    billing: str
    held_at: datetime
    finished: bool
    crowned: str  # what the winner is called
    champion: Portrait | None
    virtue: str
    placings: tuple[Placing, ...]
    story: str
    roll: tuple[Portrait, ...]
    standings: tuple[brackets.Line, ...]
    margins: tuple[str, ...]  # what each number of a standing's margin counts
    houses: tuple[tuple[str, int, int], ...]
    notices: tuple[Correction, ...]


class Chronicle(NamedTuple):
    front: Front
    chapters: tuple[Chapter, ...]
    part: int  # from 1
    parts: int


def _placings(night: Night, honours: crowd.Honours) -> tuple[Placing, ...]:
    honoured = {night.tourney.champion_id, night.tourney.runner_up_id}
    others = [row for row in night.standings() if night.tourney.seats[row.seat] not in honoured]
    has_third = honours.runner_up and others and others[0].why != "level"
    third = others[0].seat if has_third else None
    placed = {
        "Victor of the Melee": honours.melee_victor,
        "Runner-up": honours.runner_up,
        "Third": None if third is None else blazons(night)[night.tourney.seats[third]],
    }
    return tuple(Placing(title, knight) for title, knight in placed.items() if knight and not honours.single)


def _front(night: Night) -> Front:
    tourney, options, honours = night.tourney, night.options, crowd.honours(night)
    drawn, finished, whole = tourney.is_drawn, tourney.phase == Phase.DONE, tourney.kind == Kind.TOURNEY
    return Front(
        tourney.name,
        f"{GAME_NAMES[options.game]} · {FORMAT_NAMES[options.format] if whole else 'A single bout'}",
        tourney.starts_at or tourney.created_at,
        finished,
        "Champion" if whole else "Victor",
        honours.champion,
        tourney.virtue,
        _placings(night, honours),
        honours.story if finished else "",
        tuple(knights.portrait(night, each) for each in knights.public_entries(night)),
        tuple(brackets.standings(night)) if drawn and night.format.is_table else (),
        ("Unhorsings", "Lances") if options.game is Game.TILT else ("Points",),
        brackets.houses(night) if drawn else (),
        tuple(Correction(wording.notice_text(night, each), each.by, each.why) for each in night.rows(Notice).values()),
    )


def _passages(night: Night, bout: Bout) -> list[str]:
    if not bout.setup:
        return []
    if isinstance(tilt := bout.position, Tilt):
        names = play_by_play.names(night, bout)
        return [prose.tell_pass(tilt, index, names, bout.number).text for index in range(len(tilt.passes))]
    return [exchange.story for exchange in play_by_play.fought(night, bout) if exchange.story]


def _tale(night: Night, bout: Bout) -> Tale:
    return Tale(
        bout.number,
        cards.bout_href(night, bout),
        tuple(blazons(night)[knight] for knight in bout.knights),
        bout.side_of(bout.winner_id),
        tuple(_passages(night, bout)),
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
    return Chronicle(front, _chapters(night, bouts[starts[part - 1] :][:BOUTS_TO_A_PART]), part, len(starts))
