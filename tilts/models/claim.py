from django.db import models

from .tourney import Part


class ClaimState(models.TextChoices):
    ASKED = "asked"
    GRANTED = "granted"
    REFUSED = "refused"


class Claim(Part):
    """Somebody's word that a seat, a token or the herald's desk is theirs, from a browser that has no key to it."""

    place = models.CharField(max_length=10)  # "jouster", "giver", "herald", or "knight" of the roll
    row_id = models.CharField(max_length=16, blank=True)  # of the jouster, the token or the knight
    name = models.CharField(max_length=250, blank=True)  # of the knight, who has no row in this tourney
    words = models.CharField(max_length=40)  # shown to the asker and to staff, who compare them
    origin = models.CharField(max_length=16, blank=True)
    state = models.CharField(max_length=10, choices=ClaimState, default=ClaimState.ASKED)
    generation = models.PositiveIntegerField(default=0)  # of the link that it was granted
