"""A chat log ends its bout, by the API and from the judge's page."""

import pytest

from tests.commands import invariants
from tests.commands.lists import herald, notices, refused
from tests.records.nights import archive_of, imported
from tilts.rules.swordplay import OPENING

from .callers import Browser, Page, stored

TO_KAY = "Enid: JOUST\nKay: ADVANCE\nBors: RETREAT\nKay: LUNGE\nBors: SWEEP\n"
TO_BORS = "Enid: JOUST\nBors: ADVANCE\nKay: RETRAET\n"
JOUST = TO_KAY + TO_BORS + "Kay: bother\n" + TO_KAY
BORS_LEADS_AND_WINS = f"Bors: {OPENING[0]}\nKay: no\nKay: {OPENING[0]}\nBors: {OPENING[0]}\nKay: no"


def evening(host, game="joust", points=2):
    night = host.tourney(game=game, rules={"points": points}, melee="none")
    for name in ("Sir Kay", "Sir Bors"):
        night.enter(name)
    night.do("start")
    return night


def names(night, bout):
    return {side: "Kay" if bout[side] == night.ids[0] else "Bors" for side in "ab"}


def send(night, log):
    (bout,) = night.bouts()
    return herald(night).post(f"/bouts/{bout['id']}/judged", log=log, **names(night, bout))


def result(night):
    (bout,) = night.bouts()
    invariants.check_logs(invariants.afresh(night.code), 0)
    imported(night.host, archive_of(night))
    scores = dict(zip(names(night, bout).values(), bout["score"], strict=True))
    return bout["state"], bout["by"], scores


@pytest.mark.parametrize("called", [False, True])
def test_a_log_ends_its_bout_once_and_a_point_can_be_voided(host, called):
    night = evening(host)
    if called:
        night.call()
    send(night, JOUST)
    assert result(night) == ("done", "points", {"Kay": 2, "Bors": 1})
    assert night.facts()["champion"] == night.ids[0]
    assert any("log" in notice for notice in notices(night))
    with refused(409, "already has a result"):
        send(night, JOUST)
    night.on(night.bouts()[0], "void", confirm=True)
    assert result(night)[0] == "live"
    send(night, TO_BORS * 2)
    assert result(night) == ("done", "points", {"Kay": 0, "Bors": 2})


@pytest.mark.parametrize("called", [False, True])
@pytest.mark.parametrize(("leader", "other"), [("Bors", "Kay"), ("Kay", "Bors")])
def test_whoever_led_swordplay_in_chat_becomes_side_a(host, leader, other, called):
    night = evening(host, "swordplay")
    if called:
        night.call()
    send(night, BORS_LEADS_AND_WINS.replace("Bors", "{0}").replace("Kay", "{1}").format(leader, other))
    assert result(night) == ("done", "points", {leader: 2, other: 0})
    assert names(night, night.bouts()[0])["a"] == leader


@pytest.mark.parametrize("slip", ["x" * 500, "SW\x00EEP\x1b", "\u202eSWEEP", "e" + "\u0301" * 99, "SWEEP\tSWEEP"])
def test_any_slip_can_be_kept(host, slip):
    night = evening(host, points=1)
    send(night, TO_BORS.replace("RETRAET", slip))
    assert result(night) == ("done", "points", {"Kay": 0, "Bors": 1})


def test_a_log_that_cannot_end_the_bout_changes_nothing(host):
    night, tilts = evening(host, points=3), host.tourney(2, start=True)
    bout, before = night.bouts()[0], stored()
    with refused(409, "Nobody wins in this log"):
        night.on(bout, "judged", log=JOUST, a="Kay", b="Bors")
    with refused(413, "at most 3,000 lines"):
        night.on(bout, "judged", log="Enid: JOUST\n" * 3000 + TO_KAY * 3, a="Kay", b="Bors")
    with refused(409, "Only a typed game can be ended by a chat log."):
        tilts.on(tilts.bouts()[0], "judged", log=JOUST, a="Kay", b="Bors")
    assert stored() == before


def test_the_page_offers_the_bout_finds_the_names_and_ends_it_with_one_tap_or_two(host):
    night, browser = evening(host), Browser.of_host(host)
    (bout,) = night.bouts()
    page = f"/t/{night.code}/judge/?bout={bout['id']}"
    assert page in browser.get(f"/t/{night.code}/judge/").text
    verdict = browser.fill(page, "log", log=JOUST)
    assert "Sir Kay wins" in " ".join(Page(verdict).text.split())
    for _ in range(2):
        assert browser.fill(verdict, "end")["Location"] == f"/t/{night.code}/bouts/{bout['id']}/"
    assert result(night) == ("done", "points", {"Kay": 2, "Bors": 1})
    assert "already has a result" in browser.get(page).text


def test_the_page_follows_a_toss_but_not_another_result(host, dice, monkeypatch):
    night, browser = evening(host, "swordplay"), Browser.of_host(host)
    (bout,) = night.bouts()
    verdict = browser.fill(f"/t/{night.code}/judge/?bout={bout['id']}", "log", log=BORS_LEADS_AND_WINS)
    monkeypatch.setattr(dice, "randrange", lambda _: 1)
    assert night.call()["a"] == bout["b"]
    night.on(bout, "result", winner=night.ids[0])
    assert browser.fill(verdict, "end").status_code == 409
    night.on(bout, "undo", confirm=True)
    assert browser.fill(verdict, "end").status_code == 302
    assert result(night) == ("done", "points", {"Kay": 0, "Bors": 2})


def test_a_judged_bout_has_a_margin_and_the_draw_moves_on(host):
    night = host.tourney(["Kay", "Bors", "Tor"], start=True, game="joust", format="round_robin", rules={"points": 2})
    named = dict(zip(night.ids, ["Kay", "Bors", "Tor"], strict=True))
    beats = {"Kay": "Bors", "Bors": "Tor", "Tor": "Kay"}
    while ready := night.bouts("ready"):
        a, b = (named[ready[0][side]] for side in "ab")
        winner, loser = (a, b) if beats[a] == b else (b, a)
        slips = [loser, loser] if winner == "Tor" else [loser, winner, loser]
        log = f"{a}: READY\n{b}: READY\n" + "".join(f"Enid: JOUST\n{who}: ADVNCE\n" for who in slips)
        night.on(ready[0], "judged", log=log, a=a, b=b)
    assert named[night.facts()["champion"]] == "Tor"
