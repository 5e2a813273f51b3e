"""A host's named runs of tourneys, and their roll of honour's public address. Both are unlisted, like a tourney."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from .roll import LastingKnight, counted_tourneys
from .tourney import CODE_LENGTH, Tourney, held_at, new_code


class Season(models.Model):
    """A tourney belongs to it by its `season` setting."""

    code = models.CharField(primary_key=True, max_length=CODE_LENGTH, default=new_code)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=120)
    created_at = models.DateTimeField(default=timezone.now)
    is_closed = models.BooleanField(default=False)
    champion = models.ForeignKey(LastingKnight, models.SET_NULL, null=True, related_name="+")

    def tourneys(self) -> models.QuerySet[Tourney]:
        return in_order_held(counted_tourneys().filter(host_id=self.host_id, chosen__season=self.code))


class PublicHonours(models.Model):
    host = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    code = models.CharField(primary_key=True, max_length=CODE_LENGTH, default=new_code)


def in_order_held(tourneys: models.QuerySet[Tourney]) -> models.QuerySet[Tourney]:
    return tourneys.order_by(held_at(), "code")
