"""Which of a night's cries each telling has. A briefer cry covers those that its telling leaves out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from operator import attrgetter

from tilts.fields.chats import Telling
from tilts.models.cry import Cry, CryKind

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
    left_out: dict[str, list[Cry]] = defaultdict(list)
    covered = []
    for cry in night.rows(Cry).values():
        if not is_heard(cry, telling):
            left_out[cry.subject].append(cry)
        elif cry.kind in (CryKind.PLAY, CryKind.RESULT):
            before_it = left_out.pop(cry.subject, [])
            if cry.id in chosen:
                covered += before_it
    return covered
