"""Who takes the title once a format's own bouts are done. It is the same in every format.

The title goes to the best placed who can hold it. If several are level, the host's tie-breaks part them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from . import table
from .records import ranked, tally
from .schedule import all_meet, unfinished_in
from .terms import Draw, Pairing, Plan, Ranking, Records, Schedule, Standing, TieBreak, Tier


class Parted(NamedTuple):
    """The ranking after as many of the host's tie-breaks as still apply."""

    tiers: list[Tier]
    ride_offs: tuple[Pairing, ...] = ()
    used: int = 0
    riding: bool = False


def _can_hold_title(draw: Draw, seat: int, records: Records) -> bool:
    if seat in draw.disqualified:
        return False
    record = records[seat]
    return seat not in draw.gone or (record.earned > 0 and not record.missed)


def best_placed(draw: Draw, tiers: Sequence[Tier], records: Records) -> tuple[int, ...]:
    """Of those who can hold the title."""
    for tier in tiers:
        if holders := tuple(seat for seat in tier.seats if _can_hold_title(draw, seat, records)):
            return holders
    return ()


def _place_of(draw: Draw, tiers: Sequence[Tier], tie_break: TieBreak) -> int | None:
    """The tier that this tie-break parts, unless it no longer concerns the title. Leaving never voids one."""
    if len(tie_break.among) < 2 or tie_break.lot not in (None, *tie_break.among):
        return None
    for place, tier in enumerate(tiers):
        if not draw.gone.issuperset(set(tier.seats) - tie_break.among):
            return None
        if tie_break.among.issubset(tier.seats):
            return place
    return None


def _break_ties(draw: Draw, pairings: Sequence[Pairing], tiers: list[Tier]) -> Parted:
    parted = Parted(tiers)
    for number, tie_break in enumerate(draw.tie_breaks, 1):
        place = _place_of(draw, parted.tiers, tie_break)
        if place is None:
            break
        tie = sorted(tie_break.among)
        ride_offs = parted.ride_offs
        if tie_break.lot is None:
            last_round = max((pairing.round for pairing in (*pairings, *ride_offs)), default=0)
            bouts = all_meet(draw, tie, f"X{number}.", ride_off_after=last_round)
            ride_offs += tuple(bouts)
            if unfinished_in(draw, bouts):
                return Parted(parted.tiers, ride_offs, number, riding=True)
            outcome = [Tier(tier.seats, "ride-off") for tier in table.tiers(draw, tie, tally(draw, bouts))]
        else:
            unlucky = tuple(seat for seat in tie if seat != tie_break.lot)
            outcome = [Tier((tie_break.lot,), "lots"), Tier(unlucky, "lots")]
        absent = _without([parted.tiers[place]], tie_break.among)
        parted = Parted([*parted.tiers[:place], *outcome, *absent, *parted.tiers[place + 1 :]], ride_offs, number)
    return parted


def _without(tiers: Sequence[Tier], seats: frozenset[int]) -> list[Tier]:
    thinned = (Tier(tuple(seat for seat in tier.seats if seat not in seats), tier.why) for tier in tiers)
    return [tier for tier in thinned if tier.seats]


def _alone_at(rank: int, rows: Sequence[Standing]) -> int | None:
    return next((row.seat for row in rows if row.rank == rank and row.why != "level"), None)


def so_far(draw: Draw, schedule: Schedule) -> Plan:
    """The champion need not wait for a bout for third place."""
    plan = Plan(tuple(schedule.pairings), finished=False, rounds=schedule.rounds)
    winner, loser = schedule.finalists
    if winner is None or not _can_hold_title(draw, winner, tally(draw, schedule.pairings)):
        return plan
    return plan._replace(champion=winner, runner_up=None if loser in draw.disqualified else loser)


def conclude(draw: Draw, schedule: Schedule, ranking: Ranking) -> Plan:
    records = ranking.records
    if ranking.top_is_out and best_placed(draw, ranking.tiers[:1], records):
        return Plan(tuple(schedule.pairings), finished=True, rounds=schedule.rounds)  # they all forfeited
    parted = _break_ties(draw, schedule.pairings, ranking.tiers)
    pairings = (*schedule.pairings, *parted.ride_offs)
    plan = Plan(pairings, finished=False, tie_breaks_used=parted.used, rounds=schedule.rounds)
    if parted.riding:
        return plan
    for seat, in_ride_offs in tally(draw, parted.ride_offs).items():
        records[seat].earned += in_ride_offs.earned
        records[seat].missed += in_ride_offs.missed
    best = best_placed(draw, parted.tiers, records)
    if len(best) > 1:
        return plan._replace(tied=best)
    if not best:
        return plan._replace(finished=True)
    others = ranked(_without(parted.tiers, draw.disqualified.union(best)), records)
    return plan._replace(finished=True, champion=best[0], runner_up=_alone_at(1, others), third=_alone_at(2, others))


def standings(draw: Draw, pairings: Sequence[Pairing], ranking: Ranking) -> tuple[Standing, ...]:
    """A disqualified knight has no place."""
    tiers = ranking.tiers if unfinished_in(draw, pairings) else _break_ties(draw, pairings, ranking.tiers).tiers
    return ranked(_without(tiers, draw.disqualified), ranking.records)
