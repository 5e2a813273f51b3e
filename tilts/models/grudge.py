from django.db import models

from .tourney import CODE_LENGTH, Part


class GrudgeState(models.TextChoices):
    ASKED = "asked"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    YIELDED = "yielded"  # one of the two gave it up or is back in the lists, or the host has stopped grudge matches
    OVER = "over"  # fought, lapsed, or taken back


class Grudge(Part):
    """A knight's latest challenge. The match is a practice of its own, so the tourney's records never hear of it."""

    challenger_id = models.CharField(max_length=16)
    rival_id = models.CharField(max_length=16)
    state = models.CharField(max_length=10, choices=GrudgeState, default=GrudgeState.ASKED)
    match = models.CharField(max_length=CODE_LENGTH, blank=True)  # its code, once accepted
    accepted_at = models.FloatField(default=0)

    @property
    def knights(self) -> tuple[str, str]:
        return self.challenger_id, self.rival_id

    @property
    def is_open(self) -> bool:
        return self.state in (GrudgeState.ASKED, GrudgeState.ACCEPTED)
