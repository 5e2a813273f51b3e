"""What every format is given and what it answers. A seat is a place in the seeding, from 0, never a person."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from tilts.rules.sides import SIDES, Side

from .round_names import title_of

FIELD_LIMIT = 256

Seats = tuple[int | None, int | None]
Margin = tuple[int, ...]


class Met(NamedTuple):
    """A stored bout, finished or not. A toss may have put its seats in either order."""

    seats: Seats
    begun: bool = False
    done: bool = False
    winner: int | None = None  # nobody wins a double forfeit
    margin: tuple[Margin, Margin] = ((), ())  # by side; empty for walkovers and rulings
    forfeited: bool = False

    @property
    def was_contested(self) -> bool:
        """Ridden or ruled on: not a bye, a walkover or a forfeit."""
        return self.begun and not self.forfeited


class TieBreak(NamedTuple):
    """The host's answer to a tie: a ride-off, or the seat that the lots chose. One that was voided is among nobody."""

    among: frozenset[int]
    lot: int | None = None


class Draw(NamedTuple):
    format: str
    seats: tuple[bool, ...]  # False is a hole, left where a late arrival took a bye's place further down
    met: Mapping[str, Met]
    gone: frozenset[int] = frozenset()  # withdrawn or disqualified
    third_place: bool = False
    rounds: int | None = None
    tie_breaks: tuple[TieBreak, ...] = ()
    disqualified: frozenset[int] = frozenset()
    pools: int | None = None
    advance: int | None = None
    best_of: int = 1
    best_of_from: str = "final"
    # By bout, the seats that a reserve has taken since. Another knight's result is no part of a reserve's record.
    before_reserves: Mapping[str, tuple[int, ...]] = {}
    houses: tuple[str, ...] = ()  # of each seat's knight, in a format that is fought between houses
    over: bool = False  # its places are stored, so no further round is paired
    ranked_last: frozenset[int] = frozenset()  # only for `first_release_standings`

    @property
    def field(self) -> list[int]:
        return [seat for seat, filled in enumerate(self.seats) if filled]

    def stored(self, key: str, seats: Seats) -> Met | None:
        """The bout under this key, unless it was between others: so a reversed result undoes what followed."""
        met = self.met.get(key)
        return met if met and (met.seats == seats or met.seats == seats[::-1]) else None

    def result(self, key: str, seats: Seats) -> Met | None:
        met = self.met.get(key)
        is_done = met and met.done and (met.seats == seats or met.seats == seats[::-1])
        return met if is_done else None


class Source(NamedTuple):
    """The winner or the loser of another pairing."""

    key: str
    winner: bool


class Qualifier(NamedTuple):
    """Whoever takes this place in this pool. Both count from 1."""

    pool: int
    place: int


class Series(NamedTuple):
    best_of: int
    bout: int  # from 1
    wins: tuple[int, int]  # of the pairing's seats, with this bout if it is done

    @property
    def is_won(self) -> bool:
        """By bouts, and not by a walkover."""
        return max(self.wins) > self.best_of // 2

    @property
    def leader(self) -> Side:
        """Unless they are level."""
        return SIDES[self.wins.index(max(self.wins))]


class Pairing(NamedTuple):
    key: str
    section: str  # "main", "losers", "final", "third", "pool" or "ride_off"
    round: int  # one count for all sections: a bout's round is later than those of the bouts that feed it
    place: int
    round_name: str  # one of the codes in `round_names`
    seats: Seats
    sources: tuple[Source | Qualifier | None, Source | Qualifier | None] = (
        None,
        None,
    )  # only for a side that is not known yet
    ready: bool = False  # stays True once the bout is done; never True of a bye
    bye: bool = False
    note: str = ""  # "second_final", or in a Swiss "rematch" or "second_bye"
    pool: int | None = None
    series: Series | None = None

    @property
    def title(self) -> str:
        return title_of(self.round_name)


class Schedule(NamedTuple):
    """A format's own bouts, as far ahead as they can be listed."""

    pairings: Sequence[Pairing]
    rounds: int
    finalists: Seats = (None, None)  # the winner first, once a final is decided with a lesser bout still to ride
    unlisted: frozenset[int] = frozenset()  # seats that may have bouts beyond these
    tied: tuple[int, ...] = ()  # who must be parted before it can go on
    tie_breaks_used: frozenset[int] = frozenset()  # their numbers, from 1


class Plan(NamedTuple):
    pairings: tuple[Pairing, ...]
    finished: bool
    champion: int | None = None
    runner_up: int | None = None
    third: int | None = None
    tied: tuple[int, ...] = ()
    tie_breaks_used: frozenset[int] = frozenset()
    rounds: int = 0
    unlisted: frozenset[int] = frozenset()


class Placing(StrEnum):
    """What parted a knight from those with as many wins. The values are stored, and are the API's."""

    RESULTS = ""  # nobody had as many
    HEAD_TO_HEAD = "head to head"
    MARGIN = "margin"
    RIDE_OFF = "ride-off"
    LOTS = "lots"
    LEVEL = "level"  # nothing has


class Standing(NamedTuple):
    seat: int
    rank: int
    played: int
    wins: int  # a Swiss bye counts here and in `byes`, but not in `played`
    losses: int
    byes: int
    margin: Margin
    why: str  # a `Placing`

    def stored(self) -> dict[str, Any]:
        return {**self._asdict(), "margin": list(self.margin)}

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Standing":
        return cls(**stored)._replace(margin=tuple(stored["margin"]))


class Forecast(NamedTuple):
    bouts: int
    most: int
    rounds: int


@dataclass
class Record:
    played: int = 0
    wins: int = 0
    losses: int = 0
    byes: int = 0
    earned: int = 0  # wins that were ridden or ruled
    missed: int = 0  # bouts given away, and rounds stayed out of
    margin: Margin = ()
    faced: frozenset[int] = frozenset()
    beaten: frozenset[int] = frozenset()


Records = dict[int, Record]


class Tier(NamedTuple):
    """Seats that nothing has yet told apart, and what last parted them from others."""

    seats: tuple[int, ...]
    why: str = Placing.RESULTS


class Ranking(NamedTuple):
    """The field by results alone, best first."""

    tiers: list[Tier]
    records: Records
    top_is_out: bool = False  # a bracket that nobody came through


class Group(NamedTuple):
    """Part of the field with a table of its own: a pool, or one side of a war."""

    standings: tuple[Standing, ...]
    going_on: frozenset[int]  # who are through to the knockout, or still standing
    has_won: bool = False


def _no_objection(draw: Draw) -> str:
    return ""


def _no_groups(draw: Draw) -> tuple[Group, ...]:
    return ()


class FormatRules(NamedTuple):
    """All that the rest of the program may know of a format."""

    name: str
    schedule: Callable[[Draw], Schedule]
    rank: Callable[[Draw, Sequence[Pairing]], Ranking]
    free_seat: Callable[[Draw], int | None]
    forecast: Callable[[Draw], Forecast]
    summary: str = ""  # a sentence for the invitation
    is_table: bool = False  # shown as rounds and standings, not as a tree; a loss puts nobody out
    pairs_by_results: bool = False  # so its rounds, byes included, are stored as they were paired
    most_knights: int = FIELD_LIMIT
    settings: tuple[str, ...] = ()  # the fields of `Draw`, and of a tourney's options, that it reads
    trees: tuple[str, ...] = ()  # the sections that are drawn as a bracket
    between_houses: bool = False
    objection: Callable[[Draw], str] = _no_objection  # why it cannot be drawn for this field, in a sentence
    groups: Callable[[Draw], tuple[Group, ...]] = _no_groups


def knockout_rounds(field: int) -> int:
    return (field - 1).bit_length()
