"""Calls that read what the herald has to say."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.boards import herald_lines
from tilts.notify import presence

from .door import answer, route, tourney_for


def _as_object(cut: herald_lines.Cut) -> dict[str, object]:
    return {
        "id": cut.id,
        "kind": cut.kind,
        "bout": cut.bout or None,
        "lines": [line.text for line in cut.lines],
        "upto": [line.upto for line in cut.lines],
        "lines_said": sum(line.said for line in cut.lines),
        "dice": cut.dice,
        "said": cut.said,
        "undone": cut.undone,
    }


@route("GET", "/tourneys/{code}/cries")
def cries(request: HttpRequest, code: str) -> HttpResponse:
    """Every cry of the night in order, cut to fit the chat, and whether it was said. For the host or the herald."""
    night = tourney_for(request, code, Role.STAFF)
    cuts = herald_lines.whole_night(night)
    return answer({"telling": night.options.chosen_telling, "cries": list(map(_as_object, cuts))})


@route("GET", "/tourneys/{code}/desk")
def desk(request: HttpRequest, code: str) -> HttpResponse:
    """The latest cries under their headings, and who is connected. For the host or the herald."""
    night = tourney_for(request, code, Role.STAFF)
    latest = herald_lines.latest_by_title(night)
    script = [{"title": title, "cries": list(map(_as_object, cuts))} for title, cuts in latest]
    return answer({"script": script, "connected": sorted(presence.present(night.code))})
