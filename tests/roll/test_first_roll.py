"""The roll that is built from a database of release 0.1."""

import sqlite3
from collections import defaultdict
from contextlib import closing

from tests.records.test_past_releases import migrated

# Two in one tourney are confirmed as the same champion, and only the first can be.
HISTORY = """
UPDATE tilts_jouster SET same_as = (SELECT id FROM tilts_jouster WHERE name = 'Добрыня')
  WHERE name IN ('Ash+Oak', 'Sir Tor', 'Sir Bors');
UPDATE tilts_jouster SET name = 'SIR  kay', house = 'ector' WHERE name = 'Sir <Bold>';
UPDATE tilts_jouster SET computer = 1 WHERE name = 'Dame Enid';
"""


def test_entries_are_joined_by_name_and_house_and_by_confirmed_champions(tmp_path):
    nights = defaultdict(list)
    for archive in migrated("0.1", tmp_path, HISTORY):
        for each in archive["jousters"]:
            nights[each["knight"]].append((archive["tourney"]["name"], each["name"]))
    assert nights.pop("") == [("Lent", "Dame Enid"), ("Lent", "Sir Unvetted")]
    assert [each for each in nights.values() if len(each) > 1] == [
        [("Midsummer", "Sir Kay"), ("Twelfth Night", "SIR  kay")],
        [("Midsummer", "Добрыня"), ("Harvest", "Ash+Oak"), ("Lent", "Sir Bors")],
        [("Harvest", "Sir Kay"), ("Lent", "Sir Kay")],
    ]
    with closing(sqlite3.connect(tmp_path / "tiltyard.sqlite3")) as database:
        names = [name for (name,) in database.execute("SELECT name FROM tilts_lastingknight")]
    assert len(names) == len(nights)
    assert "Sir Bors" in names
    assert "Добрыня" not in names
