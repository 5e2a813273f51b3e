"""A `Night` is one tourney at one version, and `load` gives the latest."""

from .memory import held, hold, is_current, load
from .snapshot import DROPPED, PARTS, RESULTS, REVISED, SETTINGS, SPENT, Night

__all__ = ["DROPPED", "PARTS", "RESULTS", "REVISED", "SETTINGS", "SPENT", "Night", "held", "hold", "is_current", "load"]
