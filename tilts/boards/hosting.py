"""What a host sees across their tourneys, and what the front page lists."""

from collections import Counter
from datetime import datetime
from typing import Literal, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone

from tilts import wording
from tilts.models import ApiKey, Cohost, Invitation, Kind, Tourney
from tilts.models.hosts import Guest, Tiding, owner_id
from tilts.models.night import Night
from tilts.models.roll import counted_tourneys

from .paging import Page, page_of

TIDINGS_SHOWN = 5
PAST_CHAMPIONS = 200
Standing = Literal["owner", "host", "cohost"]


class Account(NamedTuple):
    id: str
    name: str
    standing: Standing
    tourneys: int


class Listing(NamedTuple):
    code: str
    name: str
    kind: str
    phase: str
    starts_at: datetime | None
    created_at: datetime
    is_copy: bool
    champion: str | None
    arms: str | None


class PastChampion(NamedTuple):
    id: str
    name: str
    tourney: str
    virtue: str


class ShownTiding(NamedTuple):
    text: str
    at: datetime


def _listings(tourneys: QuerySet[Tourney], page: int) -> Page[Listing]:
    own = ("code", "name", "kind", "phase", "starts_at", "created_at", "is_copy")
    found = page_of(tourneys.order_by("-created_at").values_list(*own, "champion__name", "champion__arms"), page)
    return Page([Listing(*row) for row in found.rows], page, found.more)


def listed() -> list[Listing]:
    return _listings(Tourney.objects.filter(listed=True), 0).rows


def hosted_by(host_id: int, page: int) -> Page[Listing]:
    shared = list(Cohost.objects.filter(host_id=host_id).values_list("tourney_id", flat=True))
    return _listings(Tourney.objects.filter(Q(host_id=host_id) | Q(code__in=shared)).exclude(kind=Kind.PRACTICE), page)


def past_champions(host_id: int) -> list[PastChampion]:
    won = counted_tourneys().filter(host_id=host_id, champion__isnull=False).order_by("-created_at")
    rows = won.values_list("champion_id", "champion__name", "name", "virtue")
    return [PastChampion(*row) for row in rows[:PAST_CHAMPIONS]]


def api_keys(host_id: int) -> QuerySet[ApiKey]:
    return ApiKey.objects.filter(host_id=host_id).order_by("created_at")


def invitations(host_id: int, code: str | None = None) -> QuerySet[Invitation]:
    return Invitation.objects.filter(sender_id=host_id, tourney_id=code, expires_at__gt=timezone.now())


def cohosts(code: str) -> list[tuple[str, str]]:
    return list(Cohost.objects.filter(tourney_id=code).order_by("number").values_list("id", "host__username"))


def standing(host_id: int) -> Standing:
    return _standings().get(host_id, "host")


def _standings() -> dict[int | None, Standing]:
    """Of all who are not plain hosts."""
    guests = Guest.objects.values_list("host_id", flat=True)
    return {**dict.fromkeys(guests, "cohost"), owner_id(): "owner"}


def accounts() -> list[Account]:
    made = Counter(Tourney.objects.filter(kind=Kind.TOURNEY).values_list("host_id", flat=True))
    standings = _standings()
    hosts = User.objects.order_by("pk")
    return [Account(str(host.pk), host.username, standings.get(host.pk, "host"), made[host.pk]) for host in hosts]


def tidings(night: Night | None) -> list[ShownTiding]:
    """The latest for one tourney's hosts or, with None, for the site's owner."""
    latest = Tiding.objects.filter(tourney_id=night.code if night else None).order_by("-id")[:TIDINGS_SHOWN]
    return [ShownTiding(wording.tiding_text(each, night), each.at) for each in latest]
