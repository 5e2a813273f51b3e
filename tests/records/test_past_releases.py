"""Every release must open whole what the earlier ones saved. The facts below are never to be changed."""

import json
import sqlite3
import subprocess
import sys
from ast import literal_eval
from contextlib import closing

import pytest

from tests.commands.lists import seed
from tests.records.nights import archive_of, browser, imported
from tests.site.processes import ROOT, environment

FIXTURES = ROOT / "tests" / "fixtures"
FACTS = {
    "0.1": {
        "knockout": {
            "tourney": ["Midsummer", "tilt", "done", "Добрыня", "ardour"],
            "knights": ["Sir Kay", "Dame Brangaine", "Добрыня", "武田", "D'Arcy", "The Black Knight"],
            "favours": [
                ("Lady Anne", "worn", "Sir Kay"),
                ("Lord Ash", "worn", "D'Arcy"),
                ("Old Tom", "refunded", None),
            ],
            "bouts": [
                ("武田", "ruling", [0, 1]),
                ("武田", "unhorsed", [2, 3]),
                ("Добрыня", "lances", [0, 1]),
                ("Sir Kay", "unhorsed", [1, 0]),
                ("Добрыня", "unhorsed", [1, 1]),
                ("The Black Knight", "points", [0, 1]),
            ],
            "counts": {"moves": 51, "log": 25, "void": 0, "spent": 2, "notices": 1, "cheers": 12},
        },
        "double_elimination": {
            "tourney": ["Harvest", "joust", "done", "Sir Kay", None],
            "knights": ["Sir Kay", "Ash+Oak", "=1+1"],
            "favours": [],
            "bouts": [
                ("Ash+Oak", "points", [1, 0]),
                ("Sir Kay", "ruling", [0, 0]),
                ("Ash+Oak", "ruling", [0, 0]),
                ("Sir Kay", "ruling", [0, 0]),
            ],
            "counts": {"moves": 2, "log": 12, "void": 6, "spent": 0, "notices": 4, "cheers": 12},
        },
        "round_robin": {
            "tourney": ["Twelfth Night", "swordplay", "done", "{{ 7 }}", None],
            "knights": ["Sir <Bold>", "@everyone", "{{ 7 }}"],
            "favours": [],
            "bouts": [("@everyone", "ruling", [0, 0]), ("Sir <Bold>", "ruling", [0, 0]), ("{{ 7 }}", "ruling", [0, 0])],
            "counts": {"moves": 0, "log": 8, "void": 0, "spent": 0, "notices": 5, "cheers": 12},
        },
        "swiss": {
            "tourney": ["Lent", "tilt", "tilt", None, None],
            "knights": ["Sir Kay", "Sir Bors", "Dame Enid", "Sir Tor", "Sir Lamorak", "Sir Unvetted"],
            "favours": [("Lady Anne", "worn", "Sir Bors")],
            "bouts": [
                ("Dame Enid", "lances", [1, 2]),
                ("Sir Bors", "forfeit", [0, 0]),
                ("Sir Lamorak", "bye", [0, 0]),
                ("Sir Tor", "bye", [0, 0]),
            ],
            "counts": {"moves": 16, "log": 10, "void": 0, "spent": 0, "notices": 2, "cheers": 12},
        },
    }
}


LATER = ("0.2-archive-2", "0.2")
FACTS |= {release: literal_eval((FIXTURES / release / "facts.txt").read_text("utf-8")) for release in LATER}


def facts_of(archive):
    tourney, bouts = archive["tourney"], archive["bouts"]
    names = {knight["number"]: knight["name"] for knight in archive["jousters"]}
    champion = names.get(tourney["champion"])
    return {
        "tourney": [tourney["name"], archive["settings"]["game"], tourney["phase"], champion, tourney["virtue"]],
        "knights": list(names.values()),
        "favours": [(token["giver"], token["state"], names.get(token["bearer"])) for token in archive["favours"]],
        "bouts": [(names.get(bout["winner"]), bout["by"], bout["score"]) for bout in bouts if bout["by"]],
        "counts": {
            "moves": sum(len(bout["moves"]) for bout in bouts),
            "log": sum(len(bout["log"]) for bout in bouts),
            "void": sum(bout["state"] == "void" for bout in bouts),
            "spent": sum(sum(bout["spent"]) for bout in bouts),
            "notices": len(archive["notices"]),
            "cheers": sum(knight["cheers"] for knight in archive["jousters"]),
        },
    }


def saved(release, name):
    return json.loads((FIXTURES / release / f"{name}.json").read_bytes())


@pytest.mark.parametrize(("release", "name"), [(release, name) for release in FACTS for name in FACTS[release]])
def test_an_archive_imports_whole_and_can_be_read_and_played_on(host, release, name):
    night = imported(host, saved(release, name))
    assert facts_of(archive_of(night)) == FACTS[release][name]
    for bout in night.bouts("live"):
        assert night.ride_out(bout)["winner"]
    for path in ("", "chronicle/", "host/", *(f"bouts/{bout['id']}/" for bout in night.bouts())):
        assert browser(host).get(f"/t/{night.code}/{path}").status_code == 200


def migrated(release, folder, changes=""):
    """The archive of each tourney in that release's database, once it has been upgraded."""
    with closing(sqlite3.connect(folder / "tiltyard.sqlite3")) as database:
        database.execute("PRAGMA synchronous=OFF")
        database.executescript((FIXTURES / release / "database.sql").read_text("utf-8") + changes)
    (folder / "secret.key").write_text("s" * 64)
    command = [sys.executable, "-m", "tests.fixtures.reopen"]
    done = subprocess.run(command, env=environment(folder), cwd=ROOT, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("release", FACTS)
def test_a_database_migrates_and_holds_all_that_its_archives_do(host, release, tmp_path):
    found = migrated(release, tmp_path)
    assert [facts_of(archive) for archive in found] == list(FACTS[release].values())
    again = [archive_of(imported(host, saved(release, name))) for name in FACTS[release]]
    assert list(map(unmarked, found)) == list(map(unmarked, again))


def unmarked(archive):
    """Without the lasting knights' marks, which are random, or the season, which stays with its host."""
    archive["settings"]["season"] = None
    return archive | {"jousters": [each | {"knight": bool(each["knight"])} for each in archive["jousters"]]}


# Nights that today's rules would end otherwise: the champion, the bouts, and each seed's rank, as 0.1 showed them.
OLD_HONOURS = {
    "leader_left": (2, 6, [(2, 1), (3, 2), (4, 3), (1, 4)]),
    "disqualified": (1, 3, [(1, 1), (2, 2), (3, 3), (4, 3)]),
    "short_swiss": (5, 35, [(5, 1), (2, 2), (1, 3), (9, 3), (10, 3), (3, 6), (4, 7), (6, 8), (8, 9), (7, 10)]),
}


def test_a_finished_tourney_keeps_the_places_and_honours_of_its_own_day(host, tmp_path):
    for name, upgraded in zip(OLD_HONOURS, migrated("0.1-honours", tmp_path), strict=True):
        for archive in (saved("0.1-honours", name), upgraded):
            night = imported(host, archive)
            night.do("settings", name="Renamed")
            host.post(f"/jousters/{night.ids[2]}/edit", title="the Bold")
            host.post(f"/jousters/{night.ids[2]}/withdraw")
            facts = night.facts()
            ranks = [(seed(night, row["jouster"]), row["rank"]) for row in facts["standings"]]
            assert (seed(night, facts["champion"]), len(facts["bouts"]), ranks) == OLD_HONOURS[name]
            for path in ("", "chronicle/", "host/"):
                assert browser(host).get(f"/t/{night.code}/{path}").status_code == 200


@pytest.mark.parametrize("release", LATER)
def test_a_seasons_night_keeps_its_picks_its_words_and_what_was_said(release, tmp_path):
    (night,) = (each for each in migrated(release, tmp_path) if each["settings"]["format"] == "pools")
    then = saved(release, "pools")
    assert night["settings"]["season"] == then["settings"]["season"] is not None
    assert (night["pickers"], night["cries"]) == (then["pickers"], then["cries"])
    assert [each["salute"] for each in night["jousters"]] == ["For Devon!", "", "", ""]
