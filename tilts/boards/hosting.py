"""What a host sees across their tourneys, and what the front page lists."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from tilts.models import ApiKey, Cohost, Invitation, Kind, Tourney

PAGE = 50


class Listing(NamedTuple):
    code: str
    name: str
    kind: str
    phase: str
    starts_at: datetime | None
    created_at: datetime
    champion: str | None
    arms: str | None


class PastChampion(NamedTuple):
    id: str
    name: str
    tourney: str
    virtue: str


def _listings(tourneys: QuerySet[Tourney], page: int) -> list[Listing]:
    rows = tourneys.order_by("-created_at").values_list(*Listing._fields[:-2], "champion__name", "champion__arms")
    first = PAGE * min(max(page, 0), 100_000)
    return [Listing(*row) for row in rows[first : first + PAGE]]


def listed() -> list[Listing]:
    return _listings(Tourney.objects.filter(listed=True), 0)


def hosted_by(host_id: int, page: int = 0) -> list[Listing]:
    shared = Cohost.objects.filter(host_id=host_id).values("tourney_id")
    return _listings(Tourney.objects.filter(Q(host_id=host_id) | Q(code__in=shared)).exclude(kind=Kind.PRACTICE), page)


def past_champions(host_id: int, but: str = "") -> list[PastChampion]:
    won = Tourney.objects.filter(host_id=host_id, kind=Kind.TOURNEY, champion__isnull=False)
    rows = won.exclude(code=but).order_by("-created_at")
    return [PastChampion(*row) for row in rows.values_list("champion_id", "champion__name", "name", "virtue")[:200]]


def api_keys(host_id: int) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(host_id=host_id).order_by("created_at")


def invitations(host_id: int, code: str | None = None) -> QuerySet[Invitation]:
    return Invitation.objects.filter(sender_id=host_id, tourney_id=code, expires_at__gt=timezone.now())


def cohosts(code: str) -> list[tuple[str, str]]:
    return list(Cohost.objects.filter(tourney_id=code).order_by("number").values_list("id", "host__username"))
