"""Which of a night's cries each telling has. A briefer cry covers those that its telling leaves out."""

from collections.abc import Iterable, Iterator
from itertools import filterfalse
from operator import attrgetter

from tilts.fields.chats import Telling
from tilts.models.cry import OF_A_BOUT, Cry, CryKind

from .snapshot import Night


def is_heard(cry: Cry, telling: Telling) -> bool:
    if cry.kind != CryKind.PLAY or telling == "full":
        return True
    return telling == "pass" and cry.closes


def heard(night: Night, among: Iterable[Cry]) -> Iterator[Cry]:
    telling = night.options.chosen_telling
    return (cry for cry in among if is_heard(cry, telling))


def waiting(night: Night) -> Iterator[Cry]:
    return heard(night, filterfalse(attrgetter("said"), night.rows(Cry).values()))


def last_said_first(night: Night) -> Iterator[Cry]:
    return heard(night, filter(attrgetter("said"), reversed(night.rows(Cry).values())))


def covered_by(night: Night, cries: Iterable[Cry]) -> list[Cry]:
    """The plays that come before each of these in its bout, and that the night's telling leaves out."""
    telling = night.options.chosen_telling
    chosen = {cry.id for cry in cries}
    covering: set[str] = set()  # the bouts in which a chosen cry was the last that was passed
    covered = []
    for cry in reversed(night.rows(Cry).values()):
        if not (chosen or covering):
            break
        if not is_heard(cry, telling):
            if cry.subject in covering:
                covered.append(cry)
        elif cry.id in chosen and cry.kind in (CryKind.PLAY, CryKind.RESULT):
            covering.add(cry.subject)
        elif cry.kind in OF_A_BOUT:
            covering.discard(cry.subject)
        chosen.discard(cry.id)
    return covered
