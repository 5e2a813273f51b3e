"""Checks the data folder before anything trusts it, since a missing file would otherwise be made anew in silence."""

import sqlite3
from contextlib import suppress

from django.conf import settings

from tilts.management.data_folder import lock
from tilts.refusals import Unavailable
from tilts.storage import backups
from tilts.storage.files import connect, has_secret, is_sound, write_secret


class SecretLost(Unavailable):
    pass


def check_data_folder(*, new_secret: bool = False) -> bool:
    """Refuses what it cannot mend. Says whether it lets a lost secret be made anew."""
    if settings.DATABASE_URL:
        return False
    with lock("migrate"):  # another process may be making the database just now
        if not settings.DATABASE_FILE.exists():
            if backups.kept():
                raise backups.Damaged("missing")
            return False
        try:
            if not is_sound(settings.DATABASE_FILE):
                raise backups.Damaged
        except sqlite3.Error as error:
            raise Unavailable(f"Cannot use the database {settings.DATABASE_FILE}: {error}.") from error
        if settings.SECRET_KEY_IS_GIVEN or has_secret():
            return False
        return _mend_secret(new_secret=new_secret)


def _mend_secret(*, new_secret: bool) -> bool:
    if secret := _first_value("SELECT secret FROM tiltyard_secret"):  # a backup that was put in place by hand
        write_secret(secret)
        return False
    if not _first_value("SELECT username FROM auth_user"):
        return False  # the site has signed nothing that anybody holds
    if new_secret:
        return True
    raise SecretLost(
        f"The site's secret, {settings.SECRET_FILE}, is missing or empty. "
        f"Logins and private links depend on it. {_how_to_regain_the_secret()} "
        "Or run `tiltyard serve --new-secret`, which keeps every tourney and password but ends every private link."
    )


def _how_to_regain_the_secret() -> str:
    if backup := backups.newest_sound():
        return f'To take it from a backup and lose nothing, run: tiltyard restore --secret-only "{backup.path}"\n'
    return "Put the file back, or take it from any backup with `tiltyard restore --secret-only FILE`."


def _first_value(query: str) -> str:
    with suppress(sqlite3.OperationalError), connect(settings.DATABASE_FILE) as database:  # no such table
        for (value,) in database.execute(query):
            return str(value)
    return ""
