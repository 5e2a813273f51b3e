"""A tilt told die by die. Each beat depends only on what came before, so that what was said stays said."""

from collections.abc import Sequence
from typing import NamedTuple

from tilts.rules.dice import Purpose
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Pair, Side, put
from tilts.rules.tilt import Ending, Roll, Tilt
from tilts.voice.people import ANYONE, Person
from tilts.voice.speaker import Rehearser, Speaker, joined, one_message, tell_result

_ENDINGS = {Ending.UNHORSED: "tally.unhorsed", Ending.WOUNDS: "tally.spent", Ending.ROLL_OFF: "tally.luckier"}


class ToldPass(NamedTuple):
    reveal: str
    beats: tuple[str, ...]  # one for each roll; empty where a die needs no words
    close: str  # empty until the pass is complete
    brief: str  # the whole pass in one chat message; likewise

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


class _Teller:
    def __init__(self, speaker: Speaker, tilt: Tilt, index: int, knights: Pair[Person]) -> None:
        self.speaker = speaker
        self.tilt = tilt
        self.index = index
        self.knights = knights
        self.ploys = tilt.passes[index].ploys
        self.before = tilt.passes[index].before
        self.rolls = tilt.passes[index].rolls

    def say(self, key: str, side: Side = Side.A, **values: str) -> str:
        return self.speaker.say(key, knight=self.knights[side], rival=self.knights[side.other], **values)

    def tell(self) -> ToldPass:
        extra = self.index - self.tilt.rules.passes
        if extra < 0:
            nth = self.speaker.pick("words.ordinals", self.index)
        else:
            nth = self.speaker.pick("words.extra", nth=self.speaker.pick("words.ordinals", extra))
        aims = self.say(f"ploy.{self.ploys[Side.A]}", Side.A), self.say(f"ploy.{self.ploys[Side.B]}", Side.B)
        reveal = joined(self.say("pass.opening", nth=nth), self._reveal(aims))
        beats = tuple(map(self._beat, range(len(self.rolls))))
        close = self._close()
        return ToldPass(reveal, beats, close, self._brief(nth, aims, close) if close else "")

    def _reveal(self, aims: Pair[str]) -> str:
        a, b = self.knights
        if self.ploys[Side.A] is not self.ploys[Side.B]:
            return self.speaker.say("pass.unlike", a=a, b=b, a_ploy=aims[Side.A], b_ploy=aims[Side.B])
        if self.ploys[Side.A] is Ploy.DODGE:
            return self.speaker.say("pass.two_dodges", a=a, b=b)
        return self.speaker.say("pass.alike", a=a, b=b, ploy=aims[Side.A])

    def _beat(self, place: int) -> str:
        roll = self.rolls[place]
        outcome = self._roll_off(place) if roll.die.is_roll_off else self._blow(roll)
        return joined(self._favour("pass.favour", roll.die.side), outcome) if roll.die.again else outcome

    def _favour(self, key: str, side: Side) -> str:
        return self.say(key, side, favour=self.knights[side].favour or self.speaker.pick("words.favour"))

    def _roll_off(self, place: int) -> str:
        die = self.rolls[place].die
        faces = roll_off_faces(self.rolls, place)
        if faces is None:
            follows_a_tie = place > 0 and self.rolls[place - 1].die.purpose is die.purpose
            return self.say("pass.deadlock") if die.purpose is Purpose.DECIDER and not follows_a_tie else ""
        higher = Side.B if faces[Side.B] > faces[Side.A] else Side.A
        tied = faces[Side.A] == faces[Side.B]
        if die.purpose is Purpose.DECIDER:
            key = "pass.throws_tied" if tied else "pass.throws"
            return self.say(key, higher, high=self.speaker.number(max(faces)), low=self.speaker.number(min(faces)))
        if die.again and not tied and higher is not die.side:
            return self.say("pass.in_vain", die.side)
        return self.say("pass.abreast" if tied else "pass.quicker", higher)

    def _blow(self, roll: Roll) -> str:
        side = roll.die.side
        purpose = roll.die.purpose
        if roll.die.again and not roll.success:
            return self.say("pass.in_vain", side)
        if purpose is Purpose.HIT:
            return self.say(self._hit(roll), side)
        if purpose is Purpose.WOUND:
            return self._wound(roll)
        if purpose is Purpose.SADDLE:
            return self.say("saddle.kept" if roll.success else "saddle.reeling", side)
        return self.say("saddle.recovered" if roll.success else "saddle.grasping", side)

    def _hit(self, roll: Roll) -> str:
        side = roll.die.side
        at_crest = self.ploys[side] is Ploy.CREST
        if not roll.success:
            if self.ploys[side.other] is Ploy.DODGE:
                return "blow.dodged"
            return "blow.crest_missed" if at_crest else "blow.miss"
        if self.tilt.rules.lance_breaks_on == "wound":
            return "blow.touch"
        return "blow.crest" if at_crest else "blow.lance"

    def _wound(self, roll: Roll) -> str:
        side = roll.die.side
        if self.ploys[side] is Ploy.CREST:
            return self.say("blow.crest" if roll.success else "blow.crest_holds", side)
        if not roll.success:
            return self.say("blow.no_wound", side)
        wound = self.say("blow.last_wound" if self.before[side.other].wounds == 1 else "blow.wound", side)
        breaks = self.tilt.rules.lance_breaks_on == "wound"
        return joined(self.say("blow.shaft", side), wound) if breaks else wound

    def _close(self) -> str:
        tilt = self.tilt
        if self.index + 1 < len(tilt.passes):
            a, b = tilt.passes[self.index + 1].before
            return self._tally(a.lances, b.lances)
        if tilt.mid_pass:
            return ""
        if tilt.winner is None or tilt.by not in _ENDINGS:
            return self._tally(*tilt.score)
        winner = self.knights[tilt.winner]
        return self.speaker.say(_ENDINGS[tilt.by], winner=winner, loser=self.knights[tilt.winner.other])

    def _tally(self, a: int, b: int) -> str:
        due = self.index + 1 >= self.tilt.rules.passes
        if a != b:
            margin = self.speaker.margin(max(a, b), min(a, b), "lances")
            return self.say("tally.ridden" if due else "tally.leading", Side.A if a > b else Side.B, margin=margin)
        level = self.say("tally.level" if a else "tally.scoreless", count=self.speaker.counted(a, "lances"))
        return joined(level, self.say("tally.ride_again")) if due else level

    def _succeeded(self, side: Side, purpose: Purpose) -> bool:
        return any(roll.success and roll.die.side is side and roll.die.purpose is purpose for roll in self.rolls)

    def _upshot(self, side: Side) -> str:
        if not self._succeeded(side, Purpose.HIT):
            return "brief.miss"
        wounds = self._succeeded(side, Purpose.WOUND)
        if self.tilt.rules.lance_breaks_on == "wound" and not wounds:
            return "brief.touch"
        if self.ploys[side] is Ploy.CREST:
            return "brief.crest"
        return "brief.wound" if wounds else "brief.lance"

    def _brief(self, nth: str, aims: Pair[str], close: str) -> str:
        opening = self.say("brief.opening", nth=nth)
        strikers = dict.fromkeys(roll.die.side for roll in self.rolls if roll.die.purpose is Purpose.HIT)
        idle = [self.say("brief.no_blow", side, ploy=aims[side]) for side in SIDES if side not in strikers]
        blows = [
            self.say("brief.blow", side, ploy=aims[side], blow=self.say(self._upshot(side), side)) for side in strikers
        ]
        saves = [self.say("brief.recovered", side) for side in SIDES if self._succeeded(side, Purpose.RECOVERY)]
        spenders = dict.fromkeys(roll.die.side for roll in self.rolls if roll.die.again)
        favours = [self._favour("brief.favour", side) for side in spenders]
        return one_message(
            joined(opening, *idle, *blows, *favours, *saves, close),
            joined(opening, *idle, *blows, close),
            joined(*blows, close),
            joined(opening, close),
        )


def tell_passes(speaker: Speaker, tilt: Tilt, knights: Pair[Person]) -> list[ToldPass]:
    return [_Teller(speaker, tilt, index, knights).tell() for index in range(len(tilt.passes))]


def tell_last_pass(speaker: Speaker, tilt: Tilt, knights: Pair[Person]) -> ToldPass:
    last = len(tilt.passes) - 1
    earlier = Rehearser()
    for index in range(last):
        _Teller(earlier, tilt, index, knights).tell()
    speaker.uses.update(earlier.uses)
    return _Teller(speaker, tilt, last, knights).tell()


def tell_tilt(tilt: Tilt, names: Pair[str], seed: int) -> list[str]:
    """A tilt that is no part of a tourney: a paragraph for each pass, then the result if there is one."""
    speaker = Speaker({}, seed)
    a, b = names
    knights = Person(a, a), Person(b, b)
    story = [told.text for told in tell_passes(speaker, tilt, knights)]
    if tilt.winner is None or tilt.by is None:
        return story
    won = tilt.winner
    score = tilt.score[won], tilt.score[won.other]
    return [*story, tell_result(speaker, knights[won], knights[won.other], tilt.by, score)]


def rehearse(speaker: Speaker, tilt: Tilt) -> None:
    tell_passes(speaker, tilt, (ANYONE, ANYONE))
