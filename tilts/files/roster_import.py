"""A roster, checked against a tourney's registry and then entered whole."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, NamedTuple

from tilts import commands
from tilts.access.actors import Actor
from tilts.boards import roll
from tilts.commands import registry
from tilts.models import Jouster, LastingKnight
from tilts.models.night import Night
from tilts.refusals import Stale
from tilts.rules.names import folded

from .roster import Problem, Roster, Row, read_roster
from .signups.headings import HEADINGS

ALL_MATCHES = "knights"  # a mend that confirms every match that has no rival


class Match(NamedTuple):
    """The knights of the roll who have a row's name. One who has retired is shown, but cannot be confirmed."""

    row: Row
    candidates: list[roll.Line]
    likely: str  # the id of the only one whom the row could mean, if there is just one
    confirmed: str  # the id of the one that the host says it is


def preview(night: Night, data: bytes | str, mends: Mapping[str, str] | None = None) -> Roster:
    taken = {(folded(jouster.name), folded(jouster.house)) for jouster in night.jousters.values()}
    read = partial(read_roster, data, stats=night.asks_for_stats, taken=taken, mends=mends)
    roster = read()
    carried = _carried(matches(night, roster, mends)) if mends else {}
    if carried:
        roster = read(carried=carried)
    return roster._replace(rows=tuple(_held_to_budget(night, roster.rows)))


def _carried(matched: list[Match]) -> dict[str, dict[str, Any]]:
    confirmed = {match.row.key: match.confirmed for match in matched if match.confirmed}
    knights = LastingKnight.objects.in_bulk(confirmed.values())
    return {key: knights[knight_id].likeness for key, knight_id in confirmed.items() if knight_id in knights}


def _held_to_budget(night: Night, rows: Iterable[Row]) -> Iterator[Row]:
    @cache  # a `Jouster` is slow to make, and most rows have the same stats as another
    def fits(body: int, handling: int) -> bool:
        return registry.keeps_to_budget(night, Jouster(body=body, handling=handling))

    for row in rows:
        if row.body and row.handling and not fits(row.body, row.handling):
            row = row._replace(problems=(*row.problems, Problem(row.line, "body", registry.budget_rule(night))))
        yield row


def _not_entered(night: Night) -> list[roll.Line]:
    entered = {each.knight_id for each in night.jousters.values()}
    return [each for each in roll.lines(night.tourney.host_id) if each.id not in entered]


def require_still_free(night: Night, confirmed: list[str]) -> None:
    """Of the knights whom a preview showed as confirmed. Otherwise their rows would start afresh, unannounced."""
    if confirmed and not set(confirmed) <= {each.id for each in _not_entered(night) if not each.retired}:
        raise Stale("A knight whom you confirmed has since entered, retired or been merged. Check the rows again.")


def matches(night: Night, roster: Roster, mends: Mapping[str, str]) -> list[Match]:
    by_name = roll.by_name(_not_entered(night))
    name_counts = Counter(folded(row.name) for row in roster.rows)
    found = []
    for row in roster.rows:
        if candidates := by_name.get(folded(row.name)):
            free = [each for each in candidates if not each.retired]
            is_only_row = name_counts[folded(row.name)] == 1
            likely = _likely(row, free, is_only_row=is_only_row, is_war=night.format.between_houses)
            said = mends.get(f"{row.key}.knight", likely if mends.get(ALL_MATCHES) else "")
            confirmed = said if any(each.id == said for each in free) else ""
            found.append(Match(row, candidates, likely, confirmed))
    return found


def _likely(row: Row, candidates: list[roll.Line], *, is_only_row: bool, is_war: bool) -> str:
    """In a war a row's house may be only the side that they take."""
    same_house = [each for each in candidates if folded(each.house) == folded(row.house)]
    if not same_house and is_only_row and (is_war or not row.house):
        same_house = candidates
    return same_house[0].id if len(same_house) == 1 else ""


def _entry(row: Row, knight: str) -> dict[str, object]:
    """A cell that was left blank takes nothing from a returning knight."""
    entry = {field: getattr(row, field) for field in HEADINGS if getattr(row, field) is not None}
    if row.arms:
        entry["arms"] = row.arms
    if knight:
        return {field: value for field, value in entry.items() if value and row.cells[field]} | {"knight": knight}
    return entry


def entries(roster: Roster, matched: Iterable[Match] = ()) -> list[dict[str, object]]:
    knights = {match.row.key: match.confirmed for match in matched}
    return [_entry(row, knights.get(row.key, "")) for row in roster.rows]


def is_entered(night: Night, roster: Roster, mends: Mapping[str, str]) -> bool:
    """Whether the registry already holds every row just as it stands, as it does when a form is sent twice."""
    unclaimed = dict(night.jousters)
    for row in roster.rows:
        is_returning = mends.get(f"{row.key}.knight", mends.get(ALL_MATCHES))
        fields = [field for field in HEADINGS if row.cells[field] or not is_returning]
        alike = (key for key, each in unclaimed.items() if all(getattr(each, f) == getattr(row, f) for f in fields))
        if unclaimed.pop(next(alike, ""), None) is None:
            return False
    return bool(roster.rows) and not any(each.doubtful for each in roster.left_out)


def enter(actor: Actor, code: str, roster: Roster, matched: Iterable[Match] = ()) -> commands.Answer:
    roster.require_sound("Nobody was entered.", " ")
    return commands.run("tourneys.entries", actor, code, fields={"entries": entries(roster, matched)})
