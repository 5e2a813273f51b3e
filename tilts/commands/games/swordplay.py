"""Swordplay in a live bout."""

from collections.abc import Iterator

from tilts.commands.act import Act
from tilts.commands.timers import Wanted
from tilts.models import Bout
from tilts.models.bout import Timer
from tilts.rules import squire
from tilts.rules.sides import Side
from tilts.rules.swordplay import TIME, Swordplay
from tilts.rules.typed import JUDGE

from .referee import computer_sides
from .typed import TypedReferee, speak


class SwordplayReferee(TypedReferee):
    def exchange_timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        fight: Swordplay = bout.position
        moment = f"{bout.exchange}/{fight.spoken}"
        tapping = act.night.options.tapping
        if fight.turn in computer_sides(act, bout):
            yield Wanted(fight.turn.letter, moment, squire.swordplay_delay(fight, act.chance, tapping=tapping))
        if not act.night.rider(bout, fight.turn).phoneless:
            yield Wanted(Timer.LINE, moment, fight.seconds(tapping=tapping))

    def computer_line(self, act: Act, bout: Bout, side: Side) -> str:
        return squire.swordplay_line(bout.position, act.chance, tapping=act.night.options.tapping)

    def time_out_exchange(self, act: Act, bout: Bout) -> None:
        speak(act, bout, JUDGE, TIME)
