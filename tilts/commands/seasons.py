"""Making a season, closing it, and putting tourneys in it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from pydantic import Field

from tilts.access import lookup, rates
from tilts.access.actors import Actor
from tilts.fields.values import Flag, Id, Name, Values
from tilts.models import Kind, Tourney, season_table
from tilts.models.seasons import PublicHonours, Season
from tilts.refusals import Forbidden, Illegal, Invalid, Missing

from .act import Act, acting
from .catalogue import Answer, Confirmation
from .hosts import require_account, require_host
from .locks import writing

Unlisted = TypeVar("Unlisted", Season, PublicHonours)

MOST_SEASONS = 1000  # for one host


class SeasonName(Values):
    name: Name


class SeasonClosing(Values):
    champion: Id | None = Field(None, description="A knight in the table. By default, whoever leads it alone.")


class Reopening(Values):
    pass


class Publicity(Values):
    public: Flag


def _by_code(kind: type[Unlisted], code: str, actor: Actor, if_missing: str) -> Unlisted:
    """For anyone who has the code, which is as hard to guess as a tourney's."""
    code = lookup.spelt(code)
    with rates.looking_up(actor.address, f"{kind.__name__} {code}"):
        found = kind.objects.filter(code=code).first()
        if found is None:
            raise Missing(if_missing)
    return found


def find(code: str, actor: Actor) -> Season:
    return _by_code(Season, code, actor, "There is no season with that code.")


def find_honours(code: str, actor: Actor) -> int:
    """Whose public roll of honour this is."""
    return _by_code(PublicHonours, code, actor, "There is no public roll of honour at that address.").host_id


def own(code: str, actor: Actor) -> Season:
    host_id = require_account(actor)
    season = find(code, actor)
    if season.host_id != host_id:
        raise Forbidden("Only the host who made the season can do that.")
    return season


def create(actor: Actor, params: SeasonName) -> Answer:
    host_id = require_host(actor)
    with writing():
        if Season.objects.filter(host_id=host_id).count() >= MOST_SEASONS:
            raise Illegal(f"A host can have {MOST_SEASONS:,} seasons. Delete one first.")
        return {"code": Season.objects.create(host_id=host_id, name=params.name).code}


def _change(season: Season, **changes: object) -> Answer:
    with writing():
        Season.objects.filter(code=season.code).update(**changes)
    return {"ok": True}


def rename(season: Season, params: SeasonName) -> Answer:
    """Gives the season another name."""
    return _change(season, name=params.name)


def close(season: Season, params: SeasonClosing) -> Answer:
    """Closes the season to new tourneys, and names its champion."""
    table = season_table.table(season_table.finished(season))
    leaders = [row.knight for row in table if row.rank == 1]
    if params.champion and params.champion not in {row.knight for row in table}:
        raise Illegal("That knight is not in this season's table.", field="champion")
    if not params.champion and len(leaders) > 1:
        raise Illegal("Several knights are level at the top. Name the champion.", field="champion")
    return _change(season, is_closed=True, champion_id=params.champion or next(iter(leaders), None))


def reopen(season: Season, params: Reopening) -> Answer:
    """Takes back the season's closing, and its title."""
    return _change(season, is_closed=False, champion_id=None)


def delete(season: Season, params: Confirmation) -> Answer:
    """Deletes the season. Its tourneys stay."""
    if not params.confirm:
        raise Invalid("Deleting a season cannot be undone, so it must be confirmed.", field="confirm")
    for tourney in Tourney.objects.filter(chosen__season=season.code).values_list("code", flat=True):
        with acting(tourney, Actor()) as act:
            act.set_options(season=None)
    with writing():
        season.delete()
    return {"ok": True}


class Action(NamedTuple):
    do: Callable[[Season, Any], Answer]
    params: type[Values]


ACTIONS = {
    "rename": Action(rename, SeasonName),
    "close": Action(close, SeasonClosing),
    "reopen": Action(reopen, Reopening),
    "delete": Action(delete, Confirmation),
}


def publish_honours(actor: Actor, params: Publicity) -> Answer:
    """Making it private ends its address for good."""
    host_id = require_host(actor)
    with writing():
        if params.public:
            honours, _ = PublicHonours.objects.get_or_create(host_id=host_id)
            return {"code": honours.code}
        PublicHonours.objects.filter(host_id=host_id).delete()
    return {"code": None}


def is_open_to(host_id: int, code: str | None) -> bool:
    return Season.objects.filter(code=code or "", host_id=host_id, is_closed=False).exists()


def check_membership(act: Act) -> None:
    """After a change of settings."""
    code = act.night.options.season
    if not code or (code == act.before.options.season and not act.is_first):
        return
    season = Season.objects.filter(code=lookup.spelt(code), host_id=act.tourney.host_id).first()
    if season is None:
        raise Illegal("This tourney's host has no season with that code.", field="season")
    if act.tourney.kind != Kind.TOURNEY:
        raise Illegal("A single bout is in no season.", field="season")
    if season.is_closed:
        raise Illegal(f"{season.name} is closed. Reopen it first, or choose another.", field="season")
    act.set_options(season=season.code)


def seeded(act: Act, field: list[str]) -> list[str]:
    """In the table's order. Newcomers come last, and those who are level stay in the order given."""
    season = Season.objects.filter(code=act.night.options.season or "").first()
    if season is None:
        raise Illegal("This tourney is in no season. Choose one in the settings.", field="seeding")
    ranks = {row.knight: row.rank for row in season_table.table(season_table.finished(season))}
    return sorted(field, key=lambda each: ranks.get(act.night.jousters[each].knight_id or "", len(ranks) + 1))
