"""The path of a named page, for views, boards and templates alike. The names are in `web/urls.py`."""

from functools import lru_cache

from django.urls import reverse


@lru_cache(maxsize=16_384)
def url(name: str, *arguments: str) -> str:
    """As in `url("bout", code, bout_id)`. It is remembered, since a large bracket asks for hundreds."""
    return reverse(name, args=arguments)


def socket_url(screen: str, code: str) -> str:
    arguments = [code] if screen == "crowd" else [code, screen]
    return reverse("socket", "tilts.live.routing", arguments)
