"""The roll of honour: one host's champions, and each knight's record across that host's tourneys."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import datetime
from functools import cache, lru_cache
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from tilts.models import Bout, BoutState, By, Jouster, Kind, Tourney
from tilts.models.bout import MELEE
from tilts.rules.names import folded
from tilts.rules.sides import BY_LETTER

T = TypeVar("T")
PAGE = 50
BATCH = 100  # tourneys that are tallied together, and again only when one of them changes


class Page(NamedTuple, Generic[T]):
    rows: list[T]
    number: int  # from 0
    more: bool


class Crowned(NamedTuple):
    id: str
    name: str
    arms: str
    code: str
    tourney: str
    held_at: datetime
    virtue: str
    melee_victor: str | None
    won_melee: bool


class Record(NamedTuple):
    name: str
    arms: str
    tourneys: int
    wins: int
    losses: int
    unhorsings: int
    titles: int


def _tourneys(host_id: int) -> QuerySet[Tourney]:
    return Tourney.objects.filter(host_id=host_id, kind=Kind.TOURNEY)


def _span(page: int) -> slice:
    """One row more than a page, which tells whether another follows."""
    first = PAGE * min(max(page, 0), 100_000)
    return slice(first, first + PAGE + 1)


def champions(host_id: int, page: int = 0) -> Page[Crowned]:
    """The latest first."""
    won = _tourneys(host_id).filter(champion__isnull=False).annotate(held_at=Coalesce("starts_at", "created_at"))
    columns = ("champion_id", "champion__name", "champion__arms", "code", "name", "held_at", "virtue")
    rows = list(won.order_by("-held_at", "code").values_list(*columns, named=True)[_span(page)])
    melees = Bout.objects.filter(tourney_id__in=[row.code for row in rows], key=MELEE, state=BoutState.DONE)
    victors = {code: victor for code, *victor in melees.values_list("tourney_id", "winner_id", "winner__name")}
    crowned = []
    for row in rows[:PAGE]:
        victor_id, victor = victors.get(row.code, (None, None))
        crowned.append(Crowned._make((*row, victor, victor_id == row.champion_id)))
    return Page(crowned, page, len(rows) > PAGE)


def _matcher(host_id: int) -> Callable[[str], str]:
    """From a name to a key that is the same for names that look alike, and for those that the host has joined."""
    joined: dict[str, str] = {}

    def key_of(name: str) -> str:
        key = folded(name)
        while key in joined:
            key = joined[key]
        return key

    confirmed = Jouster.objects.filter(tourney__in=_tourneys(host_id)).exclude(same_as="")
    champion = Subquery(Jouster.objects.filter(id=OuterRef("same_as")).values("name"))
    for name, once in confirmed.annotate(once=champion).values_list("name", "once").distinct():
        if once and key_of(name) != key_of(once):
            joined[key_of(name)] = key_of(once)
    return cache(key_of)


@lru_cache(maxsize=256)
def _tally_batch(versions: tuple[tuple[str, int], ...]) -> list[tuple[str, str, Counter[str]]]:
    """Each name in these tourneys, in order of its last appearance, with its arms and what it did."""
    codes = [code for code, _ in versions]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    last_borne: dict[str, str] = {}

    a, b = (Exists(Bout.objects.filter(state=BoutState.DONE, **{letter: OuterRef("id")})) for letter in BY_LETTER)
    rode = Jouster.objects.filter(a | b, tourney__in=codes)
    entries = rode.values_list("name", "arms").annotate(Count("id"), last=Max("tourney__created_at"))
    for name, arms, count, _ in entries.order_by("last", "name"):
        tallies[name]["tourneys"] += count
        last_borne.pop(name, None)
        last_borne[name] = arms

    fought = Bout.objects.filter(tourney__in=codes, state=BoutState.DONE).exclude(by__in=(By.BYE, By.WALKOVER))
    for letter in BY_LETTER:
        won = Q(winner=F(letter))
        felled = won & Q(by__in=(By.UNHORSED, By.WOUNDS))
        sides = fought.values_list(f"{letter}__name")
        counted = sides.annotate(met=Count("id"), wins=Count("id", filter=won), fell=Count("id", filter=felled))
        for name, met, wins, unhorsings in counted:
            tallies[name].update(wins=wins, losses=met - wins, unhorsings=unhorsings)

    for name, titles in Tourney.objects.filter(code__in=codes).values_list("champion__name").annotate(Count("code")):
        tallies[name]["titles"] += titles
    return [(name, arms, tallies[name]) for name, arms in last_borne.items()]


def records(host_id: int, page: int = 0) -> Page[Record]:
    """By titles, then wins. Each knight has the name and arms that they bore last."""
    key_of = _matcher(host_id)
    versions = list(_tourneys(host_id).order_by("created_at").values_list("code", "version"))
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    last_borne: dict[str, tuple[str, str]] = {}
    for first in range(0, len(versions), BATCH):
        for name, arms, tally in _tally_batch(tuple(versions[first : first + BATCH])):
            tallies[key_of(name)].update(tally)
            last_borne[key_of(name)] = name, arms

    def rank(key: str) -> tuple[int, int, int, str]:
        return -tallies[key]["titles"], -tallies[key]["wins"], tallies[key]["losses"], key

    keys = sorted(last_borne, key=rank)[_span(page)]
    rows = [Record(*last_borne[key], *(tallies[key][name] for name in Record._fields[2:])) for key in keys[:PAGE]]
    return Page(rows, page, len(keys) > PAGE)
