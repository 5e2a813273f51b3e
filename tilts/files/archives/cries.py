"""The herald's cries in an archive. Those that were undone stay behind: the bouts' logs tell of them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeAlias

from tilts.lulls import unhurried
from tilts.models import Bout, BoutState, Cry, CryKind, Notice
from tilts.models.night import Night
from tilts.rules import games

from . import schema
from .knight_numbers import Fields, Numbers

_Beats: TypeAlias = set[tuple[int, int, bool]]  # the play and place of each, and whether it closes
_OF_A_BOUT = (CryKind.ROUND, CryKind.CALL, CryKind.PLAY, CryKind.RESULT)


def export(night: Night, numbers: Numbers) -> Iterator[Fields]:
    subjects = {bout.id: bout.number for bout in night.bouts.values()}
    subjects |= {notice: place for place, notice in enumerate(night.rows(Notice), 1)}
    names = list(schema.Cry.model_fields)
    for cry in night.rows(Cry).values():
        if not cry.undone and all(knight in numbers for knight in cry.knights):
            fields = {name: getattr(cry, name) for name in names}
            fields["subject"] = subjects.get(cry.subject, 0)
            fields["knights"] = [numbers[knight] for knight in cry.knights]
            yield fields


def _beats(bout: Bout) -> _Beats:
    return {(beat.play, beat.place, beat.closes) for beat in games.of(bout.setup).beats(bout.position)}


def _tells_of(cry: Cry, bout: Bout, beats_of: Callable[[Bout], _Beats]) -> bool:
    if cry.kind == CryKind.ROUND:
        return True
    if cry.kind == CryKind.RESULT:
        return bout.state == BoutState.DONE and all(bout.knights)
    if cry.kind == CryKind.CALL or not bout.setup:
        return bool(bout.setup)
    return cry.start < cry.end and (cry.play, cry.end - 1, cry.closes) in beats_of(bout)


def _stands(cry: Cry, night: Night, beats_of: Callable[[Bout], _Beats]) -> bool:
    if cry.kind in _OF_A_BOUT:
        return cry.subject in night.bouts and _tells_of(cry, night.bouts[cry.subject], beats_of)
    if cry.kind == CryKind.NOTICE:
        return cry.subject in night.rows(Notice)
    if cry.kind == CryKind.PARADE:
        return bool(cry.knights)
    if cry.kind == CryKind.HONOURS:
        return cry.knights in ([], [night.tourney.champion_id])
    return cry.kind == CryKind.WELCOME or night.tourney.is_drawn


def read(cries: Sequence[schema.Cry], night: Night, knight_id: Callable[[int], str | None]) -> list[Cry]:
    """For a night whose bouts have been checked."""
    bouts = {bout.number: bout.id for bout in night.bouts.values()}
    notices = dict(enumerate(night.rows(Notice), 1))
    beats_of = cache(_beats)
    rows = []
    for number, each in enumerate(unhurried(cries), 1):
        fields = each.model_dump(mode="json")
        subjects = bouts if each.kind in _OF_A_BOUT else notices
        fields["subject"] = subjects.get(each.subject, "")
        fields["knights"] = [knight_id(knight) for knight in each.knights]
        cry = Cry(**fields, number=number)
        if not _stands(cry, night, beats_of):
            raise schema.not_imported(f"Cry {number} tells of something that is not in the archive.")
        rows.append(cry)
    return rows
