"""The crowd's part in a night. Thousands may take part, so only the `Leaderboard` is in a `Night` and its versions."""

from django.db import models
from django.db.models import Q

from .bout import Bout
from .tourney import Part, Tourney, new_id

PICKER_LIMIT = 10_000
FAN_LIMIT = 50_000


class NameState(models.TextChoices):
    WAITING = "waiting"  # for the host's approval
    SHOWN = "shown"
    STRUCK = "struck"


class Picker(models.Model):
    """A spectator who has given a name, or a knight who has made a pick."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    tourney = models.ForeignKey(Tourney, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()  # in order of arrival, from 1
    jouster_id = models.CharField(max_length=16, blank=True)  # a knight goes by the name of their entry
    name = models.CharField(max_length=120, blank=True)
    name_folded = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=NameState, default=NameState.SHOWN)
    origin = models.CharField(max_length=16, blank=True)  # a digest of the address that they came from
    points = models.IntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tourney", "number"], name="one_picker_per_number"),
            models.UniqueConstraint(fields=["jouster_id"], condition=~Q(jouster_id=""), name="one_picker_per_knight"),
        ]
        indexes = [
            models.Index(fields=["tourney", "name_folded"], name="pickers_by_name"),
            models.Index(fields=["tourney", "jouster_id"], name="pickers_by_knight"),
        ]


class Pick(models.Model):
    bout = models.ForeignKey(Bout, models.CASCADE, related_name="+", db_index=False)
    picker = models.ForeignKey(Picker, models.CASCADE, related_name="+")
    jouster_id = models.CharField(max_length=16)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bout", "picker"], name="one_pick_each")]


class Fan(models.Model):
    """Somebody who has cheered a knight, however often."""

    tourney = models.ForeignKey(Tourney, models.CASCADE, related_name="+", db_index=False)
    jouster_id = models.CharField(max_length=16)
    who = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tourney", "jouster_id", "who"], name="one_fan_each")]


class Leaderboard(Part):
    """What the screens show of all this. A tourney has one from its first picker on, or from its end."""

    leaders = models.JSONField(default=list)  # the best few pickers' columns
    level_at_top = models.PositiveIntegerField(default=0)
    scorings = models.PositiveIntegerField(default=0)  # rises whenever pickers should ask again how they stand
    favourite = models.CharField(max_length=16, blank=True)  # the knight with the most fans, at the end
    fans = models.PositiveIntegerField(default=0)
