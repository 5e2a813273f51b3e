"""A `Night` is one tourney at one version, and `load` gives the latest."""

from .memory import held, hold, is_current, load
from .snapshot import PARTS, Night
from .stamps import DROPPED, RESULTS, REVISED, SETTINGS, SPENT

__all__ = ["DROPPED", "PARTS", "RESULTS", "REVISED", "SETTINGS", "SPENT", "Night", "held", "hold", "is_current", "load"]
