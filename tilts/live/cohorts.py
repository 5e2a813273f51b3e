"""Sockets that take compressed frames, grouped so that each frame is compressed once for a whole group.

A compressed frame points back into the last 32 KB that its reader was sent. For a newcomer that is their greeting,
so those who were greeted alike form a cohort. Once the greeting is out of reach they are in step with everyone else,
and the cohorts merge. Nobody is sent anything extra, and nobody's frames grow because another has arrived.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

WINDOW = 2**15
MOST_COHORTS = 8  # each costs about a quarter of a millisecond a frame


class Cohort:
    def __init__(self, greeting: bytes) -> None:
        self.wires: dict[Any, None] = {}  # in order of arrival
        self._history = greeting[-WINDOW:]
        self._since_greeting = 0  # bytes at the end of the history, which every older cohort has too

    @property
    def is_in_step(self) -> bool:
        return self._since_greeting >= WINDOW

    def frames(self, messages: Sequence[bytes]) -> bytes:
        """Every member must be sent these, and no other compressed frame."""
        wire = next(iter(self.wires))
        frames = []
        for message in messages:
            frames.append(wire.deflated_frame(message, self._history))
            self._history = (self._history + message)[-WINDOW:]
            self._since_greeting += len(message)
        return b"".join(frames)

    def cost_of_absorbing(self, younger: "Cohort") -> float:
        """Greater the more sockets would be left with a short history, and the shorter it would be."""
        return (len(self.wires) + len(younger.wires)) / (younger._since_greeting + 1) ** 2

    def absorb(self, other: "Cohort") -> None:
        """Forgets whatever the two were not both sent."""
        self.wires |= other.wires
        self._since_greeting = min(self._since_greeting, other._since_greeting, WINDOW)
        self._history = self._history[len(self._history) - self._since_greeting :]


class Cohorts:
    def __init__(self) -> None:
        self._all: list[Cohort] = []  # oldest first

    def __iter__(self) -> Iterator[Cohort]:
        return iter(self._all)

    def found(self, greeting: bytes) -> Cohort:
        """It takes members until the next `regroup`."""
        self._all.append(Cohort(greeting))
        return self._all[-1]

    def release(self, wire: Any) -> None:
        for cohort in self._all:
            cohort.wires.pop(wire, None)

    def regroup(self) -> None:
        self._all = [cohort for cohort in self._all if cohort.wires]
        in_step = [cohort for cohort in self._all if cohort.is_in_step]
        for cohort in in_step[1:]:
            self._merge(in_step[0], cohort)
        while len(self._all) > MOST_COHORTS:
            self._merge(*min(pairwise(self._all), key=lambda pair: pair[0].cost_of_absorbing(pair[1])))

    def _merge(self, kept: Cohort, other: Cohort) -> None:
        kept.absorb(other)
        self._all.remove(other)
