"""One loss and out, with an optional bout for third place."""

from functools import lru_cache, partial

from . import bracket
from .bracket import Slot
from .terms import Draw, Forecast, FormatRules, Schedule, knockout_rounds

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


def schedule(draw: Draw) -> Schedule:
    slots = _slots(draw.seats, draw.third_place)
    known = bracket.seeds(draw)
    pairings = bracket.fill(draw, slots, known)
    final = slots[-1]
    return Schedule(pairings, final.blank.round, finalists=(known.get(final.winner), known.get(final.loser)))


def forecast(draw: Draw) -> Forecast:
    field = len(draw.field)
    bouts = field if draw.third_place and field > 3 else field - 1
    return Forecast(bouts, bouts, knockout_rounds(field))


RULES = FormatRules("Knockout", schedule, bracket.rank, partial(bracket.free_seat, schedule=schedule), forecast)
