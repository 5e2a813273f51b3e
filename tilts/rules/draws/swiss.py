"""A set number of rounds, each paired by score when the last is done. A stored round is never paired again."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from . import table
from .matching import BYE, Pool, pair_round, pair_with_fewest_repeats
from .records import tally
from .schedule import all_done, in_turn, key_of, rounds_to_meet_all, stored_in, unfinished_in
from .terms import Draw, Forecast, FormatRules, Met, Pairing, Ranking, Schedule, Seats, knockout_rounds

PREFIX = "S"


def _rounds(field: int, asked: int | None) -> int:
    return max(1, min(asked or knockout_rounds(field), rounds_to_meet_all(field)))


@lru_cache(maxsize=4096)
def _pairing(number: int, place: int, seats: Seats) -> Pairing:
    bye = None in seats
    seats = seats[::-1] if seats[0] is None else seats
    return Pairing(
        key_of(PREFIX, number, place), "main", number, place, f"round:{number}", seats, ready=not bye, bye=bye
    )


def _stored(draw: Draw) -> list[Pairing]:
    return [_pairing(number, place, draw.met[key].seats) for number, place, key in sorted(stored_in(draw, PREFIX))]


def _open_bye(draw: Draw, pairings: Sequence[Pairing]) -> Pairing | None:
    """The bye of the round being ridden, which is always that round's last pairing."""
    if not pairings or not (last := pairings[-1]).bye or last.seats[0] in draw.gone:
        return None
    return last if any(pairing.round == last.round for pairing in unfinished_in(draw, pairings)) else None


def _with_late_arrival(draw: Draw, pairings: list[Pairing]) -> list[Pairing]:
    newcomers = set(draw.field) - draw.gone - {seat for pairing in pairings for seat in pairing.seats}
    if newcomers and (bye := _open_bye(draw, pairings)):
        return [*pairings[:-1], _pairing(bye.round, bye.place, (bye.seats[0], min(newcomers)))]
    return pairings


def _pool(draw: Draw, pairings: Sequence[Pairing], ridden: int) -> Pool:
    wins = {seat: record.wins for seat, record in tally(draw, pairings, byes_win=True).items() if seat not in draw.gone}
    barred = frozenset(frozenset(BYE if seat is None else seat for seat in pairing.seats) for pairing in pairings)
    paired = Counter(seat for pairing in pairings for seat in pairing.seats)
    # Whoever missed a round is last in line for a bye, or staying away would earn a free win.
    order = sorted(wins, key=lambda seat: (frozenset((seat, BYE)) in barred, paired[seat] < ridden, wins[seat], -seat))
    return Pool(wins, barred, order)


def _next_round(draw: Draw, pairings: Sequence[Pairing], number: int, rounds: int) -> list[Pairing]:
    pool = _pool(draw, pairings, number - 1)
    if len(pool.wins) < 2:
        return []
    pairs = pair_round(pool, another_follows=number < rounds) or pair_with_fewest_repeats(pool)
    return [
        _pairing(number, place, (first, None if second == BYE else second))
        for place, (first, second) in enumerate(pairs)
    ]


def _with_repeats_noted(pairings: Sequence[Pairing]) -> list[Pairing]:
    noted = []
    seen = set()
    for pairing in pairings:
        meeting = frozenset(pairing.seats)
        if meeting in seen:
            pairing = pairing._replace(note="second_bye" if pairing.bye else "rematch")
        seen.add(meeting)
        noted.append(pairing)
    return noted


def schedule(draw: Draw) -> Schedule:
    pairings = _with_late_arrival(draw, _stored(draw))
    reached = pairings[-1].round if pairings else 0
    rounds = max(reached, _rounds(len(draw.field), draw.rounds))
    if reached < rounds and all_done(draw, pairings):
        fresh = [] if draw.over else _next_round(draw, pairings, reached + 1, rounds)
        pairings += fresh
        rounds = rounds if fresh else reached
    rounds_remain = bool(pairings) and pairings[-1].round < rounds
    unlisted = frozenset(draw.field if rounds_remain else ())
    in_order = in_turn(draw, _with_repeats_noted(pairings), unfinished_in(draw, pairings))
    return Schedule(in_order, rounds, unlisted=unlisted)


def rank(draw: Draw, pairings: Sequence[Pairing]) -> Ranking:
    ranking = table.rank(draw, pairings)
    rounds_of: dict[int, list[int]] = {}
    for pairing in pairings:
        for seat in pairing.seats:
            if seat is not None:
                rounds_of.setdefault(seat, []).append(pairing.round)
    for seat, rounds in rounds_of.items():
        since_arriving = pairings[-1].round - rounds[0] + 1
        ranking.records[seat].missed += since_arriving - len(rounds)
    return ranking


def free_seat(draw: Draw) -> int | None:
    """A new seat, if there is a bye to take now or a round still to be paired."""
    now = schedule(draw)
    return len(draw.seats) if now.unlisted or _open_bye(draw, now.pairings) else None


def stale_keys(draw: Draw) -> frozenset[str]:
    """The keys of the last Swiss rounds, if nobody has ridden in them. Drop these after a correction."""
    stale: set[str] = set()
    for _, stored in groupby(sorted(stored_in(draw, PREFIX), reverse=True), lambda each: each[0]):
        bouts = {key: draw.met[key] for _, _, key in stored}
        if all(met.done for met in bouts.values()) or any(_contested(draw, met) for met in bouts.values()):
            break
        stale.update(bouts)
    return frozenset(stale)


def _contested(draw: Draw, met: Met) -> bool:
    """Ridden or ruled on. Byes and walkovers come about by themselves, so they do not fix a round."""
    return None not in met.seats and (met.begun or (met.done and draw.gone.isdisjoint(met.seats)))


def forecast(draw: Draw) -> Forecast:
    field = len(draw.field)
    rounds = _rounds(field, draw.rounds)
    return Forecast(field // 2 * rounds, field // 2 * rounds, rounds)


RULES = FormatRules(
    "Swiss",
    schedule,
    rank,
    free_seat,
    forecast,
    summary="Swiss: nobody is knocked out, and each round pairs knights with like records.",
    is_table=True,
    pairs_by_results=True,
    settings=("rounds",),
)
