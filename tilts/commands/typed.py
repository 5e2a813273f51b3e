"""Fighting a typed game: the ceremony, the judge's call, and the lines."""

from tilts.access import rates
from tilts.access.actors import Role
from tilts.models import Bout
from tilts.models.bout import SALUTES, replaced
from tilts.models.values import Count, Values, Words
from tilts.refusals import Illegal, Stale, TooLarge
from tilts.rules import joust
from tilts.rules.games import begin
from tilts.rules.joust import Joust
from tilts.rules.sides import Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt
from tilts.rules.typed import JUDGE, exchanges

from . import bouts
from .act import Act
from .catalogue import command
from .progress import move_on

LINE_LIMIT = 3000
_LINES_EACH = LINE_LIMIT // 2  # so that one fighter cannot use up the other's
SALUTE, READY, NAY = "SALUTE", "READY", "NAY"


class Exchange(Values):
    exchange: Count


class Line(Exchange):
    text: Words


def fight(bout: Bout) -> Joust | Swordplay:
    bouts.require_live(bout)
    if isinstance(bout.position, Tilt):
        raise Illegal("That bout is a tilt, not a typed game.")
    return bout.position


def _require_exchange(bout: Bout, exchange: int) -> None:
    fight(bout)
    if exchange != bout.exchange:
        raise Stale("That came too late: the exchange had moved on.", field="exchange")


def say(act: Act, bout: Bout, side: Side, text: str) -> None:
    if not text:
        return
    if not bout.engaged:
        _ceremony(bout, side, text.upper())
    elif has_said_enough(bout, side):
        raise TooLarge(f"A fighter can type at most {_LINES_EACH:,} lines in a bout. The herald can rule on it.")
    else:
        speak(act, bout, side.letter, text)


def has_said_enough(bout: Bout, side: Side) -> bool:
    return len(bout.moves) >= _LINES_EACH and sum(who == side.letter for who, _ in bout.moves) >= _LINES_EACH


def _ceremony(bout: Bout, side: Side, word: str) -> None:
    owed = len(SALUTES) - bout.salutes[side] if isinstance(bout.position, Joust) else 0
    if word.startswith(SALUTE) and owed:
        bout.salutes = replaced(bout.salutes, side, bout.salutes[side] + 1)
    elif owed:
        raise Illegal(f"First salute {SALUTES[-owed]}: say {SALUTE}.", field="text")
    elif word in (READY, NAY):
        bout.ready = replaced(bout.ready, side, int(word == READY))
    else:
        raise Illegal("Wait for the judge's call." if bout.ready[side] else f"Answer {READY} or {NAY}.", field="text")


def speak(act: Act, bout: Bout, who: str, text: str) -> None:
    tally = fight(bout).tally
    bouts.play(act, bout, [who, text])
    if fight(bout).tally is not tally:
        bouts.disengage(bout)


def engage(act: Act, bout: Bout) -> None:
    bout.engaged, bout.exchange = True, bout.exchange + 1
    if isinstance(bout.position, Joust):
        speak(act, bout, JUDGE, joust.CALL)


def break_off(act: Act, bout: Bout, why: str, *, idle: bool = False) -> None:
    """Strikes the open exchange from the record; both must say again that they are ready."""
    start = begin(bout.setup)
    assert not isinstance(start, Tilt)
    scored = [places[-1] + 1 for places, point in exchanges(start, bout.moves) if point]
    bouts.cut_back(act, bout, max(scored, default=0), why)
    bouts.tell_knights(bout, "exchange", "" if idle else why, idle=idle)


@command(Role.JOUSTER)
def line(act: Act, bout: Bout, order: Line) -> None:
    """A typed line. Between exchanges it is SALUTE, READY or NAY."""
    side = bouts.own_side(act, bout)
    assert side is not None
    rates.LINES.spend(act.night.rider(bout, side).id)
    _require_exchange(bout, order.exchange)
    say(act, bout, side, order.text)
    move_on(act, bout)


@command(Role.STAFF, "engage")
def judge_calls(act: Act, bout: Bout, order: Exchange) -> None:
    """The judge opens the next exchange, once both are ready."""
    _require_exchange(bout, order.exchange)
    if bout.engaged:
        raise Stale("The exchange is already under way.")
    if not all(bout.ready):
        raise Illegal("Both must answer READY first.")
    engage(act, bout)
    move_on(act, bout)
