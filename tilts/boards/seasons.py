"""A season's page: its tables, the race, and its nights."""

from collections import Counter
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from django.db.models import QuerySet

from tilts.models import Phase, season_table
from tilts.models.roll import with_house
from tilts.models.season_table import Row, Version
from tilts.models.seasons import Season
from tilts.rules.names import first_spellings, folded

RACERS = 6
RACE_NIGHTS = 24  # the latest


class House(NamedTuple):
    name: str
    points: int
    knights: int


class Racer(NamedTuple):
    name: str
    totals: tuple[int, ...]  # before the first night shown, and after each


class Race(NamedTuple):
    first_night: int
    racers: tuple[Racer, ...]
    top: int


class Evening(NamedTuple):
    code: str
    name: str
    held_at: datetime
    starts_at: datetime | None
    phase: str
    champion: str | None


class Overview(NamedTuple):
    code: str
    name: str
    is_closed: bool
    champion: Row | None
    table: tuple[Row, ...]
    houses: tuple[House, ...]
    race: Race | None
    past: list[Evening]  # the latest first
    coming: list[Evening]


@lru_cache(maxsize=32)
def _houses(versions: tuple[Version, ...]) -> tuple[House, ...]:
    rows = [row for row in season_table.table(versions) if row.house]
    spelling = first_spellings(row.house for row in rows)
    knights = Counter(spelling[row.house] for row in rows)
    points: Counter[str] = Counter()
    for row in rows:
        points[spelling[row.house]] += row.points
    return tuple(House(house, total, knights[house]) for house, total in points.most_common())


@lru_cache(maxsize=32)
def _labels(versions: tuple[Version, ...]) -> dict[str, str]:
    """Each knight's name, with the house where two share one."""
    table = season_table.table(versions)
    bearers = Counter(folded(row.name) for row in table)
    return {row.knight: with_house(row.name, row.house) if bearers[folded(row.name)] > 1 else row.name for row in table}


def _race(versions: tuple[Version, ...]) -> Race | None:
    leaders = season_table.table(versions)[:RACERS]
    if len(versions) < 2 or not leaders or not leaders[0].points:
        return None
    shown = versions[-RACE_NIGHTS:]
    nights = [{each.knight: each.points for each in night} for night in season_table.results(shown)]
    racers = []
    for row in leaders:
        scored = [night.get(row.knight, 0) for night in nights]
        racers.append(Racer(_labels(versions)[row.knight], tuple(accumulate(scored, initial=row.points - sum(scored)))))
    return Race(len(versions) - len(shown) + 1, tuple(racers), leaders[0].points)


def overview(season: Season) -> Overview:
    columns = ("code", "version", "name", "created_at", "starts_at", "phase", "champion__knight_id", "champion__name")
    rows = list(season.tourneys().values_list(*columns, named=True))
    versions = tuple((row.code, row.version) for row in rows if row.phase == Phase.DONE)
    labels = _labels(versions)
    evenings = []
    for row in rows:
        won_by = labels.get(row.champion__knight_id, row.champion__name)
        evenings.append(Evening(row.code, row.name, row.starts_at or row.created_at, row.starts_at, row.phase, won_by))
    table = season_table.table(versions)
    champion = season.champion.as_merged().id if season.champion else None
    return Overview(
        code=season.code,
        name=season.name,
        is_closed=season.is_closed,
        champion=next((row for row in table if row.knight == champion), None),
        table=table,
        houses=_houses(versions),
        race=_race(versions),
        past=[each for each in reversed(evenings) if each.phase == Phase.DONE],
        coming=[each for each in evenings if each.phase != Phase.DONE],
    )


def after_night(season_code: str | None, code: str) -> tuple[str, tuple[Row, ...]]:
    """The season's name, and its table as this tourney left it."""
    season = Season.objects.filter(code=season_code or "").first()
    versions = season_table.finished(season) if season else ()
    codes = [each for each, _ in versions]
    if season is None or code not in codes:
        return "", ()
    return season.name, season_table.table(versions[: codes.index(code) + 1])


def of_host(host_id: int) -> QuerySet[Season]:
    return Season.objects.filter(host_id=host_id).order_by("is_closed", "-created_at")


def choices(host_id: int, chosen: str | None) -> dict[str, str]:
    """For a tourney's settings."""
    return {each.code: each.name for each in of_host(host_id) if not each.is_closed or each.code == chosen}
