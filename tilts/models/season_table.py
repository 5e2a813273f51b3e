"""A season's table. It is added up from its tourneys' stored places, so a correction to one corrects it."""

import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from tilts.fields.options import stored_format
from tilts.rules import seasons
from tilts.rules.draws import FORMATS
from tilts.rules.names import folded
from tilts.rules.ranks import shared_ranks

from .bout import UNRIDDEN, Bout, BoutState
from .jouster import Jouster, Status
from .seasons import Season
from .statements import in_batches
from .tourney import Phase, Tourney

NIGHTS_KEPT = 5000
READ_AT_ONCE = 200

Version = tuple[str, int]  # a tourney's code and version


class KnightsNight(NamedTuple):
    """One knight's night."""

    knight: str
    name: str
    house: str
    is_war: bool  # where the house may be only the side that they took
    arms: str
    place: int | None
    points: int
    wins: int
    is_champion: bool


class Row(NamedTuple):
    knight: str
    rank: int
    name: str
    house: str
    arms: str
    points: int
    titles: int
    wins: int
    nights: int


_kept: OrderedDict[Version, tuple[KnightsNight, ...]] = OrderedDict()
_keeping = threading.Lock()


def _results(tourney: Any, entries: list[Any], bouts: list[Any]) -> tuple[KnightsNight, ...]:
    entries = [each for each in entries if each.status not in (Status.DISQUALIFIED, Status.HOST_CHAMPION)]
    champion = tourney.champion_id
    placed = seasons.places({tourney.seats[row["seat"]]: row["rank"] for row in tourney.places}, champion)
    rode = {knight for bout in bouts for knight in (bout.a_id, bout.b_id)}
    wins = Counter(bout.winner_id for bout in bouts)
    houses = {each.id: folded(each.house) for each in entries if each.id in placed or each.id in rode}
    is_war = FORMATS[stored_format(tourney.chosen)].between_houses
    if not is_war:
        points = seasons.by_place(placed, champion, rode)
    elif champion in houses:
        points = seasons.of_war(houses, champion)
    else:
        points = dict.fromkeys(rode, seasons.TAKING_PART)
    return tuple(
        KnightsNight(
            knight=each.knight_id,
            name=each.name,
            house=each.house,
            is_war=is_war,
            arms=each.arms,
            place=placed.get(each.id),
            points=points.get(each.id, 0),
            wins=wins[each.id],
            is_champion=each.id == champion,
        )
        for each in entries
        if each.knight_id and each.id in houses
    )


def _read(codes: list[str]) -> dict[str, tuple[KnightsNight, ...]]:
    entries = defaultdict(list)
    columns = ("id", "tourney_id", "knight_id", "name", "house", "arms", "status")
    for entry in Jouster.objects.filter(tourney_id__in=codes).values_list(*columns, named=True):
        entries[entry.tourney_id].append(entry)
    bouts = defaultdict(list)
    ridden = Bout.objects.filter(tourney_id__in=codes, state=BoutState.DONE).exclude(by__in=UNRIDDEN)
    for bout in ridden.values_list("tourney_id", "a_id", "b_id", "winner_id", named=True):
        bouts[bout.tourney_id].append(bout)
    tourneys = Tourney.objects.filter(code__in=codes)
    return {
        each.code: _results(each, entries[each.code], bouts[each.code])
        for each in tourneys.values_list("code", "champion_id", "seats", "places", "chosen", named=True)
    }


def results(versions: Sequence[Version]) -> list[tuple[KnightsNight, ...]]:
    """Of finished tourneys. Each is read again only when it has changed."""
    found = {version: _kept.get(version) for version in versions}
    missing = [version for version, known in found.items() if known is None]
    for batch in in_batches(missing, READ_AT_ONCE):
        read = _read([code for code, _ in batch])
        with _keeping:
            for code, version in batch:
                found[code, version] = _kept[code, version] = read.get(code, ())
            while len(_kept) > NIGHTS_KEPT:
                _kept.popitem(last=False)
    return [found[version] or () for version in versions]


def finished(season: Season) -> tuple[Version, ...]:
    return tuple(season.tourneys().filter(phase=Phase.DONE).values_list("code", "version"))


@lru_cache(maxsize=32)
def table(versions: tuple[Version, ...]) -> tuple[Row, ...]:
    """By points, then titles, then bouts won. A knight looks as they did on their latest of these nights."""
    by_knight: dict[str, list[KnightsNight]] = defaultdict(list)
    for night in results(versions):
        for result in night:
            by_knight[result.knight].append(result)
    rows = [_row(nights) for nights in by_knight.values()]
    rows.sort(key=lambda row: (_merit(row), row.name.casefold(), row.knight))
    ranks = shared_ranks(map(_merit, rows))
    return tuple(row._replace(rank=rank) for row, rank in zip(rows, ranks, strict=True))


def _merit(row: Row) -> tuple[int, int, int]:
    return -row.points, -row.titles, -row.wins


def _row(nights: list[KnightsNight]) -> Row:
    latest = nights[-1]
    return Row(
        knight=latest.knight,
        rank=0,
        name=latest.name,
        house=next((each.house for each in reversed(nights) if not each.is_war), nights[0].house),
        arms=latest.arms,
        points=sum(each.points for each in nights),
        titles=sum(each.is_champion for each in nights),
        wins=sum(each.wins for each in nights),
        nights=len(nights),
    )
