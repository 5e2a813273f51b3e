"""The page that imports a sign-up table."""

from django.http import HttpRequest, HttpResponse
from pydantic import TypeAdapter, ValidationError

from tilts.access.actors import Role
from tilts.boards import roll
from tilts.files import roster_import
from tilts.files.roster import Roster
from tilts.files.signups.files import as_pasted
from tilts.files.signups.headings import FIELDS
from tilts.refusals import Invalid, Refusal

from .errors import is_htmx
from .visits import Visit, get_or_post, go, visit


@get_or_post
def roster(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    text = request.POST.get("text", "")
    table = None
    matched: list[roster_import.Match] = []
    refusal = None
    if request.method == "POST":
        try:
            text = _text(request)
            mends = _mends(request)
            table = roster_import.preview(here.night, text, mends)
            matched = roster_import.matches(here.night, table, mends)
            if "save" in request.POST:
                _save(here, table, matched)
                return go(request, here.url("dashboard"))
        except Refusal as error:
            refusal = error
    namesakes = [each for match in matched if len(match.candidates) > 1 for each in match.candidates]
    response = here.page(
        "run/roster_preview.html" if is_htmx(request) else "run/roster.html",
        text=text,
        replaces_text=is_htmx(request) and bool(request.FILES),
        table=table,
        fields=FIELDS,
        shown=_shown(here, table),
        matched=matched,
        summaries=roll.summaries(namesakes if here.holds("OWNER") else []),
        refusal=refusal,
    )
    if is_htmx(request):
        response.status_code = 200  # or htmx would not show it
    return response


def _text(request: HttpRequest) -> str:
    """A file is read once, and from then on it is the text in the box."""
    text = request.POST.get("text", "")
    upload = request.FILES.get("file")
    if upload and text.strip():
        raise Invalid("There is both text in the box and a file. Empty the box to read the file.")
    if upload:
        return as_pasted(upload.read())
    if not text.strip():
        raise Invalid("Paste the sign-ups, or choose a file.")
    return text


def _mends(request: HttpRequest) -> dict[str, str]:
    """All in one field, since a long roster has more cells than a form may have fields."""
    try:
        return TypeAdapter(dict[str, str]).validate_json(request.POST.get("mends") or "{}")
    except ValidationError:
        raise Invalid("The changes to the preview could not be read. Reload the page.") from None


def _save(here: Visit, table: Roster, matched: list[roster_import.Match]) -> None:
    try:
        roster_import.require_still_free(here.night, here.request.POST.get("confirmed", "").split())
        roster_import.enter(here.party.actor, here.night.code, table, matched)
    except Refusal:
        # The second tap of two finds that the first has entered them, perhaps only this instant.
        now = visit(here.request, here.night.code, Role.HOST).night
        if not roster_import.is_entered(now, table, _mends(here.request)):
            raise


def _shown(here: Visit, table: Roster | None) -> list[str]:
    """The fields that get a column. House always does, since it is the cure for namesakes."""
    shown = {"name", "house"}
    if here.night.asks_for_stats:
        shown |= {"body", "handling", "armour_save"}
    if table:
        shown |= {field for row in table.rows for field, cell in row.cells.items() if cell}
    return [field for field in FIELDS if field in shown]
