"""Merging, parting and deleting knights, and finding them again from archives."""

import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.records.nights import archive_of, browser, imported
from tests.records.test_past_releases import saved
from tests.roll.months import bring, entry, knight, refused, ride_again, roll, titles, won_by_isolde


def test_merging_gives_titles_virtues_and_links_and_parting_takes_them_back(host):
    champion = knight(won_by_isolde(host), 1)
    night = host.tourney(["Iseult"])
    newcomer = knight(night, 1)
    own_key = host.post(f"/knights/{newcomer}/link")["key"]
    before = roll(host)
    for kept, other in ((champion, newcomer), (newcomer, champion)):
        host.post(f"/knights/{kept}/merge", knight=other)
        assert (knight(night, 1), entry(night, 1)["virtue"], titles(host)) == (kept, "ardour", {kept: 1})
        assert ride_again(night, own_key)["id"] == night.ids[0]
        assert len(roll(host)) == 2
        assert "Part them again" in browser(host).get(f"/host/knights/{kept}/").text
        assert host.post(f"/knights/{kept}/part", knight=other) == {"id": other}
        assert (knight(night, 1), entry(night, 1)["virtue"], titles(host)) == (newcomer, None, {champion: 1})
        assert roll(host) == before


def test_a_night_given_to_the_wrong_knight_is_parted_with_its_link(host):
    isolde = knight(won_by_isolde(host), 1)
    night = host.tourney()
    bring(night, isolde, name="Impostor", title="the False")
    browser(host).post(f"/host/knights/{isolde}/", {"do": "part", "entries": night.ids})
    assert roll(host) == [("Bors", ""), ("Impostor", "Cornwall"), ("Isolde", "Cornwall")]
    assert (entry(night, 1)["virtue"], host.get(f"/knights/{isolde}")["title"]) == (None, "the Fair")
    later = host.tourney()
    later.ids.append(ride_again(later, night.keys[night.ids[0]])["id"])
    assert knight(later, 1) == knight(night, 1) != isolde


def test_bad_mending_is_refused_and_changes_nothing(host, make_host):
    past = won_by_isolde(host)
    isolde = knight(past, 1)
    other_host = make_host("Elaine")
    foreign = knight(won_by_isolde(other_host), 1)
    before = past.facts(), host.get("/knights")
    for verb, fields, status, words in (
        ("merge", {"knight": knight(past, 2)}, 409, "both entered in Midsummer"),
        ("merge", {"knight": isolde}, 409, "themself"),
        ("merge", {"knight": foreign}, 404, "no such knight"),
        ("part", {"knight": foreign}, 409, "not merged"),
        ("part", {"entries": [past.ids[1]]}, 409, "Not all"),
        ("part", {"entries": [past.ids[0]]}, 409, "at least one"),
        ("part", {}, 422, "Choose"),
        ("delete", {}, 409, "Confirm"),
    ):
        with refused(status, words):
            host.post(f"/knights/{isolde}/{verb}", **fields)
    for verb in ("retire", "delete", "link", "relink"):
        with refused(404, "no such knight"):
            other_host.post(f"/knights/{isolde}/{verb}")
    assert browser(other_host).get(f"/host/knights/{isolde}/").status_code == 404
    assert (past.facts(), host.get("/knights")) == before


def test_deleting_wipes_a_knight_from_every_tourney_and_leaves_the_results(host):
    past = won_by_isolde(host)
    isolde = knight(past, 1)
    coming = host.tourney()
    bring(coming, isolde)
    host.post(f"/knights/{isolde}/delete", confirm=True)
    left = json.dumps([archive_of(past), host.get("/honours"), host.get("/knights"), host.get("/tourneys")])
    assert not [word for word in ("Isolde", "Cornwall", "the Fair") if word in left]
    assert (past.facts()["champion"], coming.facts()["jousters"]) == (past.ids[0], [])
    assert [(each["name"], each["losses"]) for each in host.get("/honours")["knights"]] == [("Bors", 1)]
    with refused(409, "replaced"):
        ride_again(coming, past.keys[past.ids[0]])
    assert browser(host).get(f"/t/{past.code}/careers/{isolde}/").status_code == 404


def test_archives_find_their_knights_again_on_another_site_in_any_order(host, make_host):
    past = won_by_isolde(host)
    night = host.tourney()
    bring(night, knight(past, 1), name="Iseult")
    for name, order in (("Forwards", (past, night)), ("Backwards", (night, past))):
        elsewhere = make_host(name)
        first, second = (imported(elsewhere, archive_of(each)) for each in order)
        assert knight(first, 1) == knight(second, 1) != knight(past, 1)
        assert roll(elsewhere) == [("Bors", ""), ("Iseult", "Cornwall")]


def test_an_archive_that_is_here_already_counts_only_when_asked_or_when_its_original_goes(host):
    past = won_by_isolde(host)
    isolde = knight(past, 1)
    copy = imported(host, archive_of(past))
    assert (titles(host), len(roll(host)), len(host.get("/champions")["champions"])) == ({isolde: 1}, 2, 1)
    assert "Count it as well" in browser(host).get("/host/").text
    copy.do("count")
    assert titles(host) == {isolde: 2}
    copy.do("count", counts=False)
    past.do("delete", confirm=True)
    assert titles(host) == {isolde: 1}


def test_an_old_archive_joins_no_knight_by_name_but_keeps_a_confirmed_champion(host):
    past = won_by_isolde(host)
    archive = saved("0.1", "knockout")
    archive["jousters"][0]["same_as"] = past.ids[0]
    archive["jousters"][1] |= {"name": "Bors", "house": ""}
    night = imported(host, archive)
    assert knight(night, 1) == knight(past, 1)
    assert knight(night, 2) != knight(past, 2)
    before = roll(host), titles(host)
    imported(host, archive)
    assert (roll(host), titles(host)) == before


def test_the_roll_page_takes_the_same_queries_however_long(host):
    counts = set()
    page = browser(host)
    for _ in range(3):
        won_by_isolde(host)
        with CaptureQueriesContext(connection) as queries:
            html = page.get("/host/knights/?search=cornw").text
        counts.add(len(queries))
    assert (len(counts), html.count("1 night, 1 title, Ardour"), "Bors" in html) == (1, 3, False)


def test_a_removed_hosts_roll_goes_to_the_owner_with_its_links_ended(host, make_host):
    leaver = make_host("Elaine")
    past = won_by_isolde(leaver)
    key = leaver.post(f"/knights/{knight(past, 1)}/link")["key"]
    host.post(f"/hosts/{leaver.user.pk}/remove", confirm=True)
    assert roll(host) == [("Bors", ""), ("Isolde", "Cornwall")]
    with refused(409, "replaced"):
        ride_again(host.tourney(), key)
