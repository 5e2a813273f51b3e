"""Swordplay: call and response."""

from typing import NamedTuple

from .sides import BY_LETTER, Side
from .typed import JUDGE, Line, Tally, plain

TIME = "TIME"
POINTS = 2
REASONS = {"wrong": "the wrong line", "time": "out of time"}
OPENING = ("Charges Opponent", "Raises Lance, Unseats Opponent", "Dismounts, Draws Sword")


class Attack(NamedTuple):
    defence: str
    kind: str = ""


ATTACKS = {
    "LUNGES Upper Body": Attack("BLOCKS Upper Body", "lunge"),
    "Feints Left, LUNGES Right": Attack("DODGES Left", "lunge"),
    "Feints Right, LUNGES Left": Attack("DODGES Right", "lunge"),
    "THRUSTS Midsection": Attack("BLOCKS Midsection", "thrust"),
    "Feints Left, THRUSTS Right": Attack("DODGES Left", "thrust"),
    "Feints Right, THRUSTS Left": Attack("DODGES Right", "thrust"),
    "THROWS Dagger": Attack("Uses Shield, Blocks Dagger"),
    "SWINGS Mace": Attack("Uses Shield, Blocks Mace"),
    "SWEEPS High": Attack("DUCKS under Sword"),
    "SWEEPS Low": Attack("JUMPS Over Sword"),
    "Uses Shield KNOCKS Knight Down": Attack("ROLLS Out, Stands"),
}


class Counter(NamedTuple):
    against: str
    answered_as: str


COUNTERS = {
    "Parries Lunge, Sweeps High": Counter("lunge", "SWEEPS High"),
    "Parries Lunge, Sweeps Low": Counter("lunge", "SWEEPS Low"),
    "Parries Thrust, Lunges Upper Body": Counter("thrust", "LUNGES Upper Body"),
}
REPLIES = (*dict.fromkeys(attack.defence for attack in ATTACKS.values()), *COUNTERS)
LINES = (*OPENING, *ATTACKS, *REPLIES)
_SPELLINGS = {plain(line): line for line in LINES}


class Swordplay(NamedTuple):
    tally: Tally = Tally(POINTS)
    attacker: Side = Side.A
    spoken: int = 0  # right lines so far in this round
    attack: str | None = None  # the one that waits for its answer

    @property
    def opening(self) -> bool:
        return self.spoken < 2 * len(OPENING)

    @property
    def turn(self) -> Side:
        answering = self.spoken % 2 if self.opening else self.attack
        return self.attacker.other if answering else self.attacker

    @property
    def right_lines(self) -> tuple[str, ...]:
        if self.opening:
            return (OPENING[self.spoken // 2],)
        if self.attack is None:
            return tuple(ATTACKS)
        attack = ATTACKS[self.attack]
        return (attack.defence, *(line for line, counter in COUNTERS.items() if counter.against == attack.kind))

    def seconds(self, *, tapping: bool) -> float:
        """The time for the next line. It shrinks until nobody can keep up, so that every round ends."""
        blows = max(0, self.spoken - 2 * len(OPENING))
        return max(0.5, (10 if tapping else 20) * 0.9**blows)

    def play(self, line: Line) -> "Swordplay":
        who, text = line
        if self.tally.winner is not None:
            return self
        if who == JUDGE:
            return self._lost("time") if text.strip().upper() == TIME else self
        if BY_LETTER[who] is not self.turn or not (typed := plain(text)):
            return self
        said = _SPELLINGS.get(typed, "")
        if said not in self.right_lines:
            return self._lost("wrong")
        if said in COUNTERS:
            return Swordplay(self.tally, self.turn, self.spoken + 1, COUNTERS[said].answered_as)
        return Swordplay(self.tally, self.attacker, self.spoken + 1, said if said in ATTACKS else None)

    def _lost(self, reason: str) -> "Swordplay":
        tally = self.tally.award(self.turn.other, reason)
        return Swordplay(tally, attacker=Side(len(tally.points) % 2))
