"""An archive, checked and then saved as a new tourney."""

import gzip
import io
import time
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from operator import attrgetter

from django.conf import settings
from django.db.models import Model
from pydantic_core import from_json

from tilts.access.actors import HERALD_POST, Actor
from tilts.commands import Answer, limbo, live_bouts
from tilts.commands.act import founding
from tilts.commands.hosts import require_host
from tilts.commands.progress import sync_tourney
from tilts.fields.values import Values
from tilts.files.text import MEGABYTE, as_text, check_size
from tilts.lulls import pause, unhurried
from tilts.models import (
    Bout,
    BoutState,
    Cohost,
    Cry,
    Favour,
    Jouster,
    LogEntry,
    Notice,
    Part,
    Phase,
    Season,
    Tourney,
    first_release,
)
from tilts.models.night import Night
from tilts.models.tourney import new_id
from tilts.rules.names import folded

from . import cries, roll_links, schema
from .checks import check_draw, check_rows, check_void
from .knight_numbers import KNIGHT_LISTS, Fields, knight_columns, with_knights_as
from .picks import UnsavedPicks

GZIP = b"\x1f\x8b"
UNPACKED_LIMIT = 128 * MEGABYTE


class _UnsavedRows:
    """An archive as rows with fresh ids, none of them saved."""

    def __init__(self, archive: schema.Archive, host_id: int) -> None:
        self._ids = {knight.number: new_id() for knight in archive.jousters}
        if len(self._ids) < len(archive.jousters):
            raise schema.not_imported("Two knights have the same number.")
        lists = {name: [self.id_of(each) for each in getattr(archive.tourney, name)] for name in KNIGHT_LISTS}
        self.tourney = Tourney(
            **self._fields(Tourney, archive.tourney, *KNIGHT_LISTS),
            **lists,
            host_id=host_id,
            chosen=_settings(archive, host_id),
            version=max((bout.ended for bout in archive.bouts), default=0),
        )
        self.jousters = self._jousters(archive.jousters, host_id)
        currency = archive.settings.currency
        self.favours = [self._favour(each, number, currency) for number, each in enumerate(archive.favours, 1)]
        self.notices = [self._notice(each, number) for number, each in enumerate(archive.notices, 1)]
        self._logs: dict[str, list[schema.LogEntry]] = {}
        self.bouts_in_order = [self._bout(each) for each in archive.bouts]
        self.bouts = sorted(self.bouts_in_order, key=attrgetter("number"))

    def _happening(self, archived: schema.Happening) -> Fields:
        knights = ["removed" if number == 0 else self.id_of(number) for number in archived.knights]
        return archived.model_dump(mode="json") | {"knights": knights}

    def _favour(self, archived: schema.Favour, number: int, usual_currency: str) -> Favour:
        favour = Favour(**self._fields(Favour, archived, "came_back"), number=number)
        favour.giver_folded = folded(archived.giver)
        favour.came_back = self._happening(archived.came_back) if archived.came_back else {}
        favour.currency = usual_currency if archived.currency is None else archived.currency
        return favour

    def _notice(self, archived: schema.Notice, number: int) -> Notice:
        notice = Notice(**self._fields(Notice, archived, "happenings"), number=number)
        notice.happenings = [self._happening(each) for each in archived.happenings]
        if notice.happenings:
            notice.text = ""
        return notice

    def id_of(self, number: int | None) -> str | None:
        if number is None:
            return None
        if number not in self._ids:
            raise schema.not_imported(f"The archive refers to knight {number}, who is not in it.")
        return self._ids[number]

    def _fields(self, model: type[Model], archived: Values, *but: str) -> Fields:
        """A null leaves a column at its default."""
        pause()
        knights = knight_columns(model)
        fields: Fields = {}
        for name, value in archived.model_dump(mode="json", exclude=set(but)).items():
            if name in knights:
                fields[f"{name}_id"] = self.id_of(value)
            elif isinstance(moment := getattr(archived, name), datetime):
                fields[name] = moment
            elif value is not None:
                fields[name] = value
        return fields

    def _jousters(self, knights: list[schema.Jouster], host_id: int) -> list[Jouster]:
        posts = {"host": f"host:{host_id}", "herald": HERALD_POST, None: ""}
        return [
            Jouster(
                **self._fields(Jouster, knight, "staff", "knight"),
                id=self._ids[knight.number],
                staff=posts[knight.staff],
            )
            for knight in sorted(knights, key=attrgetter("number"))
        ]

    def _bout(self, archived: schema.Bout) -> Bout:
        bout = Bout(**self._fields(Bout, archived, "log", "paused", "picks"), step=len(archived.log))
        if archived.picks and all(bout.knights):
            bout.picks = dict(zip(bout.knights, archived.picks, strict=True))
        if bout.state == BoutState.VOID:
            check_void(bout)
        if archived.paused and bout.state in (BoutState.READY, BoutState.LIVE):
            bout.paused_at = time.time()
        for entry in unhurried(archived.log):
            self._log_data(entry)  # refuses a knight who is not in the archive
        self._logs[bout.id] = archived.log
        return bout

    def _log_data(self, entry: schema.LogEntry) -> Fields:
        return with_knights_as(self.id_of, from_json(entry.data))

    def night(self) -> Night:
        bouts = [bout for bout in self.bouts if bout.state != BoutState.VOID]
        rows: dict[type[Part], Iterable[Part]]
        rows = {Jouster: self.jousters, Bout: bouts, Favour: self.favours, Notice: self.notices, Cohost: ()}
        return Night(self.tourney, {kind: {row.id: row for row in each} for kind, each in rows.items()}, None)

    def in_order(self, cried: list[Cry]) -> Iterator[Model]:
        """Each after those that it refers to."""
        for row in (*self.jousters, *self.favours, *self.notices, *self.bouts, *cried):
            row.tourney_id = self.tourney.code
            yield row
        for bout_id, log in self._logs.items():
            for sequence, entry in enumerate(log, 1):
                data = self._log_data(entry)
                yield LogEntry(bout_id=bout_id, sequence=sequence, kind=entry.kind, data=data, by=entry.by, at=entry.at)


def _settings(archive: schema.Archive, host_id: int) -> Fields:
    chosen = archive.settings.model_dump(mode="json")
    if not Season.objects.filter(code=archive.settings.season or "", host_id=host_id).exists():
        chosen["season"] = None  # it is another host's, or another site's
    return first_release.upgraded_options(chosen) if archive.version == 1 else chosen


def _left_early(archive: schema.Archive, night: Night) -> set[str]:
    """What version 1 stored in place of the places."""
    left_late = {knight.number for knight in archive.jousters if knight.left_late}
    return {jouster.id for jouster in night.jousters.values() if jouster.gone and jouster.number not in left_late}


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            unpacked = packed.read(UNPACKED_LIMIT + 1)
    except (OSError, EOFError, zlib.error):
        raise schema.not_imported("The file is damaged, or cut short.") from None
    check_size(unpacked, UNPACKED_LIMIT, "unpacked archive")
    return unpacked


def import_archive(actor: Actor, data: bytes) -> Answer:
    """All is checked before anything is saved, and nothing can be seen until all is saved."""
    host_id = require_host(actor)
    check_size(data, settings.ARCHIVE_LIMIT, "archive")
    archive = schema.read_archive(as_text(_unpacked(data)))
    rows = _UnsavedRows(archive, host_id)
    night = rows.night()
    check_rows(night)
    by_older_rules = archive.version == 1
    try:
        if by_older_rules and night.tourney.phase == Phase.DONE:
            left_early = _left_early(archive, night)
            night.tourney.places = first_release.places(night.tourney, night.bouts.values(), left_early)
        check_draw(night, by_older_rules=by_older_rules)
    except ValueError:  # a format reads its rounds out of the keys
        raise schema.not_imported(f"Each bout's key {schema.KEY_WANTED}.") from None
    cried = cries.read(archive.cries, night, rows.id_of)
    picks = UnsavedPicks(archive, night, rows.bouts_in_order)
    night.rows(Cry).update({cry.id: cry for cry in cried})
    with (
        limbo.staged(rows.tourney, unhurried(chain(rows.in_order(cried), picks.in_order()))),
        founding(rows.tourney, actor, staged=night) as act,
    ):
        act.is_news = False
        for bout in night.in_state(BoutState.LIVE):
            live_bouts.sync_timers(act, act.edit(bout))
        picks.sum_up(act)
        if by_older_rules:
            sync_tourney(act)
        entries = [act.edit(entry) for entry in rows.jousters]
        limbo.release(rows.tourney)
        roll_links.link(act, entries, archive.jousters)
    return {"code": rows.tourney.code}
