"""The site's secret, which signs sessions and private links. It is made on first use."""

import secrets

from django.conf import settings

from tilts.management.data_folder import lock
from tilts.storage.files import has_secret, write_secret


def site_secret() -> str:
    fresh = secrets.token_urlsafe(48)
    return _kept_in_postgresql(fresh) if settings.DATABASE_URL else _kept_in_file(fresh)


def _kept_in_file(fresh: str) -> str:
    with lock("secret"):
        if not has_secret():
            write_secret(fresh)
        return settings.SECRET_FILE.read_text(encoding="utf-8").strip()


def _kept_in_postgresql(fresh: str) -> str:
    import psycopg
    from django.db import connection

    # A connection of its own, so that a caller's rollback cannot take the secret with it.
    with connection.wrap_database_errors, psycopg.connect(**connection.get_connection_params()) as database:
        database.execute("SELECT pg_advisory_xact_lock(hashtext('tiltyard secret'))")
        database.execute("CREATE TABLE IF NOT EXISTS tiltyard_secret (secret text NOT NULL)")
        database.execute("INSERT INTO tiltyard_secret SELECT %s WHERE NOT EXISTS (TABLE tiltyard_secret)", [fresh])
        [(secret,)] = database.execute("TABLE tiltyard_secret")
    return str(secret)
