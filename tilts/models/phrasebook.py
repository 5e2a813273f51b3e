from django.conf import settings
from django.db import models


class Phrasebook(models.Model):
    """The phrases that a host has reworded. Each tourney has a copy, so that a finished one keeps its words."""

    host = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    phrases = models.JSONField(default=dict)  # the wordings under each key


def phrases_of(host_id: int) -> dict[str, list[str]]:
    return Phrasebook.objects.filter(host_id=host_id).values_list("phrases", flat=True).first() or {}
