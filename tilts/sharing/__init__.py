"""The link: a tunnel from the internet to this site, which its owner opens and closes while it runs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Literal

from django.conf import settings
from pydantic import AfterValidator, Field

from tilts.commands import outages
from tilts.fields.values import Flag, Values
from tilts.refusals import Illegal, Invalid, Unavailable

from . import saved
from .keeper import Keeper, Status
from .lasting import LastingLink, pasted_token
from .programs import Service
from .quick import QuickLink

__all__ = ["LinkChoice", "Status", "available", "choose", "dropped_at", "obstacle", "status"]


class LinkChoice(Values):
    by: Literal["cloudflare", "ngrok"] | None = Field(description="A quick link, a lasting one, or null for none.")
    token: Annotated[str, Field(max_length=300), AfterValidator(pasted_token)] | None = Field(
        None, description="ngrok's authtoken. It is kept once it has worked, and never given back.", repr=False
    )
    confirm: Flag = Field(False, description="If `cloudflared` is missing, fetch it from Cloudflare's release.")


class _Site:
    """The running server, which has one link at most."""

    def __init__(self, origin: str, announce: Callable[[Status], None]) -> None:
        self.origin = origin
        self.announce = announce
        self.keeper: Keeper | None = None
        self.dropped_at: float | None = None  # of an earlier link than the keeper's

    def open(self, service: Service, *, persist: bool = False) -> None:
        self.close()
        self.keeper = Keeper(service, self.origin, self.announce, persist=persist)

    def close(self) -> None:
        if self.keeper:
            dropped_at = time.time() if self.keeper.status.url else self.keeper.dropped_at
            self.dropped_at = dropped_at or self.dropped_at
            self.keeper.close()
            self.keeper = None


_site: _Site | None = None
_choosing = threading.Lock()


@contextmanager
def available(
    port: int, *, open_now: bool = False, announce: Callable[[Status], None] = lambda status: None
) -> Iterator[None]:
    """While this lasts the owner may open a link to the server on `port`. A lasting link comes back by itself.

    It never waits for the link. `announce` is called, on another thread, whenever one opens or fails.
    """
    global _site
    site = _Site(_origin(port), announce)
    _site = site
    try:
        reason = obstacle()
        if not reason:
            _start(site, open_now=open_now)
        elif open_now:
            announce(Status("failed", detail=reason))
        yield
    finally:
        outages.watch = None
        with _choosing:
            _site = None
            site.close()


def _start(site: _Site, *, open_now: bool) -> None:
    kept = saved.read()
    outages.watch = outages.Watch(status, guilds_url=kept.url if kept.is_in_use else None)
    if kept.is_in_use:
        site.dropped_at = time.time()
    _note_disuse()
    if open_now:
        site.open(QuickLink(may_fetch=False))
    elif kept.lasting:
        site.open(LastingLink(kept.token), persist=True)


def _note_disuse() -> None:
    if saved.read().is_in_use:
        with suppress(Unavailable):  # at worst, the next start pauses clocks that it need not
            saved.change(is_in_use=False)


def obstacle() -> str:
    """Why no link can be opened here, or "" if one can."""
    if settings.PUBLIC_URL:
        return f"This site needs no other link: it is always at {settings.PUBLIC_URL}."
    if settings.DEBUG:
        return "This site is being run for development, and would show its insides to visitors, so it opens no link."
    if settings.DATABASE_URL or _site is None:
        return "This site cannot open a link by itself. Whoever set up its server can give it an internet address."
    return ""


def status() -> Status:
    if settings.PUBLIC_URL:
        return Status("open", url=settings.PUBLIC_URL, detail=obstacle())
    site = _site
    keeper = site.keeper if site else None
    return keeper.status if keeper else Status("off")


def dropped_at() -> float | None:
    """When the guild last lost a link, unless the owner has since chosen to have none."""
    site = _site
    if site is None:
        return None
    keeper = site.keeper
    return (keeper.dropped_at if keeper else None) or site.dropped_at


def choose(choice: LinkChoice) -> Status:
    """Begins to open that link, or closes the one that there is. The caller has checked that the owner asks."""
    with _choosing:
        if reason := obstacle():
            raise Illegal(reason)
        assert _site is not None
        service = _service(choice)
        keeper = _site.keeper
        if keeper and keeper.service == service and keeper.status.state != "failed":
            return keeper.status  # a second tap must not change the address
        _site.close()
        _note_disuse()
        if saved.read().lasting and choice.by != "ngrok":
            saved.change(lasting=False)
        if service:
            _site.open(service)
        else:
            _site.dropped_at = None
        return status()


def _service(choice: LinkChoice) -> Service | None:
    if choice.by != "ngrok":
        if choice.token:
            raise Invalid("Only a lasting link, by ngrok, takes a token.", field="token")
        return QuickLink(may_fetch=choice.confirm) if choice.by else None
    token = choice.token or saved.read().token
    if not token:
        raise Invalid("Paste the authtoken from your ngrok account.", field="token")
    return LastingLink(token)


def _origin(port: int) -> str:
    """Where a program on this computer finds the server."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.BIND, settings.BIND)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
