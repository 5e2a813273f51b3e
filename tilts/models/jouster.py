from django.db import models

from .tourney import Part


class Status(models.TextChoices):
    PENDING = "pending", "Awaiting approval"
    ENTERED = "entered", "Entered"
    RESERVE = "reserve", "Reserve"
    WITHDRAWN = "withdrawn", "Withdrawn"
    DISQUALIFIED = "disqualified", "Disqualified"
    HOST_CHAMPION = "host_champion", "Champion of the Host"


class Jouster(Part):
    # Null while a sign-up awaits approval, for a computer, and in a single bout.
    knight = models.ForeignKey("LastingKnight", models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=120)
    title = models.CharField(max_length=80, blank=True)
    house = models.CharField(max_length=120, blank=True)
    dedication = models.CharField(max_length=280, blank=True)
    short_name = models.CharField(max_length=60, blank=True)  # guessed if blank
    pronouns = models.CharField(max_length=4, default="they")
    entrance = models.CharField(max_length=280, blank=True)
    salute = models.CharField(max_length=280, blank=True)
    victory = models.CharField(max_length=280, blank=True)
    defeat = models.CharField(max_length=280, blank=True)
    arms = models.CharField(max_length=60)
    notes = models.TextField(blank=True)  # for the host's eyes

    body = models.PositiveSmallIntegerField(null=True)  # the typed games ask for no stats
    handling = models.PositiveSmallIntegerField(null=True)
    armour_save = models.PositiveSmallIntegerField(default=4)
    virtue = models.CharField(max_length=20, blank=True)

    status = models.CharField(max_length=15, choices=Status, default=Status.ENTERED)
    origin = models.CharField(max_length=16, blank=True)  # a digest of the address that they signed up from
    checked_in = models.BooleanField(default=False)
    phoneless = models.BooleanField(default=False)
    computer = models.BooleanField(default=False)
    staff = models.CharField(max_length=30, blank=True)  # the post of whoever rides as this knight, if they hold one
    generation = models.PositiveIntegerField(default=0)  # of the private link
    cheers = models.PositiveIntegerField(default=0)  # counted outside the tourney's versions

    @property
    def gone(self) -> bool:
        return self.status in (Status.WITHDRAWN, Status.DISQUALIFIED)

    @property
    def has_own_phone(self) -> bool:
        """So they make their own moves, and clocks run against them."""
        return not (self.phoneless or self.computer)

    @property
    def own_words(self) -> tuple[str, ...]:
        written = (self.short_name, self.dedication, self.entrance, self.salute, self.victory, self.defeat)
        return tuple(filter(None, written))
