"""A refusal becomes JSON for a script, and otherwise a page that says what to do next."""

from collections.abc import Callable

from django.contrib.auth.views import redirect_to_login
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from tilts.commands.act import unavailable
from tilts.refusals import Forbidden, Malformed, Missing, Refusal, Unidentified


class LoginNeeded(Unidentified):
    def __init__(self) -> None:
        super().__init__("Log in as the host to do that.")


class Fault(Refusal):
    status = 500


def scripted(request: HttpRequest) -> bool:
    headers = request.headers
    return "HX-Request" in headers or headers.get("Accept") == "application/json" or request.path.startswith("/api/")


def refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if scripted(request):
        return JsonResponse(refusal.body, status=refusal.status)
    if isinstance(refusal, LoginNeeded) and request.method == "GET":
        return redirect_to_login(request.get_full_path())
    return render(request, "site/refused.html", {"refusal": refusal}, status=refusal.status)


class RefusalMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")  # every page is live or private
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        error = unavailable(error) if isinstance(error, OperationalError) else error
        return refuse(request, error) if isinstance(error, Refusal) else None


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "Reload the page and try again. Behind a tunnel or proxy, the host must set TILTYARD_PUBLIC_URL."
    return refuse(request, Forbidden(f"That form has gone stale, or cookies are blocked. {advice}"))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Malformed("That request could not be read, or named an address that is not this site's."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Missing("There is nothing at that address."))


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(request, Fault("Something went wrong on the server. Try again; the server's log has the details."))
