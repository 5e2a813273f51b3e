"""Every way in which one pass can end, found by feeding the resolver each face that makes a difference."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple, TypeAlias

from .dice import FACES
from .knights import Knight, Ploy, TiltRules
from .sides import Pair, Side
from .tilt import Pass, Rider, Tilt

# Chances are whole numbers of ways out of this many: one roll-off, then two strikes of at most four dice each.
WAYS = 2 * len(FACES) ** 8
_FRAIL = 2  # a knight who stays mounted loses one wound at most, so more than two are as good as two


class Seat(NamedTuple):
    """All that one pass needs to know of a rider."""

    wounds: int
    recovery: bool

    @classmethod
    def of(cls, rider: Rider) -> "Seat":
        return cls(min(rider.wounds, _FRAIL), rider.recovery)


class Change(NamedTuple):
    """What one pass cost one rider."""

    wounded: int
    crest_used: bool
    recovery: bool


class Outcome(NamedTuple):
    lances: Pair[int]
    changes: Pair[Change]
    victor: Side | None  # by unhorsing or wounds


Outcomes: TypeAlias = dict[Pair[Ploy], Counter[Outcome]]


def ridden_to(rules: TiltRules, knights: Pair[Knight], riders: Pair[Rider], ridden: int) -> Tilt:
    """A tilt that has come to these riders. The resolver counts earlier passes, but never reads them."""
    return Tilt(rules, knights, riders, (Pass((Ploy.DODGE, Ploy.DODGE), riders),) * ridden)


def endings(tilt: Tilt, ways: int) -> Iterator[tuple[Tilt, int]]:
    """Each state in which the dice can leave this pass, with its share of `ways`."""
    die = tilt.die
    if die is None:
        yield tilt, ways
    elif die.is_roll_off:
        # A tie is rolled again, and half of the other throws favour each side.
        yield from endings(tilt.roll(FACES[-1]).roll(FACES[0]), ways // 2)
        yield from endings(tilt.roll(FACES[0]).roll(FACES[-1]), ways // 2)
    else:
        for faces in (die.good, [face for face in FACES if face not in die.good]):
            if faces:
                yield from endings(tilt.roll(faces[0]), ways * len(faces) // len(FACES))


def _change(before: Rider, after: Rider) -> Change:
    return Change(before.wounds - after.wounds, not after.crest, after.recovery)


def outcomes(
    rules: TiltRules, knights: Pair[Knight], seats: Pair[Seat], first: bool, give_way: Callable[[], None]
) -> Outcomes:
    """For all 25 pairs of ploys, without favours."""
    a, b = (Rider(seat.wounds, recovery=seat.recovery) for seat in seats)
    # With a pass always still to come, the lances are not judged and only a felling ends the tilt.
    start = ridden_to(rules._replace(passes=3), knights, (a, b), 0 if first else 1)
    found: Outcomes = {}
    for ploys in product(Ploy, Ploy):
        found[ploys] = counts = Counter[Outcome]()
        for end, ways in endings(start.reveal(ploys), WAYS):
            counts[Outcome(end.score, (_change(a, end.riders[0]), _change(b, end.riders[1])), end.winner)] += ways
            give_way()
    return found
