"""A pass told die by die. Each beat depends only on the dice up to its own, so that what was said stays said."""

from collections.abc import Sequence
from typing import NamedTuple

from tilts.rules.dice import Purpose
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Pair, Side, put
from tilts.rules.tilt import Ending, Roll, Tilt

from . import pass_wordings as words
from .ceremony import victory
from .voice import counted, joined, margin, say

# Side b speaks this far along each list of wordings, clear of those that side a will use in three passes.
_APART = 3
_ENDINGS = {Ending.UNHORSED: words.FALLEN, Ending.WOUNDS: words.SPENT, Ending.ROLL_OFF: words.LUCKIER}


class Telling(NamedTuple):
    reveal: str
    beats: tuple[str, ...]  # one for each roll; empty where a die needs no words
    close: str = ""  # empty until the pass is complete

    @property
    def sentences(self) -> tuple[str, ...]:
        return self.reveal, *self.beats, self.close

    @property
    def text(self) -> str:
        return joined(*self.sentences)


def roll_off_faces(rolls: Sequence[Roll], place: int) -> Pair[int] | None:
    """Both faces of a roll-off as they stand after the die at `place`; None if that die opens the pair."""
    roll = rolls[place]
    if roll.die.again:
        return put((rolls[place - 2].face, rolls[place - 1].face), roll.die.side, roll.face)
    return (rolls[place - 1].face, roll.face) if roll.die.side is Side.B else None


class _Teller(NamedTuple):
    tilt: Tilt
    at: int
    names: Pair[str]
    seed: int

    def say(self, wordings: Sequence[str], side: Side = Side.A, skip: int = 0, **blanks: object) -> str:
        turn = self.at + _APART * side + skip
        return say(wordings, self.seed, turn, own=self.names[side], other=self.names[side.other], **blanks)

    def reveal(self) -> str:
        ploys = self.tilt.passes[self.at].ploys
        extra = self.at - self.tilt.rules.passes
        nth = words.ORDINALS[self.at] if extra < 0 else f"{words.ORDINALS[extra]} extra"
        a_ploy, b_ploy = (self.say(words.PLOYS[ploys[side]], side) for side in SIDES)
        alike = words.TWO_DODGES if ploys[0] is Ploy.DODGE else words.ALIKE
        frames = alike if ploys[0] is ploys[1] else words.UNLIKE
        shown = self.say(frames, a=self.names[0], b=self.names[1], a_ploy=a_ploy, b_ploy=b_ploy)
        return joined(self.say(words.OPENING, nth=nth), shown)

    def beat(self, place: int) -> str:
        roll = self.tilt.passes[self.at].rolls[place]
        outcome = self._roll_off(place) if roll.die.is_roll_off else self._blow(roll)
        return joined(self.say(words.FAVOUR, roll.die.side, place), outcome) if roll.die.again else outcome

    def _roll_off(self, place: int) -> str:
        rolls = self.tilt.passes[self.at].rolls
        die = rolls[place].die
        faces = roll_off_faces(rolls, place)
        if faces is None:
            opens = die.purpose is Purpose.DECIDER and not (place and rolls[place - 1].die.purpose is die.purpose)
            return self.say(words.DEADLOCK) if opens else ""
        higher = Side.B if faces[Side.B] > faces[Side.A] else Side.A
        tied = faces[Side.A] == faces[Side.B]
        if die.purpose is Purpose.DECIDER:
            wordings = words.THROWS_TIED if tied else words.THROWS
            return self.say(wordings, higher, place // 2, high=max(faces), low=min(faces))
        if die.again and not tied and higher is not die.side:
            return self.say(words.IN_VAIN, die.side, place)
        return self.say(words.ABREAST if tied else words.QUICKER, higher, place // 2)

    def _blow(self, roll: Roll) -> str:
        side = roll.die.side
        purpose = roll.die.purpose
        if roll.die.again and not roll.success:
            return self.say(words.IN_VAIN, side, purpose is not Purpose.HIT)
        if purpose is Purpose.HIT:
            return self.say(self._hit(roll), side)
        if purpose is Purpose.WOUND:
            return self._wound(roll)
        if purpose is Purpose.SADDLE:
            return self.say(words.SEATED if roll.success else words.REELING, side)
        return self.say(words.RECOVERED if roll.success else words.GRASPING, side)

    def _hit(self, roll: Roll) -> Sequence[str]:
        side = roll.die.side
        ploys = self.tilt.passes[self.at].ploys
        if not roll.success:
            if ploys[side.other] is Ploy.DODGE:
                return words.MISS_DODGER
            return words.MISS_CREST if ploys[side] is Ploy.CREST else words.MISS
        if self.tilt.rules.lance_breaks_on == "wound":
            return words.TOUCH
        return words.CREST if ploys[side] is Ploy.CREST else words.BREAK

    def _wound(self, roll: Roll) -> str:
        side = roll.die.side
        ploys, before, _ = self.tilt.passes[self.at]
        if ploys[side] is Ploy.CREST:
            return self.say(words.CREST if roll.success else words.CREST_HOLDS, side)
        if not roll.success:
            return self.say(words.NO_WOUND, side)
        wound = self.say(words.LAST_WOUND if before[side.other].wounds == 1 else words.WOUND, side)
        breaks = self.tilt.rules.lance_breaks_on == "wound"
        return joined(self.say(words.SHAFT_BREAKS, side), wound) if breaks else wound

    def close(self) -> str:
        tilt = self.tilt
        if self.at + 1 < len(tilt.passes):
            a, b = tilt.passes[self.at + 1].before
            return self._tally(a.lances, b.lances)
        if tilt.mid_pass:
            return ""
        if tilt.winner is None or tilt.by not in _ENDINGS:
            return self._tally(*tilt.score)
        wordings = _ENDINGS[tilt.by]
        return self.say(wordings, winner=self.names[tilt.winner], loser=self.names[tilt.winner.other])

    def _tally(self, a: int, b: int) -> str:
        due = self.at + 1 >= self.tilt.rules.passes
        if a != b:
            lead = margin(max(a, b), min(a, b), "lance")
            return self.say(words.RIDDEN if due else words.LEADING, leader=self.names[b > a], margin=lead)
        level = self.say(words.LEVEL if a else words.SCORELESS, each=counted(a, "lance"))
        return joined(level, self.say(words.RIDE_AGAIN)) if due else level


def tell_pass(tilt: Tilt, index: int, names: Pair[str], seed: int) -> Telling:
    teller = _Teller(tilt, range(len(tilt.passes))[index], names, seed)
    return Telling(teller.reveal(), tuple(map(teller.beat, range(len(tilt.passes[index].rolls)))), teller.close())


def tell_tilt(tilt: Tilt, names: Pair[str], seed: int) -> list[str]:
    """A paragraph for each pass, then the result if there is one."""
    story = [tell_pass(tilt, index, names, seed).text for index in range(len(tilt.passes))]
    if tilt.winner is None or tilt.by is None:
        return story
    won, lost = tilt.winner, tilt.winner.other
    return [*story, victory(names[won], names[lost], tilt.by, (tilt.score[won], tilt.score[lost]), seed)]
