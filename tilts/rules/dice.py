"""Each die of the tilt: whose it is, what it is for, and which faces succeed."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from .knights import Knight, Ploy, Virtue
from .sides import Side

FACES = range(1, 7)


class Purpose(StrEnum):
    ORDER = "order"  # the roll-off for who strikes first
    HIT = "hit"
    WOUND = "wound"
    SADDLE = "saddle"
    RECOVERY = "recovery"
    DECIDER = "decider"  # the roll-off that settles a level tilt


class Modifier(NamedTuple):
    name: str
    amount: int


class Die(NamedTuple):
    side: Side
    purpose: Purpose
    good: tuple[int, ...] = ()  # the faces that succeed; none in a roll-off
    target: int = 0  # before modifiers: to reach, or for a recovery to stay below
    modifiers: tuple[Modifier, ...] = ()
    again: bool = False  # a favour's re-roll

    @property
    def is_roll_off(self) -> bool:
        return self.purpose in (Purpose.ORDER, Purpose.DECIDER)

    @property
    def needs(self) -> str:
        """What the face must show, modifiers included."""
        if self.is_roll_off:
            return "the higher die"
        if not self.good:
            return "more than a d6 can give"
        if len(self.good) == len(FACES):
            return "any face"
        if self.purpose is Purpose.RECOVERY:
            return "1" if self.good == (1,) else f"{self.good[-1]} or less"
        return "6" if self.good == (6,) else f"{self.good[0]}+"


def _reaching(side: Side, purpose: Purpose, target: int, amounts: dict[str, int], naturals: bool) -> Die:
    modifiers = tuple(Modifier(name, amount) for name, amount in amounts.items() if amount)
    bonus = sum(amounts.values())
    good = tuple(face for face in FACES if (face == 6 if naturals and face in (1, 6) else face + bonus >= target))
    return Die(side, purpose, good, target, modifiers)


@lru_cache(maxsize=1024)
def to_hit(side: Side, virtue: Virtue | None, ploy: Ploy, met: Ploy, save: int, first: bool, naturals: bool) -> Die:
    amounts = {
        "Swipe": +1 * (ploy is Ploy.SWIPE),
        "Crest": -1 * (ploy is Ploy.CREST and virtue is not Virtue.PRECISION),
        "Dodge": -2 * (met is Ploy.DODGE),
        "Ardour": +1 * (first and virtue is Virtue.ARDOUR),
    }
    return _reaching(side, Purpose.HIT, save, amounts, naturals)


@lru_cache(maxsize=1024)
def to_wound(side: Side, ploy: Ploy, body: int, naturals: bool) -> Die:
    return _reaching(side, Purpose.WOUND, body, {"Helm": +1 * (ploy is Ploy.HELM)}, naturals)


@lru_cache(maxsize=32)
def to_keep_saddle(side: Side, virtue: Virtue | None) -> Die:
    return _reaching(side, Purpose.SADDLE, 4, {"Steadfastness": +1 * (virtue is Virtue.STEADFASTNESS)}, False)


def to_recover(side: Side, knight: Knight) -> Die:
    bonus = int(knight.virtue is Virtue.HORSEMANSHIP)
    good = tuple(face for face in FACES if face < knight.handling + bonus)
    return Die(side, Purpose.RECOVERY, good, knight.handling, (Modifier("Horsemanship", 1),) * bonus)
