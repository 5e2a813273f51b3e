"""A bout's card, the same for every viewer. It says who has sealed, and never what."""

from typing import NamedTuple

from tilts.models import Bout, BoutState
from tilts.models.bout import SALUTES, Timer
from tilts.models.night import Night
from tilts.rules.joust import Joust
from tilts.rules.knights import Knight
from tilts.rules.sides import SIDES, Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Rider, Tilt

from . import odds, play_by_play, prose
from .knights import Blazon, blazons
from .regions import Region

RECENT = 3
LINES_SHOWN = 10


class Heading(NamedTuple):
    id: str
    number: int
    title: str
    game: str
    live: bool
    href: str
    own: Side | None = None  # the viewer's side, on a jouster's phone


class Corner(NamedTuple):
    knight: Blazon
    favour: str
    score: int
    mark: str  # "Sealed", "Ready" and so on
    lit: bool  # sealed, ready, on turn or the winner
    stats: Knight | None = None
    rider: Rider | None = None
    sealed: bool = False


class Clock(NamedTuple):
    until: float
    left: int | None  # seconds, while it is paused


class Score(NamedTuple):
    corners: tuple[Corner, ...]
    stage: str
    status: str
    clock: Clock | None
    winner: Side | None


def bout_href(night: Night, bout: Bout) -> str:
    return f"/t/{night.code}/bouts/{bout.id}/"


def clock(bout: Bout) -> Clock | None:
    """Not the judge's wait, which would give the call away, nor a computer's."""
    for name in (Timer.PLOY, Timer.OFFER, Timer.LINE):
        if name in bout.timers:
            until = bout.timers[name][2]
            return Clock(round(until, 1), max(0, round(until - bout.paused_at)) if bout.paused_at else None)
    return None


def _mark(bout: Bout, side: Side) -> tuple[str, bool]:
    if bout.state == BoutState.DONE:
        return ("Victor", True) if bout.side_of(bout.winner_id) is side else ("", False)
    position = bout.position
    if isinstance(position, Tilt):
        if position.mid_pass:
            return ("Weighing a re-roll", True) if position.offer and position.offer.die.side is side else ("", False)
        return ("Sealed", True) if bout.sealed[side] else ("Choosing", False)
    if not bout.engaged:
        if isinstance(position, Joust) and bout.salutes[side] < len(SALUTES):
            return (f"Salutes {SALUTES[bout.salutes[side] - 1]}" if bout.salutes[side] else "Faces off"), False
        return ("Ready", True) if bout.ready[side] else ("Not ready", False)
    if isinstance(position, Swordplay):
        return ("Has the attack" if position.attacker is side else "Defends"), position.turn is side
    return "", False


def _corner(night: Night, bout: Bout, side: Side) -> Corner:
    knight, favour = blazons(night)[bout.knights[side]], night.worn_by(bout.knights[side])
    corner = Corner(knight, favour.description if favour else "", 0, *_mark(bout, side))
    if not bout.setup:
        return corner
    corner = corner._replace(score=bout.outcome.score[side])
    position = bout.position
    if isinstance(position, Tilt):
        sealed = bout.state == BoutState.LIVE and bool(bout.sealed[side])
        return corner._replace(stats=position.knights[side], rider=position.riders[side], sealed=sealed)
    return corner


def _stage(night: Night, bout: Bout) -> tuple[str, str]:
    if bout.state == BoutState.DONE:
        return "Result", play_by_play.verdict(night, bout)
    position, names = bout.position, play_by_play.names(night, bout)
    if isinstance(position, Tilt):
        extra = position.number - position.rules.passes
        stage = f"Extra pass {extra}" if extra > 0 else f"Pass {position.number} of {position.rules.passes}"
        if position.offer:
            return stage, f"{names[position.offer.die.side]} may spend a favour"
        if position.die:
            return stage, f"{names[position.die.side]} rolls {prose.purpose(position.die)}"
        return stage, "The herald will reveal the ploys" if all(bout.sealed) else ""
    stage = f"First to {position.tally.target}"
    if not bout.engaged:
        saluting = isinstance(position, Joust) and min(bout.salutes) < len(SALUTES)
        return stage, "The salutes" if saluting else "Wait for the call…" if all(bout.ready) else "READY?"
    return stage, f"{names[position.turn]} to move" if isinstance(position, Swordplay) else "JOUST!"


def score(night: Night, bout: Bout) -> Region:
    corners = tuple(_corner(night, bout, side) for side in SIDES)
    view = Score(corners, *_stage(night, bout), clock(bout), bout.side_of(bout.winner_id))
    return Region(f"score-{bout.number}", "cards.score", view)


def _play(night: Night, bout: Bout) -> Region:
    region_id, position = f"play-{bout.number}", bout.position if bout.moves else None
    if position is None:
        return Region(
            region_id, "cards.summons", play_by_play.victory(night, bout) or play_by_play.summons(night, bout)
        )
    if isinstance(position, Tilt):
        return Region(region_id, "cards.ridden", play_by_play.ridden(night, bout, position, len(position.passes) - 1))
    latest = play_by_play.latest_exchange(night, bout)
    shown = latest and latest._replace(lines=latest.lines[-LINES_SHOWN:])
    return Region(region_id, "cards.fought", (shown, len(bout.moves)))


def card(night: Night, bout: Bout, *more: Region, own: Side | None = None) -> Region:
    def build() -> tuple[Heading, Region, Region]:
        game, live = night.game_of(bout) or "", bout.state == BoutState.LIVE
        heading = Heading(bout.id, bout.number, play_by_play.title(night, bout), game, live, bout_href(night, bout))
        return heading, score(night, bout), _play(night, bout)

    heading, tally, play = night.remember(("card", bout.id), (bout.version, night.cast_stamp), build)
    parts = (tally, *more, odds.to_win(night, bout), play)
    return Region(f"bout-{bout.number}", "cards.card", heading if own is None else heading._replace(own=own), parts)


def on_show(night: Night) -> list[Bout]:
    """The live bouts, then those of the last few results that were fought for, the latest first."""

    def build() -> list[str]:
        done = sorted(night.in_state(BoutState.DONE), key=lambda bout: -bout.ended)
        lately = sorted({bout.ended for bout in done})[-RECENT:]
        recent = [bout for bout in done if bout.setup and bout.ended in lately][:RECENT]
        return [bout.id for bout in night.in_state(BoutState.LIVE) + recent]

    return [night.bouts[bout_id] for bout_id in night.remember("on show", night.draw_stamp, build)]
