"""The latest results, which the hall and the overlay proclaim one after another."""

from operator import attrgetter
from typing import NamedTuple

from tilts.models import Bout, BoutState, By
from tilts.models.night import Night
from tilts.rules.sides import Side

from . import contests, play_by_play
from .cards import RULED
from .knights import Nameplate, nameplates
from .regions import Region

FEWEST_KEPT = 8
MOST_KEPT = 32


class Result(NamedTuple):
    number: int
    version: int  # by which a screen knows what it has yet to proclaim
    title: str
    game: str
    knights: tuple[Nameplate, ...]
    winner: Side | None
    fallen: Side | None
    verdict: str
    is_ruled: bool
    contest: str  # the score of its series or its war


class Results(NamedTuple):
    any: bool
    more: bool  # than are kept


def _result(night: Night, bout: Bout) -> Region:
    winner = bout.side_of(bout.winner_id)
    was_felled = bout.by in (By.UNHORSED, By.WOUNDS)
    view = Result(
        number=bout.number,
        version=bout.version,
        title=play_by_play.title(night, bout),
        game=night.game_of(bout) or "",
        knights=tuple(nameplates(night)[knight] for knight in bout.knights),
        winner=winner,
        fallen=winner.other if winner is not None and was_felled else None,
        verdict=play_by_play.verdict(night, bout),
        is_ruled=bout.by in RULED,
        contest=contests.running_score(night, bout),
    )
    return Region(f"result-{bout.number}", "crowd.result", view)


def latest(night: Night) -> Region:
    """The newest first. A whole round is kept, since all of it may end between two frames."""

    def build() -> Region:
        kept = min(MOST_KEPT, max(FEWEST_KEPT, len(night.tourney.seats) // 2))
        met = [bout for bout in night.in_state(BoutState.DONE) if all(bout.knights)]
        met.sort(key=attrgetter("version", "number"), reverse=True)
        view = Results(any=bool(met), more=len(met) > kept)
        return Region("results", "crowd.results", view, [_result(night, bout) for bout in met[:kept]])

    return night.remember("results", night.draw_stamp, build)
