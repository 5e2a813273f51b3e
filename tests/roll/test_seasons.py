"""Seasons, knights' pages and the public roll of honour."""

import random
import re

import pytest

from tests.commands.lists import beats, between, fell, upon
from tests.records.nights import archive_of, browser, imported
from tests.roll.months import bring, knight, refused
from tilts.models import Bout
from tilts.rules import seasons


@pytest.fixture
def season(host):
    return host.post("/seasons", name="Summer")["code"]


def table(host, season):
    return [(row["name"], row["points"]) for row in host.using(None).get(f"/seasons/{season}")["table"]]


def ridden(host, knights, **settings):
    night = host.tourney(knights, start=True, **settings)
    night.rule_out()
    return night


def again(host, earlier, numbers, **settings):
    night = host.tourney(**settings)
    for number in numbers:
        bring(night, knight(earlier, number))
    return night


def test_points_go_by_place_and_follow_a_correction(host, season):
    night = ridden(host, 10, season=season)
    assert [points for _, points in table(host, season)] == [10, 7, 5, 5, 3, 3, 3, 3, 1, 1]
    night.on(between(night, 1, 2), "reverse", confirm=True)
    assert table(host, season)[:2] == [("Knight 2", 10), ("Knight 1", 7)]
    upon(night, 2, "disqualify", confirm=True)
    assert table(host, season)[0] == ("Knight 1", 10)
    assert "Knight 2" not in dict(table(host, season))


def test_only_finished_nights_count_and_a_no_show_far_down_has_nothing(host, season):
    night = host.tourney(9, start=True, season=season)
    night.on(between(night, 8, 9), "forfeit", loser=night.ids[8])
    assert table(host, season) == []
    night.rule_out()
    assert table(host, season)[-1] == ("Knight 9", 0)


def test_a_war_scores_by_house(host, season):
    war = host.tourney(format="war", season=season)
    for number, house in enumerate(("Red", "Red", "Blue", "Blue"), 1):
        war.enter(f"Knight {number}", house=house)
    war.do("start", seeding="entry")
    war.rule_out()
    assert table(host, season) == [("Knight 1", 10), ("Knight 2", 5), ("Knight 3", 1), ("Knight 4", 1)]
    houses = host.get(f"/seasons/{season}")["houses"]
    assert [(each["name"], each["points"]) for each in houses] == [("Red", 15), ("Blue", 2)]


def test_a_night_ended_before_any_bout_gives_nothing(host, season):
    host.tourney(4, start=True, season=season).do("end", confirm=True)
    assert {points for _, points in table(host, season)} == {0}


@pytest.mark.parametrize(
    ("rounds", "points"),
    [(1, [3] * 8 + [1] * 8), (2, [5] * 4 + [3] * 4 + [1] * 8), (3, [7, 7, 5, 5] + [3] * 4 + [1] * 8)],
)
def test_a_night_with_no_champion_gives_those_still_in_what_they_were_sure_of(host, season, rounds, points):
    night = host.tourney(16, start=True, season=season)
    for _ in range(rounds):
        for bout in night.bouts("ready"):
            night.on(bout, "result", winner=bout["a"])
    night.do("end", confirm=True)
    assert [scored for _, scored in table(host, season)] == points


def test_nights_add_up_by_lasting_knight_and_by_house_and_seed_the_next(host, season):
    first = host.tourney(season=season)
    for name, house in (("Kay", "Red"), ("Kay", "Blue"), ("Bors", "red")):
        first.enter(name, house=house)
    first.do("start", seeding="entry")
    first.rule_out()
    second = again(host, first, (3, 2), copy_of=first.code)
    second.do("start", seeding="entry")
    second.rule_out()
    found = host.get(f"/seasons/{season}")
    assert table(host, season) == [("Bors", 15), ("Kay", 14), ("Kay", 10)]
    assert [(each["name"], each["points"]) for each in found["houses"]] == [("red", 25), ("Blue", 14)]
    assert found["race"]["racers"][0]["totals"] == [0, 5, 15]
    third = again(host, first, (1, 2, 3), season=season)
    third.enter("Newcomer")
    third.do("start", seeding="season")
    assert {frozenset((each["a"], each["b"])) for each in third.bouts("ready")} == {
        frozenset(third.ids[2:]),
        frozenset(third.ids[:2]),
    }
    page = browser().get(f"/s/{season.lower()}/").content.decode()
    assert f"/t/{third.code}/" in page
    assert "Close the season" not in page


def test_closing_names_a_champion_and_keeps_new_nights_out(host, season):
    night = ridden(host, 2, season=season)
    with refused(409, "not in this season's table"):
        host.post(f"/seasons/{season}/close", champion="0" * 16)
    host.post(f"/seasons/{season}/close")
    assert host.get(f"/seasons/{season}")["champion"]["name"] == "Knight 1"
    with refused(409, "is closed"):
        host.tourney(season=season)
    assert host.tourney(copy_of=night.code).facts()["settings"]["season"] is None
    night.do("settings", name="Still in it")
    host.post(f"/seasons/{season}/reopen")
    assert host.get(f"/seasons/{season}")["champion"] is None
    host.post(f"/seasons/{season}/delete", confirm=True)
    assert night.facts()["settings"]["season"] is None


def test_another_hosts_season_is_refused_and_an_archive_does_not_get_into_it(host, make_host, season):
    other = make_host("Other")
    with refused(409, "no season with that code"):
        other.tourney(season=season)
    assert other.get("/tourneys")["tourneys"] == []
    with refused(403, "who made the season"):
        other.post(f"/seasons/{season}/close")
    assert browser(other).post(f"/s/{season}/do/", {"do": "close"}).status_code == 403
    night = ridden(host, 2, season=season)
    assert imported(other, archive_of(night)).facts()["settings"]["season"] is None
    imported(host, archive_of(night))
    assert table(host, season) == [("Knight 1", 10), ("Knight 2", 7)]


def test_the_table_downloads_with_names_as_text(host, season):
    ridden(host, ["=Kay", "Bors"], season=season)
    lines = host.using(None).raw("GET", f"/seasons/{season}/table.csv")[1].decode("utf-8-sig").splitlines()
    assert lines == ["Place,Knight,House,Points,Titles,Bouts won,Nights", "1,'=Kay,,10,1,1,1", "2,Bors,,7,0,0,1"]


def test_a_knights_page_draws_only_on_what_its_visitor_could_open(host, season, dice):
    secret = ridden(host, ["Isolde", "Hidden Rival"], name="The secret night")
    isolde = knight(secret, 1)
    nights = {}
    for name, settings in (("Listed", {"listed": True}), ("Seasonal", {"season": season}), ("Lone", {})):
        nights[name] = night = again(host, secret, [1], name=name, **settings)
        night.enter("Bors", house=name)
        night.do("start", seeding="entry")
        fell(night, dice, night.bouts()[0])

    def seen(path, key=None):
        return {each["tourney"] for each in host.using(key).get(f"{path}/careers/{isolde}")["nights"]}

    assert seen(f"/seasons/{season}") == {"Listed", "Seasonal"}
    assert seen(f"/tourneys/{nights['Lone'].code}") == {"Listed", "Lone"}
    assert seen("", host.key) == {"Listed", "Seasonal", "Lone", "The secret night"}
    career = host.get(f"/seasons/{season}/careers/{isolde}")
    assert (career["wins"], career["unhorsings"], career["ploys"], len(career["rivals"])) == (2, 2, {"shield": 2}, 2)
    page = browser().get(f"/s/{season}/careers/{isolde}/").content.decode()
    assert "Replay" in page
    assert not any(word in page for word in (secret.code, "secret night", "Hidden Rival"))
    with refused(404, "no such knight"):
        host.get(f"/seasons/{season}/careers/{knight(secret, 2)}")


def test_a_call_knows_the_rivalry_and_the_title_to_defend(host):
    first = ridden(host, 2)
    second = again(host, first, (1, 2))
    second.do("start", seeding="entry")
    beats(second, 1, 2)
    third = again(host, first, (2, 1))
    third.do("start", seeding="entry")
    bout = Bout.objects.get(id=third.call()["id"])
    assert (bout.past_wins, bout.defender) == ([0, 2], "b")
    call = " ".join(host.get(f"/tourneys/{third.code}/cries")["cries"][-1]["lines"])
    for told in (call, browser().get(f"/t/{third.code}/").content.decode()):
        assert re.search(r"a title to defend|champion last time|to lose\.", told)
        assert re.search(r"Old rivals|have a history|their rivalry", told)


def test_a_public_roll_of_honour_opens_no_unlisted_tourney(host):
    unlisted, listed = ridden(host, ["Isolde", "Kay"]), ridden(host, 2, listed=True)
    code = host.post("/honours", public=True)["code"]
    for text in (browser().get(f"/honour/{code}/").content.decode(), str(host.using(None).get(f"/honours/{code}"))):
        assert "Isolde" in text
        assert listed.code in text
        assert not any(word in text for word in (unlisted.code, *unlisted.ids))
    host.post("/honours", public=False)
    assert browser().get(f"/honour/{code}/").status_code == 404


@pytest.mark.parametrize("seed", range(20))
def test_a_better_place_never_scores_less_and_equal_places_score_alike(seed):
    chance = random.Random(seed)
    merits = {f"k{number}": chance.randrange(6) for number in range(chance.randint(2, 14))}
    ranks = {name: 1 + sum(other > merit for other in merits.values()) for name, merit in merits.items()}
    champion = chance.choice([*ranks])
    points = seasons.by_place(seasons.places(ranks, champion), champion, ranks)
    assert points.pop(champion) == 10
    assert set(points.values()) <= {7, 5, 3, 1}
    assert all(points[a] >= points[b] for a in points for b in points if ranks[a] <= ranks[b])


def test_a_night_leads_everyone_to_its_season(host, season):
    night = host.tourney(2, season=season)
    jouster = browser()
    jouster.cookies["jouster"] = night.keys[night.ids[0]]
    for client, page in ((browser(), ""), (browser(host), "host/"), (jouster, "ride/")):
        assert f'href="/s/{season}/"' in client.get(f"/t/{night.code}/{page}").text


def test_namesakes_are_told_apart_and_a_war_does_not_change_a_knights_house(host, season):
    first = host.tourney(season=season)
    for house in ("Red", "Blue"):
        first.enter("Kay", house=house)
    war = host.tourney(format="war", season=season)
    for number, side in ((1, "York"), (2, "Lancaster")):
        bring(war, knight(first, number), house=side)
    for night in (first, war):
        night.do("start", seeding="entry")
        night.rule_out()
    found = host.get(f"/seasons/{season}")
    assert [each["name"] for each in found["race"]["racers"]] == ["Kay (Red)", "Kay (Blue)"]
    assert {each["champion"] for each in found["past"]} == {"Kay (Red)"}
    career = host.get(f"/careers/{knight(first, 1)}")
    assert (career["house"], career["replays"][-1]["against"]) == ("Red", "Kay (Blue)")
    assert "Merge into this knight" not in browser(host).get(f"/host/knights/{knight(first, 1)}/").text


def test_a_knights_page_follows_a_correction_and_a_rivals_merging(host):
    first = ridden(host, ["Isolde", "Bors"])
    second = again(host, first, [1])
    second.enter("Sir Bors")
    second.do("start", seeding="entry")
    second.rule_out()

    def rivals():
        return [(each["wins"], each["losses"]) for each in host.get(f"/careers/{knight(first, 1)}")["rivals"]]

    assert rivals() == [(1, 0), (1, 0)]
    host.post(f"/knights/{knight(first, 2)}/merge", knight=knight(second, 2))
    assert rivals() == [(2, 0)]
    first.on(between(first, 1, 2), "reverse", confirm=True)
    assert rivals() == [(1, 1)]
