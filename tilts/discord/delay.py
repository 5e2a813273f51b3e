"""Keeps Discord behind the crowd's screen, which plays a pass as a scene before it shows how the pass ended."""

from collections import deque
from typing import NamedTuple

from tilts.models.night import Night
from tilts.rules.games import GAMES

from .messages import Message

SCENE_SECONDS = 6  # the longest in static/js/scene.js


class Edition(NamedTuple):
    """All that the channel should hold, as things stood at one moment."""

    state: str
    messages: list[Message]


def _dice_moves(night: Night) -> dict[str, int]:
    """A typed game's point is shown at once."""
    begun = (bout for bout in night.bouts.values() if bout.moves)
    return {bout.id: len(bout.moves) for bout in begun if not GAMES[bout.setup["game"]].is_typed}


class Delay:
    """The whole night waits, since a call or the honours would give the last result away too."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[float, Edition]] = deque()
        self._shown: Edition | None = None
        self._moves: dict[str, int] = {}
        self._scenes_end = 0.0

    def add(self, edition: Edition, night: Night, now: float) -> None:
        moves = _dice_moves(night)
        if any(count != self._moves.get(bout_id) for bout_id, count in moves.items()):
            # A screen finishes the scene that it is playing, and then plays only the latest.
            begins = min(max(now, self._scenes_end), now + SCENE_SECONDS)
            self._scenes_end = begins + SCENE_SECONDS
        self._moves = moves
        self._waiting.append((self._scenes_end, edition))

    def shown(self, now: float) -> Edition | None:
        """The latest that the crowd has seen."""
        while self._waiting and self._waiting[0][0] <= now:
            _, self._shown = self._waiting.popleft()
        return self._shown
