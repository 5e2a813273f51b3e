"""What happened is stored, and worded when it is shown."""

from tests.commands.lists import herald, upon
from tests.commands.test_hosting import make_cohost
from tilts import wording
from tilts.boards import hosting
from tilts.models.happenings import Stock
from tilts.models.hosts import Tiding
from tilts.models.night import load


def test_an_author_is_worded_when_shown(host, monkeypatch):
    night = host.tourney(2, start=True)
    (bout,) = night.bouts()
    herald(night).post(f"/bouts/{bout['id']}/forfeit", loser=bout["a"])
    monkeypatch.setitem(wording.STOCK, Stock.HERALD, "der Herold")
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
