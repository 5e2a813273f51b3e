"""The owner's page: the site's hosts, its backups, and any warning about its data."""

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from tilts.access import links
from tilts.addresses import site_address
from tilts.boards import hosting
from tilts.commands import owner
from tilts.commands.catalogue import parse
from tilts.storage import backups, caretaker

from .visits import get_or_post, go, host_of


@get_or_post
def this_site(request: HttpRequest) -> HttpResponse:
    actor, host_id = host_of(request)
    owner.require_owner(actor)
    if request.method == "POST":
        form = request.POST
        if "remove" in form:
            owner.remove_host(actor, str(form["remove"]), parse(owner.Removal, {"confirm": "confirm" in form}))
        elif "back_up" in form:
            caretaker.back_up(backups.Occasion.ASKED)
        elif "clear" in form:
            owner.clear_warnings(actor)
        return go(request, request.path)
    context = {
        "faults": caretaker.condition.warnings,
        "tidings": hosting.tidings(None),
        "accounts": hosting.accounts(),
        "invitations": [(each, links.of_invitation(each).path) for each in hosting.invitations(host_id)],
        "address": site_address(request),
        "on_postgresql": bool(settings.DATABASE_URL),
        "backups": backups.kept(),
        "folder": backups.folder(),
    }
    return render(request, "host/site.html", context)


@require_safe
def backup(request: HttpRequest, backup_id: str) -> FileResponse:
    actor, _ = host_of(request)
    owner.require_owner(actor)
    return backups.download(backup_id)
