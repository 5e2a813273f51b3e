"""The pages, used by a browser that has no JavaScript."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.doors.callers import Browser, Page, stored
from tests.doors.company import Company, pages

HTMX = {"HX-Request": "true"}


@pytest.fixture
def browser(host):
    return Browser.of_host(host)


def test_the_crowds_pages_are_whole_without_scripts_and_set_no_cookie(company):
    company.night.ride(company.bout)
    for path in ("", "hall/", "overlay/", "crowd/now/", f"bouts/{company.bout['id']}/", "chronicle/"):
        response = Browser().get(company.home + path)
        assert (response.status_code, dict(response.cookies), "Knight 1" in response.text) == (200, {}, True), path
    text = Page(Browser().get(company.home)).text
    assert all(each in text for each in ("Midsummer", "Knight 2", "Knight 3", "Knight 4", "Final", "Helm"))


def test_a_code_in_lower_case_leads_to_the_address_that_has_the_cookies(company):
    for route in (route for route in pages() if "<code>" in route):
        path = company.fill(route) + "?v=1"
        typed = path.replace(company.code, company.code.lower())
        response = Browser().get(typed)
        if response.status_code == 405:
            response = Browser().send(typed)
            assert response.status_code == 307
        assert response["Location"] == path
    assert Browser().get("/", {"code": f" {company.code[:4].lower()}-{company.code[4:]}"})["Location"] == company.home
    wrong = Browser().get("/", {"code": "NO SUCH"})
    assert (wrong.status_code, Page(wrong).form("code").values["code"]) == (404, ["NO SUCH"])


def test_a_tourney_is_made_joined_drawn_and_ridden_with_plain_forms(host, browser):
    dashboard = browser.fill("/host/new/", "name", name="Midsummer", **{"rules.passes": 5})["Location"]
    home, phone = dashboard.removesuffix("host/"), Browser()
    browser.fill(dashboard, "tourneys.jousters", name="Sir Kay", body=4, handling=3, phoneless=["false", "true"])
    taken = phone.fill(f"{home}join/", "name", name="sir kay", body=5, handling=2)
    assert (taken.status_code, "is taken" in taken.text) == (409, True)
    seat = phone.fill(taken, "name", name="Bors")["Location"]
    assert phone.fill(f"{home}profile/", "jousters.profile", title="the Bold", charge="lion")["Location"] == seat
    browser.fill(f"{home}seeding/", "order")

    for who, path, command in ((browser, f"{home}desk/", "bouts.call"), (phone, seat, "bouts.ploy")):
        assert who.fill(page := who.get(path), "next", do=Page(page).order(command))["Location"] == path
    tourney = host.get(f"/tourneys/{home[3:-1]}")
    bors = tourney["jousters"][1]
    assert (bors["name"], bors["title"], bors["body"], bors["handling"]) == ("Bors", "the Bold", 5, 2)
    assert ("-lion-" in bors["arms"], tourney["rules"]["passes"]) == (True, 5)
    assert host.get(f"/bouts/{tourney['bouts'][0]['id']}")["sealed"] == [False, True]


def test_a_refused_form_comes_back_as_it_was_typed(host, browser):
    refused = browser.fill("/host/new/", "name", name="Midsummer", format="swiss", cap=1)
    assert (refused.status_code, "from 2 to 256" in refused.text) == (422, True)
    assert host.get("/tourneys")["tourneys"] == []
    tourney = host.get(f"/tourneys/{browser.fill(refused, 'cap', cap=16)['Location'].split('/')[2]}")
    assert (tourney["name"], tourney["format"], tourney["settings"]["cap"]) == ("Midsummer", "swiss", 16)
    in_place = browser.send("/host/new/", {"name": "May", "rules.passes": "0"}, HTMX)
    assert (in_place.status_code, in_place.json()["field"]) == (422, "rules.passes")


def test_a_forged_form_is_not_offered_back(company):
    forged = company.browser("host").post(f"{company.home}delete/", {"confirm": "true"})
    assert (forged.status_code, 'name="confirm"' in forged.text) == (403, False)


def test_a_grave_step_is_confirmed_with_a_second_form(company):
    browser = company.browser("host")
    warning = browser.fill(f"{company.home}settings/", "tourneys.undraw")
    assert ("thrown away" in warning.text, company.night.facts()["phase"]) == (True, "tilt")
    browser.fill(warning, "confirm")
    assert company.night.facts()["phase"] == "pageant"
    assert browser.send(f"{company.home}delete/").status_code == 422
    assert browser.send(f"{company.home}delete/", {"confirm": "true"})["Location"] == "/host/"
    assert browser.get(company.home).status_code == 404


def test_saving_settings_leaves_alone_the_round_that_began_meanwhile(company):
    browser, night = company.browser("host"), company.night
    opened = browser.get(f"{company.home}settings/")
    for bout in night.bouts("live") + night.bouts("ready"):
        night.on(bout, "result", winner=bout["a"])
    final = night.call()
    night.seal(final, "a", "helm")
    before = night.facts(), night.bout(final)
    assert browser.fill(opened, "tourneys.settings", name="Lammas").status_code == 302
    assert (night.facts(), night.bout(final)) == (before[0] | {"name": "Lammas"}, before[1])


@pytest.mark.parametrize(("day", "hour"), [(20, 16), (13, 15)])
def test_a_start_is_kept_as_an_instant_whatever_the_clocks_do(host, browser, day, hour):
    home = f"/t/{host.tourney().code}/"
    browser.fill(f"{home}settings/", "starts_at", starts_at=f"2027-03-{day}T21:00+01:00")
    (shown,) = {given["datetime"] for tag, given in Page(Browser().get(home)).tags if tag == "time"}
    assert datetime.fromisoformat(shown).astimezone(ZoneInfo("America/New_York")).hour == hour


def test_a_roster_with_a_mistake_is_flagged_and_saves_nothing(host, browser):
    night = host.tourney(["Bors"])
    path, before = f"/t/{night.code}/roster/", stored()
    text = "Name|Body|Handling|House\nEnid|4|4|\nSir Kay|4|3|\nsir kay |5|3|"
    preview = browser.send(path, {"text": text}, HTMX)
    assert (preview.text.count('class="faulty"'), 'name="save"' in preview.text) == (2, False)
    for bad in (
        {"text": text},
        {"text": "Name|Body|Handling\nEnid|4|4\nBORS|4|4"},
        {"text": " "},
        {"file": SimpleUploadedFile("roster.xlsx", b"PK\x03\x04 and no more")},
        {"file": SimpleUploadedFile("roster.csv", b"x" * (2**20 + 1))},
    ):
        assert browser.send(path, bad | {"save": "yes"}).status_code in (413, 422)
    assert host.raw("POST", f"/tourneys/{night.code}/roster", text.encode())[0] == 422
    assert stored() == before
    browser.send(path, {"text": text + "Orkney", "save": "yes"})
    assert [each["house"] for each in night.facts()["jousters"]] == ["", "", "", "Orkney"]


@pytest.mark.parametrize(("separator", "encoding"), [(";", "cp1252"), (",", "utf-8-sig")])
def test_an_uploaded_roster_is_previewed_and_then_saved(host, browser, separator, encoding):
    night = host.tourney()
    data = 'Name,Body,Handling,Notes\r\nJürgen,4,3,"a | b ""c"""\r\n'.replace(",", separator).encode(encoding)
    preview = browser.send(f"/t/{night.code}/roster/", {"file": SimpleUploadedFile("roster.csv", data)})
    assert host.send("POST", f"/tourneys/{night.code}/roster?preview=true", data)["entries"][0]["name"] == "Jürgen"
    assert night.facts()["jousters"] == []
    browser.fill(preview, "save", save="yes")
    (entry,) = host.get(f"/tourneys/{night.code}/registry")["jousters"]
    assert [entry[key] for key in ("name", "body", "handling", "notes")] == ["Jürgen", 4, 3, 'a | b "c"']


def test_the_herald_judges_a_pasted_log(company):
    herald, before = company.browser("herald"), stored()
    typed = {"log": "Enid: JOUST\nKay: ADVANCE\nBors: RETRAET", "game": "joust", "a": "Kay", "b": "Bors", "points": 1}
    silent = herald.fill(f"{company.home}judge/", "log", **typed | {"b": "Gawain"})
    assert (silent.status_code, "Gawain" in silent.text) == (422, True)
    assert "Kay wins" in Page(herald.fill(silent, "log", b="Bors")).text
    verdict = company.api("herald").post(f"/tourneys/{company.code}/adjudicate", **typed)
    assert verdict == {"winner": "a", "score": [1, 0], "points": [["a", "typo"]]}
    assert stored() == before


def test_a_friendly_gives_two_links_to_a_live_bout(browser):
    cards = browser.fill("/host/friendly/", "a.name", **{"a.name": "Kay", "b.name": "Bors"})["Location"]
    keys = set(re.findall(r"/k/([\w.]+)/", browser.get(cards).text))
    assert len(keys) == 2
    for key in keys:
        assert Page(Browser.by_link(key).get(cards.replace("cards", "ride"))).order("bouts.ploy")


@pytest.mark.parametrize(("game", "command"), [("tilt", "ploy"), ("joust", "line"), ("swordplay", "line")])
def test_practice_is_against_the_squire_and_leaves_the_tourney_alone(company, game, command):
    phone, before = Browser(), company.night.facts()
    seat = phone.get(phone.fill(f"{company.home}practice/", "game", game=game)["Location"])
    assert phone.fill(seat, "next", do=Page(seat).order(f"bouts.{command}")).status_code == 302
    assert "The squire" in seat.text
    assert company.night.facts() == before
    assert len(company.host.get("/tourneys")["tourneys"]) == 1


def test_no_page_or_call_makes_more_queries_for_a_larger_field(make_host):
    def queries(company):
        counts = {}
        for role in ("jouster", "giver", "host"):
            for route, read in company.readings(role).items():
                with CaptureQueriesContext(connection) as made:
                    read()
                counts[role, route] = len(made)
        return counts

    small, large = Company(make_host, 4, show_odds=False), Company(make_host, 32, suffix="2", show_odds=False)
    for bout in large.night.bouts("ready")[:6]:
        large.night.ride(large.night.call(bout))
        large.night.favour(bout["b"], giver=bout["b"])
        large.host.tourney(2, start=True).rule_out()
    small.host.tourney(2, start=True).rule_out()
    assert queries(large) == queries(small)


def test_a_deleted_tourneys_overlay_shows_nothing_on_the_stream(company):
    company.browser("host").send(f"{company.home}delete/", {"confirm": "true"})
    overlay = Browser().get(f"{company.home}overlay/")
    assert overlay.status_code == 404
    assert "<body></body>" in overlay.text
    assert "stylesheet" not in overlay.text  # which would paint over the stream
    assert "Not found" in Browser().get(f"{company.home}hall/").text
