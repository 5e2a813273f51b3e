"""The two sides of a bout, so that nothing is written once for a and again for b."""

from enum import IntEnum
from typing import TypeAlias, TypeVar

T = TypeVar("T")
Pair: TypeAlias = tuple[T, T]


class Side(IntEnum):
    A = 0
    B = 1

    @property
    def other(self) -> "Side":
        return SIDES[1 - self]

    @property
    def letter(self) -> str:
        return "ab"[self]


SIDES = (Side.A, Side.B)
BY_LETTER = {side.letter: side for side in SIDES}


def put(pair: Pair[T], side: Side, value: T) -> Pair[T]:
    return (pair[0], value) if side else (value, pair[1])
