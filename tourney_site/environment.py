"""Reads and checks the TILTYARD_* variables that are more than a plain string."""

import re
from importlib.util import find_spec
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import urlsplit

from tilts.refusals import Invalid

ORIGIN = re.compile(r"(https?)://([a-z0-9-]+(?:\.[a-z0-9-]+)*|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/*")
USUAL_PORTS = {"http": 80, "https": 443}


def public_url(text: str) -> str:
    """The address as a browser would give it in an Origin header, or "" if there is none."""
    if not text:
        return ""
    match = ORIGIN.fullmatch(text.lower())
    if not match or int(match[3] or 0) > 65535:
        raise Invalid(f"TILTYARD_PUBLIC_URL must be like https://tourney.example.org, with no path, not {text!r}.")
    scheme, host, port = match.groups()
    is_usual_port = not port or int(port) == USUAL_PORTS[scheme]
    return f"{scheme}://{host}" if is_usual_port else f"{scheme}://{host}:{int(port)}"


def trusted_proxies(text: str) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(each, strict=False) for each in text.replace(",", " ").split()]
    except ValueError:
        raise Invalid(
            f"TILTYARD_TRUSTED_PROXIES must list addresses or networks, like 10.0.0.5,172.16.0.0/12, not {text!r}."
        ) from None


def check_cluster(database_url: str, redis_url: str) -> None:
    if not (database_url and redis_url):
        raise Invalid("Set both TILTYARD_DATABASE_URL and TILTYARD_REDIS_URL, or neither: several processes need both.")
    if not redis_url.startswith(("redis://", "rediss://", "unix://")):
        raise Invalid("TILTYARD_REDIS_URL must be like redis://host:6379/0.")
    if not all(find_spec(module) for module in ("channels_redis", "psycopg", "psycopg_pool")):
        raise Invalid('PostgreSQL and Redis need the cluster extra: pip install ".[cluster]" in Tiltyard\'s folder.')


def postgresql(url: str) -> dict[str, Any]:
    import environ

    try:
        named = urlsplit(url).path.strip("/") if url.startswith(("postgres://", "postgresql://")) else ""
        database: dict[str, Any] = environ.Env.db_url_config(url) if named else {}
    except ValueError:
        named = ""
    if not named:
        raise Invalid("TILTYARD_DATABASE_URL must be like postgresql://user:password@host/name.")
    # The pool's pauses between attempts double until it gives up and starts afresh, so it should give up soon.
    pool = {"min_size": 2, "max_size": 8, "timeout": 5, "reconnect_timeout": 3}
    options = {"connect_timeout": 5, **database.get("OPTIONS", {}), "pool": pool}
    # The health check lets the pool replace its connections after PostgreSQL restarts.
    return {**database, "CONN_MAX_AGE": 0, "CONN_HEALTH_CHECKS": True, "OPTIONS": options}
