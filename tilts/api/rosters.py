"""The call that imports a sign-up table."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.files import roster_import

from .door import actor, answer, route, tourney_for


@route("POST", "/tourneys/{code}/roster", takes="application/octet-stream")
def roster(request: HttpRequest, code: str, preview: bool = False) -> HttpResponse:
    """Enters everyone in a sign-up table, sent as the body; with `preview`, only reports on it. For the host."""
    night = tourney_for(request, code, Role.HOST)
    table = roster_import.preview(night, request.body)
    if preview:
        table.require_table()
        report = {
            "entries": roster_import.entries(table),
            "matches": [
                {"line": match.row.line, "knights": [each._asdict() for each in match.candidates]}
                for match in roster_import.matches(night, table, {})
            ],
            "problems": [problem._asdict() for problem in table.problems],
            "columns": [{"heading": column.heading, "field": column.field or None} for column in table.columns],
            "left_out": [{"line": each.line, "text": each.text, "doubtful": each.doubtful} for each in table.left_out],
        }
        return answer(report)
    return answer(roster_import.enter(actor(request), night.code, table))
