"""A host's roll of knights, as the host sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count
from django.db.models.functions import Coalesce

from tilts.models import Jouster, Kind, LastingKnight, Status, Tourney
from tilts.models.roll import KnightState, counted_entries, roll_of, titles_won
from tilts.rules.names import folded

PAGE = 50
_folded = lru_cache(maxsize=16_384)(folded)


class Line(NamedTuple):
    id: str
    name: str
    house: str
    arms: str
    retired: bool

    @property
    def label(self) -> str:
        return f"{self.name} ({self.house})" if self.house else self.name


class Summary(NamedTuple):
    nights: int
    titles: int
    virtues: list[str]


class Appearance(NamedTuple):
    id: str  # of the entry
    name: str
    house: str
    arms: str
    code: str
    tourney: str
    held_at: datetime
    champion: str | None


@lru_cache(maxsize=8)
def _in_order(rows: tuple[tuple[str, str, str, str, str], ...]) -> tuple[Line, ...]:
    found = [Line(id, name, house, arms, state == KnightState.RETIRED) for id, name, house, arms, state in rows]
    return tuple(sorted(found, key=lambda each: (each.retired, _folded(each.name), _folded(each.house), each.id)))


def lines(host_id: int, search: str = "") -> list[Line]:
    """By name, with the retired last. `search` is any part of a name or a house."""
    found = _in_order(tuple(roll_of(host_id).values_list("id", "name", "house", "arms", "state")))
    if wanted := folded(search):
        return [each for each in found if wanted in _folded(each.name) or wanted in _folded(each.house)]
    return list(found)


def namesakes(shown: list[Line], among: list[Line]) -> set[str]:
    """The ids of those `shown` whose name another knight has too."""
    bearers = Counter(_folded(each.name) for each in among)
    return {each.id for each in shown if bearers[_folded(each.name)] > 1}


def named(name: str, among: list[Line]) -> list[Line]:
    wanted = folded(name)
    return [each for each in among if _folded(each.name) == wanted]


def by_name(knights: Iterable[Line]) -> dict[str, list[Line]]:
    """The key is the folded name."""
    bearers = defaultdict(list)
    for knight in knights:
        bearers[_folded(knight.name)].append(knight)
    return dict(bearers)


def summaries(knights: list[Line]) -> dict[str, Summary]:
    ids = [each.id for each in knights]
    entries = counted_entries(ids).exclude(status=Status.PENDING)
    nights = dict(entries.values_list("knight_id").annotate(Count("id")))
    prizes = defaultdict(list)
    for knight_id, virtue in titles_won(ids).values_list("knight_id", "tourney__virtue"):
        prizes[knight_id].append(virtue)
    return {
        each: Summary(nights.get(each, 0), len(prizes[each]), list(dict.fromkeys(filter(None, prizes[each]))))
        for each in ids
    }


def appearances(knight: LastingKnight) -> list[Appearance]:
    """The latest first, each as the knight looked then."""
    entries = Jouster.objects.filter(knight=knight)
    dated = entries.annotate(held_at=Coalesce("tourney__starts_at", "tourney__created_at")).order_by("-held_at")
    columns = ("id", "name", "house", "arms", "tourney_id", "tourney__name", "held_at", "tourney__champion_id")
    return [Appearance(*row) for row in dated.values_list(*columns)]


def merged_into(knight: LastingKnight) -> list[LastingKnight]:
    return list(LastingKnight.objects.filter(merged_into=knight).order_by("name"))


def past_tourneys(host_id: int, but: str) -> dict[str, str]:
    """The names of the latest, by their codes."""
    tourneys = Tourney.objects.filter(host_id=host_id, kind=Kind.TOURNEY).exclude(code=but).order_by("-created_at")
    return dict(tourneys.values_list("code", "name")[:PAGE])


def knights_of(code: str) -> set[str]:
    entries = Jouster.objects.filter(tourney_id=code, knight__isnull=False)
    fielded = entries.exclude(status__in=(Status.PENDING, Status.HOST_CHAMPION))
    return set(fielded.values_list("knight_id", flat=True))
