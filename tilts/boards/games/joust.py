"""The typed joust on screen: three salutes, then both type at once."""

from tilts.models import Bout
from tilts.models.bout import SALUTES
from tilts.models.night import Night
from tilts.rules import joust
from tilts.rules.sides import SIDES, Side

from .shape import Mark
from .typed import Cue, Key, TypedBoard, blows, keys_for


def _is_saluting(bout: Bout, side: Side) -> bool:
    return not bout.engaged and bout.salutes[side] < len(SALUTES)


class JoustBoard(TypedBoard):
    call = "Call JOUST"
    blows = blows(attacks=joust.ATTACKS, defences=joust.DEFENCES)
    typing_hint = "ADVANCE or RETREAT, then SWEEP, LUNGE, THRUST to attack and DODGE, PARRY, BLOCK to defend."

    def mark(self, bout: Bout, side: Side) -> Mark:
        if not _is_saluting(bout, side):
            return super().mark(bout, side)
        given = bout.salutes[side]
        return Mark(f"Salutes {SALUTES[given - 1]}" if given else "Faces off")

    def waiting_status(self, bout: Bout) -> str:
        if any(_is_saluting(bout, side) for side in SIDES):
            return "The salutes"
        return super().waiting_status(bout)

    def waiting_cue(self, bout: Bout, side: Side) -> Cue:
        if not _is_saluting(bout, side):
            return super().waiting_cue(bout, side)
        salute = Key(f"Salute {SALUTES[bout.salutes[side]]}", "SALUTE", primary=True)
        return Cue("Face off, and salute", (salute,))

    def engaged_status(self, night: Night, bout: Bout) -> str:
        return "JOUST!"

    def engaged_cue(self, night: Night, bout: Bout, side: Side) -> Cue:
        game: joust.Joust = bout.position
        has_stance = game.riders is not None and game.riders[side].stance
        prompt = "Attack and defend" if has_stance else "JOUST! Take your stance"
        return Cue(prompt, keys_for(*joust.WORDS), urgent=True, short_keys=True)
