"""The panel that opens and closes the link, and the pace of the pages that poll through it."""

import math
import threading
import time
import weakref
import zlib
from collections.abc import Callable
from functools import cached_property

from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh, HttpResponseStopPolling, reswap

from tilts import addresses, sharing
from tilts.access.actors import Role
from tilts.access.priority import Priority
from tilts.addresses import Pace, Tunnel
from tilts.callers import known_priority
from tilts.commands import owner
from tilts.commands.catalogue import parse
from tilts.models import Phase, Tourney
from tilts.models.hosts import owner_id
from tilts.paths import url
from tilts.refusals import Refusal, Unconfirmed
from tilts.sharing import cloudflared, saved

from .errors import is_htmx
from .forms import form_fields
from .visits import asked_next, get_or_post, go, host_of, show, visit

ENDING = "Links that you have given out will stop working, and whoever is using one will be cut off."
FETCHING = [
    "A quick link needs Cloudflare's free program, cloudflared, which this computer does not have yet.",
    "Tiltyard will fetch it once, from Cloudflare's own release on GitHub, and check it. Cloudflare's terms apply.",
]


class Panel:
    """What parts/sharing.html needs, as `request.sharing`. Nothing is worked out for a page that does not ask."""

    def __init__(self, request: HttpRequest) -> None:
        self._request: HttpRequest = weakref.proxy(request)  # a cycle would keep its body until a collection

    @cached_property
    def status(self) -> sharing.Status:
        return sharing.status()

    @property
    def news(self) -> str:
        is_told = self.status.url and self.status.url == saved.read().sent_url
        return "" if is_told else self.status.detail

    @property
    def stamp(self) -> str:
        return str(zlib.crc32(repr((self.status, self.news, sharing.dropped_at())).encode()))

    def was_cut_off(self, tourney: Tourney) -> bool:
        """Whether its people may have been using a link that dropped."""
        dropped_at = sharing.dropped_at()
        return dropped_at is not None and tourney.created_at.timestamp() < dropped_at and tourney.phase != Phase.DONE

    @cached_property
    def is_owner(self) -> bool:
        user = self._request.user
        return user.is_authenticated and user.pk == owner_id()

    @property
    def is_remote(self) -> bool:
        return addresses.tunnel_of(self._request) is not None

    @property
    def can_watch(self) -> bool:
        """Asking through the link would use up its allowance, and tell nothing once it was down."""
        return not (self.obstacle or self.is_remote)

    @property
    def obstacle(self) -> str:
        return sharing.obstacle()

    @property
    def has_token(self) -> bool:
        return bool(saved.read().token)


@get_or_post
def panel(request: HttpRequest) -> HttpResponse:
    """A GET gives the panel again, unless it is as `seen`. With `reload`, the page's other links follow it too."""
    if request.method == "POST":
        return _note_told(request) if "told" in request.POST else _choose(request)
    shown = Panel(request)
    if is_htmx(request) and not shown.is_owner:
        return reswap(HttpResponseStopPolling(), "none")  # they have logged out in another tab
    owner.require_owner(host_of(request).actor)
    if not is_htmx(request):
        return go(request, url("this-site"))
    if request.GET.get("seen") == shown.stamp:
        return HttpResponse(status=204)
    if "reload" in request.GET and shown.status.state != "opening":
        return HttpResponseClientRefresh()
    return show(request, "host/sharing.html", address=addresses.site_address(request), page=_page(request))


@require_safe
def alarm(request: HttpRequest, code: str) -> HttpResponse:
    """The warning at the top of staff's pages, unless it is as `seen`.

    A page of links asks with the address that it has `shown` instead, and is sent itself again once there is another.
    """
    if not is_htmx(request):
        return go(request, visit(request, code, Role.STAFF).url("desk"))
    try:
        here = visit(request, code, Role.STAFF)
    except Refusal:  # their place has been taken away, which the page says for itself
        return reswap(HttpResponseStopPolling(), "none")
    now = Panel(request)
    if "shown" in request.GET:
        is_settled = now.status.state in ("open", "off")
        has_moved = is_settled and request.GET["shown"] != addresses.site_address(request).url
        return redirect(_page(request)) if has_moved else HttpResponse(status=204)
    if request.GET.get("seen") == now.stamp:
        return HttpResponse(status=204)
    return here.page("run/link_alarm.html", page=_page(request))


def _page(request: HttpRequest) -> str:
    return asked_next(request) or url("this-site")


def _note_told(request: HttpRequest) -> HttpResponse:
    owner.require_owner(host_of(request).actor)
    if request.POST["told"] == sharing.status().url:  # or it has changed again since that page was drawn
        saved.change(sent_url=request.POST["told"])
    return go(request, _page(request))


def _choose(request: HttpRequest) -> HttpResponse:
    fields = form_fields(sharing.LinkChoice, request.POST)
    if "token" in fields:
        request.POST = QueryDict()  # or a refusal's page would hold the token, to be sent again
    owner.require_owner(host_of(request).actor)
    choice = parse(sharing.LinkChoice, fields)
    consequences = _consequences(choice)
    if consequences and not choice.confirm and not sharing.obstacle():
        raise Unconfirmed(consequences)
    sharing.choose(choice)
    return go(request, _page(request))


def _consequences(choice: sharing.LinkChoice) -> list[str]:
    """As things stand now: the page may have been loaded before a link was opened in another tab."""
    status = sharing.status()
    is_coming_back = status.state == "opening" and sharing.dropped_at() is not None
    consequences = []
    if (status.state == "open" or is_coming_back) and choice.by != status.by:
        consequences.append(ENDING)
    if choice.by == "cloudflare" and not cloudflared.find():
        consequences += FETCHING
    return consequences


class Turns:
    """Gives each page that polls the next free turn, so that more pages wait longer and together ask no more often."""

    def __init__(self) -> None:
        self._last_turn = 0.0
        self._lock = threading.Lock()

    def wait(self, pace: Pace, now: float) -> int:
        with self._lock:
            self._last_turn = min(max(self._last_turn, now) + pace.between_any, now + pace.longest_wait)
            return max(pace.shortest_wait, math.ceil(round(self._last_turn - now, 3)))


class SharingMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self._crowd = Turns()
        self._players = Turns()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        request.sharing = Panel(request)  # type: ignore[attr-defined]
        response = self.get_response(request)
        tunnel = addresses.tunnel_of(request)
        if tunnel and request.resolver_match and request.resolver_match.url_name == "poll":
            response.setdefault("Retry-After", str(self._wait(tunnel, request)))
        return response

    def _wait(self, tunnel: Tunnel, request: HttpRequest) -> int:
        if known_priority(request) >= Priority.ENTERED:
            return self._players.wait(tunnel.players_pace, time.monotonic())
        return self._crowd.wait(tunnel.crowd_pace, time.monotonic())
