"""Whoever adds a column, a game or a format is told here what the files still need."""

import subprocess
import sys

import pytest
from pydantic import TypeAdapter

from tilts import models
from tilts.fields.entries import Entry
from tilts.files.archives import schema
from tilts.files.games import CHAT_GAMES, GAME_FILES
from tilts.files.signups.headings import FIELDS
from tilts.models.bout import FOUGHT
from tilts.rules import draws
from tilts.rules.games import GAMES

# Secrets, clocks, and what an import works out afresh.
NOT_CARRIED = {
    "Tourney": {"code", "host", "parent", "chosen", "herald_generation", "discord", "is_copy", "stamps", "limbo_until"},
    "Jouster": {"origin", "generation"},
    "Favour": {"number", "giver_folded", "origin", "generation"},
    "Notice": {"number"},
    "Bout": {"step", "sealed", "taken_back", "timers", "paused_at", "wake"},
}


@pytest.mark.parametrize("name", NOT_CARRIED)
def test_an_archive_carries_every_column(name):
    columns = {column.name for column in getattr(models, name)._meta.fields} - {"id", "tourney", "version"}
    forgotten = columns - set(getattr(schema, name).model_fields) - NOT_CARRIED[name]
    assert not forgotten, (
        f"Add {forgotten}, with a default, to {name} in tilts/files/archives/schema.py. "
        "If it must not leave this site, add it to NOT_CARRIED in this test instead."
    )


def test_every_game_can_be_read_from_a_file():
    assert GAME_FILES.keys() == GAMES.keys(), "Give the game a module in tilts/files/games, and a row in its table."
    assert set(CHAT_GAMES) == {game for game, rules in GAMES.items() if rules.is_typed}
    assert {by for files in GAME_FILES.values() for by in files.won_by} == set(FOUGHT)


@pytest.mark.parametrize("format", draws.Format)
def test_an_archive_takes_the_keys_of_every_format(format):
    keys = [
        pairing.key for pairing in draws.plan(draws.Draw(format, (True,) * 8, {}, houses=("red", "blue") * 4)).pairings
    ]
    assert TypeAdapter(list[schema.Key]).validate_python(keys) == keys


def test_an_archive_takes_keys_of_shapes_that_no_format_has_yet():
    keys = ["P1.2.3", "Group12.1", "Q4", "plate"]
    assert TypeAdapter(list[schema.Key]).validate_python(keys) == keys


def test_each_column_of_a_roster_is_a_field_of_an_entry():
    assert FIELDS.keys() <= Entry.model_fields.keys()


@pytest.mark.parametrize("command", ["roster", "odds"])
def test_a_quick_command_starts_without_pydantic(command):
    program = f"import sys, tilts.management.commands.{command}; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
