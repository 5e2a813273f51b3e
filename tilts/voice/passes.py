from .games.tilt import tell_tilt

__all__ = ["tell_tilt"]
