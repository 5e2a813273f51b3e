"""Something that happened, as it is stored. `tilts.wording` puts it into words when it is shown."""

from collections.abc import Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple


class What(StrEnum):
    # To a knight
    WITHDREW = auto()
    DISQUALIFIED = auto()
    REINSTATED = auto()
    REPLACED = auto()  # the reserve, then the knight
    ARRIVED_LATE = auto()
    RENAMED = auto()
    FAVOUR_CANCELLED = auto()
    FAVOUR_SPENT_FOR_THEM = auto()

    # To a bout. Its two knights come first, and then any other who is named.
    AWARDED = auto()
    FORFEITED = auto()
    BOTH_FORFEITED = auto()
    BOTH_LEFT = auto()
    REVERSED = auto()
    RESULT_UNDONE = auto()
    PASS_UNDONE = auto()
    PLOY_UNDONE = auto()
    EXCHANGE_UNDONE = auto()
    OPEN_EXCHANGE_UNDONE = auto()
    CALL_UNDONE = auto()
    POINT_VOIDED = auto()
    JUDGED_FROM_LOG = auto()
    REMATCH = auto()
    SECOND_BYE = auto()

    # To the tourney
    DRAW_TAKEN_BACK = auto()
    RIDE_OFF = auto()
    LOTS_DRAWN = auto()  # those who were level, then the one whom the lots chose
    POOL_RIDE_OFF = auto()
    POOL_LOTS_DRAWN = auto()
    ENDED_EARLY = auto()
    ENDED_WITHOUT_MELEE = auto()
    ENDING_TAKEN_BACK = auto()
    RUNNER_UP_SENT = auto()

    # What follows from a correction
    STOPPED = auto()
    RESULT_LOST = auto()
    AT_STAKE = auto()
    REROLL_RETURNED = auto()
    WALKOVER_TAKEN_BACK = auto()
    WALKOVER_GIVEN = auto()
    PAIRED_AFRESH = auto()
    STRUCK_OUT = auto()
    TITLE_LOST = auto()
    VIRTUE_LOST = auto()  # its stage is the Virtue
    VIRTUE_RESTORED = auto()
    RESULT_RESTORED = auto()
    CROWNED = auto()
    NOBODY_CROWNED = auto()
    FAVOUR_RESTORED = auto()
    AND_MORE = auto()

    # Why a token came back to its giver
    DECLINED = auto()
    TOOK_ANOTHER = auto()
    WEARER_LEFT = auto()
    OFFERED_KNIGHT_LEFT = auto()
    RIDING_DONE = auto()


class SetPhrase(StrEnum):
    """Stored where a person's name or reason would be, when there is none to store."""

    # Who did it. No knight is named, so that renaming an abusive one never means rewriting a log.
    HERALD = "stock:herald"
    KNIGHT = "stock:knight"
    SOFTWARE = "stock:software"
    # Why
    NOBODY_MOVED = "stock:nobody_moved"
    FOUGHT_IN_CHAT = "stock:fought_in_chat"
    FAVOUR_TAKEN = "stock:favour_taken"


class Happening(NamedTuple):
    what: What
    knights: tuple[str | None, ...] = ()  # jousters' ids; None where a bout had nobody
    stage: str = ""  # the `round_name` of the bout or round
    number: int = 0
    in_series: int = 0  # which bout of its series, from 1

    def stored(self) -> dict[str, Any]:
        return self._asdict() | {"what": self.what.value, "knights": list(self.knights)}

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> "Happening":
        knights = tuple(stored["knights"])
        return cls(What(stored["what"]), knights, stored["stage"], stored["number"], stored.get("in_series", 0))
