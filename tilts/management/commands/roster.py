import json
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tilts.files.roster import Roster, Row, read_roster
from tilts.files.signups.files import ROSTER_SIZE
from tilts.files.signups.headings import HEADINGS
from tilts.files.text import printable, read_file
from tilts.management.columns import aligned
from tilts.rules.games import GAMES, Game

_JSON_FIELDS = ("name", "body", "handling", "armour_save", "notes")


class Command(BaseCommand):
    help = "Reads a sign-up table and prints its entries, or its problems."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="a forum table, CSV, TSV, xlsx or ods; - for standard input")
        games = [game.value for game in Game]
        parser.add_argument("--game", choices=games, default=Game.TILT, help="only the tilt, the default, needs stats")
        parser.add_argument("--json", action="store_true", help="print a JSON list")

    def handle(self, *args: Any, **options: Any) -> None:
        roster = read_roster(read_file(options["file"], ROSTER_SIZE), stats=GAMES[options["game"]].needs_stats)
        roster.require_sound("The roster has problems:", "\n")
        if options["json"]:
            self.stdout.write(json.dumps([{key: getattr(row, key) for key in _JSON_FIELDS} for row in roster.rows]))
        else:
            self.stdout.write("\n".join(_table(roster)))


def _table(roster: Roster) -> list[str]:
    fields = [field for field in HEADINGS if any(getattr(row, field) for row in roster.rows)]
    headings = [HEADINGS[field] for field in fields]
    lines = aligned([headings, *([_shown(row, field) for field in fields] for row in roster.rows)])
    if roster.left_out:
        lines += ["", "Lines that hold no entry:"]
        lines += [f"{each.line}: {printable(' '.join(each.text.split()))}" for each in roster.left_out]
    return lines


def _shown(row: Row, field: str) -> str:
    return f"{row.armour_save}+" if field == "armour_save" else str(getattr(row, field) or "")
