"""The files that a tourney or a season offers, and who may have each. Pages and the API serve the same ones."""

from collections.abc import Callable
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from pydantic_core import to_json

from tilts.access.actors import Role
from tilts.boards import api_answers
from tilts.models import Bout
from tilts.models.night import Night
from tilts.models.seasons import Season
from tilts.refusals import Missing
from tilts.rules.sides import SIDES

from . import archives, csv_exports, invitation, keepsake, pictures

CSV = "text/csv"
GZIP = "application/gzip"
JSON = "application/json"
PNG = "image/png"


class Download(NamedTuple):
    title: str
    holds: str
    allowed: Role
    media_type: str
    content: Callable[[Night], bytes]


DOWNLOADS = {
    "keepsake.html": Download(
        "Keepsake",
        "The whole chronicle and every replay, in one file that opens with no server.",
        Role.ANYONE,
        "text/html",
        keepsake.written,
    ),
    "champion.png": Download(
        "The champion",
        "A picture of the champion or, until there is one, the title.",
        Role.ANYONE,
        PNG,
        pictures.champion,
    ),
    "draw.png": Download("The draw", "A picture of the bracket or the table.", Role.ANYONE, PNG, pictures.draw),
    "results.csv": Download(
        "Results",
        "Every finished bout, for a spreadsheet.",
        Role.ANYONE,
        CSV,
        lambda night: csv_exports.as_csv(csv_exports.results(night)),
    ),
    "registry.csv": Download(
        "Registry",
        "Every entry with its notes. It can be imported as a roster.",
        Role.HOST,
        CSV,
        lambda night: csv_exports.as_csv(csv_exports.registry(night)),
    ),
    "ledger.csv": Download(
        "Ledger",
        "Every token asked for or sold.",
        Role.HOST,
        CSV,
        lambda night: csv_exports.as_csv(csv_exports.tokens(night)),
    ),
    "archive.json": Download(
        "Archive", "The whole tourney, to keep or to import on another site.", Role.HOST, JSON, archives.export
    ),
}


def _file_name(night: Night, name: str) -> str:
    """After the tourney, with only its letters and digits."""
    stem = slugify(night.tourney.name, allow_unicode=True)[:40] or "tourney"
    return f"{stem}-{name}"


def _as_file(content: bytes, name: str, media_type: str) -> HttpResponse:
    """A picture is shown, not saved."""
    content_type = media_type if media_type in (PNG, GZIP) else f"{media_type}; charset=utf-8"
    disposition = content_disposition_header(as_attachment=media_type != PNG, filename=name)
    return HttpResponse(content, content_type=content_type, headers={"Content-Disposition": disposition})


def response(night: Night, name: str) -> HttpResponse:
    download = DOWNLOADS[name]
    content = download.content(night)
    if content.startswith(archives.GZIP):
        return _as_file(content, _file_name(night, f"{name}.gz"), GZIP)
    return _as_file(content, _file_name(night, name), download.media_type)


def calendar(night: Night, site: str) -> HttpResponse:
    return _as_file(invitation.for_calendar(night, site), _file_name(night, "calendar.ics"), "text/calendar")


def score_sheet(night: Night, bout: Bout) -> HttpResponse:
    if (sheet := api_answers.sheet(night, bout)) is None:
        raise Missing("That bout has no score sheet.")
    named = {side.letter: {"name": night.label(bout.knights[side]), **sheet.get(side.letter, {})} for side in SIDES}
    return _as_file(to_json(sheet | named) + b"\n", _file_name(night, f"bout-{bout.number}.jsonl"), "application/jsonl")


def season_table(season: Season) -> HttpResponse:
    stem = slugify(season.name)[:60] or "season"
    return _as_file(csv_exports.as_csv(csv_exports.standings(season)), f"{stem}-table.csv", CSV)
