"""What every page begins with: which tourney, and who is looking."""

import re
import time
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from tilts.access import actors, lookup
from tilts.access.actors import COOKIES, Actor, Party, Role, party_to
from tilts.access.keys import Badge, read_badge
from tilts.addresses import site_address
from tilts.boards import screens
from tilts.commands import sightings
from tilts.models import Jouster
from tilts.models.night import Night
from tilts.paths import socket_url, url

from .errors import Elsewhere, LoginNeeded, is_htmx

get_or_post = require_http_methods(["GET", "HEAD", "POST"])
BADGE_SECONDS = 90 * 24 * 3600
_PATH = re.compile(r"/[!-~]{0,1000}")


class Host(NamedTuple):
    actor: Actor
    id: int


class Visit(NamedTuple):
    request: HttpRequest
    night: Night
    party: Party

    @property
    def jouster(self) -> Jouster:
        """On a page that is only for jousters."""
        assert self.party.jouster is not None
        return self.party.jouster

    def url(self, name: str, *arguments: str) -> str:
        """The path of one of this tourney's pages."""
        return url(name, self.night.code, *arguments)

    def holds(self, role: str) -> bool:
        return bool(self.party.roles & Role[role])

    def private_link(self, badge: Badge) -> str:
        """Its path, to be shown to this visitor. If they are a co-host, it is noted that they have seen it."""
        sightings.note_page(self.night, self.party, [badge])
        return badge.path

    def page(self, template: str, /, **context: Any) -> HttpResponse:
        response = show(
            self.request,
            template,
            night=self.night,
            tourney=self.night.tourney,
            options=self.night.options,
            holds=self.holds,
            me=self.party.jouster.id if self.party.jouster else "",
            address=site_address(self.request),
            **context,
        )
        return response if self.night.tourney.listed else unlisted(response)

    def live_page(self, template: str, screen: str, **context: Any) -> HttpResponse:
        regions = {region.id: region for region in screens.board(screen, self.night, self.party)}
        live = {
            "socket": socket_url(screen, self.night.code),
            "poll": self.url("poll", screen),
            "version": self.night.tourney.version,
            "now": round(time.time(), 1),
        }
        return self.page(template, regions=regions, live=live, **context)


def show(request: HttpRequest, template: str, /, **context: Any) -> HttpResponse:
    """A page that is given a `refusal` to show has that refusal's status."""
    refusal = context.get("refusal")
    return render(request, template, context, status=refusal.status if refusal else 200)


def unlisted(response: HttpResponse) -> HttpResponse:
    response["X-Robots-Tag"] = "noindex"
    return response


def actor_of(request: HttpRequest) -> Actor:
    user = request.user if settings.SESSION_COOKIE_NAME in request.COOKIES else None
    return actors.from_browser(user, request.COOKIES, request.META.get("REMOTE_ADDR", ""))


def host_of(request: HttpRequest) -> Host:
    actor = actor_of(request)
    if actor.host_id is None:
        raise LoginNeeded
    return Host(actor, actor.host_id)


def visit(request: HttpRequest, code: str, allowed: Role = Role.ANYONE) -> Visit:
    actor = actor_of(request)
    night = lookup.find(code, actor)
    require_spelling(request, night.code)
    party = party_to(night, actor)
    if party.roles & allowed:
        return Visit(request, night, party)
    may_be_a_replaced_herald = party.revoked and Role.HERALD in allowed
    if allowed & Role.HOST and actor.host_id is None and not may_be_a_replaced_herald:
        raise LoginNeeded  # a host may be riding too, on a phone that is not logged in
    refusal = party.refusal(allowed)
    if Role.HERALD in allowed:
        refusal.way_back = way_back(night.code, "herald")
    raise refusal


def way_back(code: str, place: str) -> str:
    """The page on which to ask staff for that place again."""
    return f"{url('thats-me', code)}?place={place}"


def require_spelling(request: HttpRequest, code: str) -> None:
    """A tourney's cookies are sent only to the address that has its code in capitals."""
    given = request.resolver_match.kwargs.get("code", code) if request.resolver_match else code
    if given != code:
        raise Elsewhere(request.get_full_path().replace(url("crowd", given), url("crowd", code), 1))


def go(request: HttpRequest, path: str) -> HttpResponse:
    return HttpResponseClientRedirect(path) if is_htmx(request) else redirect(path)


def asked_next(request: HttpRequest) -> str:
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if _PATH.fullmatch(path) and url_has_allowed_host_and_scheme(path, None) else ""


def asked_number(request: HttpRequest, name: str, usual: int) -> int:
    text = request.GET.get(name, "")[:6]
    return int(text) if text.isdecimal() else usual


def grant(response: HttpResponse, code: str, key: str, seconds: float = BADGE_SECONDS) -> HttpResponse:
    """Leaves the key in a cookie that only this tourney's pages are sent."""
    badge = read_badge(key)
    assert badge is not None
    response.set_cookie(COOKIES[badge.holder], key, **keeping(url("crowd", code), seconds))
    return response


def keeping(path: str, seconds: float = BADGE_SECONDS) -> dict[str, Any]:
    """How a browser is to keep one of our cookies."""
    secure = settings.SESSION_COOKIE_SECURE
    return {"max_age": seconds, "path": path, "secure": secure, "httponly": True, "samesite": "Lax"}
