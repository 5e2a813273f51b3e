"""Who takes the title once a format's own bouts are done. It is the same in every format.

The title goes to the best placed who can hold it. If several are level, the host's tie-breaks part them.
"""

from collections.abc import Sequence

from . import ties
from .records import ranked, tally, without
from .schedule import unfinished_in
from .terms import Draw, Placing, Plan, Ranking, Records, Schedule, Standing, Tier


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


def _break_ties(draw: Draw, schedule: Schedule, tiers: list[Tier]) -> ties.Parted:
    for_the_title = [(number, each) for number, each in ties.numbered(draw) if number not in schedule.tie_breaks_used]
    last_round = max((pairing.round for pairing in schedule.pairings), default=0)
    return ties.break_ties(draw, tiers, for_the_title, last_round=last_round)


def _unfinished(schedule: Schedule) -> Plan:
    return Plan(
        tuple(schedule.pairings),
        finished=False,
        tied=schedule.tied,
        tie_breaks_used=schedule.tie_breaks_used,
        rounds=schedule.rounds,
        unlisted=schedule.unlisted,
    )


def _alone_at(rank: int, rows: Sequence[Standing]) -> int | None:
    return next((row.seat for row in rows if row.rank == rank and row.why != Placing.LEVEL), None)


def so_far(draw: Draw, schedule: Schedule) -> Plan:
    """The champion need not wait for a bout for third place."""
    plan = _unfinished(schedule)
    winner, loser = schedule.finalists
    if winner is None or not _can_hold_title(draw, winner, tally(draw, schedule.pairings)):
        return plan
    return plan._replace(champion=winner, runner_up=None if loser in draw.disqualified else loser)


def conclude(draw: Draw, schedule: Schedule, ranking: Ranking) -> Plan:
    records = ranking.records
    plan = _unfinished(schedule)
    if ranking.top_is_out and best_placed(draw, ranking.tiers[:1], records):
        return plan._replace(finished=True)  # they all forfeited
    parted = _break_ties(draw, schedule, ranking.tiers)
    plan = plan._replace(pairings=plan.pairings + parted.ride_offs, tie_breaks_used=plan.tie_breaks_used | parted.used)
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
    others = ranked(without(parted.tiers, draw.disqualified.union(best)), records)
    others = tuple(row for row in others if records[row.seat].faced)  # a war can be won before a knight's turn comes
    return plan._replace(finished=True, champion=best[0], runner_up=_alone_at(1, others), third=_alone_at(2, others))


def standings(draw: Draw, schedule: Schedule, ranking: Ranking) -> tuple[Standing, ...]:
    """A disqualified knight has no place."""
    tiers = (
        ranking.tiers if unfinished_in(draw, schedule.pairings) else _break_ties(draw, schedule, ranking.tiers).tiers
    )
    return ranked(without(tiers, draw.disqualified), ranking.records)
