"""A roster, checked against a tourney's registry and then entered whole."""

import csv
import io

from tilts import commands
from tilts.access.actors import Actor
from tilts.models.night import Night
from tilts.refusals import Invalid
from tilts.rules.games import Game
from tilts.rules.names import folded

from .roster import Roster, read_roster
from .tables import HEADINGS

_FIELDS = ("name", "title", "house", "dedication", "body", "handling", "armour_save", "notes")


def preview(night: Night, data: bytes | str) -> Roster:
    taken = {(folded(jouster.name), folded(jouster.house)) for jouster in night.jousters.values()}
    return read_roster(data, stats=night.options.game is Game.TILT, taken=taken)


def entries(roster: Roster) -> list[dict[str, object]]:
    return [{name: value for name in _FIELDS if (value := getattr(row, name)) is not None} for row in roster.rows]


def as_pasted(roster: Roster) -> str:
    """Text that reads as the same roster, mistakes and all."""
    text = io.StringIO()
    writer = csv.DictWriter(text, HEADINGS, extrasaction="ignore", lineterminator="\n")
    writer.writerows([HEADINGS, *(row.cells for row in roster.rows)])
    return text.getvalue()


def enter(actor: Actor, code: str, roster: Roster) -> commands.Answer:
    if roster.problems:
        raise Invalid(" ".join(["Nobody was entered.", *map(str, roster.problems[:20])]))
    return commands.run("tourneys.entries", actor, code, fields={"entries": entries(roster)})
