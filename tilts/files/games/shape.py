"""What the readers of files need from every game. `S` is the game's state, as its rules give it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from tilts.rules.sides import Pair

S = TypeVar("S")


class Sheet(NamedTuple):
    setup: dict[str, Any]
    moves: list[Any]
    state: Any


class GameFiles(ABC, Generic[S]):
    state_type: type[S]
    move_type: Any  # of a move in an archive, for pydantic
    move_is: str  # what a move is, for a message about one that is not
    won_by: tuple[str, ...] = ("points",)  # the values of `By` that its play can end in

    def read_knights(self, sheet: dict[str, Any]) -> dict[str, Any]:
        """What a setup holds of each side, by its letter."""
        return {}

    @abstractmethod
    def read_play(self, setup: dict[str, Any], sheet: dict[str, Any]) -> Sheet:
        """Checks the moves on a score sheet, and plays them."""

    @abstractmethod
    def verdict(self, state: S) -> dict[str, Any]: ...

    @abstractmethod
    def story(self, sheet: Sheet, names: Pair[str], seed: int) -> Iterable[str]: ...

    @abstractmethod
    def is_own_move(self, move: Any) -> bool:
        """Of a move that is known to be some game's."""

    def has_too_many(self, moves: Sequence[Any]) -> bool:
        """Whether an archive's moves would take too long to replay."""
        return False

    def sealed_rounds(self, state: S) -> int:
        """How many times the knights have chosen in secret. A bout has a pair of `hands` for each."""
        return 0

    def may_be_engaged(self, state: S) -> bool:
        """Whether a live bout can have an exchange open."""
        return False
