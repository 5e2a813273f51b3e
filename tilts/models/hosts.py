from django.conf import settings
from django.db import models
from django.utils import timezone

from .tourney import Part, Tourney, new_id


class Cohost(Part):
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tourney", "host"], name="cohost_once")]


class ApiKey(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    label = models.CharField(max_length=120)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Invitation(models.Model):
    """To be a host, and a co-host of `tourney` if it names one. Accepting it deletes it."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tourney = models.ForeignKey(Tourney, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
