"""Everyone meets everyone once, in Berger order."""

from tilts.rules.draws import table
from tilts.rules.draws.schedule import all_meet, rounds_to_meet_all, unfinished_in
from tilts.rules.draws.terms import Draw, Forecast, Plan

SERIES = "R"


def plan(draw: Draw) -> Plan:
    field = draw.field
    return table.conclude(draw, all_meet(draw, field, SERIES), rounds_to_meet_all(len(field)))


def free_seat(draw: Draw) -> int | None:
    """In an odd field someone rests each round, and a late arrival can meet them."""
    field = draw.field
    return len(draw.seats) if len(field) % 2 and unfinished_in(draw, all_meet(draw, field, SERIES)) else None


def forecast(field: int) -> Forecast:
    bouts = field * (field - 1) // 2
    return Forecast(bouts, bouts, rounds_to_meet_all(field))
