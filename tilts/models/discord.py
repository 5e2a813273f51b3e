"""Where a tourney is posted, and what has been. None of it is in a `Night`, so no board or archive can show it."""

from django.conf import settings
from django.db import models

from .jouster import Jouster
from .tourney import Tourney


class Webhook(models.Model):
    webhook_id = models.CharField(max_length=20)
    token = models.CharField(max_length=200, blank=True)  # the secret; erased when posting stops
    thread_id = models.CharField(max_length=20, blank=True)

    class Meta:
        abstract = True


class UsualWebhook(Webhook):
    """The last that a host pasted, which their later tourneys begin with."""

    host = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")


class DiscordChannel(Webhook):
    tourney = models.OneToOneField(Tourney, models.CASCADE, related_name="+")
    forum_thread_id = models.CharField(max_length=20, blank=True)  # the one opened for this tourney, in a forum
    test_messages = models.PositiveIntegerField(default=0)  # one for each time that the webhook was pasted

    settled = models.TextField(blank=True)  # the state of things that was last posted in full
    settled_at = models.DateTimeField(null=True)
    is_unreachable = models.BooleanField(default=False)

    # One process posts at a time.
    holder = models.CharField(max_length=16, blank=True)
    held_until = models.FloatField(default=0)


class DiscordPost(models.Model):
    channel = models.ForeignKey(DiscordChannel, models.CASCADE, related_name="+")
    key = models.CharField(max_length=60)  # what it tells of
    message_id = models.CharField(max_length=20, blank=True)  # empty if Discord refused it, or somebody deleted it
    text = models.TextField()
    was_refused = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "key"], name="posted_once")]


class DiscordPing(models.Model):
    """A jouster who asked to be pinged when called. It holds for their knight's other nights too."""

    jouster = models.OneToOneField(Jouster, models.CASCADE, primary_key=True, related_name="+")
    user_id = models.CharField(max_length=20)


def pings_of(jouster: Jouster) -> models.QuerySet[DiscordPing]:
    """The latest night's first. There are several only if two knights were merged."""
    theirs = models.Q(jouster_id=jouster.id)
    if jouster.knight_id:
        theirs |= models.Q(jouster__knight_id=jouster.knight_id)
    return DiscordPing.objects.filter(theirs).order_by("-jouster__tourney__created_at")


def discord_id_of(jouster: Jouster) -> str:
    return pings_of(jouster).values_list("user_id", flat=True).first() or ""
