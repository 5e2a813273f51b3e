"""Brings the database up to this version of Tiltyard."""

import pkgutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from tilts.management.data_folder import lock, sole_use
from tilts.refusals import Illegal
from tilts.storage import backups

Migration = tuple[str, str]


def prepare_database() -> None:
    """Migrate if need be. Any number of processes may call this at once, beside a running server."""
    with _one_at_a_time():
        applied = _applied()
        refuse_newer(applied, "The database")
        if applied == _known():
            return
        if applied and not settings.DATABASE_URL:
            with sole_use():  # an older version may still be serving
                backups.keep(backups.Occasion.UPGRADE)
                _migrate()
        elif connection.introspection.table_names():
            _migrate()
        else:
            _create()


def refuse_newer(applied: Iterable[Migration], what: str) -> None:
    if set(applied) - _known():
        raise Illegal(f"{what} was made by a newer version of Tiltyard. Upgrade Tiltyard to use it.")


def _migrate() -> None:
    call_command("migrate", interactive=False, verbosity=0)


def _create() -> None:
    """Straight from the models: going through every migration would double the time of a first start."""
    record = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        editor.create_model(record)
        record.objects.bulk_create(record(app=app, name=name) for app, name in sorted(_known()))


def _known() -> set[Migration]:
    """Read from the files' names: importing every migration would slow each start."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }


def _applied() -> set[Migration]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute(backups.APPLIED_MIGRATIONS)
        return set(cursor.fetchall())


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with lock("migrate"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('tiltyard migrate'))")
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(hashtext('tiltyard migrate'))")
