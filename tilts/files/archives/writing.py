"""A tourney, written out as an archive."""

import gzip
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from operator import itemgetter

from django.conf import settings
from django.db.models import Model
from msgspec import Raw

from tilts import wording
from tilts.commands import cheers
from tilts.fields.values import Values
from tilts.lulls import unhurried
from tilts.models import Bout, BoutState, Favour, Kind, LogEntry, Notice, Tourney
from tilts.models.happenings import Happening
from tilts.models.night import Night
from tilts.rules import games

from . import cries, picks, roll_links, schema
from .knight_numbers import Fields, Numbers, knight_columns, with_knights_as
from .pieces import ROWS_AT_ONCE, encoded, one_by_one


def export(night: Night) -> bytes:
    """JSON, which is gzipped if it would be too large to import."""
    numbers = {jouster.id: jouster.number for jouster in night.jousters.values()}
    bouts = _bouts(night, numbers)
    archive = encoded(
        {
            "format": schema.FORMAT,
            "version": schema.VERSION,
            "tourney": _tourney(night.tourney, numbers),
            "settings": night.options,
            "jousters": one_by_one(_jousters(night, numbers)),
            "favours": one_by_one(_favour(each, numbers) for each in night.favours.values()),
            "bouts": [Raw(each) for each in bouts.values()],
            "notices": one_by_one(_notice(night, each, numbers) for each in night.rows(Notice).values()),
            "cries": one_by_one(cries.export(night, numbers)),
            "pickers": one_by_one(picks.export_pickers(night, numbers, list(bouts))),
            "fans": picks.export_fans(night, numbers),
        }
    )
    return archive if len(archive) <= settings.ARCHIVE_LIMIT else gzip.compress(archive, compresslevel=6, mtime=0)


def _columns(row: Model, shape: type[Values], numbers: Numbers, /, **given: object) -> Fields:
    """The row's columns that `shape` names, but for those that are `given`."""
    knights = knight_columns(type(row))
    columns = {}
    for name in _exported_names(shape):
        if name in given:
            columns[name] = given[name]
        elif name in knights:
            columns[name] = numbers.get(getattr(row, f"{name}_id"))
        else:
            columns[name] = getattr(row, name)
    return columns


@cache
def _exported_names(shape: type[Values]) -> list[str]:
    return [name for name, field in shape.model_fields.items() if not field.exclude]


def _tourney(tourney: Tourney, numbers: Numbers) -> Fields:
    return _columns(
        tourney,
        schema.Tourney,
        numbers,
        kind=Kind.TOURNEY if tourney.kind == Kind.TOURNEY else Kind.FRIENDLY,
        seats=[numbers.get(holder) for holder in tourney.seats],
        field_before_draw=[numbers[each] for each in tourney.field_before_draw if each in numbers],
        hand_seeding=[numbers[each] for each in tourney.hand_seeding if each in numbers],
        virtue=tourney.virtue or None,
        ending=tourney.ending or None,
    )


def _jousters(night: Night, numbers: Numbers) -> Iterator[Fields]:
    cheered = cheers.totals(night.code)
    marks = roll_links.marks(night)
    for jouster in night.jousters.values():
        yield _columns(
            jouster,
            schema.Jouster,
            numbers,
            knight=marks.get(jouster.knight_id, ""),
            virtue=jouster.virtue or None,
            staff=jouster.staff.partition(":")[0] or None,
            cheers=cheered.get(jouster.id, 0),
        )


def _happening(happening: Fields, numbers: Numbers) -> Fields:
    knights = [each and numbers.get(each, 0) for each in happening["knights"]]
    return Happening.read(happening).stored() | {"knights": knights}


def _favour(favour: Favour, numbers: Numbers) -> Fields:
    came_back = _happening(favour.came_back, numbers) if favour.came_back else None
    return _columns(favour, schema.Favour, numbers, came_back=came_back)


def _notice(night: Night, notice: Notice, numbers: Numbers) -> Fields:
    happenings = [_happening(each, numbers) for each in notice.happenings]
    return _columns(notice, schema.Notice, numbers, text=wording.notice_text(night, notice), happenings=happenings)


def _bouts(night: Night, numbers: Numbers) -> dict[str, bytes]:
    """As JSON, by id. Void bouts come last. They can share a number, so their contents settle the order."""
    # Play may go on meanwhile, so whatever is later than this night is left out.
    void = list(Bout.objects.filter(tourney_id=night.code, state=BoutState.VOID, version__lte=night.tourney.version))
    bouts = [*night.bouts.values(), *void]
    # A version also counts each change of mind about a sealed ploy, so only the order of results is kept.
    order = {ended: place for place, ended in enumerate(sorted({0, *(bout.ended for bout in bouts)}))}
    as_json = {}
    for bout, log in _with_logs(night.code, bouts, numbers):
        columns = _columns(
            bout,
            schema.Bout,
            numbers,
            hands=bout.hands and bout.hands[: len(games.starts(bout.setup, bout.moves))],
            paused=bout.paused_at is not None,
            by=bout.by or None,
            picks=[bout.picks.get(knight, 0) for knight in bout.knights] if bout.picks else None,
            ended=order[bout.ended],
            log=log,
        )
        as_json[bout.id] = encoded(columns)
    bouts.sort(key=lambda bout: (bout.state == BoutState.VOID, bout.number, as_json[bout.id]))
    return {bout.id: as_json[bout.id] for bout in bouts}


def _with_logs(code: str, bouts: list[Bout], numbers: Numbers) -> Iterator[tuple[Bout, list[Fields]]]:
    """In no useful order, so that only one log is in memory at a time."""
    waiting = {bout.id: bout for bout in bouts}
    stored = LogEntry.objects.filter(bout__in=Bout.objects.filter(tourney_id=code)).order_by("bout_id", "sequence")
    rows = stored.values_list("bout_id", "kind", "data", "by", "at").iterator(ROWS_AT_ONCE)
    for bout_id, entries in groupby(unhurried(rows), key=itemgetter(0)):
        if bout := waiting.pop(bout_id, None):
            log = [
                {"kind": kind, "data": with_knights_as(numbers.get, data), "by": by, "at": at}
                for _, kind, data, by, at in entries
            ]
            yield bout, log[: bout.step]
    for bout in waiting.values():
        yield bout, []
