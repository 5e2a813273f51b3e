from .chat.speakers import chat_name

__all__ = ["chat_name"]
