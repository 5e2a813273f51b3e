from django.db import models

from .tourney import Part


class ClaimState(models.TextChoices):
    ASKED = "asked"
    GRANTED = "granted"
    REFUSED = "refused"


class Claim(Part):
    """Somebody's word that a seat, a token, the desk or a picker's name is theirs, from a browser with no key to it."""

    place = models.CharField(max_length=10)  # "jouster", "giver", "herald", "spectator", or "knight" of the roll
    row_id = models.CharField(max_length=16, blank=True)  # of the jouster, the token, the picker or the knight
    name = models.CharField(max_length=250, blank=True)  # of the knight or the picker, who is not in a `Night`
    words = models.CharField(max_length=40)  # shown to the asker and to staff, who compare them
    origin = models.CharField(max_length=16, blank=True)
    state = models.CharField(max_length=10, choices=ClaimState, default=ClaimState.ASKED)
    generation = models.PositiveIntegerField(default=0)  # of the link that it was granted

    @property
    def is_spectators(self) -> bool:
        """A spectator's link is never replaced, so such a claim has no generation."""
        return self.place == "spectator"
