"""Swordplay in a live bout."""

from collections.abc import Iterator

from tilts.commands.act import Act
from tilts.commands.timers import Wanted
from tilts.models import Bout
from tilts.models.bout import Timer
from tilts.rules.swordplay import TIME, Swordplay
from tilts.rules.typed import JUDGE

from .referee import computer_sides, squire_timer
from .typed import TypedReferee, speak


class SwordplayReferee(TypedReferee):
    def exchange_timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        fight: Swordplay = bout.position
        moment = f"{bout.exchange}/{fight.spoken}"
        for side in computer_sides(act, bout):
            yield squire_timer(act, bout, side, moment)
        if not act.night.rider(bout, fight.turn).phoneless:
            yield Wanted(Timer.LINE, moment, fight.seconds(tapping=act.night.options.tapping))

    def time_out_exchange(self, act: Act, bout: Bout) -> None:
        speak(act, bout, JUDGE, TIME)
