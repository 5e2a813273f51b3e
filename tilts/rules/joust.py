"""The typed joust: a race of typing under a judge."""

from typing import NamedTuple

from .sides import BY_LETTER, Pair, Side, put
from .typed import JUDGE, Line, Tally

CALL = "JOUST"
POINTS = 3
STANCES = ("ADVANCE", "RETREAT")
ATTACKS = ("SWEEP", "LUNGE", "THRUST")
DEFENCES = ("DODGE", "PARRY", "BLOCK")
WORDS = STANCES + ATTACKS + DEFENCES
REASONS = {
    "typo": "a word mistyped",
    "advanced": "advanced into an attack",
    "stance": "a stance missed or taken twice",
    "repeat": "the same move three times running",
    "clash": "attacked into an open attack",
    "unanswered": "three attacks unanswered",
}


class Rider(NamedTuple):
    stance: bool = False
    last_two: tuple[str, ...] = ()
    unanswered: int = 0  # this rider's own attacks


class Joust(NamedTuple):
    tally: Tally = Tally(POINTS)
    riders: Pair[Rider] | None = None  # None between exchanges

    def play(self, line: Line) -> "Joust":
        who, word = line[0], line[1].strip()
        if self.tally.winner is not None:
            return self
        if who == JUDGE:
            return Joust(self.tally, (Rider(), Rider())) if word == CALL else self
        if self.riders is None or not word:
            return self
        side = BY_LETTER[who]
        own, other = self.riders[side], self.riders[side.other]
        if reason := fault(word, own, other):
            return Joust(self.tally.award(side.other, reason))
        if word in STANCES:
            return self._moved(side, Rider(True, own.last_two, own.unanswered), other)
        last_two = (*own.last_two[-1:], word)
        if word in DEFENCES:
            return self._moved(side, Rider(own.stance, last_two, own.unanswered), Rider(other.stance, other.last_two))
        if own.unanswered == 2:
            return Joust(self.tally.award(side, "unanswered"))
        return self._moved(side, Rider(own.stance, last_two, own.unanswered + 1), other)

    def _moved(self, side: Side, own: Rider, other: Rider) -> "Joust":
        return Joust(self.tally, put((other, other), side, own))


def fault(word: str, own: Rider, other: Rider) -> str | None:
    """The first rule that this word breaks."""
    if word not in WORDS:
        return "typo"
    if word == "ADVANCE" and other.unanswered:
        return "advanced"
    if (word in STANCES) == own.stance:
        return "stance"
    if own.last_two == (word, word):
        return "repeat"
    if word in ATTACKS and other.unanswered:
        return "clash"
    return None
