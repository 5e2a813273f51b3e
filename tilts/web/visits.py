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
from tilts.access.keys import read_badge
from tilts.addresses import site_address
from tilts.boards import screens
from tilts.models.night import Night
from tilts.paths import url

from .errors import Elsewhere, LoginNeeded, is_htmx

get_or_post = require_http_methods(["GET", "HEAD", "POST"])
BADGE_SECONDS = 90 * 24 * 3600
_PATH = re.compile(r"/[!-~]{0,1000}")


class Visit(NamedTuple):
    request: HttpRequest
    night: Night
    party: Party

    def url(self, name: str, *arguments: str) -> str:
        """The path of one of this tourney's pages."""
        return url(name, self.night.code, *arguments)

    def holds(self, role: str) -> bool:
        return bool(self.party.roles & Role[role])

    def page(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        tourney = self.night.tourney
        context |= {"night": self.night, "tourney": tourney, "options": self.night.options, "holds": self.holds}
        context["me"] = self.party.jouster.id if self.party.jouster else ""
        response = render(self.request, template, context | {"address": site_address(self.request)}, status=status)
        if not tourney.listed:
            response["X-Robots-Tag"] = "noindex"
        return response

    def live_page(self, template: str, screen: str, **context: Any) -> HttpResponse:
        regions = {region.id: region for region in screens.board(screen, self.night, self.party)}
        home = self.url("crowd")  # the sockets are routed by live/routing.py, outside Django's URLs
        socket = f"/ws{home}" if screen == "crowd" else f"{home}{screen}/socket/"
        live = {"socket": socket, "poll": self.url("poll", screen), "version": self.night.tourney.version}
        return self.page(template, regions=regions, live=live | {"now": round(time.time(), 1)}, **context)


def actor_of(request: HttpRequest) -> Actor:
    user = request.user if settings.SESSION_COOKIE_NAME in request.COOKIES else None
    return actors.from_browser(user, request.COOKIES, request.META.get("REMOTE_ADDR", ""))


def host_of(request: HttpRequest) -> tuple[Actor, int]:
    actor = actor_of(request)
    if actor.host_id is None:
        raise LoginNeeded
    return actor, actor.host_id


def visit(request: HttpRequest, code: str, allowed: Role = Role.ANYONE) -> Visit:
    actor = actor_of(request)
    night = lookup.find(code, actor)
    require_spelling(request, night.code)
    party = party_to(night, actor)
    replaced = party.revoked and Role.HERALD in allowed
    if allowed & Role.HOST and not party.roles & allowed and not replaced:
        host_of(request)  # a host may be riding too, on a phone that is not logged in
    if not party.roles & allowed and Role.HERALD in allowed:
        refusal = party.refusal(allowed)
        refusal.way_back = way_back(night.code, "herald")
        raise refusal
    party.require(allowed)
    return Visit(request, night, party)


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
