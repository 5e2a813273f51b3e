"""The roll of honour: one host's champions, and each knight's record across that host's tourneys."""

from collections import Counter
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from django.db.models import QuerySet

from tilts.models import Bout, BoutState, Jouster, Tourney
from tilts.models.bout import FELLED, MELEE, UNRIDDEN
from tilts.models.roll import KnightState, LastingKnight, counted_tourneys
from tilts.models.seasons import PublicHonours
from tilts.models.tourney import held_at

from .paging import Page, page_of

BATCH = 100  # tourneys that are tallied together, and again only when one of them changes


class Crowned(NamedTuple):
    id: str
    knight: str | None
    name: str
    house: str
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


class _Deeds(NamedTuple):
    """Of some tourneys. Each list has a knight's id once for every time that they did it."""

    tourneys: list[str | None]
    wins: list[str | None]
    losses: list[str | None]
    unhorsings: list[str | None]
    titles: list[str | None]


class _Ranking(NamedTuple):
    knights: list[str]  # the best first
    totals: dict[str, Counter[str | None]]  # by the names of the deeds

    def merit(self, knight_id: str) -> tuple[int, int, int]:
        totals = self.totals
        return -totals["titles"][knight_id], -totals["wins"][knight_id], totals["losses"][knight_id]


def _tourneys(host_id: int) -> QuerySet[Tourney]:
    return counted_tourneys().filter(host_id=host_id)


def champions(host_id: int, page: int = 0) -> Page[Crowned]:
    """The latest first."""
    won = _tourneys(host_id).filter(champion__isnull=False).annotate(held_at=held_at())
    entry = ("champion_id", "champion__knight_id", "champion__name", "champion__house", "champion__arms")
    columns = (*entry, "code", "name", "held_at", "virtue")
    found = page_of(won.order_by("-held_at", "code").values_list(*columns, named=True), page)
    melees = Bout.objects.filter(tourney_id__in=[row.code for row in found.rows], key=MELEE, state=BoutState.DONE)
    victors = {code: victor for code, *victor in melees.values_list("tourney_id", "winner_id", "winner__name")}
    crowned = []
    for row in found.rows:
        victor_id, victor = victors.get(row.code, (None, None))
        crowned.append(Crowned._make((*row, victor, victor_id == row.champion_id)))
    return Page(crowned, page, found.more)


def public_champions(host_id: int, page: int = 0) -> Page[Crowned]:
    """Without the codes and ids that would open an unlisted tourney."""
    found = champions(host_id, page)
    ours = Tourney.objects.filter(code__in=[row.code for row in found.rows], listed=True)
    listed = set(ours.values_list("code", flat=True))
    return found._replace(rows=[row if row.code in listed else row._replace(id="", code="") for row in found.rows])


def public_code(host_id: int) -> str | None:
    return PublicHonours.objects.filter(host_id=host_id).values_list("code", flat=True).first()


@lru_cache(maxsize=256)
def _deeds(versions: tuple[tuple[str, int], ...]) -> _Deeds:
    codes = [code for code, _ in versions]
    knight_of = dict(Jouster.objects.filter(tourney__in=codes).values_list("id", "knight_id"))
    deeds = _Deeds([], [], [], [], [])
    rode = set()
    done = Bout.objects.filter(tourney__in=codes, state=BoutState.DONE)
    for a, b, winner, by in done.values_list("a_id", "b_id", "winner_id", "by"):
        rode |= {a, b}
        if by not in UNRIDDEN:
            deeds.wins.append(knight_of.get(winner))
            deeds.losses.append(knight_of.get(b if winner == a else a))
        if by in FELLED:
            deeds.unhorsings.append(knight_of.get(winner))
    deeds.tourneys.extend(map(knight_of.get, rode))
    crowned = Tourney.objects.filter(code__in=codes).values_list("champion_id", flat=True)
    deeds.titles.extend(map(knight_of.get, crowned))
    return deeds


@lru_cache(maxsize=8)
def _ranking(versions: tuple[tuple[str, int], ...]) -> _Ranking:
    batches = [_deeds(versions[first : first + BATCH]) for first in range(0, len(versions), BATCH)]
    totals = {deed: Counter(chain(*(getattr(batch, deed) for batch in batches))) for deed in _Deeds._fields}
    ranking = _Ranking(sorted(filter(None, totals["tourneys"])), totals)
    ranking.knights.sort(key=ranking.merit)
    return ranking


def records(host_id: int, page: int = 0) -> Page[Record]:
    """By titles, then wins. Each knight has the name and arms that they bear now."""
    versions = tuple(_tourneys(host_id).order_by("created_at").values_list("code", "version"))
    forgotten = set(
        LastingKnight.objects.filter(host_id=host_id, state=KnightState.DELETED).values_list("id", flat=True)
    )
    ranking = _ranking(versions)
    ranked = page_of([each for each in ranking.knights if each not in forgotten], page)
    knights = LastingKnight.objects.filter(id__in=ranked.rows).values("id", "name", "house", "arms")
    rows = []
    for knight in knights:
        figures = {deed: total[knight["id"]] for deed, total in ranking.totals.items()}
        rows.append(Record(knight["id"], knight["name"], knight["house"], knight["arms"], **figures))
    rows.sort(key=lambda row: (ranking.merit(row.knight), row.name.casefold(), row.knight))
    return Page(rows, page, ranked.more)
