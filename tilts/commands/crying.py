"""The herald's marks on what has been said."""

from collections.abc import Sequence

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.values import Count, Flag, Id, Values
from tilts.models import BoutState, Cry, CryKind
from tilts.models.cry import Said
from tilts.models.night import tellings
from tilts.refusals import Missing

from .act import Act
from .catalogue import command

_NEVER_SKIPPED = (CryKind.RESULT, CryKind.NOTICE, CryKind.HONOURS)


class Marking(Values):
    cries: list[Id] = Field(max_length=50_000, description="Their ids.")
    said: Flag = True


class Bookmark(Values):
    cry: Id
    upto: Count = Field(description="The `upto` of the last line that was said.")
    length: Count = Field(description="The `upto` of the cry's last line.")


def _named(act: Act, ids: Sequence[str], field: str) -> list[Cry]:
    cries = act.night.rows(Cry)
    if not all(each in cries for each in ids):
        raise Missing("This tourney has no such cry, so nothing was marked.", field=field)
    return [cries[each] for each in ids]


def _mark(act: Act, cries: Sequence[Cry], mark: Said) -> None:
    for cry in map(act.edit, cries):
        cry.said = mark.value
        cry.bookmark = {}


@command(Role.STAFF)
def said(act: Act, params: Marking) -> None:
    """Marks cries as said, or takes the marks off."""
    cries = _named(act, params.cries, "cries")
    covered = tellings.covered_by(act.night, cries)
    if params.said:
        _mark(act, [cry for cry in covered if not cry.said], Said.COVERED)
        _mark(act, cries, Said.YES)
    else:
        _mark(act, [cry for cry in covered if cry.said == Said.COVERED], Said.NO)
        _mark(act, cries, Said.NO)


@command(Role.STAFF)
def said_part(act: Act, params: Bookmark) -> None:
    """Marks the first lines of a cry that takes several."""
    (cry,) = _named(act, [params.cry], "cry")
    if params.upto >= params.length:
        said(act, Marking(cries=[cry.id]))
    elif not cry.said:
        telling = act.night.options.chosen_telling
        act.edit(cry).bookmark = {"telling": telling, "upto": params.upto, "length": params.length}


@command(Role.STAFF)
def skip(act: Act) -> None:
    """Marks all that waits as said, but for results, corrections, the honours, and the bouts being ridden now."""
    live = {bout.id for bout in act.night.in_state(BoutState.LIVE)}

    def is_worth_saying(cry: Cry) -> bool:
        return not cry.undone and (cry.kind in _NEVER_SKIPPED or cry.subject in live)

    unsaid = [cry for cry in act.night.rows(Cry).values() if not cry.said]
    _mark(act, [cry for cry in unsaid if not is_worth_saying(cry)], Said.COVERED)
