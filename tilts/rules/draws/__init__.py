"""Who meets whom, in every format, behind one interface.

Nothing is remembered between calls: `plan` works out the whole draw from the stored bouts. Its caller stores what
it lists, resets bouts whose seats changed, drops those that vanished, awards walkovers, and asks again until
nothing changes.
"""

from typing import Any

from tilts.refusals import Illegal

from . import honours
from .formats import FORMATS, Format, FormatRules
from .schedule import all_done
from .swiss import stale_keys
from .terms import Draw, Forecast, Group, Met, Pairing, Plan, Qualifier, Series, Source, Standing, TieBreak

FORMAT_NAMES = {format: rules.name for format, rules in FORMATS.items()}


def _rules(draw: Draw) -> FormatRules:
    if sum(draw.seats) < 2:
        raise Illegal("A draw needs at least two knights.")
    return FORMATS[Format(draw.format)]


def plan(draw: Draw) -> Plan:
    rules = _rules(draw)
    schedule = rules.schedule(draw)
    if not all_done(draw, schedule.pairings):
        return honours.so_far(draw, schedule)
    return honours.conclude(draw, schedule, rules.rank(draw, schedule.pairings))


def standings(draw: Draw) -> tuple[Standing, ...]:
    rules = _rules(draw)
    schedule = rules.schedule(draw)
    return honours.standings(draw, schedule, rules.rank(draw, schedule.pairings))


def leader(draw: Draw) -> int | None:
    """The seat that is alone at the top of an unfinished table, of those who can hold the title."""
    rules = _rules(draw)
    if not rules.is_table:
        return None
    ranking = rules.rank(draw, rules.schedule(draw).pairings)
    best = honours.best_placed(draw, ranking.tiers, ranking.records)
    has_ridden = any(record.played for record in ranking.records.values())  # a bye alone leads nothing
    return best[0] if len(best) == 1 and has_ridden else None


def first_release_standings(draw: Draw, ranked_last: frozenset[int]) -> tuple[Standing, ...]:
    """The places that release 0.1 showed for a finished draw, and did not store. Its tables put leavers last."""
    return standings(draw._replace(gone=ranked_last, disqualified=frozenset(), ranked_last=ranked_last, over=True))


def free_seat(draw: Draw) -> int | None:
    """The seat that a late arrival can take without undoing a bout, if there is one."""
    return _rules(draw).free_seat(draw)


def objection(draw: Draw) -> str:
    """Why this field cannot be drawn like this, or ""."""
    rules = _rules(draw)
    if len(draw.field) > rules.most_knights:
        return f"{rules.name} takes at most {rules.most_knights} knights. For this field, choose a Swiss or pools."
    return rules.objection(draw)


def forecast(format: Format, field: int, **settings: Any) -> Forecast:
    """How many bouts and rounds a field means if everyone stays. Ride-offs are not counted."""
    if field < 2:
        return Forecast(0, 0, 0)
    return FORMATS[format].forecast(Draw(format, (True,) * field, {}, **settings))
