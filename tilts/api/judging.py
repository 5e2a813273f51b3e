"""Calls that judge a chat log."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from tilts.access import lookup
from tilts.access.actors import Role
from tilts.files import judging
from tilts.models import Bout

from . import answers
from .door import actor, answer, parse_body, route, tourney_for


@route("POST", "/tourneys/{code}/adjudicate", takes=judging.PastedLog, gives=answers.Verdict)
def adjudicate(request: HttpRequest, code: str) -> HttpResponse:
    """Judges a chat log, and changes nothing. For the host or the herald."""
    tourney_for(request, code, Role.STAFF)
    return answer(judging.judge(parse_body(request, judging.PastedLog, limit=settings.BODY_LIMIT)).verdict())


@route("POST", "/bouts/{id}/judged", takes=judging.BoutLog, gives=answers.Verdict)
def judged(request: HttpRequest, id: str) -> HttpResponse:
    """Ends a ready or live typed bout as its chat log does. For the host or the herald."""
    night = tourney_for(request, lookup.code_of(Bout, id), Role.STAFF)
    bout = lookup.row(night, Bout, id)
    log = judging.judge_bout(night, bout, parse_body(request, judging.BoutLog, limit=settings.BODY_LIMIT))
    judging.end_bout(actor(request), night, bout, log)
    return answer(log.verdict())
