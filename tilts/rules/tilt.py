"""The tilt's one resolver. Server dice, table dice, score sheets and the odds all drive it.

A `Tilt` waits for exactly one thing: both ploys (`reveal`), a die (`roll`), or a yes or no to a re-roll (`answer`).
"""

from enum import StrEnum
from typing import NamedTuple, TypeAlias

from tilts.refusals import Illegal

from . import dice
from .dice import FACES, Die, Purpose
from .knights import Knight, Ploy, TiltRules
from .sides import SIDES, Pair, Side, put

EXTRA_PASSES = 3
SPEND, KEEP = "token", "keep"
Move: TypeAlias = Pair[str] | int | str  # both ploys, a face, SPEND or KEEP
_RANK = {ploy: rank for rank, ploy in enumerate(Ploy)}


class Ending(StrEnum):
    UNHORSED = "unhorsed"
    WOUNDS = "wounds"
    LANCES = "lances"
    ROLL_OFF = "roll_off"


class Rider(NamedTuple):
    """What a knight has left, and has won, in this tilt."""

    wounds: int
    rerolls: int = 0
    lances: int = 0
    crest: bool = True
    recovery: bool = True


class Roll(NamedTuple):
    die: Die
    face: int

    @property
    def success(self) -> bool:
        return self.face in self.die.good


class Pass(NamedTuple):
    ploys: Pair[Ploy]
    before: Pair[Rider]
    rolls: tuple[Roll, ...] = ()


class Tilt(NamedTuple):
    rules: TiltRules
    knights: Pair[Knight]
    riders: Pair[Rider]
    passes: tuple[Pass, ...] = ()  # the last is still being ridden while a die or an offer waits
    die: Die | None = None  # the die to roll next
    offer: Roll | None = None  # the failed die that its owner may roll again
    strikers: tuple[Side, ...] = ()  # who has yet to finish striking in this pass
    roll_off: Pair[int] = (0, 0)
    winner: Side | None = None
    by: Ending | None = None

    @property
    def mid_pass(self) -> bool:
        return self.die is not None or self.offer is not None

    @property
    def number(self) -> int:
        """The open pass, from 1; once the tilt is over, the last."""
        return len(self.passes) + (not self.mid_pass and self.winner is None)

    @property
    def score(self) -> Pair[int]:
        return self.riders[0].lances, self.riders[1].lances

    def ploys_open(self, side: Side) -> tuple[Ploy, ...]:
        return tuple(ploy for ploy in Ploy if ploy is not Ploy.CREST or self.riders[side].crest)

    def play(self, move: Move) -> "Tilt":
        if isinstance(move, int):
            return self.roll(move)
        if isinstance(move, str):
            return self.answer(spend=move == SPEND)
        return self.reveal((Ploy(move[0]), Ploy(move[1])))

    def reveal(self, ploys: Pair[Ploy]) -> "Tilt":
        if self.winner is not None:
            raise Illegal("The tilt is already over.")
        if self.mid_pass:
            raise Illegal("The last pass is still being ridden.")
        tilt = self._replace(passes=(*self.passes, Pass(ploys, self.riders)))
        for side in SIDES:
            if ploys[side] is Ploy.CREST:
                if not self.riders[side].crest:
                    raise Illegal("Crest can be used only once in a tilt.")
                tilt = tilt._with(side, tilt.riders[side]._replace(crest=False))
        if ploys[0] is ploys[1] is not Ploy.DODGE:
            return tilt._replace(die=Die(Side.A, Purpose.ORDER))
        return tilt._charge(Side(_RANK[ploys[1]] < _RANK[ploys[0]]))

    def roll(self, face: int) -> "Tilt":
        if self.die is None:
            raise Illegal("No die is to be rolled now.")
        if face not in FACES:
            raise Illegal(f"A die shows 1 to 6, not {face}.")
        roll, (ploys, before, rolls) = Roll(self.die, face), self.passes[-1]
        tilt = self._replace(die=None, passes=(*self.passes[:-1], Pass(ploys, before, (*rolls, roll))))
        if roll.die.is_roll_off:
            return tilt._roll_off(roll)
        if not roll.success and roll.die.good and not roll.die.again and tilt.riders[roll.die.side].rerolls:
            return tilt._replace(offer=roll)
        return tilt._settle(roll)

    def answer(self, *, spend: bool) -> "Tilt":
        if self.offer is None:
            raise Illegal("No re-roll is on offer now.")
        tilt, die = self._replace(offer=None), self.offer.die
        if not spend:
            return tilt._settle(self.offer)
        rider = self.riders[die.side]
        return tilt._with(die.side, rider._replace(rerolls=rider.rerolls - 1))._replace(die=die._replace(again=True))

    def _with(self, side: Side, rider: Rider) -> "Tilt":
        return self._replace(riders=put(self.riders, side, rider))

    def _roll_off(self, roll: Roll) -> "Tilt":
        die = roll.die
        faces = put(self.roll_off, die.side, roll.face)
        tilt = self._replace(roll_off=faces)
        if die.side is Side.A and not die.again:
            return tilt._replace(die=Die(Side.B, die.purpose))
        if faces[0] == faces[1]:
            return tilt._replace(die=Die(Side.A, die.purpose))
        loser = Side(faces[1] < faces[0])
        if not die.again and tilt.riders[loser].rerolls:
            return tilt._replace(offer=Roll(Die(loser, die.purpose), faces[loser]))
        return tilt._settle(roll)

    def _settle(self, roll: Roll) -> "Tilt":
        """What follows from a die that stands."""
        side, purpose = roll.die.side, roll.die.purpose
        if roll.die.is_roll_off:
            higher = Side(self.roll_off[1] > self.roll_off[0])
            return self._charge(higher) if purpose is Purpose.ORDER else self._end(higher, Ending.ROLL_OFF)
        if purpose is Purpose.HIT:
            return self._hit(side) if roll.success else self._strike(self.strikers[1:])
        if purpose is Purpose.WOUND:
            return self._wound(side) if roll.success else self._strike(self.strikers[1:])
        return self._strike(self.strikers[1:]) if roll.success else self._unseat(side)

    def _charge(self, first: Side) -> "Tilt":
        ploys = self.passes[-1].ploys
        return self._strike(tuple(side for side in (first, first.other) if ploys[side] is not Ploy.DODGE))

    def _strike(self, strikers: tuple[Side, ...]) -> "Tilt":
        if not strikers:
            return self._replace(strikers=()).judged(len(self.passes))
        side, ploys, first = strikers[0], self.passes[-1].ploys, len(self.passes) == 1
        virtue, save = self.knights[side].virtue, self.knights[side.other].armour_save
        die = dice.to_hit(side, virtue, ploys[side], ploys[side.other], save, first, self.rules.naturals)
        return self._replace(strikers=strikers, die=die)

    def _hit(self, side: Side) -> "Tilt":
        tilt, ploy = self, self.passes[-1].ploys[side]
        if self.rules.lance_breaks_on == "hit":
            tilt = self._break_lance(side)
            if ploy is Ploy.CREST:
                return tilt._strike(self.strikers[1:])
        return tilt._replace(die=dice.to_wound(side, ploy, self.knights[side.other].body, self.rules.naturals))

    def _break_lance(self, side: Side) -> "Tilt":
        rider, worth = self.riders[side], self.passes[-1].ploys[side].lances
        return self._with(side, rider._replace(lances=rider.lances + worth))

    def _wound(self, side: Side) -> "Tilt":
        tilt = self._break_lance(side) if self.rules.lance_breaks_on == "wound" else self
        if self.passes[-1].ploys[side] is Ploy.CREST:
            return tilt._strike(self.strikers[1:])
        tilt = tilt._hurt(side.other)
        if not tilt.riders[side.other].wounds:
            return tilt._end(side, Ending.WOUNDS)
        return tilt._replace(die=dice.to_keep_saddle(side.other, self.knights[side.other].virtue))

    def _hurt(self, side: Side) -> "Tilt":
        return self._with(side, self.riders[side]._replace(wounds=self.riders[side].wounds - 1))

    def _unseat(self, side: Side) -> "Tilt":
        if self.riders[side].recovery:
            tilt = self._with(side, self.riders[side]._replace(recovery=False))
            return tilt._replace(die=dice.to_recover(side, self.knights[side]))
        return self._hurt(side)._end(side.other, Ending.UNHORSED)

    def judged(self, ridden: int) -> "Tilt":
        """With both still mounted after `ridden` passes: won on lances, sent to a roll-off, or to be ridden on."""
        a, b = self.score
        if ridden >= self.rules.passes and a != b:
            return self._end(Side(b > a), Ending.LANCES)
        if ridden == self.rules.passes + EXTRA_PASSES:
            return self._replace(die=Die(Side.A, Purpose.DECIDER))
        return self

    def _end(self, winner: Side, by: Ending) -> "Tilt":
        return self._replace(winner=winner, by=by, strikers=())
