import secrets
from functools import lru_cache

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone
from pydantic_core import from_json, to_json

from tilts.fields.options import Options

from .shared_rows import SharedRow

# No vowels, so that no word is spelt, and nothing that looks like something else.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ23456789"
CODE_LENGTH = 8


def held_at(through: str = "") -> Coalesce:
    """For a query: when a tourney was to start, or else when it was made. `through` is a path, such as "tourney__"."""
    return Coalesce(f"{through}starts_at", f"{through}created_at")


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def new_id() -> str:
    return secrets.token_hex(8)


class Kind(models.TextChoices):
    TOURNEY = "tourney"
    FRIENDLY = "friendly"
    PRACTICE = "practice"


class Phase(models.TextChoices):
    PAGEANT = "pageant", "The Pageant"
    TILT = "tilt", "The Tilt"
    MELEE = "melee", "The Melee"
    DONE = "done", "The honours"


class EarlyEnding(models.TextChoices):
    """How the host ended a tourney before its last bout."""

    UNCROWNED = "uncrowned"
    LEADER_CROWNED = "leader_crowned"


class Posting(models.TextChoices):
    """Whether a tourney is posted to Discord."""

    OFF = "off"
    ON = "on"
    GONE = "gone"  # its webhook was deleted


@lru_cache(maxsize=256)
def _options(chosen: bytes) -> Options:
    return Options.stored(from_json(chosen))


class _OutOfLimbo(models.Manager["Tourney"]):
    def get_queryset(self) -> models.QuerySet["Tourney"]:
        return super().get_queryset().filter(limbo_until=None)


class Tourney(SharedRow):
    code = models.CharField(primary_key=True, max_length=CODE_LENGTH, default=new_code)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    name = models.CharField(max_length=120)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TOURNEY, db_index=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")  # of a practice
    chosen = models.JSONField(default=dict)  # read through `options`
    listed = models.BooleanField(default=False)
    starts_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    is_copy = models.BooleanField(default=False)  # imported beside its original, and so on no knight's record
    herald_generation = models.PositiveIntegerField(default=0)
    discord = models.CharField(max_length=10, choices=Posting, default=Posting.OFF)

    phase = models.CharField(max_length=10, choices=Phase, default=Phase.PAGEANT)
    signups_open = models.BooleanField(default=True)
    check_in_open = models.BooleanField(null=True)  # null until the host says, or the start draws near
    presenting = models.ForeignKey("Jouster", models.SET_NULL, null=True, related_name="+")
    seats = models.JSONField(default=list)  # who holds each seat of the draw, top seed first; null for a bye
    field_before_draw = models.JSONField(default=list)  # who held the places, for when a draw is taken back
    hand_seeding = models.JSONField(default=list)  # the last order that the host chose
    tie_breaks = models.JSONField(default=list)  # [seats tied, the seat that the lots chose or null for a ride-off]
    champion = models.ForeignKey("Jouster", models.SET_NULL, null=True, related_name="+")
    runner_up = models.ForeignKey("Jouster", models.SET_NULL, null=True, related_name="+")
    runner_up_fights = models.BooleanField(default=False)  # in the Melee, for a champion who has left
    virtue = models.CharField(max_length=20, blank=True)  # the champion's choice
    melee_waived = models.BooleanField(default=False)  # this once; the setting stays for copies
    ending = models.CharField(max_length=15, choices=EarlyEnding, blank=True)
    # Stored at the end, so that later rules cannot change them. Each is a `Standing` as a mapping.
    places = models.JSONField(default=list)

    phrases = models.JSONField(default=dict)  # a copy of its host's `Phrasebook`
    turns = models.JSONField(default=dict)  # how often each phrase has been used

    version = models.PositiveBigIntegerField(default=0)  # rises with every change
    stamps = models.JSONField(default=dict)  # the version at which each part of the tourney last changed
    # Set while it is being imported or deleted. After that time, what there is of it may be swept away.
    limbo_until = models.DateTimeField(null=True)

    objects = _OutOfLimbo()
    with_limbo = models.Manager["Tourney"]()

    class Meta:
        # Rows are wide, so sorting all of a host's to show fifty is most of what such a page costs.
        indexes = [
            models.Index(fields=["host", "created_at"], name="tourneys_as_made"),
            models.Index("host", held_at().desc(), "code", name="tourneys_as_held"),
        ]

    @property
    def options(self) -> Options:
        return _options(to_json(self.chosen))

    @property
    def ended_early(self) -> bool:
        return bool(self.ending)

    @property
    def takes_entries(self) -> bool:
        return self.signups_open and self.phase != Phase.DONE

    @property
    def is_drawn(self) -> bool:
        """Not the same as being past the Pageant: a tourney can be ended before its draw."""
        return bool(self.seats)


class Part(SharedRow):
    """A row of one tourney. Its version lets a `Night` fetch only what has changed."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id)
    tourney = models.ForeignKey(Tourney, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField(default=0)  # its place among the tourney's rows of this kind, from 1
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        abstract = True


class Notice(Part):
    """A correction or a drawing of lots, for the crowd to read."""

    happenings = models.JSONField(default=list)  # the correction, then what followed from it
    text = models.TextField(blank=True)  # in their place, in a notice of release 0.1
    by = models.CharField(max_length=150)
    why = models.CharField(max_length=280, blank=True)
    at = models.DateTimeField(default=timezone.now)
