"""Swordplay on screen: the fighters take turns, and one of them has the attack."""

from tilts.boards.knights import names
from tilts.boards.regions import Region
from tilts.models import Bout
from tilts.models.night import Night
from tilts.rules.sides import Side
from tilts.rules.swordplay import ATTACKS, COUNTERS, OPENING, REPLIES, Swordplay
from tilts.rules.typed import plain

from .shape import Mark
from .typed import Cue, TypedBoard, blows, keys_for


class SwordplayBoard(TypedBoard):
    call = "Call them on"
    blows = blows(attacks=(*ATTACKS, *COUNTERS), defences=REPLIES)
    # For templates/games/swordplay.html
    opening = OPENING
    attacks = ATTACKS
    counters = COUNTERS

    def mark(self, bout: Bout, side: Side) -> Mark:
        if not bout.engaged:
            return super().mark(bout, side)
        game: Swordplay = bout.position
        return Mark("Has the attack" if game.attacker is side else "Defends", lit=game.turn is side)

    def engaged_status(self, night: Night, bout: Bout) -> str:
        game: Swordplay = bout.position
        return f"{names(night, bout)[game.turn]} to move"

    def engaged_cue(self, night: Night, bout: Bout, side: Side) -> Cue:
        game: Swordplay = bout.position
        if game.turn is not side:
            return Cue("Your opponent's move")
        if game.opening:
            verb = "Lead" if game.attacker is side else "Repeat"
            return Cue(f"{verb}: {game.right_lines[0]}", keys_for(*OPENING), urgent=True)
        if game.attack is None:
            return Cue("You have the attack", keys_for(*ATTACKS), urgent=True)
        verb = "Countered! Answer as" if self._was_countered(night, bout) else "Answer"
        return Cue(f"{verb}: {game.attack}", keys_for(*REPLIES), urgent=True)

    def _was_countered(self, night: Night, bout: Bout) -> bool:
        exchange = self.latest_exchange(night, bout)
        if exchange is None:
            return False
        counted = [line.text for line in exchange.lines if line.counted]
        return plain(counted[-1]) in map(plain, COUNTERS)

    def primer(self, night: Night) -> Region | None:
        return Region("primer", "rider.swordplay_primer") if night.options.show_table else None

    def api_fields(self, bout: Bout) -> dict[str, object]:
        return {"turn": bout.position.turn.letter if bout.engaged else None}
