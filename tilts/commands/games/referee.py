"""What every game must do in a live bout. Its moves are commands, in the same module as its referee."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from tilts.commands.act import Act
from tilts.commands.timers import Wanted
from tilts.models import Bout
from tilts.models.happenings import What
from tilts.rules.sides import SIDES, Side


class Referee(ABC):
    play_name = "pass"  # what an undo takes back: "pass" or "exchange"
    undoing = What.PASS_UNDONE  # and what the crowd is then told

    @abstractmethod
    def timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        """Those that should be running now. A computer knight's is named by its side's letter."""

    @abstractmethod
    def time_out(self, act: Act, bout: Bout, timer: str) -> None: ...

    @abstractmethod
    def move_for_computer(self, act: Act, bout: Bout, side: Side) -> None: ...

    def play_on(self, act: Act, bout: Bout) -> None:
        """Makes every move that needs nobody's word."""
        return

    def take_favour(self, act: Act, bout: Bout, side: Side) -> None:
        """This knight has accepted a favour in the middle of the bout."""
        return


def computer_sides(act: Act, bout: Bout) -> list[Side]:
    return [side for side in SIDES if act.night.rider(bout, side).computer]


def clocked_sides(act: Act, bout: Bout) -> list[Side]:
    return [side for side in SIDES if act.night.rider(bout, side).has_own_phone]
