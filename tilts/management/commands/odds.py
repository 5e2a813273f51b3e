"""`tiltyard odds`: the exact odds of a first pass."""

import json
import re
from argparse import ArgumentParser
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from django.core.management.base import BaseCommand

from tilts.management.columns import aligned
from tilts.refusals import Invalid
from tilts.rules.knights import STATS, Knight, Ploy, TiltRules
from tilts.rules.odds import PassOdds, pass_odds
from tilts.rules.sides import SIDES, Pair
from tilts.rules.tilt import Rider, Tilt

_HEADINGS = ("a's ploy", "b's ploy", "a breaks a lance", "b breaks a lance", "a fells b", "b fells a")


class Command(BaseCommand):
    help = "Print the exact odds of a first pass without favours, for every pair of ploys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for side in SIDES:
            # Left optional for argparse, whose own complaint would exit with status 2.
            parser.add_argument(f"--{side.letter}", nargs="?", metavar="BODY,HANDLING", help="a knight, such as 4,3")
        parser.add_argument("--json", action="store_true", help="print JSON in place of a table")

    def handle(self, *args: Any, **options: Any) -> None:
        a, b = (_knight(side.letter, options[side.letter]) for side in SIDES)
        odds = pass_odds(Tilt(TiltRules(), (a, b), (Rider(a.body), Rider(b.body))))
        self.stdout.write(_as_json(odds) if options["json"] else _as_table(odds))


def _knight(letter: str, stats: str | None) -> Knight:
    found = re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", stats or "")
    if not found:
        raise Invalid(f"Give --{letter} as BODY,HANDLING: two whole numbers, such as --{letter} 4,3.", field=letter)
    body, handling = map(int, found.groups())
    for name, value in (("Body", body), ("Handling", handling)):
        if value not in STATS:
            raise Invalid(f"{name} in --{letter} must be from {STATS[0]} to {STATS[-1]}, not {value}.", field=letter)
    return Knight(body, handling)


def _as_json(odds: Mapping[Pair[Ploy], PassOdds]) -> str:
    return json.dumps([{"ploys": ploys, **row._asdict()} for ploys, row in odds.items()], default=str)


def _cell(chance: Fraction) -> str:
    return f"{float(chance):.1%} ({chance})" if chance else "0"


def _as_table(odds: Mapping[Pair[Ploy], PassOdds]) -> str:
    rows = [_HEADINGS, *((*ploys, *map(_cell, row.lance + row.fells)) for ploys, row in odds.items())]
    return "\n".join(aligned(rows))
