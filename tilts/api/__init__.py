"""The door for programs: JSON under /api/v1."""

from . import actions, hosting, judging, reading, records, roll, rosters, sharing, site
from .door import api

__all__ = [
    "actions",
    "api",
    "hosting",
    "judging",
    "reading",
    "records",
    "roll",
    "rosters",
    "sharing",
    "site",
]
