"""A bout's log in words: who did what, and when, corrections included."""

from datetime import datetime
from typing import Any, NamedTuple

from tilts.models import Bout, By, LogEntry
from tilts.models.night import Night
from tilts.rules.sides import SIDES
from tilts.rules.tilt import SPEND
from tilts.rules.typed import JUDGE
from tilts.wording import name_of, spelt_out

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


def _move(move: Any, names: dict[str, str]) -> str:
    """A die's face, an answer to a re-roll, a typed line with its speaker, or a pair of ploys."""
    if isinstance(move, int):
        return f"Rolled {move}"
    if isinstance(move, str):
        return "Spent a favour" if move == SPEND else "Kept the favour"
    first, second = move
    if first in names:
        return f"{names[first]}: {second}"
    return f"{names['a']}'s {first.capitalize()} against {names['b']}'s {second.capitalize()}"


def _text(night: Night, entry: LogEntry, names: dict[str, str]) -> str:
    if entry.kind == "moves":
        return " · ".join(_move(move, names) for move in entry.data["moves"])
    if entry.kind == "result":
        winner = entry.data["winner"]
        return f"{name_of(night, winner) if winner else 'Neither'} wins {By(entry.data['by']).label}."
    return _SENTENCES[entry.kind]


def lines(night: Night, bout: Bout) -> list[Line]:
    told = []
    names = {JUDGE: "The judge", "a": "A knight", "b": "A knight"}
    for entry in LogEntry.objects.filter(bout_id=bout.id).order_by("sequence"):
        for side, knight in zip(SIDES, entry.data.get("knights", ()), strict=False):
            names[side.letter] = name_of(night, knight)
        is_ruling = entry.kind == "result" and entry.data["by"] in (By.RULING, By.FORFEIT)
        why = spelt_out(entry.data.get("why", ""))
        told.append(Line(entry.at, _text(night, entry, names), spelt_out(entry.by), why, is_ruling))
    return told


def ruling(bout: Bout, log: list[Line]) -> Line | None:
    """The one that decided the bout, if play did not."""
    if bout.by not in (By.RULING, By.FORFEIT):
        return None
    return next((line for line in reversed(log) if line.is_ruling), None)
