"""The pages on which a host rewords the herald."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tilts.boards import phrasebook
from tilts.commands.hosts import require_host
from tilts.commands.phrasebooks import reword
from tilts.files import phrasebooks
from tilts.models.phrasebook import phrases_of
from tilts.paths import url
from tilts.refusals import Refusal

from .forms import uploaded
from .visits import get_or_post, go, host_of, show


def _posted(request: HttpRequest, key: str) -> dict[str, list[str]]:
    if key:
        return {key: [] if "standard" in request.POST else request.POST.get("wordings", "").strip().splitlines()}
    return phrasebooks.read(uploaded(request, "a phrasebook"))


@get_or_post
def edit(request: HttpRequest) -> HttpResponse:
    actor = host_of(request).actor
    host_id = require_host(actor)
    shown = phrasebook.shown(phrases_of(host_id))
    phrase = shown.get(request.GET.get("phrase", ""))
    refusal = None
    if request.method == "POST":
        try:
            reword(actor, _posted(request, phrase.key if phrase else ""))
            return go(request, url("phrasebook") + (f"?phrase={phrase.key}&saved" if phrase else "?saved"))
        except Refusal as error:
            refusal = error
    return show(
        request,
        "host/phrase.html" if phrase else "host/phrasebook.html",
        phrase=phrase,
        chapters=phrasebook.under_headings(shown.values()),
        typed=request.POST.get("wordings"),
        refusal=refusal,
        saved="saved" in request.GET and not refusal,
    )


@require_safe
def export(request: HttpRequest) -> HttpResponse:
    host_id = require_host(host_of(request).actor)
    content = phrasebooks.export(phrases_of(host_id))
    headers = {"Content-Disposition": 'attachment; filename="phrasebook.json"'}
    return HttpResponse(content, content_type="application/json", headers=headers)
