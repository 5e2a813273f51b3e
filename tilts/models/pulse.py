from django.db import models


class Pulse(models.Model):
    """One row: when a server last watched the clocks. Time since then is given back after a restart."""

    at = models.FloatField()
