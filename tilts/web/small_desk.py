"""The herald's desk, for a little window that stays on top of the game."""

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from tilts.access.actors import Role

from .visits import visit


# Such a window has no address of its own, so the desk puts this page in a frame there.
@csp_replace({"frame-ancestors": ["'self'"]})  # type: ignore[arg-type]  # its hints allow a view no arguments
@xframe_options_sameorigin
@require_safe
def small_desk(request: HttpRequest, code: str) -> HttpResponse:
    return visit(request, code, Role.STAFF).live_page("run/small_desk.html", "desk")
