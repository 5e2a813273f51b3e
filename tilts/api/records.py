"""Calls for the lasting record: chronicles, downloads and archives."""

from typing import Literal

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.addresses import site_address
from tilts.boards import chronicle
from tilts.commands import hosts
from tilts.files import archives, downloads, forum_posts, invitation, recap
from tilts.files.forum_posts import Markup

from . import answers
from .door import actor, answer, route, tourney_for


def _text(text: str) -> HttpResponse:
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@route("GET", "/tourneys/{code}/chronicle", gives="text/plain", public=True)
def story(
    request: HttpRequest,
    code: str,
    format: Literal["markdown", "bbcode", "recap"] = "markdown",
    markup: Markup = Markup.MARKDOWN,
) -> HttpResponse:
    """The whole chronicle, as text for a forum. A `recap` is at most 2,000 characters, in the `markup` asked for."""
    night = tourney_for(request, code)
    if format == "recap":
        return _text(recap.written(night, markup))
    return _text(forum_posts.written(chronicle.chronicle(night), Markup(format), site_address(request).url))


@route("GET", "/tourneys/{code}/invitation", gives="text/plain", public=True)
def invitation_text(request: HttpRequest, code: str) -> HttpResponse:
    """The invitation, as one Discord message."""
    return _text(invitation.for_discord(tourney_for(request, code), site_address(request).url))


@route("GET", "/tourneys/{code}/calendar.ics", gives="text/calendar", public=True)
def calendar(request: HttpRequest, code: str) -> HttpResponse:
    """The tourney as an event for a calendar, if it has a time."""
    return downloads.calendar(tourney_for(request, code), site_address(request).url)


def _add_download_route(name: str, file: downloads.Download) -> None:
    def download(request: HttpRequest, code: str) -> HttpResponse:
        night = tourney_for(request, code, file.allowed)
        return downloads.response(night, name)

    path = f"/tourneys/{{code}}/{name.removesuffix('.json').removesuffix('.html')}"
    download.__doc__ = f"{file.holds}\n\nFor {file.allowed.wording}."
    route("GET", path, gives=file.media_type, public=Role.ANYONE in file.allowed)(download)


for _name, _file in downloads.DOWNLOADS.items():
    _add_download_route(_name, _file)


@route("POST", "/archives", takes="application/json", gives=answers.Created)
def import_archive(request: HttpRequest) -> HttpResponse:
    """Makes a new tourney from an archive, sent as the body, and gives its `code`. For any host."""
    hosts.require_host(actor(request))
    return answer(archives.import_archive(actor(request), request.body))
