"""Calls on a host's phrasebook."""

from django.http import HttpRequest, HttpResponse

from tilts.boards import phrasebook
from tilts.commands.hosts import require_host
from tilts.commands.phrasebooks import Rewording, reword
from tilts.files import phrasebooks
from tilts.models.phrasebook import phrases_of

from . import answers
from .door import actor, answer, route


@route("GET", "/phrasebook")
def listed(request: HttpRequest) -> HttpResponse:
    """Every phrase of this host's herald, with its placeholders, wordings and examples."""
    shown = phrasebook.shown(phrases_of(require_host(actor(request))))
    return answer({"phrases": [each._asdict() for each in shown.values()]})


@route("GET", "/phrasebook/export", gives=Rewording)
def export(request: HttpRequest) -> HttpResponse:
    """This host's phrasebook as a file, which can be posted back."""
    return answer(phrasebooks.export(phrases_of(require_host(actor(request)))))


@route("POST", "/phrasebook", takes=Rewording, gives=answers.Done)
def change(request: HttpRequest) -> HttpResponse:
    """Rewords the phrases given, or imports an exported file. For any host."""
    require_host(actor(request))
    reword(actor(request), phrasebooks.read(request.body))
    return answer({"ok": True})
