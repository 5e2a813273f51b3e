"""The page that judges a bout fought in chat."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.commands.catalogue import parse
from tilts.exchange import judging, sheets
from tilts.refusals import Refusal

from .forms import form_fields
from .visits import get_or_post, visit


@get_or_post
def judge(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.STAFF)
    judged, refusal = None, None
    if request.method == "POST":
        try:
            judged = judging.judge(parse(judging.PastedLog, form_fields(judging.PastedLog, request.POST)))
        except Refusal as error:
            refusal = error
    verdict = sheets.verdict(judged.state) if judged else None
    status = refusal.status if refusal else 200
    return here.page("run/judge.html", status, judged=judged, verdict=verdict, refusal=refusal, typed=request.POST)
