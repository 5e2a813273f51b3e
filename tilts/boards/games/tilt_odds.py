"""The tilt's odds: to win, and of each ploy against each."""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from tilts.rules import odds
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side, put
from tilts.rules.tilt import Tilt

from .shape import percent


class Chance(NamedTuple):
    lance: str
    fells: str


class ChancesOfPloy(NamedTuple):
    ploy: Ploy
    against: tuple[Chance, ...]


class ChanceTable(NamedTuple):
    their_ploys: tuple[Ploy, ...]
    rows: tuple[ChancesOfPloy, ...]


class TiltOdds:
    def work_out(self, tilt: Tilt, give_way: Callable[[], None]) -> None:
        odds.win_chance(tilt, give_way)

    def to_win(self, tilt: Tilt) -> Fraction | None:
        return odds.known_win_chance(tilt)

    def of_moves(self, tilt: Tilt, side: Side) -> ChanceTable | None:
        """For each of this knight's ploys, a chance against each of the opponent's."""
        table = None if tilt.mid_pass else odds.known_pass_odds(tilt)
        if not table:
            return None

        def chance(own: Ploy, met: Ploy) -> Chance:
            found = table[put((met, met), side, own)]
            return Chance(percent(found.lance[side]), percent(found.fells[side]))

        theirs = tilt.ploys_open(side.other)
        rows = tuple(ChancesOfPloy(own, tuple(chance(own, met) for met in theirs)) for own in tilt.ploys_open(side))
        return ChanceTable(theirs, rows)

    def api_fields(self, tilt: Tilt) -> dict[str, object]:
        pairs = [
            {"ploys": ploys, "lance": list(map(str, found.lance)), "fells": list(map(str, found.fells))}
            for ploys, found in odds.pass_odds(tilt).items()
        ]
        return {"pass": tilt.number, "pairs": pairs}
