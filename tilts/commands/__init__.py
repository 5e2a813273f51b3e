"""Every write. Pages, sockets and the API all find a command in `COMMANDS` and hand it to `run`."""

from . import (
    admission,
    clocks,
    corrections,
    draw,
    ending,
    favours,
    honours,
    leaving,
    lists,
    registry,
    staff,
    tilting,
    tourneys,
    typed,
)
from .catalogue import COMMANDS, Answer, Command, run

__all__ = [
    "COMMANDS",
    "Answer",
    "Command",
    "admission",
    "clocks",
    "corrections",
    "draw",
    "ending",
    "favours",
    "honours",
    "leaving",
    "lists",
    "registry",
    "run",
    "staff",
    "tilting",
    "tourneys",
    "typed",
]
