"""A host's roll of knights. Each entry of a real tourney is one of them, on one night."""

from typing import Any

from django.conf import settings
from django.db import models

from tilts.fields.entries import SignUp

from .jouster import Jouster
from .tourney import Kind, Tourney, new_id

NAMING = ("name", "house", "arms")  # these have columns, and the rest are among the `particulars`
# The fields of an entry that go with a knight from night to night.
CARRIED = (*SignUp.model_fields, "armour_save")


def with_house(name: str, house: str) -> str:
    return f"{name} ({house})" if house else name


class KnightState(models.TextChoices):
    ACTIVE = "active"
    RETIRED = "retired"
    MERGED = "merged"  # has no entries, and is kept so that the two can be parted
    DELETED = "deleted"  # nameless, and kept so that other knights' results still add up


class LastingKnight(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    mark = models.CharField(max_length=32, default=new_id, db_index=True)  # what archives know them by, on any site
    state = models.CharField(max_length=10, choices=KnightState, default=KnightState.ACTIVE)

    name = models.CharField(max_length=120)
    house = models.CharField(max_length=120, blank=True)
    arms = models.CharField(max_length=60)
    particulars = models.JSONField(default=dict)

    generation = models.PositiveIntegerField(default=0)  # of the knight's own private link
    ended_links = models.JSONField(default=dict)  # for an entry's id, its link's generation that no longer proves them
    outlives_entries = models.BooleanField(default=False)  # rode in a tourney that has since been deleted

    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    brought = models.JSONField(default=list)  # the ids of the entries that were theirs before the merging

    @property
    def label(self) -> str:
        return with_house(self.name, self.house)

    @property
    def likeness(self) -> dict[str, Any]:
        """What their next entry begins with."""
        return {name: getattr(self, name) for name in NAMING} | dict(self.particulars)

    def take_on(self, likeness: dict[str, Any]) -> None:
        for name, value in likeness.items():
            if name in NAMING:
                setattr(self, name, value)
            else:
                self.particulars[name] = value

    def as_merged(self) -> "LastingKnight":
        """The knight that they now are: themself, unless they were merged into another."""
        return self.merged_into.as_merged() if self.merged_into else self


def roll_of(host_id: int) -> models.QuerySet[LastingKnight]:
    return LastingKnight.objects.filter(host_id=host_id, state__in=(KnightState.ACTIVE, KnightState.RETIRED))


def counted_tourneys() -> models.QuerySet[Tourney]:
    """Those whose titles and results go on a knight's record."""
    return Tourney.objects.filter(kind=Kind.TOURNEY, is_copy=False)


def counted_entries(knight_ids: list[str]) -> models.QuerySet[Jouster]:
    """Theirs in `counted_tourneys`, asked so that the database begins with these knights, and not every tourney."""
    return Jouster.objects.filter(knight_id__in=knight_ids, tourney__is_copy=False, tourney__limbo_until=None)


def titles_won(knight_ids: list[str]) -> models.QuerySet[Jouster]:
    """The latest first."""
    return counted_entries(knight_ids).filter(tourney__champion_id=models.F("id")).order_by("-tourney__created_at")


def virtues_by_knight(knight_ids: list[str], but: str = "") -> dict[str, list[str]]:
    """Those earned, the latest first, leaving out the tourney whose code is `but`."""
    won = titles_won(knight_ids).exclude(tourney__virtue="").exclude(tourney_id=but)
    earned: dict[str, list[str]] = {each: [] for each in knight_ids}
    for knight_id, virtue in won.values_list("knight_id", "tourney__virtue"):
        if virtue not in earned[knight_id]:
            earned[knight_id].append(virtue)
    return earned


def earned_virtues(knight_id: str, but: str = "") -> list[str]:
    return virtues_by_knight([knight_id], but)[knight_id]
