"""The front page, the rules, and the health check."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from tilts.access import links, lookup
from tilts.boards import hosting
from tilts.models import Tourney
from tilts.paths import url
from tilts.refusals import Refusal
from tilts.storage import caretaker

from .visits import actor_of, show


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    code = request.GET.get("code", "")
    refusal = None
    if code.strip():
        try:
            return redirect(url("crowd", lookup.find(code, actor).code))
        except Refusal as error:
            refusal = error
    return show(
        request,
        "site/home.html",
        listed=hosting.listed(),
        code=code,
        refusal=refusal,
        host=actor.host_name,
        unclaimed=links.first_host_path() is not None,
    )


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return show(request, "site/rules.html")


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    if caretaker.condition.damage:
        return HttpResponse("The database is damaged.\n", content_type="text/plain", status=503)
    Tourney.objects.exists()
    return HttpResponse("ok\n", content_type="text/plain")
