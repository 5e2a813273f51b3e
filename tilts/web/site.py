"""The owner's page: how the site is reached, its hosts, its backups, any warning about its data, and stopping it."""

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from django_htmx.http import reselect, reswap

from tilts import addresses, sharing, stopping
from tilts.boards import hosting
from tilts.commands import owner
from tilts.commands.catalogue import Confirmation, parse
from tilts.refusals import Unconfirmed
from tilts.sharing import saved
from tilts.storage import backups, caretaker

from .visits import get_or_post, go, host_of, show

STOPPING = [
    "Nobody can ride, watch or sign up until Tiltyard is started again on its own computer.",
    "Everything is saved, and a bout under way carries on from where it is.",
]
LOSING_THE_ADDRESS = "Your quick link ends too. The next one will have a new address, which your guild will need."


@get_or_post
def this_site(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    owner.require_owner(actor)
    if request.method == "POST":
        form = request.POST
        if "stop" in form:
            return _stop(request)
        if "adapter" in form:
            saved.choose_network(str(form["adapter"]))
        elif "remove" in form:
            owner.remove_host(actor, str(form["remove"]), parse(Confirmation, {"confirm": "confirm" in form}))
        elif "back_up" in form:
            caretaker.back_up(backups.Occasion.ASKED)
        elif "clear" in form:
            owner.clear_warnings(actor)
        return go(request, request.path)
    return show(
        request,
        "host/site.html",
        faults=caretaker.condition.warnings,
        tidings=hosting.tidings(None),
        accounts=hosting.accounts(),
        invitations=hosting.invitations(host_id),
        address=addresses.site_address(request),
        networks=addresses.networks() if addresses.listens_everywhere() else [],
        chosen_network=addresses.chosen_network(),
        can_stop=stopping.is_possible(),
        on_postgresql=bool(settings.DATABASE_URL),
        backups=backups.kept(),
        folder=backups.folder(),
    )


def _stop(request: HttpRequest) -> HttpResponse:
    if "confirm" not in request.POST:
        link = sharing.status()
        has_quick_link = link.state == "open" and link.by == "cloudflare"
        raise Unconfirmed([*STOPPING, LOSING_THE_ADDRESS] if has_quick_link else STOPPING)
    stopping.stop_soon()
    # Shown in place, since there will be no server to fetch another page from.
    return reselect(reswap(show(request, "host/stopped.html"), "outerHTML"), "main")


@require_safe
def backup(request: HttpRequest, backup_id: str) -> FileResponse:
    owner.require_owner(host_of(request).actor)
    return backups.download(backup_id)
