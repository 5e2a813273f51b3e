"""A bout's card, the same for every viewer. It says who has sealed, and never what."""

from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple, cast

from tilts.models import Bout, BoutState, By
from tilts.models.night import Night
from tilts.paths import url
from tilts.rules.sides import SIDES, Side
from tilts.voice import stakes

from . import contests, odds, play_by_play
from .clock import Clock, clock
from .games import board_of
from .games.shape import Kit, Mark, Progress
from .knights import Nameplate, nameplates
from .regions import Region

RECENT = 3
RULED = (By.RULING, By.FORFEIT, By.WALKOVER)


class Heading(NamedTuple):
    id: str
    number: int
    title: str
    game: str
    live: bool
    href: str
    contest: str  # the score of its series or its war
    own: Side | None = None  # the viewer's side, on a jouster's phone


class Corner(NamedTuple):
    knight: Nameplate
    is_favoured: bool


class Tally(NamedTuple):
    score: int
    unit: str


class Readiness(NamedTuple):
    mark: Mark
    sealed: bool


class Gear(NamedTuple):
    kit: Kit | None
    favour: str


class TimedProgress(NamedTuple):
    progress: Progress
    clock: Clock | None


class Score(NamedTuple):
    winner: Side | None
    is_ruled: bool


def _mark(bout: Bout, side: Side) -> Mark:
    if bout.state != BoutState.DONE:
        return board_of(bout).mark(bout, side)
    return Mark("Victor", lit=True) if bout.side_of(bout.winner_id) is side else Mark()


def _corner(night: Night, bout: Bout, side: Side) -> Region:
    """What changes has regions of its own, so that the name and arms are sent once."""
    knight = bout.knights[side]
    favour = night.worn_by(knight)
    tally = Tally(0, "point")
    kit = None
    if bout.setup:
        tally = Tally(bout.outcome.score[side], board_of(bout).unit)
        kit = board_of(bout).kit(bout, side)
    sealed = bout.state == BoutState.LIVE and bool(bout.sealed[side])
    whose = f"{bout.number}{side.letter}"
    parts = [
        Region(f"tally-{whose}", "cards.tally", tally),
        Region(f"mark-{whose}", "cards.mark", Readiness(_mark(bout, side), sealed)),
        Region(f"kit-{whose}", "cards.kit", Gear(kit, favour.description if favour else "")),
    ]
    return Region(f"corner-{whose}", "cards.corner", Corner(nameplates(night)[knight], bool(favour)), parts)


def _progress(night: Night, bout: Bout) -> Progress:
    if bout.state == BoutState.DONE:
        return Progress("Result", play_by_play.verdict(night, bout))
    return board_of(bout).progress(night, bout)


def score(night: Night, bout: Bout) -> Region:
    corners = [_corner(night, bout, side) for side in SIDES]
    progress = Region(f"progress-{bout.number}", "cards.progress", TimedProgress(_progress(night, bout), clock(bout)))
    view = Score(bout.side_of(bout.winner_id), is_ruled=bout.by in RULED)
    return Region(f"score-{bout.number}", "cards.score", view, [*corners, progress])


def _play(night: Night, bout: Bout) -> Region:
    region_id = f"play-{bout.number}"
    if bout.moves:
        return board_of(bout).latest_play(night, bout, region_id)
    story = play_by_play.victory(night, bout) or play_by_play.summons(night, bout)
    return Region(region_id, "cards.summons", story)


def _parts(night: Night, bout: Bout) -> tuple[Heading, Region, Region]:
    contest = contests.running_score(night, bout)

    def build() -> tuple[Heading, Region, Region]:
        heading = Heading(
            id=bout.id,
            number=bout.number,
            title=stakes.title(night, bout),
            game=night.game_of(bout) or "",
            live=bout.state == BoutState.LIVE,
            href=url("bout", night.code, bout.id),
            contest=contest,
        )
        return heading, score(night, bout), _play(night, bout)

    stamp = night.entries_stamp if bout.moves else stakes.stamp(night, bout)
    return night.remember(("card's parts", bout.id), (bout.version, stamp, contest), build)


def card(night: Night, bout: Bout) -> Region:
    def build() -> Region:
        heading, tally, play = _parts(night, bout)
        return Region(f"bout-{bout.number}", "cards.card", heading, (tally, odds.to_win(night, bout), play))

    return night.remember(("card", bout.id), (bout.version, night.draw_stamp, odds.computed), build)


def with_controls(plain: Region, controls: Region) -> Region:
    tally, *rest = plain.children
    return Region(plain.id, plain.macro, plain.view, (tally, controls, *rest))


def as_own(plain: Region, side: Side | None) -> Region:
    return Region(plain.id, plain.macro, cast(Heading, plain.view)._replace(own=side), plain.children)


def on_show(night: Night) -> list[Bout]:
    """The live bouts, then those of the last few results that were fought for, the latest first."""

    def build() -> list[str]:
        by_moment = groupby(night.finished().latest_first(), key=attrgetter("ended"))
        lately = [bout for _, together in islice(by_moment, RECENT) for bout in together if bout.setup]
        return [bout.id for bout in night.in_state(BoutState.LIVE) + lately[:RECENT]]

    return [night.bouts[bout_id] for bout_id in night.remember("on show", night.draw_stamp, build)]
