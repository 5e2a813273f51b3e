"""What every page begins with: which tourney, who is looking, and what their form said."""

import time
from typing import Any, NamedTuple, get_origin

from django.conf import settings
from django.http import HttpRequest, HttpResponse, QueryDict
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
from tilts.models.values import Values
from tilts.rules.arms import Arms

from .errors import LoginNeeded

get_or_post = require_http_methods(["GET", "HEAD", "POST"])
BADGE_SECONDS = 90 * 24 * 3600
_NOT_FIELDS = {"csrfmiddlewaretoken", "do", "next", "id"}


class Visit(NamedTuple):
    request: HttpRequest
    night: Night
    party: Party

    @property
    def home(self) -> str:
        return f"/t/{self.night.code}/"

    def holds(self, role: str) -> bool:
        return bool(self.party.roles & Role[role])

    def page(self, template: str, status: int = 200, **context: Any) -> HttpResponse:
        tourney = self.night.tourney
        facts = {"name": tourney.name, "code": tourney.code, "kind": tourney.kind, "phase": tourney.phase}
        context |= {"t": facts, "options": self.night.options, "home": self.home, "holds": self.holds}
        return render(self.request, template, context | {"address": site_address(self.request)}, status=status)

    def live_page(self, template: str, screen: str, **context: Any) -> HttpResponse:
        regions = {region.id: region for region in screens.board(screen, self.night, self.party)}
        socket = f"/ws{self.home}" if screen == "crowd" else f"{self.home}{screen}/socket/"
        live = {"socket": socket, "poll": f"{self.home}{screen}/now/", "version": self.night.tourney.version}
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
    night = lookup.find(code, actor.address)
    party = party_to(night, actor)
    if allowed & Role.HOST and not party.roles & allowed and party.roles == Role.ANYONE and not party.revoked:
        host_of(request)
    party.require(allowed)
    return Visit(request, night, party)


def form_fields(kind: type[Values] | None, *forms: QueryDict) -> dict[str, Any]:
    """A form as a command's fields. A dotted name is a nested field, and a blank is nothing unless text is wanted."""
    fields: dict[str, Any] = {}
    for form in forms if kind else ():
        for name in form.keys() - _NOT_FIELDS:
            *outer, last = name.split(".")[-2:]
            into = fields
            owner: object = kind
            if outer and kind and outer[0] in kind.model_fields and isinstance(fields.setdefault(outer[0], {}), dict):
                into, owner = fields[outer[0]], kind.model_fields[outer[0]].annotation
            field = getattr(owner, "model_fields", {}).get(last)
            wanted = field.annotation if field else str
            into[last] = form.getlist(name) if get_origin(wanted) is list else form[name]
            if into[last] == "" and wanted is not str:
                into[last] = None
    if "division" in fields:
        fields["arms"] = "-".join(str(fields.pop(part, fields.get("field", "")) or "or") for part in Arms._fields)
    return fields


def go(request: HttpRequest, path: str) -> HttpResponse:
    return HttpResponseClientRedirect(path) if "HX-Request" in request.headers else redirect(path)


def asked_next(request: HttpRequest) -> str:
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if path.startswith("/") and url_has_allowed_host_and_scheme(path, None) else ""


def grant(response: HttpResponse, code: str, key: str) -> HttpResponse:
    """Leaves the key in a cookie that only this tourney's pages are sent."""
    badge = read_badge(key)
    assert badge is not None
    response.set_cookie(
        COOKIES[badge.holder],
        key,
        max_age=BADGE_SECONDS,
        path=f"/t/{code}/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
