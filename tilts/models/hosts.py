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


class TidingKind(models.TextChoices):
    """Each label is filled in from a tiding's `details`."""

    COHOST_REMOVED = "cohost_removed", "{host} is no longer a co-host."
    HANDED_OVER = (
        "handed_over",
        "This tourney was {host}'s. The herald, the knights and the givers all need their new links.",
    )
    WENT_BACK = "went_back", "The database was taken back to an earlier time. What was done after that time is gone."
    ENDED_AGAIN = (
        "ended_again",
        "The older data held keys, links or passwords that have since been replaced ({count} in all). "
        "They have been ended again, and do not work.",
    )
    NEW_SECRET = (
        "new_secret",
        "The site's secret, {file}, is missing or empty. "
        "A new one has been made, so every host must log in again and every private link is new.",
    )


class Tiding(models.Model):
    """Something that a tourney's hosts should know or, with no tourney, the site's owner."""

    tourney = models.ForeignKey(Tourney, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=20, blank=True)
    details = models.JSONField(default=dict)
    text = models.TextField(blank=True)  # in their place, in one that was stored as a sentence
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
