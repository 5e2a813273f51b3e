"""The lasting record: a tourney's chronicle and downloads, and importing an archive."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tilts.access import lookup
from tilts.addresses import site_address
from tilts.boards import chronicle
from tilts.commands.hosts import require_host
from tilts.files import archives, downloads, forum_posts, recap
from tilts.files.downloads import DOWNLOADS
from tilts.files.forum_posts import DIALECTS, Markup
from tilts.models import Bout
from tilts.paths import url
from tilts.refusals import Refusal

from .forms import uploaded
from .visits import asked_number, get_or_post, go, host_of, show, visit


@require_safe
def story(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    return here.page(
        "records/chronicle.html",
        chronicle=chronicle.chronicle(here.night, asked_number(request, "part", 1)),
        starts_at=here.night.tourney.starts_at,
        dialects=DIALECTS,
        downloads={name: each for name, each in DOWNLOADS.items() if here.party.roles & each.allowed},
    )


@require_safe
def forum_post(request: HttpRequest, code: str, markup: Markup) -> HttpResponse:
    here = visit(request, code)
    told = chronicle.chronicle(here.night, asked_number(request, "part", 1))
    text = forum_posts.written(told, markup, site_address(request).url)
    return here.page("records/forum_post.html", chronicle=told, dialect=DIALECTS[markup], text=text)


@require_safe
def morning_after(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code)
    recaps = {dialect.name: recap.written(here.night, markup) for markup, dialect in DIALECTS.items()}
    return here.page("records/recap.html", recaps=recaps)


@require_safe
def calendar(request: HttpRequest, code: str) -> HttpResponse:
    return downloads.calendar(visit(request, code).night, site_address(request).url)


@require_safe
def download(request: HttpRequest, code: str, name: str) -> HttpResponse:
    return downloads.response(visit(request, code, DOWNLOADS[name].allowed).night, name)


@require_safe
def score_sheet(request: HttpRequest, code: str, bout_id: str) -> HttpResponse:
    night = visit(request, code).night
    return downloads.score_sheet(night, lookup.row(night, Bout, bout_id))


@get_or_post
def import_archive(request: HttpRequest) -> HttpResponse:
    actor = host_of(request).actor
    require_host(actor)
    refusal = None
    if request.method == "POST":
        try:
            imported = archives.import_archive(actor, uploaded(request, "an archive"))
            return go(request, url("dashboard", imported["code"]))
        except Refusal as error:
            refusal = error
    return show(request, "records/import.html", refusal=refusal)
