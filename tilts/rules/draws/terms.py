"""What every format is given and what it answers. A seat is a place in the seeding, from 0, never a person."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

Seats = tuple[int | None, int | None]
Margin = tuple[int, ...]


class Format(StrEnum):
    KNOCKOUT = "knockout"
    DOUBLE_ELIMINATION = "double_elimination"
    ROUND_ROBIN = "round_robin"
    SWISS = "swiss"


FORMAT_NAMES: dict[Format, str] = {
    Format.KNOCKOUT: "Knockout",
    Format.DOUBLE_ELIMINATION: "Double elimination",
    Format.ROUND_ROBIN: "Round robin",
    Format.SWISS: "Swiss",
}


class Met(NamedTuple):
    """A stored bout, finished or not. A toss may have put its seats in either order."""

    seats: Seats
    begun: bool = False
    done: bool = False
    winner: int | None = None  # nobody wins a double forfeit
    margin: tuple[Margin, Margin] = ((), ())  # by side; empty for walkovers and rulings


class TieBreak(NamedTuple):
    """The host's answer to a tie for first: a ride-off, or the seat that the lots chose."""

    among: frozenset[int]
    lot: int | None = None


class Draw(NamedTuple):
    format: Format
    seats: tuple[bool, ...]  # False is a hole, left where a late arrival took a bye's place further down
    met: Mapping[str, Met]
    gone: frozenset[int] = frozenset()
    third_place: bool = False
    rounds: int | None = None
    tie_breaks: tuple[TieBreak, ...] = ()

    @property
    def field(self) -> list[int]:
        return [seat for seat, filled in enumerate(self.seats) if filled]

    def stored(self, key: str, seats: Seats) -> Met | None:
        """The bout under this key, unless it was between others: so a reversed result undoes what followed."""
        met = self.met.get(key)
        return met if met and (met.seats == seats or met.seats == seats[::-1]) else None

    def result(self, key: str, seats: Seats) -> Met | None:
        met = self.stored(key, seats)
        return met if met and met.done else None


class Source(NamedTuple):
    """The winner or the loser of another pairing."""

    key: str
    winner: bool


class Pairing(NamedTuple):
    key: str
    section: str  # "main", "losers", "final", "third" or "ride_off"
    round: int  # one count for all sections: a bout's round is later than those of the bouts that feed it
    place: int
    title: str
    seats: Seats
    sources: tuple[Source | None, Source | None] = (None, None)  # only for a side that is not known yet
    ready: bool = False  # stays True once the bout is done; never True of a bye
    bye: bool = False
    note: str = ""


class Plan(NamedTuple):
    pairings: tuple[Pairing, ...]
    finished: bool
    champion: int | None = None
    runner_up: int | None = None
    third: int | None = None
    tied: tuple[int, ...] = ()
    tie_breaks_used: int = 0
    rounds: int = 0


class Standing(NamedTuple):
    seat: int
    rank: int
    played: int
    wins: int  # a Swiss bye counts here and in `byes`, but not in `played`
    losses: int
    byes: int
    margin: Margin
    why: str  # "", "head to head", "margin", "ride-off", "lots" or "level"


class Forecast(NamedTuple):
    bouts: int
    most: int
    rounds: int


def knockout_rounds(field: int) -> int:
    return (field - 1).bit_length()
