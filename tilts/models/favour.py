from django.db import models
from django.db.models import Q

from .jouster import Jouster
from .tourney import Part

FAVOUR_LIMIT = 2000  # of sales, and again of requests that were never paid


class FavourState(models.TextChoices):
    ASKED = "asked", "Asked for"
    SOLD = "sold", "With its giver"
    OFFERED = "offered", "Offered"
    WORN = "worn", "Worn"
    VOID = "void", "Void"
    REFUNDED = "refunded", "Refunded"


BORNE = (FavourState.OFFERED, FavourState.WORN)
PAID = (FavourState.SOLD, *BORNE)
CANCELLED = (FavourState.VOID, FavourState.REFUNDED)


class Favour(Part):
    """A token, from a spectator's request for it to the knight who wears it. One row is one line of the ledger."""

    giver = models.CharField(max_length=120)
    giver_folded = models.TextField()
    generation = models.PositiveIntegerField(default=0)  # of the giver's private link
    state = models.CharField(max_length=10, choices=FavourState, default=FavourState.ASKED)
    price = models.PositiveIntegerField(default=0)
    currency = models.CharField(max_length=80, blank=True)
    origin = models.CharField(max_length=16, blank=True)  # a digest of the address that it was asked for from
    sold_at = models.DateTimeField(null=True)
    description = models.CharField(max_length=120, blank=True)
    bearer = models.ForeignKey(Jouster, models.RESTRICT, null=True, related_name="+")  # offered to, or worn by
    came_back = models.JSONField(default=dict)  # the happening that last returned it to its giver
    returned = models.CharField(max_length=280, blank=True)  # the same in words, from release 0.1

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tourney", "giver_folded"], condition=~Q(state__in=CANCELLED), name="one_token_per_giver"
            ),
            models.UniqueConstraint(fields=["bearer"], condition=Q(state="worn"), name="one_token_per_jouster"),
            models.CheckConstraint(condition=~Q(state__in=PAID) | Q(sold_at__isnull=False), name="only_sold_tokens"),
            models.CheckConstraint(
                condition=Q(state__in=BORNE, bearer__isnull=False) | (~Q(state__in=BORNE) & Q(bearer=None)),
                name="a_bearer_only_once_offered",
            ),
        ]
