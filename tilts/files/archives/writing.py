"""A tourney, written out as an archive."""

import gzip
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import groupby
from operator import itemgetter

from django.conf import settings
from django.db.models import Model

from tilts import wording
from tilts.commands import cheers
from tilts.fields.values import Values
from tilts.lulls import unhurried
from tilts.models import (
    Bout,
    BoutState,
    Favour,
    Jouster,
    Kind,
    LogEntry,
    Notice,
)
from tilts.models.happenings import Happening
from tilts.models.night import Night
from tilts.rules import games

from . import cries, form, picks, pieces, roll_links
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


def _with_logs(code: str, bouts: list[Bout], numbers: Mapping[str, int]) -> Iterator[tuple[Bout, list[Fields]]]:
    """In no useful order, so that only one log is in memory at a time."""
    waiting = {bout.id: bout for bout in bouts}
    stored = LogEntry.objects.filter(bout__in=Bout.objects.filter(tourney_id=code)).order_by("bout_id", "sequence")
    rows = stored.values_list("bout_id", "kind", "data", "by", "at").iterator(pieces.ROWS_AT_ONCE)
    for bout_id, entries in groupby(unhurried(rows), key=itemgetter(0)):
        if bout := waiting.pop(bout_id, None):
            log = [
                {"kind": kind, "data": with_knights_as(numbers.get, data), "by": by, "at": at}
                for _, kind, data, by, at in entries
            ]
            yield bout, log[: bout.step]
    for bout in waiting.values():
        yield bout, []


def _written_bouts(night: Night, numbers: Mapping[str, int]) -> dict[str, bytes]:
    """By id. Void bouts come last. They can share a number, so their contents settle the order."""
    # Play may go on meanwhile, so whatever is later than this night is left out.
    void = list(Bout.objects.filter(tourney_id=night.code, state=BoutState.VOID, version__lte=night.tourney.version))
    bouts = [*night.bouts.values(), *void]
    # A version also counts each change of mind about a sealed ploy, so only the order of results is kept.
    order = {ended: place for place, ended in enumerate(sorted({0, *(bout.ended for bout in bouts)}))}

    def written_bout(bout: Bout, log: list[Fields]) -> Fields:
        return _written(
            bout,
            form.Bout,
            numbers,
            hands=bout.hands and bout.hands[: len(games.stages(bout.setup, bout.moves))],
            paused=bout.paused_at is not None,
            by=bout.by or None,
            picks=[bout.picks.get(knight, 0) for knight in bout.knights] if bout.picks else None,
            ended=order[bout.ended],
            log=log,
        )

    logged = _with_logs(night.code, bouts, numbers)
    written = {bout.id: pieces.written(written_bout(bout, log)) for bout, log in logged}
    bouts.sort(key=lambda bout: (bout.state == BoutState.VOID, bout.number, written[bout.id]))
    return {bout.id: written[bout.id] for bout in bouts}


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
        knights = [each and numbers.get(each, 0) for each in happening["knights"]]
        return Happening.read(happening).stored() | {"knights": knights}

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
    bouts = _written_bouts(night, numbers)
    written = pieces.joined(
        {
            "format": pieces.written(form.FORMAT),
            "version": pieces.written(form.VERSION),
            "tourney": pieces.written(written_tourney),
            "settings": pieces.written(night.options),
            "jousters": map(written_jouster, night.jousters.values()),
            "favours": map(written_favour, night.favours.values()),
            "bouts": list(bouts.values()),
            "notices": map(written_notice, night.rows(Notice).values()),
            "cries": cries.written(night, numbers),
            **picks.written(night, numbers, list(bouts)),
        }
    )
    return written if len(written) <= settings.ARCHIVE_LIMIT else gzip.compress(written, compresslevel=6, mtime=0)
