"""What a knight brings to the tilt, and the ploys they choose from."""

from enum import StrEnum
from typing import Literal, NamedTuple

STATS = range(1, 21)
SAVES = range(2, 7)
PLATE = 4
EQUAL_STAT = 4  # Body and Handling, when all knights have the same
BUDGET_STATS = range(2, 7)
PASSES = range(1, 10)
ENTRY_LIMIT = 512  # in one tourney, reserves included


class Ploy(StrEnum):
    """In the order in which they resolve."""

    SHIELD = "shield"
    HELM = "helm"
    CREST = "crest"
    SWIPE = "swipe"
    DODGE = "dodge"

    @property
    def lances(self) -> int:
        """What a lance broken with this ploy counts for."""
        return 2 if self is Ploy.CREST else 1


class Virtue(StrEnum):
    ARDOUR = "ardour"
    DEVOTION = "devotion"
    HORSEMANSHIP = "horsemanship"
    PRECISION = "precision"
    STEADFASTNESS = "steadfastness"


PLOY_EFFECTS = {
    Ploy.SHIELD: "Strikes first",
    Ploy.HELM: "+1 to wound",
    Ploy.CREST: "−1 to hit, two lances, no injury; once a tilt",
    Ploy.SWIPE: "+1 to hit",
    Ploy.DODGE: "−2 to be hit; you do not strike",
}
VIRTUE_EFFECTS = {
    Virtue.ARDOUR: "+1 to hit in the first pass",
    Virtue.DEVOTION: "a favour gives two re-rolls",
    Virtue.HORSEMANSHIP: "+1 Handling",
    Virtue.PRECISION: "Crest has no −1",
    Virtue.STEADFASTNESS: "unhorsed only on 1 or 2",
}


class Knight(NamedTuple):
    body: int
    handling: int
    armour_save: int = PLATE
    virtue: Virtue | None = None

    @property
    def favour_rerolls(self) -> int:
        """How many re-rolls a favour token is worth to this knight."""
        return 2 if self.virtue is Virtue.DEVOTION else 1

    @property
    def cautions(self) -> tuple[str, ...]:
        """The stats that leave a d6 nothing to decide."""
        handling = self.handling + (self.virtue is Virtue.HORSEMANSHIP)
        found = {
            "Body 1 falls to any hit": self.body == 1,
            "Body 7 can be wounded only by Helm": self.body == 7,
            f"Body {self.body} can never be wounded": self.body > 7,
            "Handling 1 never recovers": handling == 1,
            f"Handling {self.handling} always recovers": handling > 6,
        }
        return tuple(caution for caution, holds in found.items() if holds)


class TiltRules(NamedTuple):
    """The house rules, frozen for a bout when it starts."""

    passes: int = 3
    naturals: bool = False
    lance_breaks_on: Literal["hit", "wound"] = "hit"
    carry_wounds: bool = False
