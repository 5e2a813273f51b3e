"""The typed joust in a live bout."""

from collections.abc import Iterator

from tilts.commands.act import Act
from tilts.commands.timers import Wanted
from tilts.models import Bout
from tilts.models.bout import Timer
from tilts.models.happenings import SetPhrase
from tilts.rules import joust, squire
from tilts.rules.sides import Side
from tilts.rules.typed import JUDGE

from .referee import computer_sides
from .typed import TypedReferee, break_off, speak

IDLE_SECONDS = 20


class JoustReferee(TypedReferee):
    has_salutes = True

    def engage(self, act: Act, bout: Bout) -> None:
        super().engage(act, bout)
        speak(act, bout, JUDGE, joust.CALL)

    def exchange_timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        for side in computer_sides(act, bout):
            said = sum(who == side.letter for who, _ in bout.moves)
            delay = squire.joust_delay(act.chance, tapping=act.night.options.tapping)
            yield Wanted(side.letter, f"{bout.exchange}/{said}", delay)
        yield Wanted(Timer.IDLE, f"{bout.exchange}/{len(bout.moves)}", IDLE_SECONDS)

    def computer_line(self, act: Act, bout: Bout, side: Side) -> str:
        return squire.joust_line(bout.position, side, act.chance, tapping=act.night.options.tapping)

    def time_out_exchange(self, act: Act, bout: Bout) -> None:
        break_off(act, bout, SetPhrase.NOBODY_MOVED)
