"""The odds as screens show them. A board reads only what is already worked out, so they never delay a pass."""

import threading
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tilts.models import Bout, BoutState
from tilts.models.night import Night
from tilts.rules import odds
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side, put
from tilts.rules.tilt import Tilt

from .games import board_of
from .regions import Region

computed = 0  # rises when more is known, so that remembered boards are built again
# The latest first, and only so many: a bout that is still live asks again whenever it is drawn.
_wanted: deque[tuple[str, Tilt]] = deque(maxlen=256)
_asked = threading.Event()


class Chance(NamedTuple):
    lance: str
    fells: str


class ChancesOfPloy(NamedTuple):
    ploy: Ploy
    against: tuple[Chance, ...]


class ChanceTable(NamedTuple):
    their_ploys: tuple[Ploy, ...]
    rows: tuple[ChancesOfPloy, ...]


class WinChances(NamedTuple):
    a: str
    b: str
    bar: int  # side a's share, in hundredths


def percent(chance: Fraction) -> str:
    """Never 0% or 100% for what is merely unlikely or likely."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    if rounded == 100 and chance < 1:
        return ">99%"
    return f"{rounded}%"


def _position(night: Night, bout: Bout) -> Tilt | None:
    live = night.options.show_odds and bout.state == BoutState.LIVE
    return board_of(bout).position_for_odds(bout) if live else None


def compute_next(give_way: Callable[[], None]) -> str:
    """Waits until a screen lacks some odds, works them out, and gives the code of that tourney."""
    global computed
    while not _wanted:
        _asked.wait()
        _asked.clear()
    code, tilt = _wanted.pop()
    if odds.known_win_chance(tilt) is None:
        odds.win_chance(tilt, give_way)
        computed += 1
    return code


def to_win(night: Night, bout: Bout) -> Region:
    region_id = f"odds-{bout.number}"
    kept: list[Region] = night.remember(("odds", bout.id), (bout.version, night.cast_stamp), list)
    if not kept:
        tilt = _position(night, bout)
        chance = odds.known_win_chance(tilt) if tilt else None
        if tilt and chance is None:
            _wanted.append((night.code, tilt))
            _asked.set()
            return Region(region_id, "cards.odds", WinChances("…", "…", 0))  # so that nothing jumps when they come
        view = None if chance is None else WinChances(percent(chance), percent(1 - chance), round(chance * 100))
        kept.append(Region(region_id, "cards.odds", view))
    return kept[0]


def in_fractions(night: Night, bout: Bout) -> dict[str, object] | None:
    if (tilt := _position(night, bout)) is None:
        return None
    to_win(night, bout)  # asks for the chance to win, if nobody has yet
    pairs = [
        {"ploys": ploys, "lance": list(map(str, found.lance)), "fells": list(map(str, found.fells))}
        for ploys, found in odds.pass_odds(tilt).items()
    ]
    chance = odds.known_win_chance(tilt)
    return {"pass": tilt.number, "pairs": pairs, "win": None if chance is None else str(chance)}


def by_ploy(night: Night, bout: Bout | None, side: Side) -> Region:
    """For each of this knight's ploys, a chance against each of the opponent's."""
    tilt = _position(night, bout) if bout else None
    table = odds.known_pass_odds(tilt) if tilt and not tilt.mid_pass else None
    if not (tilt and table):
        return Region("chances", "rider.chances")

    def chance(own: Ploy, met: Ploy) -> Chance:
        found = table[put((met, met), side, own)]
        return Chance(percent(found.lance[side]), percent(found.fells[side]))

    theirs = tilt.ploys_open(side.other)
    rows = tuple(ChancesOfPloy(own, tuple(chance(own, met) for met in theirs)) for own in tilt.ploys_open(side))
    return Region("chances", "rider.chances", ChanceTable(theirs, rows))
