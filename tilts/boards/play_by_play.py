"""What has been played in a bout: a pass with its dice, or an exchange with its lines."""

from collections.abc import Sequence
from typing import NamedTuple

from tilts.models import Bout, By, Kind
from tilts.models.night import Night
from tilts.rules import games, joust, swordplay
from tilts.rules.knights import Ploy
from tilts.rules.sides import BY_LETTER, SIDES, Pair, Side
from tilts.rules.tilt import Ending, Tilt
from tilts.rules.typed import REASONS, Point, exchanges

from . import prose

HANDS = {"herald": "entered by the herald", "clock": "out of time", "": ""}
_SINGLE_BOUTS = {Kind.FRIENDLY: "A friendly bout", Kind.PRACTICE: "Practice"}
_BLOWS = {
    swordplay.plain(line): blow
    for blow, lines in (
        ("defence", (*joust.DEFENCES, *swordplay.REPLIES)),
        ("attack", (*joust.ATTACKS, *swordplay.ATTACKS, *swordplay.COUNTERS)),
    )
    for line in lines
}


class Thrown(NamedTuple):
    side: Side
    kind: str
    purpose: str
    face: int
    needs: str
    success: bool
    again: bool
    caption: str
    working: str
    lances: int


class Ridden(NamedTuple):
    number: int
    ploys: Pair[Ploy]
    hands: Pair[str]
    dice: tuple[Thrown, ...]
    story: str
    upshot: str  # how the story ends, for a screen with no room for all of it
    complete: bool
    fallen: Side | None


class Said(NamedTuple):
    side: Side | None  # None for the judge
    text: str
    counted: bool

    @property
    def blow(self) -> str:
        return _BLOWS.get(swordplay.plain(self.text), "")


class Fought(NamedTuple):
    number: int
    lines: tuple[Said, ...]
    scorer: Side | None
    reason: str
    score: Pair[int]
    story: str


def names(night: Night, bout: Bout) -> Pair[str]:
    return night.label(bout.a_id), night.label(bout.b_id)


def title(night: Night, bout: Bout) -> str:
    """A single bout is drawn as a final, but nobody thinks of it as one."""
    return _SINGLE_BOUTS.get(Kind(night.tourney.kind), bout.title)


def summons(night: Night, bout: Bout) -> str:
    return prose.summon(names(night, bout), title(night, bout), bout.number)


def ridden(night: Night, bout: Bout, tilt: Tilt, index: int) -> Ridden:
    ploys, _, rolls = tilt.passes[index]
    last = index == len(tilt.passes) - 1
    dice = tuple(
        Thrown(
            roll.die.side,
            roll.die.purpose,
            prose.purpose(roll.die),
            roll.face,
            roll.die.needs,
            roll.success,
            roll.die.again,
            prose.caption(tilt, index, place),
            prose.working(roll),
            (roll.success and roll.die.purpose == tilt.rules.lance_breaks_on) * ploys[roll.die.side].lances,
        )
        for place, roll in enumerate(rolls)
    )
    fell = last and tilt.winner is not None and tilt.by in (Ending.UNHORSED, Ending.WOUNDS)
    told = prose.tell_pass(tilt, index, names(night, bout), bout.number)
    return Ridden(
        index + 1,
        ploys,
        (HANDS[bout.hands[index][0]], HANDS[bout.hands[index][1]]),
        dice,
        told.text,
        [*filter(None, (told.reveal, *told.beats, told.close))][-1],
        not (last and tilt.mid_pass),
        tilt.winner.other if fell and tilt.winner is not None else None,
    )


def fought(night: Night, bout: Bout) -> list[Fought]:
    game = games.begin(bout.setup)
    assert not isinstance(game, Tilt)
    found, told, tally = exchanges(game, bout.moves), [], game.tally
    for number, (places, point) in enumerate(found, 1):
        counted = set(places)
        span = range(places[0], places[-1] + 1 if point else len(bout.moves))
        lines = tuple(Said(BY_LETTER.get(bout.moves[at][0]), bout.moves[at][1], at in counted) for at in span)
        if point is None:
            told.append(Fought(number, lines, None, "", tally.score, ""))
        else:
            tally = tally.award(*point)
            story = _tell_point(names(night, bout), point, tally.score, bout.number + number)
            told.append(Fought(number, lines, point.side, REASONS[point.reason], tally.score, story))
    return told


def latest_exchange(night: Night, bout: Bout) -> Fought | None:
    def build() -> Fought | None:
        return next(reversed(fought(night, bout)), None)

    return night.remember(("exchange", bout.id), (bout.version, night.cast_stamp), build)


def _tell_point(both: Pair[str], point: Point, score: Pair[int], seed: int) -> str:
    side = point.side
    return prose.tell_point(both[side], both[side.other], point.reason, (score[side], score[side.other]), seed)


def everything(night: Night, bout: Bout) -> Sequence[Ridden | Fought]:
    if not bout.setup:
        return ()
    if isinstance(tilt := bout.position, Tilt):
        return [ridden(night, bout, tilt, index) for index in range(len(tilt.passes))]
    return fought(night, bout)


def verdict(night: Night, bout: Bout) -> str:
    """The result in a few plain words."""
    if not bout.by:
        return ""
    if bout.winner_id is None:
        how = "Both knights forfeit" if bout.by == By.FORFEIT else "Nobody rides"
        return f"{how}, and neither wins" if night.format.is_table else f"{how}, and neither goes on"
    won = bout.side_of(bout.winner_id) or Side.A
    score = f", {bout.score[won]}–{bout.score[won.other]}" if bout.by in (By.LANCES, By.POINTS) else ""
    return f"{night.label(bout.winner_id)} wins {By(bout.by).label}{score}"


def victory(night: Night, bout: Bout) -> str:
    """The result as the herald cries it."""
    won = bout.side_of(bout.winner_id)
    if won is None or not all(bout.knights[side] for side in SIDES):
        return f"{verdict(night, bout)}." if bout.by else ""
    both, score = names(night, bout), (bout.score[won], bout.score[won.other])
    return prose.victory(both[won], both[won.other], bout.by, score, bout.number)
