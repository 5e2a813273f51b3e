"""One loss and out, with an optional bout for third place. Its last rounds, or all of them, may be series."""

from functools import lru_cache, partial

from . import bracket, series
from .bracket import Feed, Known, Slot
from .terms import Draw, Forecast, FormatRules, Schedule, knockout_rounds

LAST_ROUNDS = ("final", "semi_final", "quarter_final")
SETTINGS = ("third_place", *series.SETTINGS)


def _round_name(number: int, to_come: int) -> str:
    return LAST_ROUNDS[to_come] if to_come < len(LAST_ROUNDS) else f"round:{number}"


@lru_cache(maxsize=64)
def _slots(seeded: tuple[Feed, ...], third_place: bool, lengths: tuple[int, ...], after: int) -> tuple[Slot, ...]:
    tree = bracket.main_rounds(seeded, _round_name)
    rounds = [[slot._replace(best_of=length) for slot in slots] for slots, length in zip(tree, lengths, strict=True)]
    if third_place and len(rounds) > 1:
        beaten = [slot.loser for slot in rounds[-2]]
        rounds.insert(-1, bracket.lay_round("T1", "third", len(rounds), "third_place", beaten))
    in_turn = (slot for slots in rounds for slot in slots)
    return tuple(slot._replace(blank=slot.blank._replace(round=after + slot.blank.round)) for slot in in_turn)


def _lengths(draw: Draw, field: int) -> tuple[int, ...]:
    """Of each round's series."""
    return tuple(series.best_of(draw, to_come) for to_come in reversed(range(knockout_rounds(field))))


def schedule_for(draw: Draw, seeded: tuple[Feed, ...], known: Known, *, after_round: int = 0) -> Schedule:
    slots = _slots(seeded, draw.third_place, _lengths(draw, len(seeded)), after_round)
    pairings = bracket.fill(draw, slots, known)
    final = slots[-1]
    return Schedule(pairings, final.blank.round, finalists=(known.get(final.winner), known.get(final.loser)))


def schedule(draw: Draw) -> Schedule:
    return schedule_for(draw, bracket.as_feeds(draw.seats), bracket.seeds(draw))


def forecast_for(draw: Draw, field: int) -> Forecast:
    bouts = most = int(draw.third_place and field > 3)
    lengths = _lengths(draw, field)
    for to_come, length in enumerate(reversed(lengths)):
        meetings = min(field, 2 ** (to_come + 1)) - 2**to_come
        bouts += meetings * (length // 2 + 1)
        most += meetings * length
    return Forecast(bouts, most, sum(length // 2 + 1 for length in lengths))


def forecast(draw: Draw) -> Forecast:
    return forecast_for(draw, len(draw.field))


RULES = FormatRules(
    "Knockout",
    schedule,
    bracket.rank,
    partial(bracket.free_seat, schedule=schedule),
    forecast,
    summary="A knockout: lose once and you are out.",
    settings=SETTINGS,
    trees=("main",),
)
