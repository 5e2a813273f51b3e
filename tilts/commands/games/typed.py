"""What the typed games share in a live bout: the ceremony, the judge's call, and the lines."""

from abc import abstractmethod
from collections.abc import Iterator

from tilts.access import rates
from tilts.access.actors import Role
from tilts.commands import bouts, timers
from tilts.commands.act import Act
from tilts.commands.catalogue import command
from tilts.commands.timers import Wanted
from tilts.fields.values import Count, Values, Words
from tilts.models import Bout
from tilts.models.bout import SALUTES, Timer, replaced
from tilts.models.happenings import What
from tilts.refusals import Illegal, Stale, TooLarge
from tilts.rules import games
from tilts.rules.sides import SIDES, Side
from tilts.rules.typed import Tally, exchanges

from .referee import Referee, clocked_sides, computer_sides

LINE_LIMIT = 3000
_LINES_EACH = LINE_LIMIT // 2  # so that one fighter cannot use up the other's
SALUTE = "SALUTE"
READY = "READY"
NAY = "NAY"


class Exchange(Values):
    exchange: Count


class Line(Exchange):
    text: Words


class TypedReferee(Referee):
    play_name = "exchange"
    undoing = What.EXCHANGE_UNDONE
    has_salutes = False

    @abstractmethod
    def exchange_timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        """While an exchange is open. A computer knight who has a move needs one, named by its side's letter."""

    @abstractmethod
    def computer_line(self, act: Act, bout: Bout, side: Side) -> str: ...

    @abstractmethod
    def time_out_exchange(self, act: Act, bout: Bout) -> None: ...

    def engage(self, act: Act, bout: Bout) -> None:
        bout.engaged = True
        bout.exchange += 1

    def timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        if bout.engaged:
            yield from self.exchange_timers(act, bout)
            return
        options = act.night.options
        unready = [side for side in SIDES if not bout.ready[side]]
        for side in computer_sides(act, bout):
            if side in unready:
                yield Wanted(side.letter, f"{bout.exchange}/{bout.salutes[side]}", act.chance.uniform(0.6, 1.6))
        if any(bout.ready) and any(side in unready for side in clocked_sides(act, bout)):
            yield Wanted(Timer.TURN, f"{bout.exchange}/{options.ploy_seconds}", options.ploy_seconds)
        if not unready and options.judge == "software":
            yield Wanted(Timer.CALL, str(bout.exchange), act.chance.uniform(1, 3))

    def time_out(self, act: Act, bout: Bout, timer: str) -> None:
        if timer == Timer.CALL:
            self.engage(act, bout)
        elif timer == Timer.TURN:
            _take_as_ready(act, bout)
        else:
            self.time_out_exchange(act, bout)

    def move_for_computer(self, act: Act, bout: Bout, side: Side) -> None:
        if not bout.engaged:
            self.say(act, bout, side, SALUTE if self._salutes_owed(bout, side) else READY)
        elif _has_said_enough(bout, side):
            timers.stop(act, bout)
        else:
            self.say(act, bout, side, self.computer_line(act, bout, side))

    def say(self, act: Act, bout: Bout, side: Side, text: str) -> None:
        if not text:
            return
        if not bout.engaged:
            self._ceremony(bout, side, text.upper())
        elif _has_said_enough(bout, side):
            raise TooLarge(f"A fighter can type at most {_LINES_EACH:,} lines in a bout. The herald can rule on it.")
        else:
            speak(act, bout, side.letter, text)

    def _salutes_owed(self, bout: Bout, side: Side) -> int:
        return len(SALUTES) - bout.salutes[side] if self.has_salutes else 0

    def _ceremony(self, bout: Bout, side: Side, word: str) -> None:
        owed = self._salutes_owed(bout, side)
        if word.startswith(SALUTE) and owed:
            bout.salutes = replaced(bout.salutes, side, bout.salutes[side] + 1)
        elif owed:
            raise Illegal(f"First salute {SALUTES[-owed]}: say {SALUTE}.", field="text")
        elif word in (READY, NAY):
            bout.ready = replaced(bout.ready, side, int(word == READY))
        elif bout.ready[side]:
            raise Illegal("Wait for the judge's call.", field="text")
        else:
            raise Illegal(f"Answer {READY} or {NAY}.", field="text")


def _take_as_ready(act: Act, bout: Bout) -> None:
    for side in clocked_sides(act, bout):
        bout.salutes = replaced(bout.salutes, side, len(SALUTES))
        bout.ready = replaced(bout.ready, side, 1)


def _has_said_enough(bout: Bout, side: Side) -> bool:
    return len(bout.moves) >= _LINES_EACH and sum(who == side.letter for who, _ in bout.moves) >= _LINES_EACH


def tally(bout: Bout) -> Tally:
    """Refuses unless the bout is a typed game, and live."""
    bouts.require_live(bout)
    if not games.of(bout.setup).is_typed:
        raise Illegal("That bout is not a typed game.")
    found: Tally = bout.position.tally
    return found


def speak(act: Act, bout: Bout, who: str, text: str) -> None:
    before = tally(bout)
    bouts.play(act, bout, [who, text])
    if tally(bout) is not before:
        bouts.disengage(bout)


def break_off(act: Act, bout: Bout, why: str) -> None:
    """Strikes the open exchange from the record; both must say again that they are ready."""
    scored = [places[-1] + 1 for places, point in exchanges(games.begin(bout.setup), bout.moves) if point]
    bouts.cut_back(act, bout, max(scored, default=0), why)
    bouts.tell_knights(bout, "exchange", why)


def _referee_in(bout: Bout, exchange: int) -> TypedReferee:
    from . import referee_of  # the table imports this module

    tally(bout)
    if exchange != bout.exchange:
        raise Stale("That came too late: the exchange had moved on.", field="exchange")
    referee = referee_of(bout)
    assert isinstance(referee, TypedReferee)
    return referee


@command(Role.JOUSTER, is_move=True)
def line(act: Act, bout: Bout, params: Line) -> None:
    """A typed line. Between exchanges it is SALUTE, READY or NAY."""
    side = bouts.own_side(act, bout)
    rates.LINES.spend(act.night.rider(bout, side).id)
    _referee_in(bout, params.exchange).say(act, bout, side, params.text)


@command(Role.STAFF, "engage", is_move=True)
def judge_calls(act: Act, bout: Bout, params: Exchange) -> None:
    """The judge opens the next exchange, once both are ready."""
    referee = _referee_in(bout, params.exchange)
    if bout.engaged:
        raise Stale("The exchange is already under way.")
    if not all(bout.ready):
        raise Illegal("Both must answer READY first.")
    referee.engage(act, bout)
