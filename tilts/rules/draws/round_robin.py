"""Everyone meets everyone once, in Berger order."""

from . import table
from .schedule import all_done, all_meet, rounds_to_meet_all
from .terms import Draw, Forecast, FormatRules, Schedule

PREFIX = "R"


def schedule(draw: Draw) -> Schedule:
    field = draw.field
    pairings = all_meet(draw, field, PREFIX)
    rounds = rounds_to_meet_all(len(field))
    return Schedule(pairings, rounds, unlisted=frozenset(field if pairings[-1].round < rounds else ()))


def free_seat(draw: Draw) -> int | None:
    """In an odd field someone rests each round, and a late arrival can meet them."""
    field = draw.field
    return len(draw.seats) if len(field) % 2 and not all_done(draw, all_meet(draw, field, PREFIX)) else None


def forecast(draw: Draw) -> Forecast:
    field = len(draw.field)
    bouts = field * (field - 1) // 2
    return Forecast(bouts, bouts, rounds_to_meet_all(field))


RULES = FormatRules(
    "Round robin",
    schedule,
    table.rank,
    free_seat,
    forecast,
    summary="A round robin: everyone meets everyone, and the most wins take it.",
    is_table=True,
    most_knights=64,
)
