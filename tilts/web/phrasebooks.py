"""The pages on which a host rewords the herald."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tilts.boards import phrasebook
from tilts.commands.hosts import require_host
from tilts.commands.phrasebooks import reword
from tilts.files import phrasebooks
from tilts.models.phrasebook import phrases_of
from tilts.paths import url
from tilts.refusals import Invalid, Refusal

from .visits import get_or_post, go, host_of


def _posted(request: HttpRequest, key: str) -> dict[str, list[str]]:
    if key:
        return {key: [] if "standard" in request.POST else request.POST.get("wordings", "").strip().splitlines()}
    upload = request.FILES.get("file")
    if not upload:
        raise Invalid("Choose a phrasebook to import.", field="file")
    return phrasebooks.read(upload.read())


@get_or_post
def edit(request: HttpRequest) -> HttpResponse:
    actor, _ = host_of(request)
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
    context = {"host": actor.host_name, "refusal": refusal, "saved": "saved" in request.GET and not refusal}
    page = "host/phrase.html" if phrase else "host/phrasebook.html"
    chapters = phrasebook.under_headings(shown.values())
    book = {"phrase": phrase, "chapters": chapters, "typed": request.POST.get("wordings")}
    return render(request, page, context | book, status=refusal.status if refusal else 200)


@require_safe
def export(request: HttpRequest) -> HttpResponse:
    actor, _ = host_of(request)
    content = phrasebooks.export(phrases_of(require_host(actor)))
    headers = {"Content-Disposition": 'attachment; filename="phrasebook.json"'}
    return HttpResponse(content, content_type="application/json", headers=headers)
