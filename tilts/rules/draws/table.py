"""How a round robin or a Swiss is won: wins, then head to head, then margin, then the host's tie-breaks.

A seat that is gone ranks below all who stayed and takes no honours, whenever it went. So a knight who merely
goes home after the last bout should not be marked as gone.
"""

from collections.abc import Sequence
from typing import NamedTuple

from tilts.rules.draws.records import Records, Tier, ranked, split, tally
from tilts.rules.draws.schedule import all_meet, unfinished_in
from tilts.rules.draws.terms import Draw, Pairing, Plan, Standing


class Settled(NamedTuple):
    """The table after as many of the host's tie-breaks as still apply."""

    tiers: list[Tier]
    ride_offs: tuple[Pairing, ...] = ()
    used: int = 0
    riding: bool = False


def _head_to_head(tier: Tier, records: Records) -> list[Tier]:
    """Counts only if they have all met, or it would reward the luck of the pairing."""
    level = set(tier.seats)
    if any(level - records[seat].faced != {seat} for seat in level):
        return [tier]
    return split(tier, lambda seat: (len(records[seat].beaten & level),), "head to head")


def _tiers(draw: Draw, seats: Sequence[int], records: Records) -> list[Tier]:
    return [
        tier
        for on_wins in split(Tier(tuple(seats)), lambda seat: (seat not in draw.gone, records[seat].wins))
        for on_meetings in _head_to_head(on_wins, records)
        for tier in split(on_meetings, lambda seat: records[seat].margin, "margin")
    ]


def _tie(draw: Draw, tiers: Sequence[Tier]) -> tuple[int, ...]:
    top = tiers[0].seats
    return top if len(top) > 1 and top[0] not in draw.gone else ()


def _settle(draw: Draw, pairings: Sequence[Pairing], records: Records) -> Settled:
    settled = Settled(_tiers(draw, draw.field, records))
    if unfinished_in(draw, pairings):
        return settled._replace(riding=True)
    for number, (among, lot) in enumerate(draw.tie_breaks, 1):
        tie, ride_offs = _tie(draw, settled.tiers), settled.ride_offs
        if not tie or among != set(tie) or lot not in (None, *tie):
            break
        if lot is None:
            last_round = max((pairing.round for pairing in (*pairings, *ride_offs)), default=0)
            bouts = all_meet(draw, tie, f"X{number}.", ride_off_after=last_round)
            ride_offs += tuple(bouts)
            if unfinished_in(draw, bouts):
                return Settled(settled.tiers, ride_offs, number, riding=True)
            parted = [Tier(tier.seats, "ride-off") for tier in _tiers(draw, tie, tally(draw, bouts))]
        else:
            parted = [Tier((lot,), "lots"), Tier(tuple(seat for seat in tie if seat != lot), "lots")]
        settled = Settled(parted + settled.tiers[1:], ride_offs, number)
    return settled


def conclude(draw: Draw, pairings: Sequence[Pairing], rounds: int) -> Plan:
    """The plan for these pairings, which are the last unless some are unfinished."""
    if unfinished_in(draw, pairings):
        return Plan(tuple(pairings), finished=False, rounds=rounds)
    records = tally(draw, pairings, byes_win=True)
    tiers, ride_offs, used, riding = _settle(draw, pairings, records)
    tied = () if riding else _tie(draw, tiers)
    finished = not riding and not tied
    placed = {
        row.rank: row.seat
        for row in ranked(tiers, records)
        if finished and row.why != "level" and row.seat not in draw.gone
    }
    return Plan((*pairings, *ride_offs), finished, placed.get(1), placed.get(2), placed.get(3), tied, used, rounds)


def standings(draw: Draw, plan: Plan) -> tuple[Standing, ...]:
    pairings = [pairing for pairing in plan.pairings if pairing.section == "main"]
    records = tally(draw, pairings, byes_win=True)
    return ranked(_settle(draw, pairings, records).tiers, records)
