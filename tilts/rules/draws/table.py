"""How a round robin, a Swiss or a ride-off is ranked: by wins, then head to head, then margin."""

from collections.abc import Sequence

from .records import split, tally
from .terms import Draw, Pairing, Placing, Ranking, Records, Tier


def _head_to_head(tier: Tier, records: Records) -> list[Tier]:
    """Counts only if they have all met, or it would reward the luck of the pairing."""
    level = set(tier.seats)
    if any(level - records[seat].faced != {seat} for seat in level):
        return [tier]
    return split(tier, lambda seat: (len(records[seat].beaten & level),), Placing.HEAD_TO_HEAD)


def tiers(draw: Draw, seats: Sequence[int], records: Records) -> list[Tier]:
    return [
        tier
        for on_wins in split(Tier(tuple(seats)), lambda seat: (seat not in draw.ranked_last, records[seat].wins))
        for on_meetings in _head_to_head(on_wins, records)
        for tier in split(on_meetings, lambda seat: records[seat].margin, Placing.MARGIN)
    ]


def rank(draw: Draw, pairings: Sequence[Pairing]) -> Ranking:
    records = tally(draw, pairings, byes_win=True)
    return Ranking(tiers(draw, draw.field, records), records)
