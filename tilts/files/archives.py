"""One tourney, whole, out to an archive and back in. Only the fields that the archive's form names are copied."""

import gzip
import io
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any

from django.conf import settings
from pydantic_core import to_json

from tilts import wording
from tilts.access.actors import HERALD_POST, Actor
from tilts.commands import Answer, cheers, live_bouts
from tilts.commands.act import Act, founding
from tilts.commands.hosts import require_host
from tilts.commands.progress import sync_tourney
from tilts.models import (
    Bout,
    BoutState,
    Cohost,
    Favour,
    Jouster,
    Kind,
    LogEntry,
    Notice,
    Part,
    Phase,
    Tourney,
    first_release,
)
from tilts.models.night import Night
from tilts.models.tourney import new_id
from tilts.models.values import Values
from tilts.rules import games
from tilts.rules.names import folded

from . import archive_form as form
from .coherence import check_draw, check_rows, check_void
from .text import MEGABYTE, as_text, check_size

Fields = dict[str, Any]
_KNIGHTS = {"presenting", "champion", "runner_up", "bearer", "a", "b", "winner"}  # the fields that refer to one
_KNIGHT_LISTS = ("seats", "field_before_draw", "hand_seeding")  # of the tourney's own row
GZIP = b"\x1f\x8b"
UNPACKED_LIMIT = 128 * MEGABYTE


def _renamed(data: Fields, rename: Callable[[Any], Any]) -> Fields:
    """A log entry's data, with each knight in it named another way."""
    if "knights" in data:
        return data | {"knights": [rename(knight) for knight in data["knights"]]}
    return data | {"winner": rename(data["winner"])} if "winner" in data else data


def _written(row: object, kind: type[Values], numbers: Mapping[str, int], /, **given: object) -> Fields:
    def value(name: str) -> object:
        return numbers.get(getattr(row, f"{name}_id")) if name in _KNIGHTS else getattr(row, name)

    names = [name for name, field in kind.model_fields.items() if not field.exclude]
    return {name: given[name] if name in given else value(name) for name in names}


def _written_bouts(night: Night, numbers: Mapping[str, int]) -> Iterable[Fields]:
    # Play may go on meanwhile, so whatever is later than this night is left out.
    void = Bout.objects.filter(tourney_id=night.code, state=BoutState.VOID, version__lte=night.tourney.version)
    bouts = [*night.bouts.values(), *void]
    logs = defaultdict(list)
    entries = LogEntry.objects.filter(bout__tourney_id=night.code).order_by("sequence")
    for bout_id, kind, data, by, at in entries.values_list("bout_id", "kind", "data", "by", "at"):
        logs[bout_id].append({"kind": kind, "data": _renamed(data, numbers.get), "by": by, "at": at})
    # A version also counts each change of mind about a sealed ploy, so only the order of results is kept.
    order = {ended: place for place, ended in enumerate(sorted({0, *(bout.ended for bout in bouts)}))}
    for bout in bouts:
        yield _written(
            bout,
            form.Meeting,
            numbers,
            hands=bout.hands and bout.hands[: len(games.stages(bout.setup, bout.moves))],
            paused=bout.paused_at is not None,
            by=bout.by or None,
            ended=order[bout.ended],
            log=logs[bout.id][: bout.step],
        )


def _place(bout: Fields) -> tuple[bool, int, bytes]:
    """Void bouts come last. They can share a number, so their contents settle the order."""
    void = bout["state"] == BoutState.VOID
    return void, bout["number"], to_json(bout) if void else b""


def export(night: Night) -> bytes:
    """JSON, which is gzipped if it would be too large to import."""
    tourney, cheered = night.tourney, cheers.totals(night.code)
    numbers = {jouster.id: jouster.number for jouster in night.jousters.values()}

    def knight(jouster: Jouster) -> Fields:
        post = jouster.staff.partition(":")[0] or None
        given = {"virtue": jouster.virtue or None, "staff": post, "cheers": cheered.get(jouster.id, 0)}
        return _written(jouster, form.Knight, numbers, **given)

    def event(happening: Fields) -> Fields:
        return happening | {"knights": [each and numbers.get(each, 0) for each in happening["knights"]]}

    def token(favour: Favour) -> Fields:
        return _written(favour, form.Token, numbers, came_back=event(favour.came_back) if favour.came_back else None)

    def announcement(notice: Notice) -> Fields:
        text = wording.notice_text(night, notice)
        return _written(notice, form.Announcement, numbers, text=text, happenings=list(map(event, notice.happenings)))

    occasion = _written(
        tourney,
        form.Occasion,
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
            "tourney": occasion,
            "settings": night.options,
            "jousters": [knight(jouster) for jouster in night.jousters.values()],
            "favours": [token(favour) for favour in night.favours.values()],
            "bouts": sorted(_written_bouts(night, numbers), key=_place),
            "notices": [announcement(notice) for notice in night.rows(Notice).values()],
        }
    )
    return written if len(written) <= settings.ARCHIVE_LIMIT else gzip.compress(written, compresslevel=6, mtime=0)


class _Reading:
    """An archive as rows with fresh ids, none of them saved."""

    def __init__(self, archive: form.Archive, host_id: int) -> None:
        self._ids = {knight.number: new_id() for knight in archive.jousters}
        if len(self._ids) < len(archive.jousters):
            raise form.unsound("Two knights have the same number.")
        lists = {name: [self._id(each) for each in getattr(archive.tourney, name)] for name in _KNIGHT_LISTS}
        self.tourney = Tourney(
            **self._fields(archive.tourney, *_KNIGHT_LISTS),
            **lists,
            host_id=host_id,
            chosen=archive.settings.model_dump(mode="json"),
            version=max((bout.ended for bout in archive.bouts), default=0),
        )
        self.jousters = self._jousters(archive.jousters, host_id)
        currency = archive.settings.currency
        self.favours = [self._favour(token, number, currency) for number, token in enumerate(archive.favours, 1)]
        self.notices = [self._notice(each, number) for number, each in enumerate(archive.notices, 1)]
        self.entries: list[LogEntry] = []
        self.bouts = sorted(map(self._bout, archive.bouts), key=attrgetter("number"))
        self.left_early: set[str] | None = None  # version 1 stored this in place of the places
        if archive.version == 1:
            self.tourney.chosen = first_release.upgraded_options(self.tourney.chosen)
            late = {self._ids[knight.number] for knight in archive.jousters if knight.left_late}
            self.left_early = {jouster.id for jouster in self.jousters if jouster.gone} - late

    def _happening(self, event: form.Event) -> Fields:
        knights = ["removed" if number == 0 else self._id(number) for number in event.knights]
        return event.model_dump(mode="json") | {"knights": knights}

    def _favour(self, token: form.Token, number: int, usual_currency: str) -> Favour:
        favour = Favour(**self._fields(token, "came_back"), giver_folded=folded(token.giver), number=number)
        favour.came_back = self._happening(token.came_back) if token.came_back else {}
        favour.currency = usual_currency if token.currency is None else token.currency
        return favour

    def _notice(self, announcement: form.Announcement, number: int) -> Notice:
        notice = Notice(**self._fields(announcement, "happenings"), number=number)
        notice.happenings = [self._happening(event) for event in announcement.happenings]
        notice.text = "" if notice.happenings else notice.text
        return notice

    def _id(self, number: int | None) -> str | None:
        if number is not None and number not in self._ids:
            raise form.unsound(f"The archive refers to knight {number}, who is not in it.")
        return None if number is None else self._ids[number]

    def _fields(self, written: Values, *but: str) -> Fields:
        fields = {}
        for name, value in written.model_dump(mode="json", exclude=set(but)).items():
            if name in _KNIGHTS:
                fields[f"{name}_id"] = self._id(value)
            elif value is not None:
                fields[name] = getattr(written, name) if name == "at" or name.endswith("_at") else value
        return fields

    def _jousters(self, knights: list[form.Knight], host_id: int) -> list[Jouster]:
        won = Tourney.objects.filter(host_id=host_id, champion_id__in=[knight.same_as for knight in knights])
        champions = set(won.values_list("champion_id", flat=True))
        posts = {"host": f"host:{host_id}", "herald": HERALD_POST, None: ""}
        return [
            Jouster(
                **self._fields(knight, "staff", "same_as"),
                id=self._ids[knight.number],
                staff=posts[knight.staff],
                same_as=knight.same_as if knight.same_as in champions else "",
            )
            for knight in sorted(knights, key=attrgetter("number"))
        ]

    def _bout(self, meeting: form.Meeting) -> Bout:
        bout = Bout(**self._fields(meeting, "log", "paused"), step=len(meeting.log))
        if bout.state == BoutState.VOID:
            check_void(bout)
        waits = meeting.paused and meeting.state in (BoutState.READY, BoutState.LIVE)
        bout.paused_at = time.time() if waits else None
        for sequence, entry in enumerate(meeting.log, 1):
            data = _renamed(entry.data.model_dump(mode="json"), self._id)
            self.entries.append(
                LogEntry(bout=bout, sequence=sequence, kind=entry.kind, data=data, by=entry.by, at=entry.at)
            )
        return bout

    def night(self) -> Night:
        bouts = [bout for bout in self.bouts if bout.state != BoutState.VOID]
        rows: dict[type[Part], Iterable[Part]]
        rows = {Jouster: self.jousters, Bout: bouts, Favour: self.favours, Notice: self.notices, Cohost: ()}
        return Night(self.tourney, {kind: {row.id: row for row in each} for kind, each in rows.items()}, None)

    def add_to(self, act: Act) -> None:
        for row in (*self.jousters, *self.favours, *self.notices, *self.bouts):
            number = row.number
            act.add(row).number = number  # the herald's choice of words follows from it
        for bout in self.bouts:
            if bout.state == BoutState.VOID:
                act.void(bout)
            elif bout.state == BoutState.LIVE:
                live_bouts.sync_timers(act, bout)
        LogEntry.objects.bulk_create(self.entries, batch_size=1000)


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    try:
        with gzip.open(io.BytesIO(data)) as packed:
            unpacked = packed.read(UNPACKED_LIMIT + 1)
    except (OSError, EOFError, zlib.error):
        raise form.unsound("The file is damaged, or cut short.") from None
    check_size(unpacked, UNPACKED_LIMIT, "unpacked archive")
    return unpacked


def import_archive(actor: Actor, data: bytes) -> Answer:
    """All is checked before the database is locked, so that other tourneys wait only for the saving."""
    host_id = require_host(actor)
    check_size(data, settings.ARCHIVE_LIMIT, "archive")
    reading = _Reading(form.read_archive(as_text(_unpacked(data))), host_id)
    night = reading.night()
    check_rows(night)
    if reading.left_early is not None and night.tourney.phase == Phase.DONE:
        night.tourney.places = first_release.places(night.tourney, night.bouts.values(), reading.left_early)
    check_draw(night, by_older_rules=reading.left_early is not None)
    with founding(reading.tourney, actor) as act:
        reading.add_to(act)
        if reading.left_early is not None:
            sync_tourney(act)
    return {"code": reading.tourney.code}
