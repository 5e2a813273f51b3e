"""Reloads, dead sockets, proxies, plain http and a server that goes away."""

import re

from playwright.sync_api import expect

from tests.browser.conftest import LAN_NAME
from tests.browser.gestures import Wire, at, choose, clipboard, desk_of, fill, held, live, press, seat, shows
from tests.site.processes import serving


def test_tapping_crest_twice_and_reloading_seals_it_once(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), seat(screens, night, 0)
    for _ in range(2):
        choose(phone, 1, "crest")
    shows(phone, "Crest is sealed")
    phone.reload()
    expect(phone.locator("[data-ploy=crest]")).to_have_attribute("aria-pressed", "true")
    night.seal(bout, "b", "dodge")
    expect(phone.locator("[data-ploy=crest]")).to_be_disabled()
    assert [each["ploys"] for each in night.bout(bout)["sheet"]["passes"]] == [["crest", "dodge"]]


def sleeping_phone(screens, night):
    """Its socket is dead, and its timers stand still until the test runs them."""
    phone = seat(screens, night, 0)
    wire = Wire(phone)
    live(held(phone))
    wire.cut()
    return phone


def test_a_phone_whose_socket_died_unannounced_shows_the_present_within_three_seconds(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), sleeping_phone(screens, night)
    night.ride(bout, "dodge", "dodge")
    phone.clock.run_for(3000)
    choose(phone, 2, "helm")
    phone.clock.resume()
    shows(phone, "Helm is sealed")
    night.seal(bout, "b", "dodge")
    shows(live(phone), "Helm", "[data-pass='2']")


def test_a_ploy_for_a_pass_that_is_over_is_refused(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), sleeping_phone(screens, night)
    night.ride(bout, "dodge", "dodge")
    choose(phone, 1, "crest")
    phone.clock.resume()
    shows(phone, re.compile("pass", re.I), "#toast")
    shows(phone, "Pass 2: choose")
    assert night.bout(bout)["sealed"] == [False, False]


def test_without_websockets_pages_poll_ploys_work_and_the_host_is_told_why(screens, host):
    night = host.tourney(2, start=True)
    pages = screens.wide(at(night, "host/"), host=True), seat(screens, night, 0), screens.wide(at(night))
    dashboard, phone, crowd = pages
    for page in pages:
        Wire(page, blocked=True)
        page.reload()
    press(dashboard, "Call them to the lists")
    choose(phone, 1, "helm")
    shows(phone, "Helm is sealed")
    night.seal(night.bouts()[0], "b", "dodge")
    for page in pages:
        shows(page, "Helm", "[data-pass='1']")
        expect(page.locator("#connection")).to_have_attribute("data-state", "polling")
    expect(dashboard.get_by_text("Websockets are not getting through")).to_be_visible()
    expect(crowd.locator("#cheering")).to_be_hidden()


def test_everything_works_on_plain_http_at_a_lan_address(screens, server, host):
    night, lan = host.tourney(2, start=True), f"http://{LAN_NAME}:{server.port}"
    desk, phone = desk_of(screens, night, base=lan), seat(screens, night, 0, base=lan)
    live(screens.wide(at(night, "hall/"), base=lan))
    assert phone.evaluate("[isSecureContext, navigator.clipboard, navigator.wakeLock]") == [False, None, None]
    press(desk, "Call them to the lists")
    choose(phone, 1, "helm")
    shows(desk, "Sealed")
    press(desk, "Copy the next line")
    assert "Midsummer" in clipboard(desk)


def test_news_leaves_text_focus_and_scroll_where_they_were(screens, host):
    night = host.tourney(12)
    giver = live(screens.phone(key=night.do("favours", giver="Lady Anne")["key"]))
    giver.get_by_role("radio", name="Knight 3").check()
    fill(giver, description="a blue rib")
    crowd = live(screens.phone(at(night)))
    crowd.locator(f"[data-follow='{night.ids[5]}']").focus()
    scrolled = crowd.evaluate("scrollY")
    night.enter("Sir Tor")
    for page in (giver, crowd):
        shows(page, "Sir Tor")
    giver.keyboard.type("bon")
    expect(giver.locator("[name=description]")).to_have_value("a blue ribbon")
    expect(giver.get_by_role("radio", name="Knight 3")).to_be_checked()
    expect(crowd.locator(f"[data-follow='{night.ids[5]}']")).to_be_focused()
    assert crowd.evaluate("scrollY") == scrolled > 0


def test_pages_catch_up_by_themselves_when_a_killed_server_returns(screens, tmp_path):
    with serving(tmp_path) as site:
        night = site.add_host("Morgan").tourney(2, start=True)
        bout, phone = night.call(), seat(screens, night, 0, base=site.url)
        desk, crowd = desk_of(screens, night, base=site.url), live(screens.wide(at(night), base=site.url))
        choose(phone, 1, "helm")
        shows(phone, "Helm is sealed")
        site.kill()
        for page in (phone, desk, crowd):
            shows(page, "Reconnecting", "#connection")
        choose(phone, 1, "swipe")
        shows(phone, "cannot be reached", "#toast")
        site.start()
        night.seal(bout, "b", "dodge")
        for page in (phone, desk, crowd):
            shows(live(page), "Helm", "[data-pass='1']")


def test_open_pages_say_so_when_their_tourney_is_deleted(screens, host):
    night = host.tourney(2, start=True)
    phone, crowd = seat(screens, night, 0), live(screens.wide(at(night)))
    settings = screens.wide(at(night, "settings/"), host=True)
    settings.get_by_label("Delete this tourney").check()
    press(settings, "Delete it")
    settings.wait_for_url("**/host/")
    for page in (phone, crowd):
        shows(page, "Not found")
