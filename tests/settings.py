"""The real settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["TILTYARD_DATA_DIR"] = tempfile.mkdtemp(prefix="tiltyard-tests-")
atexit.register(shutil.rmtree, os.environ["TILTYARD_DATA_DIR"], ignore_errors=True)

from tourney_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
