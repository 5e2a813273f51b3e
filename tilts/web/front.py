"""The front page, the rules, and the health check."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from tilts.access import links, lookup
from tilts.boards import hosting
from tilts.models import Tourney
from tilts.paths import url
from tilts.refusals import Refusal
from tilts.storage import caretaker

from .visits import actor_of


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
    context: dict[str, object] = {"listed": hosting.listed(), "code": code, "refusal": refusal, "host": actor.host_name}
    context["unclaimed"] = links.first_host_path() is not None
    return render(request, "site/home.html", context, status=refusal.status if refusal else 200)


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "site/rules.html")


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    if caretaker.condition.damage:
        return HttpResponse("The database is damaged.\n", content_type="text/plain", status=503)
    Tourney.objects.exists()
    return HttpResponse("ok\n", content_type="text/plain")
