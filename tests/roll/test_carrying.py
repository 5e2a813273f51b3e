"""Who is on the roll, and what goes with them from night to night."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.records.nights import browser
from tests.roll.months import bring, entry, knight, refused, roll, won_by_isolde


def test_a_knight_comes_back_whole_and_the_past_keeps_how_they_looked(host):
    past = won_by_isolde(host)
    then = entry(past, 1)
    night = host.tourney()
    assert bring(night, then["knight"]) == then | {"id": night.ids[0], "virtue": "ardour"}
    night.knight(night.ids[0]).post(f"/jousters/{night.ids[0]}/profile", name="Iseult", arms="or-plain-or-lion-gules")
    host.post(f"/jousters/{past.ids[0]}/edit", title="the Late")
    third = bring(host.tourney(), then["knight"])
    assert (third["name"], third["arms"], third["title"]) == ("Iseult", "or-plain-or-lion-gules", "the Fair")
    assert host.get(f"/knights/{then['knight']}")["salute"] == "For Cornwall!"
    assert entry(past, 1) == then | {"title": "the Late"}


def test_a_typed_game_wipes_no_stats_and_a_war_changes_no_house(host):
    isolde = knight(won_by_isolde(host), 1)
    bring(host.tourney(game="joust"), isolde, body=None)
    assert bring(host.tourney(format="war"), isolde, house="York")["house"] == "York"
    back = bring(host.tourney(), isolde)
    assert (back["body"], back["house"]) == (5, "Cornwall")


def test_nothing_litters_the_roll(host):
    night = host.tourney(["Stays", "Removed", "Made a machine"], approval=True, melee="elsewhere")
    joined = [
        host.using(None).post(f"/tourneys/{night.code}/join", name=name, body=4, handling=4)["id"]
        for name in ("Approved", "Waiting", "Refused")
    ]
    night.enter("Machine", computer=True)
    night.do("host-champion", name="Dismissed")
    night.do("host-champion", name="Defender")
    night.do("practice")
    host.post("/friendlies", game="joust", a={"name": "A"}, b={"name": "B"})
    host.post(f"/jousters/{joined[0]}/approve")
    host.post(f"/jousters/{joined[2]}/remove")
    host.post(f"/jousters/{night.ids[1]}/remove")
    host.post(f"/jousters/{night.ids[2]}/edit", computer=True)
    assert roll(host) == [("Approved", ""), ("Defender", ""), ("Stays", "")]
    night.do("delete", confirm=True)
    assert roll(host) == []


def test_a_knight_who_rode_outlasts_a_removed_entry_and_a_deleted_tourney(host):
    past = won_by_isolde(host)
    isolde = knight(past, 1)
    past.do("delete", confirm=True)
    host.post(f"/jousters/{bring(host.tourney(), isolde)['id']}/remove")
    assert roll(host) == [("Bors", ""), ("Isolde", "Cornwall")]


def test_a_name_alone_gives_neither_knight_nor_virtue(host):
    past = won_by_isolde(host)
    night = host.tourney()
    night.enter("Isolde", house="Cornwall")
    assert entry(night, 1)["knight"] not in (None, knight(past, 1))
    assert entry(night, 1)["virtue"] is None


def test_a_virtue_follows_its_choosing_and_its_loss(host):
    past = won_by_isolde(host, virtue=None)
    night = host.tourney()
    for number in (1, 2):
        bring(night, knight(past, number))
    host.post(f"/jousters/{night.ids[1]}/edit", virtue="devotion")
    for virtue in ("precision", "ardour"):
        host.post(f"/jousters/{past.ids[0]}/virtue", virtue=virtue)
        assert entry(night, 1)["virtue"] == virtue
    past.on(past.bouts()[0], "reverse", confirm=True)
    assert entry(night, 1)["virtue"] is None
    host.post(f"/jousters/{past.ids[1]}/virtue", virtue="ardour")
    assert entry(night, 2)["virtue"] == "devotion"
    assert bring(host.tourney(), knight(past, 2))["virtue"] == "ardour"


def test_bad_entries_are_refused_and_change_nothing(host, make_host):
    past = won_by_isolde(host)
    isolde, bors = knight(past, 1), knight(past, 2)
    night = host.tourney(stats="budget", budget=8)
    host.post(f"/knights/{bors}/retire")
    before = night.facts(), host.get(f"/knights/{isolde}")
    for entries, status, words in (
        ([{"knight": isolde, "title": "the Twice"}, {"knight": isolde, "name": "Other"}], 409, "entered already"),
        ([{"knight": knight(won_by_isolde(make_host("Elaine")), 1)}], 404, "no such knight"),
        ([{"knight": bors}], 409, "Bors has retired"),
        ([{"knight": isolde, "body": 6}], 422, r"Isolde \(Cornwall\): .*add up to 8"),
        ([{"body": 4, "handling": 4}], 422, "Name is needed"),
    ):
        with refused(status, words):
            night.do("entries", entries=entries)
    assert (night.facts(), host.get(f"/knights/{isolde}")) == before
    host.post(f"/knights/{bors}/retire", retired=False)
    assert bring(night, bors)["name"] == "Bors"


def test_a_ploy_never_touches_the_roll(host):
    night = host.tourney(2, start=True)
    bout = night.call()
    with CaptureQueriesContext(connection) as queries:
        night.ride(bout, "dodge", "dodge")
    assert not [each for each in queries if "lastingknight" in each["sql"]]


def test_the_host_picks_last_months_knights_and_gives_stats_to_those_with_none(host):
    host.tourney(["Long ago"])
    past = host.tourney(game="joust")
    past.enter("Isolde", body=None, handling=None)
    isolde = knight(past, 1)
    night = host.tourney()
    page = browser(host)
    assert f"?copy={past.code}" in page.get("/host/").text
    html = page.get(f"/t/{night.code}/pick/").text
    assert f'value="{isolde}" checked' in html
    assert html.count('name="knight"') == 1
    assert page.get(f"/t/{night.code}/pick/?from=").text.count('name="knight"') == 2
    page.post(f"/t/{night.code}/pick/", {"knight": [isolde], f"body.{isolde}": "5", f"handling.{isolde}": "2"})
    assert [(each["knight"], each["body"]) for each in night.facts()["jousters"]] == [(isolde, 5)]


@pytest.mark.parametrize("mends", [{}, {"knights": "all"}])
def test_a_roster_takes_knights_of_the_roll_only_when_the_host_confirms_them(host, mends):
    past = won_by_isolde(host)
    night = host.tourney()
    text = "Name,Body,Handling\nISOLDE,4,3\nTor,4,4"
    (match,) = host.send("POST", f"/tourneys/{night.code}/roster?preview=true", text.encode())["matches"]
    assert (match["line"], [each["id"] for each in match["knights"]]) == (2, [knight(past, 1)])
    form = {"text": text, "mends": json.dumps(mends)}
    assert "Your Isolde (Cornwall)" in browser(host).post(f"/t/{night.code}/roster/", form).text
    for _ in range(2):  # a second tap is harmless
        assert browser(host).post(f"/t/{night.code}/roster/", form | {"save": "yes"}).status_code == 302
    first, _ = night.facts()["jousters"]
    found = (first["knight"] == knight(past, 1), first["house"], first["virtue"], first["body"])
    assert found == ((True, "Cornwall", "ardour", 4) if mends else (False, "", None, 4))


def test_a_roster_needs_no_stats_for_knights_who_are_confirmed(host):
    past = won_by_isolde(host)
    night = host.tourney()
    page = f"/t/{night.code}/roster/"
    assert "No column was found for: Body, Handling" in browser(host).post(page, {"text": "Isolde\nBors"}).text
    form = {"mends": json.dumps({"knights": "all"}), "save": "yes"}
    assert "2 things to mend" in browser(host).post(page, form | {"text": "Isolde\nBors\nTor"}).text
    for _ in range(2):
        assert browser(host).post(page, form | {"text": "Isolde\nBors"}).status_code == 302
    entered = [(each["knight"], each["body"], each["handling"]) for each in night.facts()["jousters"]]
    assert entered == [(knight(past, 1), 5, 3), (knight(past, 2), 4, 4)]


def test_a_rosters_preview_holds_typed_and_carried_stats_to_the_budget(host):
    won_by_isolde(host)
    night = host.tourney(stats="budget", budget=9)
    text = "Name,Body,Handling\nTor,4,5\nKay,4,4\nGareth,7,2"
    problems = host.send("POST", f"/tourneys/{night.code}/roster?preview=true", text.encode())["problems"]
    assert [each["line"] for each in problems if "add up to 9" in each["message"]] == [3, 4]
    form = {"text": "Isolde", "mends": json.dumps({"knights": "all"})}
    assert "add up to 9" in browser(host).post(f"/t/{night.code}/roster/", form).text


def test_knights_picked_for_a_war_are_given_sides_spelt_as_the_host_spelt_them(host):
    past = won_by_isolde(host)
    isolde, bors = knight(past, 1), knight(past, 2)
    war = host.tourney(format="war", first_house="York", second_house="Cornwall")
    page = browser(host).get(f"/t/{war.code}/pick/").text
    assert re.findall(r'<option value="\d" selected>(\w+)', page) == ["York", "Cornwall"]
    form = {
        "knight": [isolde, bors],
        f"side.{isolde}": "0",
        f"side.{bors}": "1",
        "house.0": "york",
        "house.1": "Cornwall",
    }
    browser(host).post(f"/t/{war.code}/pick/", form)
    assert [each["house"] for each in war.facts()["jousters"]] == ["York", "Cornwall"]


def test_a_wars_roster_finds_a_knight_whatever_side_they_take(host):
    past = won_by_isolde(host)
    war = host.tourney(format="war")
    form = {"text": "Name,House\nIsolde,York", "mends": json.dumps({"knights": "all"}), "save": "yes"}
    browser(host).post(f"/t/{war.code}/roster/", form)
    assert [(each["knight"], each["house"]) for each in war.facts()["jousters"]] == [(knight(past, 1), "York")]


def test_a_roster_warns_that_a_retired_knights_name_will_start_afresh(host):
    isolde = knight(won_by_isolde(host), 1)
    host.post(f"/knights/{isolde}/retire")
    night = host.tourney()
    text = "Name,Body,Handling\nIsolde,4,3"
    (match,) = host.send("POST", f"/tourneys/{night.code}/roster?preview=true", text.encode())["matches"]
    assert [(each["id"], each["retired"]) for each in match["knights"]] == [(isolde, True)]
    page = f"/t/{night.code}/roster/"
    shown = browser(host).post(page, {"text": text}).text
    assert "A knight of this name has retired" in shown
    assert f'href="/host/knights/{isolde}/#leaving"' in shown
    assert "</a>, then press Preview." in " ".join(shown.split())
    assert 'id="leaving" open>' in browser(host).get(f"/host/knights/{isolde}/").text
    assert "will start afresh" in shown
    (choice,) = re.findall(r'data-mend="(\w+\.knight)"', shown)
    form = {"text": text, "mends": json.dumps({"knights": "all", choice: isolde}), "save": "yes"}
    assert browser(host).post(page, form).status_code == 302
    (entry,) = night.facts()["jousters"]
    assert entry["knight"] != isolde


def test_a_confirmed_knight_who_retires_before_the_roster_is_saved_does_not_start_afresh_unannounced(host):
    isolde = knight(won_by_isolde(host), 1)
    night = host.tourney()
    page = f"/t/{night.code}/roster/"
    form = {"text": "Name,Body,Handling\nIsolde,4,3", "mends": json.dumps({"knights": "all"})}
    assert f'name="confirmed" value="{isolde}"' in browser(host).post(page, form).text
    form |= {"confirmed": isolde, "save": "yes"}
    host.post(f"/knights/{isolde}/retire")
    assert "whom you confirmed has since" in browser(host).post(page, form).text
    assert not night.facts()["jousters"]
    host.post(f"/knights/{isolde}/retire", retired=False)
    for _ in range(2):  # a second tap is harmless
        assert browser(host).post(page, form).status_code == 302
    assert [each["knight"] for each in night.facts()["jousters"]] == [isolde]
