import json
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tilts.exchange.roster import ROSTER_SIZE, Roster, read_roster
from tilts.exchange.tables import HEADINGS
from tilts.exchange.text import read_file
from tilts.refusals import Invalid

_JSON_FIELDS = ("name", "body", "handling", "armour_save", "notes")


class Command(BaseCommand):
    help = "Reads a sign-up table and prints its entries, or its problems."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a forum table, CSV, TSV, xlsx or ods; - for standard input")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        roster = read_roster(read_file(options["file"], ROSTER_SIZE))
        if roster.problems:
            raise Invalid("\n".join(["The roster has problems:", *map(str, roster.problems)]))
        if options["json"]:
            self.stdout.write(json.dumps([{key: getattr(row, key) for key in _JSON_FIELDS} for row in roster.rows]))
        else:
            self.stdout.write("\n".join(_table(roster)))


def _table(roster: Roster) -> list[str]:
    columns = [
        [heading, *(f"{getattr(row, field)}{'+' * (field == 'armour_save')}" for row in roster.rows)]
        for field, heading in HEADINGS.items()
        if any(getattr(row, field) for row in roster.rows)
    ]
    widths = [max(map(len, column)) for column in columns]
    lines = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in zip(*columns, strict=True)]
    if roster.skipped:
        lines += ["", f"Lines that hold no entry: {', '.join(map(str, roster.skipped))}."]
    return lines
