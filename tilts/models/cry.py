from django.db import models

from .bout import Bout
from .tourney import Part

_NOT_KEPT = ("tourney_id", "sealed", "timers")


class CryKind(models.TextChoices):
    WELCOME = "welcome"
    PARADE = "parade"
    DRAW = "draw"
    ROUND = "round"
    CALL = "call"
    PLAY = "play"  # as much of a pass as was shown at once, or a point
    RESULT = "result"
    NOTICE = "notice"
    HONOURS = "honours"


OF_A_BOUT = (CryKind.CALL, CryKind.PLAY, CryKind.RESULT)


class Said(models.TextChoices):
    NO = ""
    YES = "yes"
    COVERED = "covered"  # by a briefer cry that was said in its place


def _kept_columns() -> list[str]:
    return [field.attname for field in Bout._meta.concrete_fields if field.attname not in _NOT_KEPT]


class Cry(Part):
    """Something for the herald to say, written when the crowd was shown it. It is put into words when it is read."""

    kind = models.CharField(max_length=10, choices=CryKind)
    subject = models.CharField(max_length=16, blank=True)  # the id of its bout or notice
    knights = models.JSONField(default=list)
    why = models.CharField(max_length=280, blank=True)  # of a ruling or a forfeit

    # Of a play: which one, and which of its beats.
    stage = models.PositiveIntegerField(default=0)  # read through `play`; databases and archives have this name
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    closes = models.BooleanField(default=False)

    undone = models.BooleanField(default=False)
    bout_then = models.JSONField(default=dict)  # once it is undone, since the bout no longer holds what it tells

    said = models.CharField(max_length=10, choices=Said, blank=True)
    # Of one that takes several lines: the `telling`, the text's `length`, and `upto` which character it was said.
    bookmark = models.JSONField(default=dict)

    @property
    def play(self) -> int:
        """Which pass or point of its bout, from 0."""
        return self.stage

    def keep(self, bout: Bout) -> None:
        self.bout_then = {name: getattr(bout, name) for name in _kept_columns()}

    def kept_bout(self) -> Bout:
        return Bout(**{name: self.bout_then[name] for name in _kept_columns() if name in self.bout_then})
