"""The real settings, on a data folder that is thrown away. TILTYARD_TEST_DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import secrets
import shutil
import tempfile

from tourney_site.environment import postgresql

for name in list(os.environ):
    if name.startswith("TILTYARD_") and not name.startswith("TILTYARD_TEST_"):
        del os.environ[name]
os.environ["TILTYARD_DATA_DIR"] = tempfile.mkdtemp(prefix="tiltyard-tests-")
atexit.register(shutil.rmtree, os.environ["TILTYARD_DATA_DIR"], ignore_errors=True)

from tourney_site.settings import *  # noqa: E402, F403
from tourney_site.settings import DATA_DIR, DATABASES  # noqa: E402

SECRET_KEY = secrets.token_urlsafe(48)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if url := os.environ.get("TILTYARD_TEST_DATABASE_URL"):
    DATABASES["default"] = postgresql(url)
else:
    # A file, so that worker threads meet the same locks as in use. Each xdist worker has its own folder.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
