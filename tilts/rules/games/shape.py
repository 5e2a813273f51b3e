"""The shape that every game has: a setup and a list of moves give a state, and a state gives a result.

A setup is a score sheet without its passes or lines. Setups and moves are plain JSON, as a bout's log holds them.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from tilts.rules.sides import Pair, Side
from tilts.rules.tilt import Ending

Setup: TypeAlias = Mapping[str, Any]


class Playable(Protocol):
    def play(self, move: Any, /) -> Self: ...


S = TypeVar("S", bound=Playable)


class Result(NamedTuple):
    winner: Side | None
    by: Ending | Literal["points"] | None  # any game but the tilt is won on points
    score: Pair[int]  # lances, or points


class Beat(NamedTuple):
    """The least of a bout that can be shown by itself: a reveal, a die, the end of a pass, or a point."""

    play: int  # which pass or point, from 0
    place: int  # within it
    what: object
    closes: bool = False  # it is the last of its play


class GameRules(ABC, Generic[S]):
    name: str
    summary = ""  # a few words for somebody choosing a game
    icon = "lance"
    rule_names: tuple[str, ...]  # the fields of `HouseRules` that apply
    minutes: float  # for a bout under the usual rules: a planning figure, not a measurement
    needs_stats = False  # Body and Handling
    has_rerolls = False  # for a favour to give
    is_typed = False  # played in lines of text, and so can be fought in a chat
    has_leader = False  # side a opens the bout, and a toss picks side a
    usual_points: int | None = None
    lines: tuple[str, ...] = ()  # all that the fighters may type; a chat log's reader knows a move by these
    calls: tuple[str, ...] = ()  # and all that the judge may
    reasons: Mapping[str, str] = {}  # why a point may be scored; each has a `fault.REASON` in the phrasebook

    @abstractmethod
    def begin(self, setup: Setup) -> S: ...

    @abstractmethod
    def stretch(self, rules: Mapping[str, Any]) -> float:
        """How long a bout lasts under these house rules, as a multiple of the usual."""

    @abstractmethod
    def result(self, state: S) -> Result: ...

    @abstractmethod
    def starts(self, setup: Setup, moves: Sequence[Any]) -> list[int]:
        """Where each pass, or each exchange, begins in `moves`. An undo cuts back to one of these."""

    @abstractmethod
    def sheet(self, setup: Setup, moves: Sequence[Any]) -> dict[str, Any]:
        """The score sheet."""

    @abstractmethod
    def beats(self, state: S) -> list[Beat]: ...

    def rerolls_spent(self, state: S) -> Pair[int]:
        return 0, 0

    def ploys(self, moves: Sequence[Any], side: Side) -> list[str]:
        return []

    def wounds_left(self, state: S, side: Side) -> int | None:
        return None

    def replay(self, setup: Setup, moves: Iterable[Any]) -> S:
        state = self.begin(setup)
        for move in moves:
            state = state.play(move)
        return state
