"""Who meets whom, in four formats behind one interface.

Nothing is remembered between calls: `plan` works out the whole draw from the stored bouts. Its caller stores what
it lists, resets bouts whose seats changed, drops those that vanished, awards walkovers, and asks again until
nothing changes.
"""

from tilts.refusals import Illegal
from tilts.rules.draws import bracket, double_elimination, knockout, round_robin, swiss, table
from tilts.rules.draws.swiss import stale_keys
from tilts.rules.draws.terms import FORMAT_NAMES, Draw, Forecast, Format, Met, Pairing, Plan, Source, Standing, TieBreak

__all__ = [
    "FORMAT_NAMES",
    "Draw",
    "Forecast",
    "Format",
    "Met",
    "Pairing",
    "Plan",
    "Source",
    "Standing",
    "TieBreak",
    "forecast",
    "free_seat",
    "plan",
    "stale_keys",
    "standings",
]

_PLANS = {
    Format.KNOCKOUT: knockout.plan,
    Format.DOUBLE_ELIMINATION: double_elimination.plan,
    Format.ROUND_ROBIN: round_robin.plan,
    Format.SWISS: swiss.plan,
}
_BRACKETS = {Format.KNOCKOUT, Format.DOUBLE_ELIMINATION}


def plan(draw: Draw) -> Plan:
    if sum(draw.seats) < 2:
        raise Illegal("A draw needs at least two knights.")
    return _PLANS[draw.format](draw)


def standings(draw: Draw) -> tuple[Standing, ...]:
    rank = bracket.standings if draw.format in _BRACKETS else table.standings
    return rank(draw, plan(draw))


def free_seat(draw: Draw) -> int | None:
    """The seat that a late arrival can take without undoing a bout, if there is one."""
    if draw.format in _BRACKETS:
        return bracket.free_seat(draw, plan)
    return swiss.free_seat(draw) if draw.format == Format.SWISS else round_robin.free_seat(draw)


def forecast(format: Format, field: int, *, third_place: bool = False, rounds: int | None = None) -> Forecast:
    """How many bouts and rounds a field means if everyone stays. Ride-offs are not counted."""
    if field < 2:
        return Forecast(0, 0, 0)
    match format:
        case Format.KNOCKOUT:
            return knockout.forecast(field, third_place=third_place)
        case Format.DOUBLE_ELIMINATION:
            return double_elimination.forecast(field)
        case Format.ROUND_ROBIN:
            return round_robin.forecast(field)
        case Format.SWISS:
            return swiss.forecast(field, rounds=rounds)
