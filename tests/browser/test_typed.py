"""The typed joust and swordplay, at keyboards and by thumb."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import Wire, at, button, desk_of, engaged, fill, follow, live, middle, press, seat, shows


def box(page):
    return page.get_by_label("Your line")


def say(page, *lines):
    for line in lines:
        page.keyboard.type(line)
        page.keyboard.press("Enter")


def test_two_browsers_fight_a_typed_joust_from_the_salutes_to_the_result(screens, host):
    night = host.tourney(["Sir Kay", "Sir Bors"], start=True, game="joust", judge="herald", rules={"points": 2})
    kay, bors = live(screens.wide(key=night.keys[night.ids[0]])), seat(screens, night, 1)
    desk, crowd = desk_of(screens, night), live(screens.wide(at(night)))
    press(desk, "Call them to the lists")
    expect(box(kay)).to_be_focused()
    say(kay, "SALUTE", "SALUTE", "SALUTE", "READY")
    for whom in ("judges", "opponent", "court"):
        bors.get_by_role("button", name=re.compile(f"Salute.*{whom}")).tap()
    button(bors, "READY").tap()
    press(desk, "Call JOUST")
    for page in (kay, bors):
        shows(page, "Take your stance")
        expect(box(page)).to_be_focused()

    kay.keyboard.type("RETR")
    say(bors, "ADVANCE", "SWEEP")
    for page in (kay, crowd):
        shows(page, "SWEEP", "#lists")
    expect(box(kay)).to_have_value("RETR")
    say(kay, "EAT", "LUNGE")
    shows(crowd, "LUNGE", "#lists")
    expect(crowd.locator("[data-point]")).to_be_visible()

    for page in (kay, bors):
        shows(page, "READY?", "#controls")
        say(page, "READY")
    press(desk, "Call JOUST")
    shows(kay, "Take your stance")
    say(kay, "advance")
    shows(crowd, "Sir Bors", "[data-champion]")
    shows(bors, "You are the champion")


def test_a_double_tap_on_ready_leaves_the_keyboard_up(screens, host):
    night = host.tourney(2, start=True, game="swordplay", judge="herald")
    night.call()
    phone = seat(screens, night, 0)
    ready = middle(button(phone, "READY"))
    phone.touchscreen.tap(*ready)
    phone.touchscreen.tap(*ready)
    shows(phone, "Wait for the call")
    expect(box(phone)).to_be_focused()

    box(phone).blur()
    box(phone).tap()
    expect(box(phone)).to_be_focused()


def test_a_line_cannot_be_pasted(screens, host):
    night, _ = engaged(host)
    phone = seat(screens, night, 0)
    phone.keyboard.type("SWEEP")
    for keys in ("a", "x", "v"):
        phone.keyboard.press(f"ControlOrMeta+{keys}")
    phone.keyboard.type("AD")
    expect(box(phone)).to_have_value("AD")


def test_a_line_typed_offline_is_dropped_and_never_scored_late(screens, host):
    night, bout = engaged(host)
    phone = seat(screens, night, 0)
    wire = Wire(phone)
    phone.reload()
    live(phone).context.set_offline(True)
    wire.blocked = True
    wire.cut()
    shows(phone, "Reconnecting", "#connection")
    say(phone, "SWEEP")
    shows(phone, "dropped", "#toast")
    wire.blocked = False
    phone.context.set_offline(False)
    say(live(phone), "ADVANCE")
    shows(phone, "ADVANCE", "#lists")
    assert [text for _, text in night.bout(bout)["sheet"]["lines"]] == ["JOUST", "ADVANCE"]


def test_the_opponents_last_line_stays_in_sight_above_a_phones_keyboard(screens, host):
    night, bout = engaged(host)
    phone = seat(screens, night, 0)
    phone.set_viewport_size({"width": 360, "height": 300})
    for line in ("ADVANCE", "PARRY", "DODGE", "BLOCK", "THRUST"):
        night.say(bout, "b", line)
    expect(phone.locator("#lists").get_by_text("THRUST")).to_be_in_viewport(ratio=0.9)
    expect(box(phone)).to_be_in_viewport(ratio=0.9)
    say(phone, "PARRRY")
    expect(phone.locator("[data-point]")).to_be_in_viewport(ratio=0.9)


def test_a_friendly_bout_of_swordplay_is_fought_by_tapping(screens):
    host = screens.wide("/host/friendly/", host=True)
    host.locator("[name=game]").select_option("swordplay")
    fill(host, **{"a.name": "Sir Kay", "b.name": "Sir Bors"})
    host.get_by_label("Tap instead of typing").check()
    press(host, "Get their links")
    expect(host.locator("[data-copy]")).to_have_count(2)
    phones = [screens.phone(each.get_attribute("data-copy")) for each in host.locator("[data-copy]").all()]
    for phone in phones:
        press(phone, "Take your seat")
        press(live(phone), "READY")
    shows(phones[0], re.compile("Lead:|Your opponent's move"))
    leader, other = phones if button(phones[0], "Charges").count() else reversed(phones)
    expect(box(leader)).to_be_hidden()
    for line in ("Charges", "Raises", "Dismounts"):
        for phone, cue in ((leader, "Lead"), (other, "Repeat")):
            shows(phone, f"{cue}: {line}", "#controls")
            button(phone, line).tap()
    button(leader, "THRUSTS Midsection").tap()
    shows(other, "Answer: THRUSTS Midsection")
    button(other, "Parries Thrust").tap()
    shows(leader, "Answer as: LUNGES Upper Body")
    button(leader, "DUCKS").tap()
    shows(other, "DUCKS", "#lists")
    expect(other.locator("[data-point]")).to_be_visible()


def test_a_jouster_at_practice_rides_against_the_squire_until_the_lists_call(screens, host):
    night = host.tourney(2, start=True)
    phone = seat(screens, night, 0)
    follow(phone, "Practise")
    press(phone, "The tilt")
    live(phone).locator("[data-ploy=helm]").tap()
    shows(phone, "Helm", "[data-pass='1']")
    assert night.call()["pass"] == 1
    phone.wait_for_url(f"**/t/{night.code}/ride/")
    shows(phone, "Knight 2", "#lists")
