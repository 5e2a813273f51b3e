"""The few words that go beside a die."""

from tilts.rules import dice
from tilts.rules.dice import FACES, Die, Purpose
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side
from tilts.rules.tilt import Ending, Roll, Tilt
from tilts.voice.games.tilt import roll_off_faces

_PURPOSES = {
    Purpose.ORDER: "to strike first",
    Purpose.HIT: "to hit",
    Purpose.WOUND: "to wound",
    Purpose.SADDLE: "to keep the saddle",
    Purpose.RECOVERY: "to recover",
    Purpose.DECIDER: "to decide the tilt",
}


def purpose(die: Die) -> str:
    return _PURPOSES[die.purpose]


def working(roll: Roll) -> str:
    """The sum in full."""
    die = roll.die
    if die.is_roll_off:
        return f"{roll.face} in the roll-off"
    terms = "".join(f" {amount:+} {name}".replace("-", "−") for name, amount in die.modifiers)
    bonus = sum(amount for _, amount in die.modifiers)
    if die.purpose is Purpose.RECOVERY:
        return f"{roll.face}, to be below Handling {die.target}{terms}"
    total = roll.face + bonus
    summed = f"{roll.face}{terms} = {total}".replace("-", "−") if terms else str(roll.face)
    if roll.success == (total >= die.target):
        return f"{summed} against {die.target}+"
    return f"{summed} against {die.target}+, but a natural {roll.face} {'succeeds' if roll.success else 'fails'}"


def caption(tilt: Tilt, index: int, place: int) -> str:
    """What came of one die."""
    ploys, before, rolls = tilt.passes[index]
    roll = rolls[place]
    side = roll.die.side
    kind = roll.die.purpose
    if roll.die.is_roll_off:
        return _roll_off_caption(rolls, place)
    crest = ploys[side] is Ploy.CREST
    on_hit = tilt.rules.lance_breaks_on == "hit"
    if kind is Purpose.HIT:
        if not roll.success:
            return "Miss"
        if not on_hit:
            return "Hit"
        return "Crest struck" if crest else "Lance broken"
    if kind is Purpose.WOUND:
        if crest:
            return "Crest struck" if roll.success else "Crest holds"
        if not roll.success:
            return "No wound"
        wound = "Last wound" if before[side.other].wounds == 1 else "Wounded"
        return wound if on_hit else f"Lance broken, {wound.lower()}"
    if roll.success:
        return "Keeps the saddle" if kind is Purpose.SADDLE else "Recovers"
    if tilt.by is Ending.UNHORSED and roll is tilt.passes[-1].rolls[-1]:
        return "Unhorsed"
    return "Reeling" if kind is Purpose.SADDLE else "Slipping"


def _roll_off_caption(rolls: tuple[Roll, ...], place: int) -> str:
    die = rolls[place].die
    faces = roll_off_faces(rolls, place)
    if faces is None:
        return "Sets the mark"
    if faces[Side.A] == faces[Side.B]:
        return "Tied, roll again"
    higher = faces[die.side] > faces[die.side.other]
    if die.purpose is Purpose.ORDER:
        return "Strikes first" if higher else "Strikes second"
    return "The higher die" if higher else "The lower die"


def stake(tilt: Tilt) -> str:
    """What rides on the re-roll that is on offer, said to the knight who must choose. Empty if there is none."""
    if tilt.offer is None:
        return ""
    die, face = tilt.offer
    if not die.is_roll_off:
        return f"Your {face} {_failure(tilt, die)}. A re-roll needs {die.needs}."
    theirs = tilt.roll_off[die.side.other]
    loss = "you strike second" if die.purpose is Purpose.ORDER else "you lose the tilt"
    needs = f"{theirs} to tie" + ("" if theirs == FACES[-1] else ", or more to win")
    return f"Your {face} is below their {theirs}, so {loss}. A re-roll needs {needs}."


def _failure(tilt: Tilt, die: Die) -> str:
    crest = tilt.passes[-1].ploys[die.side] is Ploy.CREST
    if die.purpose is Purpose.HIT:
        return "misses the crest, which is worth two lances" if crest else "misses, and breaks no lance"
    if die.purpose is Purpose.WOUND:
        if crest:
            return "fails to carry off the crest, which is worth two lances"
        lance = " or break your lance" if tilt.rules.lance_breaks_on == "wound" else ""
        last = ", and one wound would win the tilt" if tilt.riders[die.side.other].wounds == 1 else ""
        return f"does not wound{lance}{last}"
    return _fall(tilt, die.side)


def _fall(tilt: Tilt, side: Side) -> str:
    recovery = dice.to_recover(side, tilt.knights[side])
    if tilt.riders[side].recovery and recovery.good:
        return f"loses the saddle, leaving only your one recovery, which needs {recovery.needs}"
    return "leaves you unhorsed, and loses the tilt"
