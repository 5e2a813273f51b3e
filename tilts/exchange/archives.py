"""One tourney, whole, out to an archive and back in. Only the fields that the archive's form names are copied."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any

from django.conf import settings
from pydantic_core import to_json

from tilts.access.actors import HERALD_POST, Actor
from tilts.commands import Answer, cheers, timers
from tilts.commands.act import Act, founding
from tilts.commands.hosts import require_host
from tilts.models import Bout, BoutState, Cohost, Entry, Favour, Jouster, Kind, Notice, Part, Tourney
from tilts.models.night import Night
from tilts.models.tourney import new_id
from tilts.models.values import Values
from tilts.rules import games
from tilts.rules.names import folded

from . import archive_form as form
from .coherence import check_night, check_void
from .text import as_text, check_size

Fields = dict[str, Any]
_KNIGHTS = {"presenting", "champion", "runner_up", "bearer", "a", "b", "winner"}  # the fields that refer to one


def _renamed(data: Fields, rename: Callable[[Any], Any]) -> Fields:
    """A log entry's data, with each knight in it named another way."""
    if "knights" in data:
        return data | {"knights": [rename(knight) for knight in data["knights"]]}
    return data | {"winner": rename(data["winner"])} if "winner" in data else data


def _written(row: object, kind: type[Values], numbers: Mapping[str, int], /, **given: object) -> Fields:
    def value(name: str) -> object:
        return numbers.get(getattr(row, f"{name}_id")) if name in _KNIGHTS else getattr(row, name)

    return {name: given[name] if name in given else value(name) for name in kind.model_fields}


def _written_bouts(night: Night, numbers: Mapping[str, int]) -> Iterable[Fields]:
    # Play may go on meanwhile, so whatever is later than this night is left out.
    void = Bout.objects.filter(tourney_id=night.code, state=BoutState.VOID, version__lte=night.tourney.version)
    bouts = [*night.bouts.values(), *void]
    logs = defaultdict(list)
    entries = Entry.objects.filter(bout__tourney_id=night.code).order_by("sequence")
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
    tourney, cheered = night.tourney, cheers.totals(night.code)
    numbers = {jouster.id: jouster.number for jouster in night.jousters.values()}

    def knight(jouster: Jouster) -> Fields:
        post = jouster.staff.partition(":")[0] or None
        given = {"virtue": jouster.virtue or None, "staff": post, "cheers": cheered.get(jouster.id, 0)}
        return _written(jouster, form.Knight, numbers, **given)

    kind = Kind.TOURNEY if tourney.kind == Kind.TOURNEY else Kind.FRIENDLY
    seats = [numbers.get(holder) for holder in tourney.seats]
    return to_json(
        {
            "format": form.FORMAT,
            "version": form.VERSION,
            "tourney": _written(tourney, form.Occasion, numbers, kind=kind, seats=seats, virtue=tourney.virtue or None),
            "settings": night.options,
            "jousters": [knight(jouster) for jouster in night.jousters.values()],
            "favours": [_written(favour, form.Token, numbers) for favour in night.favours.values()],
            "bouts": sorted(_written_bouts(night, numbers), key=_place),
            "notices": [_written(notice, form.Announcement, numbers) for notice in night.rows(Notice).values()],
        }
    )


class _Reading:
    """An archive as rows with fresh ids, none of them saved."""

    def __init__(self, archive: form.Archive, host_id: int) -> None:
        self._ids = {knight.number: new_id() for knight in archive.jousters}
        if len(self._ids) < len(archive.jousters):
            raise form.unsound("Two knights have the same number.")
        self.tourney = Tourney(
            **self._fields(archive.tourney, "seats"),
            seats=[self._id(number) for number in archive.tourney.seats],
            host_id=host_id,
            chosen=archive.settings.model_dump(mode="json"),
            version=max((bout.ended for bout in archive.bouts), default=0),
        )
        self.jousters = self._jousters(archive.jousters, host_id)
        self.favours = [
            Favour(**self._fields(token), giver_folded=folded(token.giver), number=number)
            for number, token in enumerate(archive.favours, 1)
        ]
        self.notices = [Notice(**self._fields(each), number=number) for number, each in enumerate(archive.notices, 1)]
        self.entries: list[Entry] = []
        self.bouts = sorted(map(self._bout, archive.bouts), key=attrgetter("number"))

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
                Entry(bout=bout, sequence=sequence, kind=entry.kind, data=data, by=entry.by, at=entry.at)
            )
        return bout

    def night(self) -> Night:
        bouts = [bout for bout in self.bouts if bout.state != BoutState.VOID]
        rows: dict[type[Part], Iterable[Part]]
        rows = {Jouster: self.jousters, Bout: bouts, Favour: self.favours, Notice: self.notices, Cohost: ()}
        return Night(self.tourney, {kind: {row.id: row for row in each} for kind, each in rows.items()}, {})

    def add_to(self, act: Act) -> None:
        for row in (*self.jousters, *self.favours, *self.notices, *self.bouts):
            number = row.number
            act.add(row).number = number  # the herald's choice of words follows from it
        for bout in self.bouts:
            if bout.state == BoutState.VOID:
                act.void(bout)
            elif bout.state == BoutState.LIVE:
                timers.wind(act, bout)
        Entry.objects.bulk_create(self.entries, batch_size=1000)


def import_archive(actor: Actor, data: bytes) -> Answer:
    """All is checked before the database is locked, so that other tourneys wait only for the saving."""
    host_id = require_host(actor)
    check_size(data, settings.ARCHIVE_LIMIT, "archive")
    reading = _Reading(form.read_archive(as_text(data)), host_id)
    check_night(reading.night())
    with founding(reading.tourney, actor) as act:
        reading.add_to(act)
    return {"code": reading.tourney.code}
