"""The life of a link, by each service, against stand-ins that also refuse, hang and die."""

import inspect
import os
import signal
import stat
from importlib import import_module
from pathlib import Path

import pytest
from django_htmx.http import HTMX_STOP_POLLING

from tests.doors.callers import Browser, Page
from tests.guild import Refused
from tests.sharing.tunnels import TOKEN, eventually
from tilts import addresses, sharing
from tilts.sharing import keeper

QUICK = {"by": "cloudflare"}
LASTING = {"by": "ngrok", "token": TOKEN}
either = pytest.mark.parametrize("choice", [QUICK, LASTING], ids=["quick", "lasting"])


@either
def test_links_and_approval_follow_the_link_as_it_opens_and_closes(host, tunnels, announced, becomes, choice):
    night = host.tourney(1)

    def reach():
        dashboard = Browser.of_host(host).get(f"/t/{night.code}/host/").content.decode()
        return "https://name-1" in dashboard or "https://lasting" in dashboard, night.facts()["settings"]["approval"]

    assert reach() == (False, False)
    host.post("/sharing", **choice)
    opened = becomes("open")
    assert [status.url for status in announced] == [opened["url"]] == [addresses.public_url()]
    assert "http://127.0.0.1:8123" in tunnels.runs()[0]["arguments"]
    assert reach() == (True, True)
    assert host.post("/sharing", **choice) == opened  # a second tap
    assert host.post("/sharing", by=None) == {"state": "off", "url": None, "detail": "", "by": None}
    assert reach() == (False, False)
    assert len(tunnels.runs()) == 1
    assert tunnels.running() == []


def test_an_address_is_shown_only_while_it_works(host, tunnels, announced, becomes):
    tunnels.be("unready")
    host.post("/sharing", **QUICK)
    eventually(tunnels.runs)
    assert becomes("opening")["url"] is None
    assert not addresses.is_public()
    tunnels.be("working")
    first = becomes("open")
    tunnels.be("unready")
    assert becomes("opening")["url"] is None
    tunnels.be("working")
    assert becomes("open") == first


@either
@pytest.mark.parametrize(
    ("mood", "advice"), [("offline", "is online"), ("refusing", "link instead"), ("hanging", "link instead")]
)
def test_a_failure_says_what_to_try(host, tunnels, announced, becomes, monkeypatch, choice, mood, advice):
    if mood == "hanging":
        monkeypatch.setattr(keeper, "OPENING_SECONDS", 0.5)
    tunnels.be(mood)
    host.post("/sharing", **choice)
    failed = becomes("failed")
    assert advice in failed["detail"]
    assert (failed["url"], addresses.tunnel, tunnels.running()) == (None, None, [])
    monkeypatch.setattr(keeper, "OPENING_SECONDS", 45)
    tunnels.be("working")
    host.post("/sharing", **choice)
    becomes("open")


@pytest.mark.parametrize(("choice", "changes"), [(QUICK, True), (LASTING, False)])
def test_a_link_that_dies_is_reopened_and_a_new_address_is_told(host, tunnels, announced, becomes, choice, changes):
    host.post("/sharing", **choice)
    before = becomes("open")
    tunnels.be("offline")
    for pid in tunnels.running() if changes else ():
        os.kill(pid, signal.SIGKILL)
    assert "keeps trying" in becomes("failed")["detail"]
    tunnels.be("working")
    after = becomes("open")
    assert (after["url"] != before["url"]) == changes
    assert ("has changed" in Page(Browser.of_host(host).get("/host/site/")).text) == changes


def test_a_herald_hears_of_the_link_and_a_page_of_links_follows_it(host, tunnels, announced, becomes):
    night = host.tourney(2, start=True)
    herald = Browser.by_link(night.do("herald")["key"])

    def look(query=""):
        return herald.get(f"/t/{night.code}/link/?{query}", headers={"HX-Request": "true"})

    assert f"/t/{night.code}/link/" in herald.get(f"/t/{night.code}/desk/").text
    host.post("/sharing", **QUICK)
    first = becomes("open")["url"]
    tunnels.be("unready")
    os.kill(*tunnels.running(), signal.SIGKILL)
    becomes("opening")
    assert "link to the internet is down" in look().text
    assert look(f"shown={first}").status_code == 204
    tunnels.be("working")
    second = becomes("open")["url"]
    assert look(f"shown={first}&next=/cards/").url == "/cards/"
    assert look(f"shown={second}").status_code == 204
    assert second in look().text
    assert "<form" not in look().text
    Browser.of_host(host).send("/host/site/sharing/", {"told": second})
    assert "has changed" not in look().text
    night.do("relink-herald")
    assert look().status_code == HTMX_STOP_POLLING


def test_the_owner_is_told_what_to_send_until_they_have_sent_it(host, tunnels, becomes):
    cut_off = host.tourney(2, start=True)
    owner = Browser.of_host(host)

    def says(night, words):
        return [words in owner.get(f"/t/{night.code}/{page}/").text for page in ("host", "desk")]

    with sharing.available(8123):
        host.post("/sharing", **QUICK)
        assert says(cut_off, "cannot reach") == [False, False]
        becomes("open")
    with sharing.available(8123):
        next_weeks = host.tourney(2, start=True)
        assert says(cut_off, "The link ended when Tiltyard stopped") == [True, True]
        host.post("/sharing", **QUICK)
        address = becomes("open")["url"]
        assert says(cut_off, f"{address}/t/{cut_off.code}/thats-me/") == [True, True]
        assert says(next_weeks, "Paste this") == [False, False]
        owner.send("/host/site/sharing/", {"told": address})
        assert says(cut_off, "has changed") == [False, False]


@pytest.mark.parametrize(("by", "then"), [("cloudflare", "open"), ("", "off")])
def test_a_page_asks_before_it_ends_a_link_however_long_ago_it_was_loaded(host, announced, becomes, by, then):
    host.post("/sharing", **LASTING)
    opened = becomes("open")
    owner = Browser.of_host(host)
    assert "will be cut off" in owner.send("/host/site/sharing/", {"by": by}).text
    assert host.get("/sharing") == opened
    owner.send("/host/site/sharing/", {"by": by, "confirm": "true"})
    assert becomes(then)["url"] != opened["url"]


def test_a_lasting_link_comes_back_at_each_start_until_it_is_closed(host, tunnels, becomes):
    with sharing.available(8123):
        host.post("/sharing", by="ngrok", token=f" ngrok config add-authtoken {TOKEN}\n")
        becomes("open")
    tunnels.be("offline")
    with sharing.available(8123):
        becomes("failed")
        tunnels.be("working")
        becomes("open")
        host.post("/sharing", by=None)
    with sharing.available(8123):
        assert host.get("/sharing")["state"] == "off"
        host.post("/sharing", by="ngrok")
        becomes("open")


def test_a_token_is_in_one_private_file_and_nowhere_else(host, tunnels, announced, becomes, settings, caplog):
    host.post("/sharing", **LASTING)
    seen = [becomes("open")]
    host.post("/sharing", by="ngrok", token="wrong_2mXq7LkT0pZr8VbN")
    seen += [becomes("failed"), Browser.of_host(host).get("/host/site/").content, announced, tunnels.runs()]
    seen.append(Browser.of_host(host).send("/host/site/sharing/", {"by": "ngrok", "token": f"{TOKEN}!"}).content)
    assert "does not accept that token" in seen[1]["detail"]
    assert "2mXq7LkT0pZr8VbN" not in repr(seen) + caplog.text
    [file] = settings.DATA_DIR.iterdir()
    assert TOKEN in file.read_text()  # the wrong one has not taken its place
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    "fields", [{}, {"by": "pigeon"}, {"by": "ngrok"}, {"by": "ngrok", "token": "<b>"}, QUICK | {"token": TOKEN}]
)
def test_a_bad_request_leaves_the_link_alone(host, announced, becomes, fields):
    host.post("/sharing", **QUICK)
    opened = becomes("open")
    with pytest.raises(Refused, match="422"):
        host.post("/sharing", **fields)
    assert host.get("/sharing") == opened


@pytest.mark.parametrize("setting", [{"PUBLIC_URL": "https://example.org"}, {"DEBUG": True}, {"DATABASE_URL": "x"}])
def test_some_sites_open_no_link(host, tunnels, settings, setting):
    for name, value in setting.items():
        setattr(settings, name, value)
    told = []
    with sharing.available(8123, open_now=True, announce=told.append), pytest.raises(Refused, match="409"):
        host.post("/sharing", **QUICK)
    assert [status.state for status in told] == ["failed"]
    assert tunnels.runs() == []


def test_only_the_owner_has_the_button(host, make_host, announced):
    other = make_host("Nimue")
    page = Page(Browser.of_host(other).get(f"/t/{other.tourney().code}/host/"))
    assert not any("by" in form.values for form in page.forms)
    assert Page(Browser.of_host(host).get("/host/site/")).form("by").values["by"] == ["cloudflare"]


def test_the_stand_in_for_ngrok_has_only_what_the_real_package_has(tmp_path, monkeypatch):
    real = Path(import_module("ngrok").__file__).with_name("ngrok.pyi").read_text()
    monkeypatch.setenv("STAND_IN_FOLDER", str(tmp_path))
    stand_in = import_module("tests.sharing.stand_ins.ngrok")
    for kind in (stand_in.SessionBuilder, stand_in.Session, stand_in.HttpListenerBuilder, stand_in.Listener):
        declared = real.split(f"class {kind.__name__}:")[1].split("\nclass ")[0]
        for name, _ in inspect.getmembers(kind, inspect.isfunction):
            assert name.startswith("_") or f"def {name}(" in declared
