from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from .tourney import Part, Tourney, new_id


class Cohost(Part):
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    may_know_all = models.BooleanField(default=False)  # joined before sightings were kept

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tourney", "host"], name="cohost_once")]


class Sighting(models.Model):
    """A jouster's or a giver's private link that a co-host has been shown."""

    cohost = models.ForeignKey(Cohost, models.CASCADE, related_name="+")
    row_id = models.CharField(max_length=16)
    generation = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["cohost", "row_id", "generation"], name="sighted_once")]


class Guest(models.Model):
    """Marks an account that may only co-host: it makes no tourney and invites nobody."""

    host = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")


class Tiding(models.Model):
    """Something that a tourney's hosts should know or, with no tourney, the site's owner."""

    tourney = models.ForeignKey(Tourney, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)


class ApiKey(models.Model):
    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    label = models.CharField(max_length=120)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Invitation(models.Model):
    """To co-host `tourney` or, if it names none, to be a host. Accepting it deletes it."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    sender = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tourney = models.ForeignKey(Tourney, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()


def owner_id() -> int | None:
    """The site's first host."""
    return User.objects.order_by("pk").values_list("pk", flat=True).first()


def is_guest(host_id: int) -> bool:
    return Guest.objects.filter(host_id=host_id).exists()
