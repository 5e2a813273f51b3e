from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.records.nights import browser
from tilts.boards import honour, paging
from tilts.paths import url


def evening(host, names, **settings):
    """Those whose names are on the roll ride again."""
    known = {each["name"]: each["id"] for each in host.get("/knights")["knights"]}
    night = host.tourney(**settings)
    for name in names:
        night.enter(name, knight=known.get(name, ""))
    night.do("start", seeding="entry")
    return night


def won_by_the_first(host, names, **settings):
    night = evening(host, names, **settings)
    night.rule_out()
    return night


FIGURES = ("tourneys", "wins", "losses", "unhorsings", "titles")


def records(host):
    return {row["name"]: [row[key] for key in FIGURES] for row in host.get("/honours")["knights"]}


def test_a_record_adds_up_across_tourneys(host, dice):
    won_by_the_first(host, ["Sir Kay", "Bors", "Tor"])
    night = evening(host, ["Sir Kay", "Bors"])
    bout = night.call()
    dice.load(6, 6, 1, 6)  # a hit, a wound, the saddle lost, and no recovery
    assert night.ride(bout, "dodge", "helm")["by"] == "unhorsed"
    assert records(host) == {"Bors": [2, 2, 1, 1, 1], "Sir Kay": [2, 1, 1, 0, 1], "Tor": [1, 0, 1, 0, 0]}


def test_namesakes_keep_their_own_records_and_a_forfeit_is_neither_a_win_nor_a_loss(host):
    night = host.tourney()
    for house in ("Red", "Blue"):
        night.enter("Kay", house=house)
    night.do("start", seeding="entry")
    night.on(night.bouts()[0], "forfeit", loser="b")
    rows = [(row["house"], row["wins"], row["losses"], row["titles"]) for row in host.get("/honours")["knights"]]
    assert rows == [("Red", 0, 0, 1), ("Blue", 0, 0, 0)]


def test_a_champion_is_listed_with_their_virtue_and_the_melee(host):
    for name, side in (("Lent", "a"), ("Harvest", "b")):
        night = won_by_the_first(host, ["Sir <Bold>", "Bors"], name=name, melee="elsewhere")
        night.do("host-champion", name="The Black Knight")
        night.on(night.bouts("ready")[0], "result", winner=side)
    host.post(f"/jousters/{night.ids[0]}/virtue", virtue="ardour")
    rows = [(row["tourney"], row["virtue"], row["melee_victor"]) for row in host.get("/honours")["champions"]]
    assert rows == [("Harvest", "ardour", "The Black Knight"), ("Lent", "", "Sir <Bold>")]
    html = browser(host).get("/host/honour/").text
    assert all(words in html for words in ("Earned Ardour", "Won the Melee", "Sir &lt;Bold&gt;", "merge them"))


def test_friendlies_practice_walkovers_and_other_hosts_count_for_nothing(host, make_host):
    won_by_the_first(make_host("Elsewhere"), ["Kay", "Bors"])
    night = host.tourney(3, start=True)
    friendly = host.post("/friendlies", game="joust", a={"name": "A"}, b={"name": "B"})
    for single in (friendly, night.do("practice")):
        host.post(f"/bouts/{single['bout']}/result", winner="a")
    assert host.get("/honours") == {"champions": [], "knights": [], "more": False}
    host.post(f"/jousters/{night.ids[2]}/withdraw")
    assert records(host)["Knight 2"] == [1, 0, 0, 0, 0]


def test_the_roll_is_paged_and_takes_the_same_queries_however_long(host, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 2)
    counts = []
    for number in range(3):
        won_by_the_first(host, [f"Victor {number}", "Bors"])
        with CaptureQueriesContext(connection) as queries:
            first = host.get("/honours")
        counts.append(len(queries))
    second = host.get("/honours?page=1")
    assert len(set(counts)) == 1
    assert [row["name"] for row in first["champions"] + second["champions"]] == ["Victor 2", "Victor 1", "Victor 0"]
    assert (first["more"], second["more"], second["knights"][-1]["name"]) == (True, False, "Bors")


def test_records_add_up_across_seasons_and_follow_a_correction(host, monkeypatch):
    monkeypatch.setattr(honour, "BATCH", 2)
    first, *_ = [won_by_the_first(host, ["Kay", "Bors"]) for _ in range(3)]
    assert records(host) == {"Kay": [3, 3, 0, 0, 3], "Bors": [3, 0, 3, 0, 0]}
    first.on(first.bouts()[0], "reverse", confirm=True)
    assert records(host) == {"Kay": [3, 2, 1, 0, 2], "Bors": [3, 1, 2, 0, 1]}


def test_a_full_last_page_of_tourneys_offers_no_older_one(host, client, monkeypatch):
    monkeypatch.setattr(paging, "PAGE", 2)
    client.force_login(host.user)
    offered = []
    for _ in range(3):
        host.tourney()
        offered.append("Older" in client.get(url("tourneys")).text)
    assert offered == [False, False, True]
