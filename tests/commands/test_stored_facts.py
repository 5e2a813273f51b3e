"""What happened is stored, and worded when it is shown."""

import pytest

from tests.commands.lists import herald, upon
from tests.commands.test_hosting import make_cohost
from tilts import wording
from tilts.boards import hosting
from tilts.models.happenings import SetPhrase
from tilts.models.hosts import Tiding
from tilts.models.night import load
from tilts.rules.draws import Format
from tilts.rules.draws.round_names import title_of


def test_an_author_is_worded_when_shown(host, monkeypatch):
    night = host.tourney(2, start=True)
    (bout,) = night.bouts()
    herald(night).post(f"/bouts/{bout['id']}/forfeit", loser=bout["a"])
    monkeypatch.setitem(wording.SET_PHRASES, SetPhrase.HERALD, "der Herold")
    assert night.facts()["notices"][0]["by"] == "der Herold"
    assert host.get(f"/bouts/{bout['id']}/log")["entries"][0]["by"] == "der Herold"


def test_a_tiding_follows_a_renaming_and_an_old_one_still_reads(host, make_host):
    night = host.tourney(2)
    Tiding.objects.create(tourney_id=night.code, text="Tor is no longer a co-host. {Nobody} needs a link.")
    upon(make_cohost(night, make_host("Elaine")), 1, "link")
    (cohost,) = host.get(f"/tourneys/{night.code}/registry")["cohosts"]
    night.do("dismiss", cohost=cohost["id"])
    upon(night, 1, "edit", name="Kay")
    new, old = hosting.tidings(load(night.code))
    assert new.text.startswith("Elaine is no longer a co-host.")
    assert "These knights need their new private links: Kay." in new.text
    assert old.text == "Tor is no longer a co-host. {Nobody} needs a link."


@pytest.mark.parametrize("format", Format)
def test_every_round_is_stored_as_a_code(host, format):
    night = host.tourney(format=format, third_place=True)
    for number in range(5):
        night.enter(f"Knight {number}", house=("Red", "Blue")[number % 2])
    night.do("start")
    for bout in load(night.code).bouts.values():
        assert bout.title != bout.round_name, "Give its round's name some words in tilts/rules/draws/round_names.py."


@pytest.mark.parametrize("stored", ["Semi-final", "Pool A, round 2", "round", "final:{0.x}"])
def test_a_round_that_is_no_code_reads_as_it_was_stored(stored):
    assert title_of(stored) == stored
