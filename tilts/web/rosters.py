"""The page that imports a sign-up table."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.exchange import enrolment
from tilts.exchange.tables import HEADINGS
from tilts.refusals import Invalid, Refusal

from .visits import get_or_post, go, visit


@get_or_post
def roster(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    table, refusal, text = None, None, request.POST.get("text", "")
    if request.method == "POST":
        try:
            upload = request.FILES.get("file")
            if not upload and not text.strip():
                raise Invalid("Paste the table, or choose a file.")
            table = enrolment.preview(here.night, upload.read() if upload else text)
            if "save" in request.POST:
                enrolment.enter(here.party.actor, here.night.code, table)
                return go(request, f"{here.home}host/")
        except Refusal as error:
            refusal = error
    filled = {name for row in table.rows for name, cell in row.cells.items() if cell} if table else ()
    context = {"table": table, "refusal": refusal, "headings": HEADINGS, "filled": filled}
    if "HX-Request" in request.headers:
        return here.page("run/roster_preview.html", 200, **context)  # htmx shows only what succeeds
    text = enrolment.as_pasted(table) if table and request.FILES else text  # a new page cannot keep a chosen file
    return here.page("run/roster.html", refusal.status if refusal else 200, text=text, **context)
