"""The latest results, which the hall and the overlay proclaim one after another."""

from collections.abc import Iterable
from heapq import nlargest
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from tilts.models import Bout
from tilts.models.bout import FELLED
from tilts.models.night import Night
from tilts.rules.sides import Side
from tilts.voice import stakes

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


def _result(night: Night, bout: Bout, contest: str) -> Region:
    winner = bout.side_of(bout.winner_id)
    was_felled = bout.by in FELLED
    view = Result(
        number=bout.number,
        version=bout.version,
        title=stakes.title(night, bout),
        game=night.game_of(bout) or "",
        knights=tuple(nameplates(night)[knight] for knight in bout.knights),
        winner=winner,
        fallen=winner.other if winner is not None and was_felled else None,
        verdict=play_by_play.verdict(night, bout),
        is_ruled=bout.by in RULED,
        contest=contest,
    )
    return Region(f"result-{bout.number}", "crowd.result", view)


def _row(night: Night, bout: Bout) -> Region:
    contest = contests.running_score(night, bout)
    stamp = (bout.version, night.entries_stamp, contest)
    return night.remember(("result", bout.id), stamp, lambda: _result(night, bout, contest))


def _met(night: Night) -> Iterable[Bout]:
    return (bout for bout in night.finished().latest_first() if all(bout.knights))


def _newest(bouts: Iterable[Bout]) -> list[Bout]:
    """One more than can be kept, to tell whether any is left out."""
    return nlargest(MOST_KEPT + 1, bouts, key=attrgetter("version", "number"))


def latest(night: Night) -> Region:
    """The newest first. A whole round is kept, since all of it may end between two frames."""

    def build() -> Region:
        kept = min(MOST_KEPT, max(FEWEST_KEPT, len(night.tourney.seats) // 2))
        # A corrected bout is news again, however long ago it ended.
        corrected = night.remember("lately corrected", night.history_stamp, lambda: _newest(_met(night)))
        # The memory is shared between versions, so a thread that is behind may be given bouts that end after its own.
        standing = (bout for bout in corrected if bout.id in night.finished().by_id)
        met = _newest({*islice(_met(night), kept + 1), *standing})
        view = Results(any=bool(met), more=len(met) > kept)
        return Region("results", "crowd.results", view, [_row(night, bout) for bout in met[:kept]])

    return night.remember("results", night.draw_stamp, build)
