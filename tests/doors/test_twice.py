"""Forms that are sent twice, late, or after somebody else's change."""

import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.doors.callers import PASSWORD, Browser, Page, stored
from tilts.access.links import first_host_path

KAY = {"name": "Sir Kay", "body": 4, "handling": 3}


def lose_the_answer(browser, page, mark, **typed):
    """Sends a form, and leaves the browser as if nothing had come back."""
    cookies = browser.cookies.output()
    answer = browser.fill(page, mark, **typed)
    browser.cookies.clear()
    browser.cookies.load(cookies.replace("Set-Cookie: ", ""))
    return answer


@pytest.mark.parametrize(
    ("path", "mark", "typed", "as_host"),
    [
        ("{home}join/", "name", KAY, False),
        ("{home}favour/", "giver", {"giver": "Lady Anne"}, False),
        ("{home}practice/", "game", {"game": "tilt"}, False),
        ("/host/new/", "name", {"name": "Yule"}, True),
        (
            "/host/friendly/",
            "a.name",
            {f"{side}.{k}": v for side in "ab" for k, v in KAY.items()} | {"b.name": "B"},
            True,
        ),
        ("{home}host/", "tourneys.jousters", KAY, True),
        ("{home}ledger/", "tourneys.favours", {"giver": "Lady Anne"}, True),
        ("{home}staff/", "tourneys.invite", {}, True),
    ],
)
def test_a_form_sent_twice_acts_once_and_lands_in_the_same_place(host, path, mark, typed, as_host):
    night = host.tourney(2)
    browser = Browser.of_host(host) if as_host else Browser()
    page = browser.get(path.format(home=f"/t/{night.code}/"))
    first = lose_the_answer(browser, page, mark, **typed)
    after_one = stored()
    second = browser.fill(page, mark, **typed)
    assert (second.status_code, second["Location"]) == (302, first["Location"])
    assert second.cookies == first.cookies
    assert stored() == after_one
    assert browser.get(second["Location"]).status_code == 200


def test_an_archive_sent_twice_is_imported_once(host):
    browser = Browser.of_host(host)
    archive = browser.get(f"/t/{host.tourney(2).code}/archive.json").content
    form = Page(browser.get("/host/import/")).form("csrfmiddlewaretoken").values
    landings = [browser.post("/host/import/", form | {"file": SimpleUploadedFile("a.json", archive)}) for _ in "12"]
    assert landings[0]["Location"] == landings[1]["Location"]


def test_a_sign_up_typed_again_after_a_lost_answer_finds_its_seat_but_only_in_that_browser(host):
    join, phone = f"/t/{host.tourney().code}/join/", Browser()
    lose_the_answer(phone, phone.get(join), "name", **KAY)
    assert Browser().fill(join, "name", **KAY).status_code == 409
    assert "Sir Kay" in phone.get(phone.fill(join, "name", **KAY)["Location"]).text


def test_a_copy_of_somebody_elses_form_wins_no_cookie(host):
    phone, other = Browser(), Browser()
    page = phone.get(f"/t/{host.tourney().code}/practice/")
    assert phone.fill(page, "game", game="tilt").cookies
    assert not other.fill(page, "game", game="tilt").cookies


@pytest.mark.parametrize("answer_arrived", [False, True])
def test_a_link_that_dies_with_its_use_still_logs_in_on_the_second_tap(db, answer_arrived):
    browser, typed = Browser(), {"name": "Morgan", "password": PASSWORD}
    page = browser.get(first_host_path())
    if answer_arrived:
        browser.fill(page, "password", **typed)
    else:
        lose_the_answer(browser, page, "password", **typed)
    assert browser.fill(page, "password", **typed)["Location"] == "/host/"
    assert browser.get("/host/").status_code == 200


def test_one_form_can_change_a_setting_back_and_forth(host):
    night, browser = host.tourney(), Browser.of_host(host)
    page = browser.get(f"/t/{night.code}/settings/")
    for name in ("Yule", "Lammas", "Yule"):
        browser.fill(page, "tourneys.settings", name=name)
        assert host.get(f"/tourneys/{night.code}")["name"] == name


def test_saving_ones_arms_keeps_what_the_host_changed_meanwhile(host):
    night = host.tourney(2)
    phone = Browser.by_link(night.keys[night.ids[0]])
    page = phone.get(f"/t/{night.code}/profile/")
    host.post(f"/jousters/{night.ids[0]}/edit", name="Sir Tor", body=9)
    phone.fill(page, "jousters.profile", charge="lion")
    knight = host.get(f"/tourneys/{night.code}")["jousters"][0]
    assert (knight["name"], knight["body"]) == ("Sir Tor", 9)
    assert "lion" in knight["arms"]

    host.post(f"/jousters/{night.ids[0]}/edit", arms="gules-plain-gules-lion-or")
    phone.fill(page, "jousters.profile", title="the Bold")
    knight = host.get(f"/tourneys/{night.code}")["jousters"][0]
    assert (knight["title"], knight["arms"]) == ("the Bold", "gules-plain-gules-lion-or")


def test_saving_one_setting_keeps_the_others_as_they_now_are(host):
    night, browser = host.tourney(), Browser.of_host(host)
    settings = f"/t/{night.code}/settings/"
    page = browser.get(settings)
    night.do("settings", name="Yule", show_odds=False, rules={"passes": 7})
    browser.fill(page, "tourneys.settings", **{"rules.lance_breaks_on": "wound"})
    now = Page(browser.get(settings)).form("tourneys.settings").values
    shown = [now[name] for name in ("name", "show_odds", "rules.passes", "rules.lance_breaks_on")]
    assert shown == [["Yule"], ["false"], ["7"], ["wound"]]


@pytest.mark.parametrize(("seconds_left", "sealed"), [(-1, False), (600, True)])
def test_a_ploy_that_its_page_has_given_up_on_is_not_sealed(host, seconds_left, sealed):
    night = host.tourney(2, start=True)
    bout = night.call()
    order = f"bouts.ploy?id={bout['id']}&pass=1&ploy=crest&expires={time.time() + seconds_left}"
    Browser.by_link(night.keys[bout["a"]]).send(f"/t/{night.code}/do/", {"do": order})
    assert night.bout(bout)["sealed"] == [sealed, False]
