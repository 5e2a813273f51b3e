"""A tourney, written out as an archive."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from django.conf import settings
from django.db.models import Model
from pydantic_core import to_json

from tilts import wording
from tilts.commands import cheers
from tilts.fields.values import Values
from tilts.models import (
    Bout,
    BoutState,
    Favour,
    Jouster,
    Kind,
    LogEntry,
    Notice,
)
from tilts.models.night import Night
from tilts.rules import games

from . import cries, form, picks, roll_links
from .knight_numbers import Fields, knight_columns, with_knights_as


def _written(row: Model, shape: type[Values], numbers: Mapping[str, int], /, **given: object) -> Fields:
    """The row's columns that `shape` names, but for those that are `given`."""
    knights = knight_columns(type(row))
    written = {}
    for name in _written_names(shape):
        if name in given:
            written[name] = given[name]
        elif name in knights:
            written[name] = numbers.get(getattr(row, f"{name}_id"))
        else:
            written[name] = getattr(row, name)
    return written


@cache
def _written_names(shape: type[Values]) -> list[str]:
    return [name for name, field in shape.model_fields.items() if not field.exclude]


def _written_bouts(night: Night, numbers: Mapping[str, int]) -> Iterable[Fields]:
    # Play may go on meanwhile, so whatever is later than this night is left out.
    void = Bout.objects.filter(tourney_id=night.code, state=BoutState.VOID, version__lte=night.tourney.version)
    bouts = [*night.bouts.values(), *void]
    logs = defaultdict(list)
    entries = LogEntry.objects.filter(bout__tourney_id=night.code).order_by("sequence")
    for bout_id, kind, data, by, at in entries.values_list("bout_id", "kind", "data", "by", "at"):
        logs[bout_id].append({"kind": kind, "data": with_knights_as(numbers.get, data), "by": by, "at": at})
    # A version also counts each change of mind about a sealed ploy, so only the order of results is kept.
    order = {ended: place for place, ended in enumerate(sorted({0, *(bout.ended for bout in bouts)}))}
    for bout in bouts:
        yield _written(
            bout,
            form.Bout,
            numbers,
            hands=bout.hands and bout.hands[: len(games.stages(bout.setup, bout.moves))],
            paused=bout.paused_at is not None,
            by=bout.by or None,
            picks=[bout.picks.get(knight, 0) for knight in bout.knights] if bout.picks else None,
            ended=order[bout.ended],
            log=logs[bout.id][: bout.step],
        )


def _sort_key(bout: Fields) -> tuple[bool, int, bytes]:
    """Void bouts come last. They can share a number, so their contents settle the order."""
    void = bout["state"] == BoutState.VOID
    return void, bout["number"], to_json(bout) if void else b""


def export(night: Night) -> bytes:
    """JSON, which is gzipped if it would be too large to import."""
    tourney = night.tourney
    cheered = cheers.totals(night.code)
    numbers = {jouster.id: jouster.number for jouster in night.jousters.values()}

    marks = roll_links.marks(night)

    def written_jouster(jouster: Jouster) -> Fields:
        post = jouster.staff.partition(":")[0] or None
        given = {"virtue": jouster.virtue or None, "staff": post, "cheers": cheered.get(jouster.id, 0)}
        return _written(jouster, form.Jouster, numbers, knight=marks.get(jouster.knight_id, ""), **given)

    def written_happening(happening: Fields) -> Fields:
        return happening | {"knights": [each and numbers.get(each, 0) for each in happening["knights"]]}

    def written_favour(favour: Favour) -> Fields:
        came_back = written_happening(favour.came_back) if favour.came_back else None
        return _written(favour, form.Favour, numbers, came_back=came_back)

    def written_notice(notice: Notice) -> Fields:
        text = wording.notice_text(night, notice)
        return _written(
            notice, form.Notice, numbers, text=text, happenings=list(map(written_happening, notice.happenings))
        )

    written_tourney = _written(
        tourney,
        form.Tourney,
        numbers,
        kind=Kind.TOURNEY if tourney.kind == Kind.TOURNEY else Kind.FRIENDLY,
        seats=[numbers.get(holder) for holder in tourney.seats],
        field_before_draw=[numbers[each] for each in tourney.field_before_draw if each in numbers],
        hand_seeding=[numbers[each] for each in tourney.hand_seeding if each in numbers],
        virtue=tourney.virtue or None,
        ending=tourney.ending or None,
    )
    written = to_json(
        {
            "format": form.FORMAT,
            "version": form.VERSION,
            "tourney": written_tourney,
            "settings": night.options,
            "jousters": [written_jouster(jouster) for jouster in night.jousters.values()],
            "favours": [written_favour(favour) for favour in night.favours.values()],
            "bouts": sorted(_written_bouts(night, numbers), key=_sort_key),
            "notices": [written_notice(notice) for notice in night.rows(Notice).values()],
            "cries": cries.written(night, numbers),
            **picks.written(night, numbers),
        }
    )
    return written if len(written) <= settings.ARCHIVE_LIMIT else gzip.compress(written, compresslevel=6, mtime=0)
