"""The herald's cries in an archive. Those that were undone stay behind: the bouts' logs tell of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from tilts.models import Bout, BoutState, Cry, CryKind, Notice
from tilts.models.night import Night
from tilts.rules import games
from tilts.workers import unhurried

from . import form
from .knight_numbers import Fields

_OF_A_BOUT = (CryKind.ROUND, CryKind.CALL, CryKind.PLAY, CryKind.RESULT)


def written(night: Night, numbers: Mapping[str, int]) -> Iterator[Fields]:
    subjects = {bout.id: bout.number for bout in night.bouts.values()}
    subjects |= {notice: place for place, notice in enumerate(night.rows(Notice), 1)}
    names = list(form.Cry.model_fields)
    return (
        {name: getattr(cry, name) for name in names}
        | {"subject": subjects.get(cry.subject, 0), "knights": [numbers[knight] for knight in cry.knights]}
        for cry in night.rows(Cry).values()
        if not cry.undone and all(knight in numbers for knight in cry.knights)
    )


def _tells_of(cry: Cry, bout: Bout) -> bool:
    if cry.kind == CryKind.ROUND:
        return True
    if cry.kind == CryKind.RESULT:
        return bout.state == BoutState.DONE and all(bout.knights)
    if cry.kind == CryKind.CALL or not bout.setup:
        return bool(bout.setup)
    beats = games.of(bout.setup).beats(bout.position)
    last = (cry.stage, cry.end - 1, cry.closes)
    return cry.start < cry.end and any((beat.stage, beat.place, beat.closes) == last for beat in beats)


def _stands(cry: Cry, night: Night) -> bool:
    if cry.kind in _OF_A_BOUT:
        return cry.subject in night.bouts and _tells_of(cry, night.bouts[cry.subject])
    if cry.kind == CryKind.NOTICE:
        return cry.subject in night.rows(Notice)
    if cry.kind == CryKind.PARADE:
        return bool(cry.knights)
    if cry.kind == CryKind.HONOURS:
        return cry.knights in ([], [night.tourney.champion_id])
    return cry.kind == CryKind.WELCOME or night.tourney.is_drawn


def read(cries: Sequence[form.Cry], night: Night, knight_id: Callable[[int], str | None]) -> list[Cry]:
    """For a night whose bouts have been checked."""
    bouts = {bout.number: bout.id for bout in night.bouts.values()}
    notices = dict(enumerate(night.rows(Notice), 1))
    rows = []
    for number, each in enumerate(unhurried(cries), 1):
        cry = Cry(**each.model_dump(mode="json", exclude={"subject", "knights"}), number=number)
        cry.subject = (bouts if cry.kind in _OF_A_BOUT else notices).get(each.subject, "")
        cry.knights = [knight_id(knight) for knight in each.knights]
        if not _stands(cry, night):
            raise form.not_imported(f"Cry {number} tells of something that is not in the archive.")
        rows.append(cry)
    return rows
