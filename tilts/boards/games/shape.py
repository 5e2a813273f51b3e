"""What the screens ask of every game. Each method is given a bout that has been called."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

from tilts.boards.next_action import Action
from tilts.boards.regions import Region
from tilts.fields.options import Options
from tilts.models import Bout
from tilts.models.night import Night
from tilts.rules.knights import Knight, Ploy
from tilts.rules.sides import Side
from tilts.rules.tilt import Rider
from tilts.voice.speaker import one_message


class Mark(NamedTuple):
    text: str = ""  # "Sealed", "Ready" and so on
    lit: bool = False  # sealed, ready, on turn or the winner


class Kit(NamedTuple):
    stats: Knight
    rider: Rider


class Progress(NamedTuple):
    play: str  # "Pass 2 of 3"
    status: str = ""  # what the bout waits for


class Question(NamedTuple):
    """What the herald is asked, with a button for each answer."""

    text: str = ""
    answers: tuple[Action, ...] = ()


class Passage(NamedTuple):
    """A piece of a bout for the herald to say."""

    text: str
    dice: str = ""


class Play(Protocol):
    """One pass, or one exchange."""

    @property
    def story(self) -> str: ...


def percent(chance: Fraction) -> str:
    """Never 0% or 100% for what is merely unlikely or likely."""
    rounded = round(chance * 100)
    if rounded == 0 and chance > 0:
        return "<1%"
    if rounded == 100 and chance < 1:
        return ">99%"
    return f"{rounded}%"


class Odds(Protocol):
    """Of a game whose chances can be worked out. Each method is given a bout's position."""

    def work_out(self, position: Any, give_way: Callable[[], None]) -> None: ...

    def to_win(self, position: Any) -> Fraction | None:
        """Side a's chance, once it is worked out."""

    def of_moves(self, position: Any, side: Side) -> object:
        """The view for that side's phone, or None."""

    def api_fields(self, position: Any) -> dict[str, object]: ...


class GameBoard(ABC):
    unit = "point"  # what a score counts
    margins: tuple[str, ...] = ("Points",)  # what each number of a margin counts, in a table of standings
    tie_break = "the lead in points"  # the same, in a sentence
    play_macro: str  # shows a `Play`
    odds: Odds | None = None

    @abstractmethod
    def house_rules(self, options: Options) -> Iterator[str]:
        """In sentences, for the invitation."""

    @abstractmethod
    def move_in_words(self, move: object, names: dict[str, str]) -> str:
        """For a bout's log, which in an import may hold anything. `names` are by a side's letter."""

    @abstractmethod
    def mark(self, bout: Bout, side: Side) -> Mark: ...

    @abstractmethod
    def progress(self, night: Night, bout: Bout) -> Progress: ...

    @abstractmethod
    def plays(self, night: Night, bout: Bout) -> Sequence[Play]: ...

    @abstractmethod
    def latest_play(self, night: Night, bout: Bout, region_id: str) -> Region:
        """For the card of a bout that has a move."""

    @abstractmethod
    def controls(self, night: Night, bout: Bout, side: Side) -> Region:
        """For that side's phone."""

    @abstractmethod
    def situation(self, night: Night, bout: Bout, side: Side) -> str:
        """Where that side stands, in plain words."""

    @abstractmethod
    def is_awaited(self, bout: Bout, side: Side) -> bool: ...

    @abstractmethod
    def question(self, night: Night, bout: Bout) -> Question:
        """For the desk. It must offer a way on when a knight with no phone is awaited."""

    @abstractmethod
    def stories(self, night: Night, bout: Bout) -> list[str]:
        """Each pass or point, told in full."""

    def briefs(self, night: Night, bout: Bout) -> list[str]:
        """Each that is complete, in one chat message."""
        return [one_message(story) for story in self.stories(night, bout)]

    def margin_text(self, margin: tuple[int, ...]) -> str:
        if not margin:
            return ""
        lead = margin[0]
        return f"{lead:+} {'point' if abs(lead) == 1 else 'points'}"

    def passages(self, night: Night, bout: Bout, index: int) -> list[Passage]:
        """One pass or point, in the smallest pieces that it can be shown in."""
        return [Passage(self.stories(night, bout)[index])]

    def api_fields(self, bout: Bout) -> dict[str, object]:
        """The fields of `BoutFacts` that this game fills while it is live."""
        return {}

    def kit(self, bout: Bout, side: Side) -> Kit | None:
        return None

    def open_pass(self, bout: Bout) -> int:
        return 0

    def ploys_to_enter(self, bout: Bout, side: Side) -> tuple[Ploy, ...]:
        """Those that the herald may enter for this side."""
        return ()

    def tools(self, bout: Bout) -> list[Action]:
        """The desk's buttons that only this game has."""
        return []

    def primer(self, night: Night) -> Region | None:
        """A reminder of the moves, for a phone."""
        return None
