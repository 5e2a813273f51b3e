"""One loss and out, with an optional bout for third place."""

from functools import lru_cache

from tilts.rules.draws import bracket
from tilts.rules.draws.bracket import Slot
from tilts.rules.draws.terms import Draw, Forecast, Plan, knockout_rounds

LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")


def _title(number: int, to_come: int) -> str:
    return LAST_ROUNDS[to_come] if to_come < len(LAST_ROUNDS) else f"Round {number}"


@lru_cache(maxsize=64)
def _slots(seats: tuple[bool, ...], third_place: bool) -> tuple[Slot, ...]:
    rounds = bracket.main_rounds(seats, _title)
    if third_place and len(rounds) > 1:
        beaten = [slot.loser for slot in rounds[-2]]
        rounds.insert(-1, bracket.lay_round("T1", "third", len(rounds), "Third place", beaten))
    return tuple(slot for slots in rounds for slot in slots)


def plan(draw: Draw) -> Plan:
    slots = _slots(draw.seats, draw.third_place)
    known = bracket.seeds(draw)
    pairings = bracket.fill(draw, slots, known)
    final = slots[-1]
    third = next((slot.winner for slot in slots[-2:] if slot.blank.section == "third"), None)
    return Plan(
        tuple(pairings),
        finished=final.winner in known and third in known,
        champion=known.get(final.winner),
        runner_up=known.get(final.loser),
        third=known.get(third),
        rounds=final.blank.round,
    )


def forecast(field: int, *, third_place: bool) -> Forecast:
    bouts = field - 1 + (third_place and field > 3)
    return Forecast(bouts, bouts, knockout_rounds(field))
