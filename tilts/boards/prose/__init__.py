"""The words beside a die, and proclamations cut into lines of chat. `tilts.voice` has the proclamations."""

from .chat import Chat, chat_lines
from .labels import caption, purpose, stake, working

__all__ = ["Chat", "caption", "chat_lines", "purpose", "stake", "working"]
