"""Settings. Everything a host can change comes from a TILTYARD_* environment variable."""

from pathlib import Path

import environ
import platformdirs

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(env.str("TILTYARD_DATA_DIR", "") or platformdirs.user_data_dir("tiltyard", appauthor=False))
PUBLIC_URL = env.str("TILTYARD_PUBLIC_URL", "").rstrip("/")
REDIS_URL = env.str("TILTYARD_REDIS_URL", "")
SECRET_KEY = "placeholder"
ALLOWED_HOSTS = ["*"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "ninja",
    "tilts",
]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "tiltyard.sqlite3"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
STATIC_URL = "/static/"
