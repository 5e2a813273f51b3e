"""A roster, checked against a tourney's registry and then entered whole."""

from collections.abc import Mapping

from tilts import commands
from tilts.access.actors import Actor
from tilts.models.night import Night
from tilts.rules.names import folded

from .roster import Roster, read_roster
from .signups.headings import HEADINGS


def preview(night: Night, data: bytes | str, mends: Mapping[str, str] | None = None) -> Roster:
    taken = {(folded(jouster.name), folded(jouster.house)) for jouster in night.jousters.values()}
    return read_roster(data, stats=night.asks_for_stats, taken=taken, mends=mends)


def entries(roster: Roster) -> list[dict[str, object]]:
    found = []
    for row in roster.rows:
        entry = {field: value for field in HEADINGS if (value := getattr(row, field)) is not None}
        if row.arms:
            entry["arms"] = row.arms
        found.append(entry)
    return found


def is_entered(night: Night, roster: Roster) -> bool:
    """Whether the registry already holds every row just as it stands, as it does when a form is sent twice."""
    registry = {tuple(getattr(jouster, field) for field in HEADINGS) for jouster in night.jousters.values()}
    rows = {tuple(getattr(row, field) for field in HEADINGS) for row in roster.rows}
    is_whole = not roster.faults and not any(each.doubtful for each in roster.left_out)
    return is_whole and len(rows) == len(roster.rows) and rows <= registry


def enter(actor: Actor, code: str, roster: Roster) -> commands.Answer:
    roster.require_sound("Nobody was entered.", " ")
    return commands.run("tourneys.entries", actor, code, fields={"entries": entries(roster)})
