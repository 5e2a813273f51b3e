"""A refusal becomes JSON for a script, and otherwise a page that says what to do next."""

from collections.abc import Callable, Sequence

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render

from tilts.commands.locks import unavailable
from tilts.refusals import Forbidden, Malformed, Missing, Refusal, Stale, Unconfirmed, Unidentified

from .forms import oversized
from .receipts import answer_once

_WORTH_ANOTHER_TRY = (409, 422, 429, 503)
_SECRET_FIELDS = ("password", "webhook")


class LoginNeeded(Unidentified):
    def __init__(self) -> None:
        super().__init__("Log in as the host to do that.")


class DeadLink(Missing):
    def __init__(self) -> None:
        super().__init__("That private link has been replaced or removed. Ask the host for a new one.")


class Fault(Refusal):
    status = 500


class WrongMethod(Refusal):
    status = 405


class Elsewhere(Exception):
    """Carries the address at which the same request should be made."""


def is_htmx(request: HttpRequest) -> bool:
    return bool(request.htmx)  # type: ignore[attr-defined]  # set by django-htmx's middleware


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def wants_json(request: HttpRequest) -> bool:
    return is_htmx(request) or request.headers.get("Accept") == "application/json" or _is_api(request)


def refuse(request: HttpRequest, refusal: Refusal, again: Sequence[tuple[str, str]] = ()) -> HttpResponse:
    if wants_json(request):
        return JsonResponse(refusal.body, status=refusal.status)
    if isinstance(refusal, LoginNeeded) and request.method in ("GET", "HEAD"):
        return redirect_to_login(request.get_full_path())
    if request.resolver_match and request.resolver_match.url_name == "overlay":
        return render(request, "crowd/blank.html", {"refusal": refusal}, status=refusal.status)
    context = {"refusal": refusal, "again": again, "confirming": isinstance(refusal, Unconfirmed)}
    return render(request, "site/refused.html", context, status=refusal.status)


def _as_typed(request: HttpRequest, refusal: Refusal) -> list[tuple[str, str]]:
    """A refused form, to be sent again without retyping. It has passed the CSRF check, so it is the visitor's own."""
    form = request.POST
    has_secret = any(name in form for name in _SECRET_FIELDS)
    if refusal.status not in _WORTH_ANOTHER_TRY or isinstance(refusal, Stale) or has_secret or request.FILES:
        return []
    typed = [(name, value) for name, values in form.lists() if name != "csrfmiddlewaretoken" for value in values]
    return [*typed, ("confirm", "true")] if isinstance(refusal, Unconfirmed) else typed


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.encoding:
            request.encoding = "utf-8"  # or Django would decode the form with any codec that its sender names
        if request.method != "POST" or _is_api(request):
            response = self.get_response(request)
        elif refusal := oversized(request):
            response = refuse(request, refusal)
        else:
            response = answer_once(request, self.get_response)
        if response.status_code == WrongMethod.status:
            allowed = response["Allow"]
            response = refuse(request, WrongMethod(f"That address takes only {allowed}."))
            response["Allow"] = allowed
        if request.path.startswith("/k/"):
            response["Referrer-Policy"] = "strict-origin"  # the path is a secret; with no-referrer, CSRF checks fail
        response.headers.setdefault("Cache-Control", "no-store")  # every page is live or private
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Elsewhere):
            return HttpResponseRedirect(str(error), preserve_request=request.method == "POST")
        if isinstance(error, OperationalError):
            error = unavailable(error)
        if not isinstance(error, Refusal):
            return None
        return refuse(request, error, () if wants_json(request) else _as_typed(request, error))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Reload the page and try again. If that fails, open the link that the host's dashboard shows."
    return refuse(request, Forbidden(f"That form has gone stale, or cookies are blocked. {advice}"))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Malformed("That request could not be read, or named an address that is not this site's."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Missing("There is nothing at that address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Fault("Something went wrong on the server. Try again, and tell the host if it goes on."))
