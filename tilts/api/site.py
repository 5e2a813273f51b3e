"""Calls for the site's owner: its hosts, its backups, any warning about its data, and stopping it."""

from django.http import FileResponse, HttpRequest, HttpResponse

from tilts.boards import hosting
from tilts.commands import owner
from tilts.commands.catalogue import Confirmation
from tilts.storage import backups, caretaker

from . import answers
from .door import actor, answer, parse_body, route


@route("GET", "/hosts")
def hosts(request: HttpRequest) -> HttpResponse:
    """Everybody who has an account. For the site's owner."""
    owner.require_owner(actor(request))
    return answer({"hosts": [each._asdict() for each in hosting.accounts()]})


@route("POST", "/hosts/{id}/remove", takes=Confirmation, gives=answers.RemovedHost)
def remove_host(request: HttpRequest, id: str) -> HttpResponse:
    """Removes a host, whose tourneys pass to the site's owner. For the site's owner."""
    owner.require_owner(actor(request))
    return answer(owner.remove_host(actor(request), id, parse_body(request, Confirmation)))


@route("GET", "/backups")
def kept_backups(request: HttpRequest) -> HttpResponse:
    """The backups in the data folder, newest first. For the site's owner."""
    owner.require_owner(actor(request))
    return answer({"backups": [each._asdict() for each in backups.kept()]})


@route("POST", "/backups", gives=answers.Backup)
def back_up(request: HttpRequest) -> HttpResponse:
    """Makes a backup now. For the site's owner."""
    owner.require_owner(actor(request))
    return answer(caretaker.back_up(backups.Occasion.ASKED)._asdict())


@route("GET", "/backups/{id}", gives=backups.MEDIA_TYPE)
def download(request: HttpRequest, id: str) -> FileResponse:
    """One backup, which holds the site's secret. For the site's owner."""
    owner.require_owner(actor(request))
    return backups.download(id)


@route("GET", "/warnings")
def warnings(request: HttpRequest) -> HttpResponse:
    """What has gone wrong with the site's data, in sentences. For the site's owner."""
    owner.require_owner(actor(request))
    return answer({"warnings": caretaker.condition.warnings + [each.text for each in hosting.tidings(None)]})


@route("DELETE", "/warnings", gives=answers.Done)
def clear_warnings(request: HttpRequest) -> HttpResponse:
    """Clears the warnings about what is past. For the site's owner."""
    owner.clear_warnings(actor(request))
    return answer({"ok": True})


@route("POST", "/stop", takes=owner.Stop, gives=answers.Done)
def stop(request: HttpRequest) -> HttpResponse:
    """Stops the site, a second after answering. For the site's owner."""
    owner.require_owner(actor(request))
    owner.stop_site(actor(request), parse_body(request, owner.Stop))
    return answer({"ok": True})
