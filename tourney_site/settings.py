"""Settings. Everything a host can change comes from a TILTYARD_* environment variable.

Importing this module writes nothing: the data folder and the secret are made when first needed.
"""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs
from django.http.request import split_domain_port
from django.utils.functional import SimpleLazyObject

from tilts.addresses import lan_addresses
from tourney_site import assets, environment
from tourney_site.secret import site_secret


def _variable(name: str) -> str:
    return os.environ.get(f"TILTYARD_{name}", "").strip()


PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_DIR = Path(_variable("DATA_DIR") or platformdirs.user_data_dir("tiltyard", appauthor=False)).expanduser().resolve()
DATABASE_FILE = DATA_DIR / "tiltyard.sqlite3"
SECRET_FILE = DATA_DIR / "secret.key"
SECRET_KEY_IS_GIVEN = bool(_variable("SECRET_KEY"))
SECRET_KEY = _variable("SECRET_KEY") or SimpleLazyObject(site_secret)
DEBUG = False

# The application

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django_htmx",
    "ninja",
    "tilts",
    "tourney_site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tourney_site.proxy.LocalVisitMiddleware",
    "tourney_site.proxy.TunnelMiddleware",
    "tilts.web.sharing.SharingMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "tourney_site.policy.PolicyMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tilts.web.errors.RefusalMiddleware",
]
ROOT_URLCONF = "tourney_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "tilts.web.jinja.environment"},
    },
    {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True},  # for the API's docs page
]
USE_I18N = False
TIME_ZONE = "UTC"

_fingerprint = assets.fingerprint(assets.sources(ASSETS / "static"))
STATIC_URL = f"/static/{_fingerprint}/"
STATIC_ROOT = DATA_DIR / "static" / _fingerprint

# One process on SQLite, or any number on PostgreSQL and Redis

DATABASE_URL = _variable("DATABASE_URL")
REDIS_URL = _variable("REDIS_URL")
DATABASE_ROUTERS = ["tilts.models.shared_rows.NoFollowingRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "tourney_site.sqlite",
        "NAME": DATABASE_FILE,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",  # a deferred one that turns to writing fails without waiting
            "timeout": 5,
        },
    }
}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
if DATABASE_URL or REDIS_URL:
    environment.check_cluster(DATABASE_URL, REDIS_URL)
    DATABASES = {"default": environment.postgresql(DATABASE_URL)}
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    }

# Where the site is reached

BIND = "127.0.0.1"  # `serve` puts the address that it listens on here
PUBLIC_URL = environment.public_url(_variable("PUBLIC_URL"))
TRUSTED_PROXIES = environment.trusted_proxies(_variable("TRUSTED_PROXIES"))
ALLOWED_HOSTS = ["*"]
if PUBLIC_URL:
    _public_host = urlsplit(PUBLIC_URL).netloc
    ALLOWED_HOSTS = [split_domain_port(_public_host)[0], "localhost", "127.0.0.1", "[::1]", *lan_addresses()]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public_host
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
# HSTS for subdomains, and preloading, would bind a whole domain that may be a tunnel's or hold other sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DISCORD_API = _variable("DISCORD_API").rstrip("/") or "https://discord.com/api"

# Guards

LOGIN_URL = "login"
SESSION_ENGINE = "tilts.access.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 8}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CSRF_FAILURE_VIEW = "tilts.web.errors.csrf_failure"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "connect-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

BODY_LIMIT = 6 * 2**20
ARCHIVE_LIMIT = 16 * 2**20
ARCHIVE_PATHS = ("/api/v1/archives", "/host/import/")
DATA_UPLOAD_MAX_MEMORY_SIZE = ARCHIVE_LIMIT  # tourney_site.bodies holds every other path to BODY_LIMIT
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "redacted": {"class": "tourney_site.logs.RedactingFormatter", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "redacted"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Django reports a visitor's mistakes as warnings, and a wrong Host header as a security error.
        "django": {"handlers": [], "level": "ERROR"},
        "django.security": {"level": "CRITICAL"},
        # We report an outage in a line. These would print a traceback, or a paragraph, for every retry.
        "channels_redis": {"level": "CRITICAL"},
        "psycopg.pool": {"level": "ERROR"},
        # These print the addresses that they call, and a webhook's is a secret.
        "discord": {"level": "CRITICAL"},
        "urllib3": {"level": "CRITICAL"},
    },
}
