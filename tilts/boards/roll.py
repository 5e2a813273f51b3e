"""A host's roll of knights, as the host sees it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from tilts.models import Jouster, Kind, LastingKnight, Status, Tourney
from tilts.models.roll import KnightState, counted_entries, roll_of, with_house
from tilts.models.tourney import held_at
from tilts.rules.names import folded

from .paging import PAGE

_folded = lru_cache(maxsize=16_384)(folded)


class Line(NamedTuple):
    id: str
    name: str
    house: str
    arms: str
    retired: bool

    @property
    def label(self) -> str:
        return with_house(self.name, self.house)


class PastNight(NamedTuple):
    name: str
    held_at: datetime


class Summary(NamedTuple):
    nights: int
    titles: int
    virtues: list[str]
    latest: PastNight | None  # which tells apart those of one name and house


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


def _past_nights(tourneys: QuerySet[Tourney]) -> dict[str, PastNight]:
    """By their codes."""
    rows = tourneys.values_list("code", "name", held_at())
    return {code: PastNight(name, when) for code, name, when in rows}


def summaries(knights: Iterable[Line]) -> dict[str, Summary]:
    codes: dict[str, list[str]] = {each.id: [] for each in knights}  # of their nights, the latest first
    prizes = defaultdict(list)
    entries = counted_entries(list(codes)).exclude(status=Status.PENDING).order_by("-tourney__created_at")
    columns = ("id", "knight_id", "tourney_id", "tourney__champion_id", "tourney__virtue")
    for entry_id, knight_id, code, champion_id, virtue in entries.values_list(*columns):
        codes[knight_id].append(code)
        if entry_id == champion_id:
            prizes[knight_id].append(virtue)
    latest = _past_nights(Tourney.objects.filter(code__in={each[0] for each in codes.values() if each}))
    found = {}
    for knight_id, theirs in codes.items():
        virtues = list(dict.fromkeys(filter(None, prizes[knight_id])))
        last_night = latest.get(theirs[0]) if theirs else None
        found[knight_id] = Summary(len(theirs), len(prizes[knight_id]), virtues, last_night)
    return found


def entered_beside(knight: LastingKnight, others: list[Line]) -> set[str]:
    """The ids of those who have been in one tourney with this knight, and so are somebody else."""
    nights = Jouster.objects.filter(knight=knight).values("tourney_id")
    beside = Jouster.objects.filter(knight_id__in=[each.id for each in others], tourney_id__in=nights)
    return set(beside.values_list("knight_id", flat=True))


def appearances(knight: LastingKnight, most: int | None = None) -> list[Appearance]:
    """The latest first, each as the knight looked then."""
    entries = Jouster.objects.filter(knight=knight)
    dated = entries.annotate(held_at=held_at("tourney__")).order_by("-held_at")
    columns = ("id", "name", "house", "arms", "tourney_id", "tourney__name", "held_at", "tourney__champion_id")
    return [Appearance(*row) for row in dated.values_list(*columns)[:most]]


def merged_into(knight: LastingKnight) -> list[LastingKnight]:
    return list(LastingKnight.objects.filter(merged_into=knight).order_by("name"))


def past_tourneys(host_id: int, but: str) -> dict[str, PastNight]:
    """The latest that have any knights."""
    has_knights = Exists(Jouster.objects.filter(tourney=OuterRef("code"), knight__isnull=False))
    tourneys = Tourney.objects.filter(has_knights, host_id=host_id, kind=Kind.TOURNEY).exclude(code=but)
    return _past_nights(tourneys.order_by("-created_at")[:PAGE])


def knights_of(code: str) -> set[str]:
    entries = Jouster.objects.filter(tourney_id=code, knight__isnull=False)
    fielded = entries.exclude(status__in=(Status.PENDING, Status.HOST_CHAMPION))
    return set(fielded.values_list("knight_id", flat=True))
