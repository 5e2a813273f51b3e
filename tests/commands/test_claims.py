"""Getting one's place back from a browser that has no key to it."""

import html
import re

import pytest

from tests.commands.lists import herald, refused, upon
from tests.doors.callers import Browser
from tests.records.nights import browser
from tilts.paths import url


def ask(night, **fields):
    return night.host.using(None).post(f"/tourneys/{night.code}/claim", **fields)


def outcome(night, asked):
    return night.host.using(None).post(f"/tourneys/{night.code}/collect", ticket=asked["ticket"])


def waiting(night):
    return night.host.get(f"/tourneys/{night.code}/claims")["claims"]


def test_one_word_from_staff_moves_a_seat_and_ends_the_old_link(host):
    night = host.tourney(2, start=True)
    asked, rival = ask(night, name="knight 1"), ask(night, jouster=night.ids[0])
    first, second = waiting(night)
    assert (first["words"], first["name"], first["connected"]) == (asked["words"], "Knight 1", False)
    assert outcome(night, asked) == {"state": "asked", "words": asked["words"]}
    herald(night).post(f"/tourneys/{night.code}/grant-claim", claim=first["id"])
    night.do("refuse-claim", claim=second["id"])
    with refused(401):
        night.seal(bout := night.call(), "a", "helm")
    night.keys[night.ids[0]] = outcome(night, asked)["key"]
    night.seal(bout, "a", "helm")
    assert (outcome(night, rival)["state"], waiting(night)) == ("refused", [])
    upon(night, 1, "relink")
    assert "key" not in outcome(night, asked)


def test_one_tap_moves_every_seat_that_only_one_person_asks_for(host):
    night = host.tourney(16, start=True)
    tickets = [ask(night, jouster=each) for each in night.ids]
    ask(night, jouster=night.ids[0])
    ask(night, place="herald")
    dashboard = Browser.of_host(host)
    shown = re.search(r'value="([^"]+)"[^>]*>Move all 15 seats', dashboard.get(url("dashboard", night.code)).text)[1]
    late = ask(night, place="herald")
    night.do("refuse-claim", claim=waiting(night)[1]["id"])
    dashboard.send(url("do", night.code), {"do": html.unescape(shown)})
    assert [outcome(night, each)["state"] for each in [*tickets, late]] == [
        "asked",
        "refused",
        *["granted"] * 14,
        "asked",
    ]
    with refused(409, "same place"):
        night.do("grant-claims", claims=[each["id"] for each in waiting(night)])
    night.do("refuse-claim", claim=waiting(night)[-1]["id"])
    with refused(403):
        herald(night).post(f"/tourneys/{night.code}/grant-claims", claims=[waiting(night)[-1]["id"]])


def test_moving_all_leaves_a_seat_that_a_rival_has_asked_for_meanwhile(host):
    night = host.tourney(2)
    tickets = [ask(night, jouster=each) for each in night.ids]
    shown = [each["id"] for each in waiting(night)]
    tickets.append(ask(night, jouster=night.ids[0]))
    night.do("grant-claims", claims=shown)
    assert [outcome(night, each)["state"] for each in tickets] == ["asked", "granted", "asked"]
    with refused(409, "Somebody else"):
        night.do("grant-claims", claims=shown)


def test_whoever_asks_after_the_end_is_told_that_it_is_over(host):
    night = host.tourney(2, start=True)
    assert "is over" not in browser().get(url("thats-me", night.code)).text
    night.rule_out()
    assert "is over" in browser().get(url("thats-me", night.code)).text


def test_asking_again_takes_back_the_first_request(host):
    night = host.tourney(2)
    phone = browser()
    for jouster in night.ids:
        page = phone.post(url("thats-me", night.code), {"jouster": jouster}, follow=True)
    assert [each["name"] for each in waiting(night)] == ["Knight 2"]
    assert "you are <b><bdi>Knight 2" in page.text


def test_a_moved_seat_does_not_bring_its_sealed_ploy(host):
    night = host.tourney(2, start=True)
    night.seal(bout := night.call(), "a", "helm")
    asked = ask(night, jouster=bout["a"])
    night.do("grant-claim", claim=waiting(night)[0]["id"])
    assert host.using(outcome(night, asked)["key"]).get(f"/bouts/{bout['id']}")["my_ploy"] is None


@pytest.mark.parametrize(
    ("fields", "page"), [({"place": "herald"}, "desk"), ({"place": "giver", "name": "Anne"}, "favour")]
)
def test_only_a_host_gives_back_the_desk_or_a_token(host, fields, page):
    night, phone = host.tourney(), browser()
    night.do("favours", giver="Anne")
    phone.post(path := f"/t/{night.code}/thats-me/", fields)
    (claim,) = waiting(night)
    assert claim["words"] in phone.get(path).text
    assert claim["words"] in browser(host).get(f"/t/{night.code}/host/").text
    with refused(403):
        herald(night).post(f"/tourneys/{night.code}/grant-claim", claim=claim["id"])
    night.do("grant-claim", claim=claim["id"])
    assert phone.get(path, follow=True).redirect_chain == [(f"/t/{night.code}/{page}/", 302)]


def test_staff_cannot_collect_with_what_they_see(host):
    night = host.tourney(1)
    ask(night, name="Knight 1")
    night.do("grant-claim", claim=(claim := waiting(night)[0])["id"])
    with refused(404):
        outcome(night, {"ticket": claim["id"]})


def test_a_taken_name_is_offered_the_way_back(host):
    night, phone = host.tourney(["Sir Kay"]), browser()
    page = phone.post(f"/t/{night.code}/join/", {"name": "sir kay", "body": 4, "handling": 4}).text
    assert re.search(r'formaction="/t/\w+/thats-me/"[^>]*>That&#39;s me|That\'s me', page)


@pytest.mark.parametrize("page", ["desk", "judge"])
def test_a_herald_whose_browser_has_lost_the_desk_is_offered_it_back(host, page):
    night = host.tourney(2)
    refusal = Browser().get(url(page, night.code), follow=True)
    assert f'href="/t/{night.code}/thats-me/?place=herald"' in refusal.text
    assert "thats-me" not in Browser().get(url("dashboard", night.code), follow=True).text


def test_a_replaced_link_leads_to_the_way_back(host):
    night = host.tourney(2)
    keys = {
        "herald": herald(night).key,
        "jouster": night.keys[night.ids[0]],
        "giver": night.do("favours", giver="Knight 1")["key"],
    }
    old_desk = Browser.by_link(keys["herald"])
    for place, key in keys.items():
        ask(night, place=place, name="Knight 1")
        night.do("grant-claim", claim=waiting(night)[0]["id"])
        assert f'href="/t/{night.code}/thats-me/?place={place}"' in Browser().get(f"/k/{key}/").text
    assert "thats-me/?place=herald" in old_desk.get(url("desk", night.code)).text


def spectator(night, name):
    return night.host.using(None).post(f"/tourneys/{night.code}/spectate", name=name)


def test_a_spectator_gets_their_points_back_at_a_new_address(host):
    night = host.tourney(2, start=True)
    (bout,) = night.bouts()
    host.using(spectator(night, "Wat")["key"]).post(f"/bouts/{bout['id']}/pick", jouster=bout["a"])
    night.on(bout, "result", winner=bout["a"])
    with refused(409, "No spectator has that name"):
        ask(night, place="spectator", name="Knight 1")
    phone = Browser()
    phone.send(url("thats-me", night.code), {"place": "spectator", "name": " wat"})
    (asked,) = waiting(night)
    assert asked["name"] == "Wat"
    assert phone.get(url("own-picks", night.code)).json()["own"] is None
    with refused(403):
        herald(night).post(f"/tourneys/{night.code}/grant-claim", claim=asked["id"])
    night.do("grant-claim", claim=asked["id"])
    phone.get(url("thats-me", night.code))
    assert phone.get(url("own-picks", night.code)).json()["own"]["points"] == 1


def test_spectators_queue_apart_from_the_knights_and_are_answered_together(host, monkeypatch):
    monkeypatch.setattr("tilts.commands.claims.ENTRY_LIMIT", 2)
    night = host.tourney(2)
    tickets = []
    for name in ("Wat", "Hob"):
        spectator(night, name)
        tickets.append(ask(night, place="spectator", name=name))
    ask(night, jouster=night.ids[0])
    dashboard = Browser.of_host(host)
    shown = re.search(r'value="([^"]+)"[^>]*>Give all 2 spectators', dashboard.get(url("dashboard", night.code)).text)
    dashboard.send(url("do", night.code), {"do": html.unescape(shown[1])})
    assert [outcome(night, each)["state"] for each in tickets] == ["granted", "granted"]
    assert [each["name"] for each in waiting(night)] == ["Knight 1"]
