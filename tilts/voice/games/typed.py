"""A typed game told point by point."""

from tilts.rules.sides import Pair
from tilts.rules.typed import Tally, TypedState
from tilts.voice.people import ANYONE, Person
from tilts.voice.speaker import Speaker, joined


def tell_points(speaker: Speaker, tally: Tally, knights: Pair[Person]) -> list[str]:
    told = []
    score = [0, 0]
    for side, reason in tally.points:
        score[side] += 1
        ours = score[side]
        theirs = score[side.other]
        both = {"knight": knights[side], "rival": knights[side.other]}
        if ours == theirs:
            standing = speaker.say("point.level", **both, count=speaker.counted(ours, "points"))
        else:
            key = "point.leads" if ours > theirs else "point.trails"
            standing = speaker.say(key, **both, margin=speaker.margin(ours, theirs, "points"))
        told.append(joined(speaker.say(f"fault.{reason}", **both), standing))
    return told


def rehearse(speaker: Speaker, game: TypedState) -> None:
    tell_points(speaker, game.tally, (ANYONE, ANYONE))
