"""The herald's proclamations, as plain text. The same seed always gives the same words."""

from .ceremony import Occasion, honours, present, summon, tell_point, victory
from .chat import Chat, chat_lines
from .labels import caption, purpose, stake, working
from .passes import Telling, tell_pass, tell_tilt

__all__ = [
    "Chat",
    "Occasion",
    "Telling",
    "caption",
    "chat_lines",
    "honours",
    "present",
    "purpose",
    "stake",
    "summon",
    "tell_pass",
    "tell_point",
    "tell_tilt",
    "victory",
    "working",
]
