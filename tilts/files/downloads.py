"""The files that a tourney offers, and who may have each. Pages and the API serve the same ones."""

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
from tilts.refusals import Missing
from tilts.rules.sides import SIDES

from . import archives, csv_exports

CSV = "text/csv"
JSON = "application/json"


class Download(NamedTuple):
    title: str
    holds: str
    allowed: Role
    media_type: str
    content: Callable[[Night], bytes]


DOWNLOADS = {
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


def headers(night: Night, name: str, media_type: str) -> dict[str, str]:
    """The file is named after the tourney, with only its letters and digits."""
    stem = slugify(night.tourney.name, allow_unicode=True)[:40] or "tourney"
    return {
        "Content-Type": f"{media_type}; charset=utf-8",
        "Content-Disposition": str(content_disposition_header(True, f"{stem}-{name}")),
    }


def response(night: Night, name: str) -> HttpResponse:
    wanted = DOWNLOADS[name]
    content = wanted.content(night)
    if content.startswith(archives.GZIP):
        return HttpResponse(content, headers=headers(night, f"{name}.gz", "") | {"Content-Type": "application/gzip"})
    return HttpResponse(content, headers=headers(night, name, wanted.media_type))


def score_sheet(night: Night, bout: Bout) -> bytes:
    if (sheet := api_answers.sheet(night, bout)) is None:
        raise Missing("That bout has no score sheet.")
    named = {side.letter: {"name": night.label(bout.knights[side]), **sheet.get(side.letter, {})} for side in SIDES}
    return to_json(sheet | named) + b"\n"
