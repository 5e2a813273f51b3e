"""Keeps Discord behind the crowd's screen, which plays a pass as a scene before it shows how the pass ended."""

from collections import deque
from typing import NamedTuple

from tilts.models.night import Night
from tilts.rules.games import GAMES

from .messages import Message

SCENE_SECONDS = 6  # the longest in static/js/scene.js


class Snapshot(NamedTuple):
    """All that the channel should hold, as things stood at one moment."""

    state: str
    messages: list[Message]


def _dice_moves(night: Night) -> dict[str, int]:
    """A typed game's point is shown at once."""
    begun = (bout for bout in night.bouts.values() if bout.moves)
    return {bout.id: len(bout.moves) for bout in begun if not GAMES[bout.setup["game"]].is_typed}


class _Held(NamedTuple):
    until: float
    snapshot: Snapshot


class Delay:
    """The whole night waits, since a call or the honours would give the last result away too."""

    def __init__(self) -> None:
        self._waiting: deque[_Held] = deque()
        self._shown: Snapshot | None = None
        self._moves: dict[str, int] = {}
        self._scenes_end = 0.0

    def add(self, snapshot: Snapshot, night: Night, now: float) -> None:
        moves = _dice_moves(night)
        if any(count != self._moves.get(bout_id) for bout_id, count in moves.items()):
            # A screen finishes the scene that it is playing, and then plays only the latest.
            begins = min(max(now, self._scenes_end), now + SCENE_SECONDS)
            self._scenes_end = begins + SCENE_SECONDS
        self._moves = moves
        self._waiting.append(_Held(self._scenes_end, snapshot))

    def shown(self, now: float) -> Snapshot | None:
        """The latest that the crowd has seen."""
        while self._waiting and self._waiting[0].until <= now:
            self._shown = self._waiting.popleft().snapshot
        return self._shown
