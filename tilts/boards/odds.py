"""The odds as screens show them. A board reads only what is already worked out, so they never delay a pass."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from tilts.models import Bout, BoutState
from tilts.models.night import Night
from tilts.rules.sides import Side

from .games import board_of
from .games.shape import Odds, percent
from .regions import Region

computed = 0  # rises when more is known, so that remembered boards are built again
# The latest first, and only so many: a bout that is still live asks again whenever it is drawn.
_wanted: deque[tuple[str, Odds, Any]] = deque(maxlen=256)
_asked = threading.Event()


class WinChances(NamedTuple):
    a: str
    b: str
    bar: int  # side a's share, in hundredths


def _on_show(night: Night, bout: Bout) -> Odds | None:
    is_shown = night.options.show_odds and bout.state == BoutState.LIVE
    return board_of(bout).odds if is_shown else None


def compute_next(give_way: Callable[[], None]) -> str:
    """Waits until a screen lacks some odds, works them out, and gives the code of that tourney."""
    global computed
    while not _wanted:
        _asked.wait()
        _asked.clear()
    code, odds, position = _wanted.pop()
    if odds.to_win(position) is None:
        odds.work_out(position, give_way)
        computed += 1
    return code


def to_win(night: Night, bout: Bout) -> Region:
    region_id = f"odds-{bout.number}"
    # A list, so that the region is remembered only once the chance is known.
    kept: list[Region] = night.remember(("odds", bout.id), (bout.version, night.entries_stamp), list)
    if kept:
        return kept[0]
    view = None
    if odds := _on_show(night, bout):
        chance = odds.to_win(bout.position)
        if chance is None:
            _wanted.append((night.code, odds, bout.position))
            _asked.set()
            return Region(region_id, "cards.odds", WinChances("…", "…", 0))  # so that nothing jumps when they come
        view = WinChances(percent(chance), percent(1 - chance), round(chance * 100))
    kept.append(Region(region_id, "cards.odds", view))
    return kept[0]


def in_fractions(night: Night, bout: Bout) -> dict[str, object] | None:
    odds = _on_show(night, bout)
    if odds is None:
        return None
    to_win(night, bout)  # asks for the chance to win, if nobody has yet
    fields = odds.api_fields(bout.position)
    chance = odds.to_win(bout.position)
    return fields | {"win": None if chance is None else str(chance)}


def by_ploy(night: Night, bout: Bout, side: Side) -> Region:
    odds = _on_show(night, bout)
    return Region("chances", "rider.chances", odds.of_moves(bout.position, side) if odds else None)
