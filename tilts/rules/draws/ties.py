"""The host's tie-breaks, for a title or for the last places that go on from a pool."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from . import table
from .records import tally, without
from .schedule import all_done, all_meet
from .terms import Draw, Pairing, Placing, TieBreak, Tier


class Parted(NamedTuple):
    """A ranking after as many of the tie-breaks as still apply."""

    tiers: list[Tier]
    ride_offs: tuple[Pairing, ...] = ()
    used: frozenset[int] = frozenset()
    riding: bool = False


def numbered(draw: Draw) -> list[tuple[int, TieBreak]]:
    return [(number, each) for number, each in enumerate(draw.tie_breaks, 1) if each.among]


def _place_of(draw: Draw, tiers: Sequence[Tier], tie_break: TieBreak, cut: int) -> int | None:
    """The tier that this tie-break parts, unless that no longer lies across the cut. Leaving never voids one."""
    if len(tie_break.among) < 2 or tie_break.lot not in (None, *tie_break.among):
        return None
    above: set[int] = set()
    for place, tier in enumerate(tiers):
        if tie_break.among.issubset(tier.seats):
            is_whole = draw.gone.issuperset(set(tier.seats) - tie_break.among)
            is_across = len(above - draw.gone) < cut < len(above) + len(tie_break.among)
            return place if is_whole and is_across else None
        above.update(tier.seats)
    return None


def break_ties(
    draw: Draw, tiers: list[Tier], tie_breaks: Iterable[tuple[int, TieBreak]], *, last_round: int, cut: int = 1
) -> Parted:
    """`cut` is how many places are at stake."""
    parted = Parted(tiers)
    for number, tie_break in tie_breaks:
        place = _place_of(draw, parted.tiers, tie_break, cut)
        if place is None:
            break
        tie = sorted(tie_break.among)
        parted = parted._replace(used=parted.used | {number})
        if tie_break.lot is None:
            bouts = all_meet(draw, tie, f"X{number}.", ride_off_after=last_round)
            last_round = bouts[-1].round
            parted = parted._replace(ride_offs=(*parted.ride_offs, *bouts))
            if not all_done(draw, bouts):
                return parted._replace(riding=True)
            outcome = [Tier(tier.seats, Placing.RIDE_OFF) for tier in table.tiers(draw, tie, tally(draw, bouts))]
        else:
            unlucky = tuple(seat for seat in tie if seat != tie_break.lot)
            outcome = [Tier((tie_break.lot,), Placing.LOTS), Tier(unlucky, Placing.LOTS)]
        absent = without([parted.tiers[place]], tie_break.among)
        parted = parted._replace(tiers=[*parted.tiers[:place], *outcome, *absent, *parted.tiers[place + 1 :]])
    return parted
