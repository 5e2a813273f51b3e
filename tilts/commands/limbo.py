"""A tourney that is too large for one short transaction comes in, and goes out, through limbo, where nothing sees it.

Its rows are written or deleted a few at a time, so that other tourneys' ploys get the lock in between. One last or
first step makes it appear or vanish whole. Whatever a killed server leaves in limbo is swept away.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from django.db.models import Model, Q
from django.utils import timezone

from tilts.models import Bout, Cry, Favour, Jouster, LogEntry, Notice, Tourney, statements
from tilts.models.picks import Fan, Pick, Picker
from tilts.refusals import Unavailable

from .locks import writing, writing_late

LEASE = timedelta(minutes=2)  # renewed with each step of an import
STATEMENTS_AT_ONCE = 6
DELETED_AT_ONCE = 400

# Each kind of row that a tourney may have thousands of, before those that it refers to, and the way to its tourney.
_PLENTIFUL: dict[type[Model], str] = {
    Pick: "bout__tourney_id",
    LogEntry: "bout__tourney_id",
    **dict.fromkeys((Picker, Fan, Cry, Notice, Favour, Bout, Jouster), "tourney_id"),
}


def _lease() -> datetime:
    return timezone.now() + LEASE


def _renew(code: str) -> None:
    if not Tourney.with_limbo.filter(code=code, limbo_until__gt=timezone.now()).update(limbo_until=_lease()):
        raise Unavailable("The server was held up for too long, so nothing was imported. Try again.")


@contextmanager
def staged(tourney: Tourney, rows: Iterable[Model]) -> Iterator[None]:
    """Stores the rows, in this order. Unless the block commits a `release`, they are deleted again."""
    with writing():
        stand_in = Tourney(code=tourney.code, host_id=tourney.host_id, limbo_until=_lease())
        Tourney.with_limbo.bulk_create([stand_in])
    try:
        for step in statements.in_batches(statements.inserts(rows), STATEMENTS_AT_ONCE):
            with writing_late():
                _renew(tourney.code)
                statements.run(step)
        yield
    except Exception:
        with suppress(Unavailable):  # then the sweep does it
            clear(tourney.code)
        raise


def release(tourney: Tourney) -> None:
    """Puts the tourney's own row in the place of its stand-in."""
    _renew(tourney.code)
    columns = {field.attname: getattr(tourney, field.attname) for field in Tourney._meta.concrete_fields}
    del columns["code"]
    statements.run(statements.updates(Tourney, [tourney.code], columns))


def banish(code: str) -> None:
    """With its practice bouts. No clock and no knight's record leads to them any more."""
    family = Tourney.with_limbo.filter(Q(code=code) | Q(parent_id=code))
    family.update(limbo_until=timezone.now())
    Bout.objects.filter(tourney__in=family, wake__isnull=False).update(wake=None)
    Jouster.objects.filter(tourney_id=code).update(knight=None)


def clear(code: str) -> None:
    """Deletes a tourney, if it is in limbo."""
    in_limbo = Tourney.with_limbo.filter(limbo_until__isnull=False)
    if not in_limbo.filter(code=code).exists():
        return
    for practice in list(in_limbo.filter(parent_id=code).values_list("code", flat=True)):
        clear(practice)
    for kind, path in _PLENTIFUL.items():
        rows = kind._default_manager
        while keys := list(rows.filter(**{path: code}).values_list("pk", flat=True)[:DELETED_AT_ONCE]):
            with writing_late():
                rows.filter(pk__in=keys).only("pk").delete()
    with writing_late():
        in_limbo.filter(code=code).delete()


def sweep() -> None:
    for code in list(Tourney.with_limbo.filter(limbo_until__lte=timezone.now()).values_list("code", flat=True)):
        clear(code)
