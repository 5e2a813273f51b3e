from datetime import timedelta

import pytest
from django.db.models import F

from tests.commands.lists import refused
from tests.guild import Api, Evening
from tilts.commands import tourneys
from tilts.commands.demo import stage_demo
from tilts.models import Bout, LogEntry, Tourney

GAMES = ["tilt", "joust", "swordplay"]


def friendly(host, game="tilt", **fields):
    a, b = ({"name": name, "body": 4, "handling": 4, **fields} for name in ("Kay", "Tor"))
    made = host.post("/friendlies", game=game, a=a, b=b, rules={"points": 1})
    keys = {each["id"]: each["key"] for each in made["jousters"]}
    return Evening(host, made["code"], list(keys), keys)


def wait_for_the_end(night, clock):
    for _ in range(60):
        if night.facts()["phase"] != "done":
            clock.wait(60)
    return night.facts()


def test_a_friendly_is_live_at_once_and_earns_no_honours(host):
    night = friendly(host)
    winner = night.ride_out(night.bouts("live")[0])["winner"]
    assert (night.facts()["phase"], night.facts()["champion"]) == ("done", winner)
    assert host.get("/champions") == {"champions": []}


@pytest.mark.parametrize(
    ("verb", "fields", "why"),
    [
        ("settings", {"melee": "tilt"}, "no Melee"),
        ("host-champion", {"name": "Gareth"}, "no Melee"),
        ("jousters", {"name": "Gareth", "late": True}, "no more entries"),
        ("favours", {"giver": "Lady Anne"}, "No more tokens"),
        ("undraw", {"confirm": True}, "no draw"),
    ],
)
def test_a_friendly_cannot_grow_into_a_tourney(host, verb, fields, why):
    with refused(409, why):
        friendly(host).do(verb, **fields)


def test_a_friendly_is_called_after_its_knights_even_when_one_is_renamed(host):
    night = friendly(host)
    host.post(f"/jousters/{night.ids[0]}/edit", name="Gareth")
    assert night.facts()["name"] == "Gareth v Tor"


@pytest.mark.parametrize("game", GAMES)
def test_two_computer_knights_finish_any_game(host, clock, game):
    assert wait_for_the_end(friendly(host, game, computer=True), clock)["champion"]


def test_practice_touches_nothing_in_the_tourney_and_is_swept_away(host, clock):
    night = host.tourney(["The Squire", "Kay"])
    before = night.facts()
    night.knight(night.ids[0]).post(f"/tourneys/{night.code}/practice", game="joust")
    made = night.knight(night.ids[1]).post(f"/tourneys/{night.code}/practice")
    practice = Evening(host, made["code"], keys={made["id"]: made["key"]})
    assert [each["name"] for each in practice.facts()["jousters"]] == ["Kay", "The squire"]
    practice.seal(bout := practice.bouts("live")[0], "a", "dodge")
    clock.wait(10)
    assert len(practice.bout(bout)["sheet"]["passes"]) == 1
    with refused(409, "A practice bout has no settings."):
        practice.do("settings", listed=True)
    assert (night.facts(), [each["code"] for each in host.get("/tourneys")["tourneys"]]) == (before, [night.code])
    Tourney.objects.update(created_at=F("created_at") - timedelta(minutes=61))
    tourneys.sweep_practices()
    assert (Tourney.objects.get().code, Bout.objects.count(), LogEntry.objects.count()) == (night.code, 0, 0)


@pytest.mark.parametrize("visitor_wins", [False, True])
def test_the_demo_plays_itself_to_the_honours(db, dice, clock, visitor_wins):
    opened = stage_demo()
    desk = Api(opened["The herald's desk"].split("/")[2])
    night = Evening(desk, opened["The hall screen"].split("/")[2])
    (you,) = (each["id"] for each in night.facts()["jousters"] if each["name"] == "The stranger")
    while visitor_wins and night.facts()["phase"] == "tilt":
        bout = night.bouts("live")[0]
        night.on(bout, "result", winner=you if you in (bout["a"], bout["b"]) else bout["a"])
    if visitor_wins:
        Api(opened["Your seat in the lists"].split("/")[2]).post(f"/jousters/{you}/begin-melee")
    facts = wait_for_the_end(night, clock)
    assert (facts["phase"], len(facts["bouts"])) == ("done", 8)
    assert facts["melee_victor"] in (facts["champion"], facts["host_champion"]["id"])
