"""The door for programs: JSON under /api/v1."""

from . import actions, hosting, reading, records
from .door import api

__all__ = ["actions", "api", "hosting", "reading", "records"]
