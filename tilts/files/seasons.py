"""A season's table as CSV."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from tilts.models import season_table
from tilts.models.seasons import Season

from .csv_exports import as_csv

HEADINGS = ("Place", "Knight", "House", "Points", "Titles", "Bouts won", "Nights")


def table_csv(season: Season) -> HttpResponse:
    table = season_table.table(season_table.finished(season))
    rows = [(row.rank, row.name, row.house, row.points, row.titles, row.wins, row.nights) for row in table]
    name = f"{slugify(season.name)[:60] or 'season'}-table.csv"
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return HttpResponse(as_csv([HEADINGS, *rows]), content_type="text/csv; charset=utf-8", headers=headers)
