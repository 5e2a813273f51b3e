"""A bout's log in words: who did what, and when, corrections included."""

from datetime import datetime
from typing import NamedTuple

from tilts.models import Bout, By, LogEntry
from tilts.models.night import Night
from tilts.rules.sides import SIDES
from tilts.wording import name_of, spelt_out

from .games import BOARDS
from .games.shape import GameBoard

_SENTENCES = {
    "begin": "Called to the lists.",
    "undo": "The last play was taken back.",
    "reopen": "The result was taken back.",
    "reset": "The bout was wiped, to begin again.",
}


class Line(NamedTuple):
    at: datetime
    text: str
    by: str
    why: str
    is_ruling: bool


def _text(night: Night, entry: LogEntry, game: GameBoard, names: dict[str, str]) -> str:
    if entry.kind == "moves":
        return " · ".join(game.move_in_words(move, names) for move in entry.data["moves"])
    if entry.kind == "result":
        winner = entry.data["winner"]
        return f"{name_of(night, winner) if winner else 'Neither'} wins {By(entry.data['by']).label}."
    return _SENTENCES[entry.kind]


def lines(night: Night, bout: Bout) -> list[Line]:
    told = []
    names = {"a": "A knight", "b": "A knight"}
    game = BOARDS[night.options.game]
    for entry in LogEntry.objects.filter(bout_id=bout.id).order_by("sequence"):
        if entry.kind == "begin":
            game = BOARDS[entry.data["setup"].get("game", night.options.game)]
        for side, knight in zip(SIDES, entry.data.get("knights", ()), strict=False):
            names[side.letter] = name_of(night, knight)
        is_ruling = entry.kind == "result" and entry.data["by"] in (By.RULING, By.FORFEIT)
        why = spelt_out(entry.data.get("why", ""))
        told.append(Line(entry.at, _text(night, entry, game, names), spelt_out(entry.by), why, is_ruling))
    return told


def ruling(bout: Bout, log: list[Line]) -> Line | None:
    """The one that decided the bout, if play did not."""
    if bout.by not in (By.RULING, By.FORFEIT):
        return None
    return next((line for line in reversed(log) if line.is_ruling), None)
