"""The roll of honour: one host's champions, and each knight's record across that host's tourneys."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from tilts.models import Bout, BoutState, By, Jouster, Tourney
from tilts.models.bout import MELEE, UNRIDDEN
from tilts.models.roll import KnightState, LastingKnight, counted_tourneys
from tilts.models.seasons import PublicHonours
from tilts.rules.sides import BY_LETTER

T = TypeVar("T")
PAGE = 50
BATCH = 100  # tourneys that are tallied together, and again only when one of them changes
TALLIED = ("tourneys", "wins", "losses", "unhorsings", "titles")


class Page(NamedTuple, Generic[T]):
    rows: list[T]
    number: int  # from 0
    more: bool


class Crowned(NamedTuple):
    id: str
    knight: str | None
    name: str
    arms: str
    code: str
    tourney: str
    held_at: datetime
    virtue: str
    melee_victor: str | None
    won_melee: bool


class Record(NamedTuple):
    knight: str
    name: str
    house: str
    arms: str
    tourneys: int
    wins: int
    losses: int
    unhorsings: int
    titles: int


def _tourneys(host_id: int) -> QuerySet[Tourney]:
    return counted_tourneys().filter(host_id=host_id)


def _span(page: int) -> slice:
    """One row more than a page, which tells whether another follows."""
    first = PAGE * min(max(page, 0), 100_000)
    return slice(first, first + PAGE + 1)


def champions(host_id: int, page: int = 0) -> Page[Crowned]:
    """The latest first."""
    won = _tourneys(host_id).filter(champion__isnull=False).annotate(held_at=Coalesce("starts_at", "created_at"))
    entry = ("champion_id", "champion__knight_id", "champion__name", "champion__arms")
    columns = (*entry, "code", "name", "held_at", "virtue")
    rows = list(won.order_by("-held_at", "code").values_list(*columns, named=True)[_span(page)])
    melees = Bout.objects.filter(tourney_id__in=[row.code for row in rows], key=MELEE, state=BoutState.DONE)
    victors = {code: victor for code, *victor in melees.values_list("tourney_id", "winner_id", "winner__name")}
    crowned = []
    for row in rows[:PAGE]:
        victor_id, victor = victors.get(row.code, (None, None))
        crowned.append(Crowned._make((*row, victor, victor_id == row.champion_id)))
    return Page(crowned, page, len(rows) > PAGE)


def public_champions(host_id: int, page: int = 0) -> Page[Crowned]:
    """Without the codes and ids that would open an unlisted tourney."""
    found = champions(host_id, page)
    ours = Tourney.objects.filter(code__in=[row.code for row in found.rows], listed=True)
    listed = set(ours.values_list("code", flat=True))
    return found._replace(rows=[row if row.code in listed else row._replace(id="", code="") for row in found.rows])


def public_code(host_id: int) -> str | None:
    return PublicHonours.objects.filter(host_id=host_id).values_list("code", flat=True).first()


@lru_cache(maxsize=256)
def _tally_batch(versions: tuple[tuple[str, int], ...]) -> dict[str, Counter[str]]:
    """What each lasting knight did in these tourneys."""
    codes = [code for code, _ in versions]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)

    a, b = (Exists(Bout.objects.filter(state=BoutState.DONE, **{letter: OuterRef("id")})) for letter in BY_LETTER)
    rode = Jouster.objects.filter(a | b, tourney__in=codes)
    for knight_id, count in rode.values_list("knight_id").annotate(Count("id")):
        tallies[knight_id]["tourneys"] += count

    fought = Bout.objects.filter(tourney__in=codes, state=BoutState.DONE).exclude(by__in=UNRIDDEN)
    for letter in BY_LETTER:
        won = Q(winner=F(letter))
        felled = won & Q(by__in=(By.UNHORSED, By.WOUNDS))
        sides = fought.values_list(f"{letter}__knight_id")
        counted = sides.annotate(met=Count("id"), wins=Count("id", filter=won), fell=Count("id", filter=felled))
        for knight_id, met, wins, unhorsings in counted:
            tallies[knight_id].update(wins=wins, losses=met - wins, unhorsings=unhorsings)

    crowned = Tourney.objects.filter(code__in=codes).values_list("champion__knight_id")
    for knight_id, titles in crowned.annotate(Count("code")):
        tallies[knight_id]["titles"] += titles
    return dict(tallies)


def _merit(tally: Counter[str]) -> tuple[int, int, int]:
    return -tally["titles"], -tally["wins"], tally["losses"]


@lru_cache(maxsize=8)
def _ranked(versions: tuple[tuple[str, int], ...]) -> list[tuple[str, Counter[str]]]:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for first in range(0, len(versions), BATCH):
        for knight_id, tally in _tally_batch(versions[first : first + BATCH]).items():
            tallies[knight_id].update(tally)
    rode = [(knight_id, tally) for knight_id, tally in tallies.items() if knight_id and tally["tourneys"]]
    return sorted(rode, key=lambda each: (_merit(each[1]), each[0]))


def records(host_id: int, page: int = 0) -> Page[Record]:
    """By titles, then wins. Each knight has the name and arms that they bear now."""
    versions = tuple(_tourneys(host_id).order_by("created_at").values_list("code", "version"))
    forgotten = set(
        LastingKnight.objects.filter(host_id=host_id, state=KnightState.DELETED).values_list("id", flat=True)
    )
    ranked = [each for each in _ranked(versions) if each[0] not in forgotten][_span(page)]
    tallies = dict(ranked[:PAGE])
    knights = LastingKnight.objects.filter(id__in=tallies).values_list("id", "name", "house", "arms")
    rows = [
        Record(id, name, house, arms, *(tallies[id][each] for each in TALLIED)) for id, name, house, arms in knights
    ]
    rows.sort(key=lambda row: (_merit(tallies[row.knight]), row.name.casefold(), row.knight))
    return Page(rows, page, len(ranked) > PAGE)
