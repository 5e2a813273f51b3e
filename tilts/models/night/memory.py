"""The nights that this process holds, each brought up to date by fetching only the rows that have changed."""

import threading
from collections import OrderedDict
from operator import attrgetter

from django.db import DEFAULT_DB_ALIAS, connections
from pydantic_core import from_json

from tilts.models.bout import Bout, BoutState
from tilts.models.hosts import TidingKind
from tilts.models.shared_rows import share
from tilts.models.tourney import Phase, Tourney
from tilts.refusals import Missing

from . import lineage
from .snapshot import PARTS, Night
from .stamps import DROPPED

NIGHTS_HELD = 128
FINISHED_HELD = 8  # of those; a finished tourney is seldom asked for, and quickly read again
_VERSION_QUERY = "SELECT version, stamps FROM tilts_tourney WHERE code = %s AND limbo_until IS NULL"

_held: OrderedDict[str, Night] = OrderedDict()
_holding = threading.Lock()


def held(code: str) -> Night | None:
    """The last that this process knew, without asking the database."""
    return _held.get(code)


def hold(night: Night) -> None:
    with _holding:
        known = _held.pop(night.code, night)
        _held[night.code] = night if night.tourney.version >= known.tourney.version else known
        if night.tourney.phase == Phase.DONE:
            finished = [code for code, each in _held.items() if each.tourney.phase == Phase.DONE]
            for code in finished[:-FINISHED_HELD]:
                del _held[code]
        if len(_held) > NIGHTS_HELD:
            _held.popitem(last=False)


def _unread(code: str) -> Night:
    return Night.blank(Tourney(code=code, version=-1))


def caught_up(night: Night, tourney: Tourney) -> Night:
    has_lost_rows = tourney.stamps.get(DROPPED, 0) > night.tourney.version
    known = _unread(night.code) if has_lost_rows else night
    since = known.tourney.version
    rows = {kind: known.rows(kind) for kind in PARTS}
    for kind in PARTS:
        if tourney.stamps.get(kind.__name__, 0) > since:
            fresh = kind._default_manager.filter(tourney_id=tourney.code, version__gt=since)
            share(*fresh)
            merged = {**rows[kind], **{row.id: row for row in fresh}}.values()
            kept = (row for row in merged if not (isinstance(row, Bout) and row.state == BoutState.VOID))
            rows[kind] = {row.id: row for row in sorted(kept, key=attrgetter("number"))}
    share(tourney)
    return night.succeeded_by(Night(tourney, rows, None))


def _stored_version(code: str, *, lock: bool) -> tuple[int, object] | None:
    """And its stamps. Every ploy and page asks, and the ORM would take ten times as long as the database."""
    database = connections[DEFAULT_DB_ALIAS]
    locking = " FOR UPDATE" if lock and database.features.has_select_for_update else ""
    with database.cursor() as cursor:
        cursor.execute(_VERSION_QUERY + locking, [code])
        found = cursor.fetchone()
    if found is None:
        return None
    version, stamps = found
    return version, from_json(stamps)


def is_current(night: Night) -> bool:
    return _stored_version(night.code, lock=False) == (night.tourney.version, night.tourney.stamps)


def load(code: str, *, lock: bool = False) -> Night:
    """The tourney as it is now. One small query if nothing has changed."""
    night = held(code) or _unread(code)
    # Outside a lock a command may land between two queries, so go round until the version stands still.
    while found := _stored_version(code, lock=lock):
        if found == (night.tourney.version, night.tourney.stamps):
            hold(night)
            return night
        if tourney := Tourney.objects.filter(code=code).first():
            night = _brought_up_to(tourney, night)
    with _holding:
        _held.pop(code, None)
    raise Missing("There is no tourney with that code.", field="code")


def _brought_up_to(tourney: Tourney, night: Night) -> Night:
    """Or as near as one step can bring it."""
    known = night.tourney
    if lineage.has_gone_back(known, tourney):
        with _holding:
            highest = max((each.tourney.version for each in _held.values()), default=0)
        lineage.renumber(beyond=max(highest, known.version, tourney.version))
        lineage.warn_owner(TidingKind.WENT_BACK)
        return _unread(night.code)
    return caught_up(_unread(night.code) if lineage.has_lost_sight(known, tourney) else night, tourney)
