"""Calls that judge a chat log."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.exchange import judging, sheets

from . import answers
from .door import answer, order, route
from .reading import tourney_for


@route("POST", "/tourneys/{code}/adjudicate", takes=judging.PastedLog, gives=answers.Verdict)
def adjudicate(request: HttpRequest, code: str) -> HttpResponse:
    """Judges a chat log, and changes nothing. For the host or the herald."""
    tourney_for(request, code, Role.STAFF)
    return answer(sheets.verdict(judging.judge(order(request, judging.PastedLog, limit=settings.BODY_LIMIT)).state))
