"""Double taps, controls that change under a finger, slow lines, and pages that have fallen behind."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import (
    MOTION,
    Wire,
    agree,
    at,
    button,
    choose,
    desk_of,
    engaged,
    fill,
    live,
    middle,
    press,
    seat,
    shows,
)

# Notes whether a tap on the re-roll button would reach it, in the instant that it is drawn.
WATCH_REROLL = """() => document.addEventListener("drawn", async () => {
  await null;
  const offer = document.querySelector("[value*='spend=true']");
  const box = offer?.getBoundingClientRect();
  if (box) window.reachable ??= document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2) === offer;
})"""


def test_a_sign_up_whose_answer_is_lost_is_seated_by_the_second_tap(screens, host):
    night = host.tourney()
    phone = screens.phone(at(night, "join/"))

    def lose(route):
        cookies = phone.context.cookies()
        route.fetch(max_redirects=0)
        phone.context.clear_cookies()
        phone.context.add_cookies(cookies)
        route.fulfill(status=204)

    phone.route("**/join/", lose, times=1)
    fill(phone, name="Sir Kay", body=4, handling=4)
    with phone.expect_response("**/join/"):
        press(phone, "Enter")
    press(phone, "Enter")
    shows(phone, "You are entered")
    assert len(host.get(f"/tourneys/{night.code}")["jousters"]) == 1


@pytest.mark.parametrize("motion", [{}, MOTION])
def test_a_re_roll_cannot_be_tapped_as_it_appears_but_can_a_moment_later(screens, host, motion):
    night = host.tourney(2, dice="table", reroll_seconds=600)
    night.favour(night.ids[0])
    night.do("start", seeding="entry")
    bout, phone = night.call(), seat(screens, night, 0, **motion)
    phone.evaluate(WATCH_REROLL)
    night.ride(bout, "helm", "dodge")
    night.on(bout, "advance", face=1)
    shows(phone, "Spend your favour?")
    assert phone.evaluate("reachable") is False
    press(phone, "Re-roll")
    shows(phone, "Both are in")


def test_a_double_tap_on_a_stance_says_it_once_and_the_next_word_is_not_held_up(screens, host):
    night, bout = engaged(host, tapping=True)
    phone = seat(screens, night, 0)
    advance, sweep = (middle(button(phone, word)) for word in ("ADVANCE", "SWEEP"))
    phone.mouse.dblclick(*advance)
    phone.mouse.click(*sweep)
    shows(phone, "SWEEP", "#lists")
    assert [text for _, text in night.bout(bout)["sheet"]["lines"]] == ["JOUST", "ADVANCE", "SWEEP"]


@pytest.mark.parametrize("is_slow", [False, True])
def test_two_equal_table_dice_both_count(screens, host, is_slow):
    night = host.tourney(2, start=True, dice="table")
    night.ride(night.call(), "helm", "dodge")
    desk, held_up = desk_of(screens, night), []
    if is_slow:
        desk.route("**/do/", lambda route: held_up.append(route), times=1)
    six = middle(button(desk, "6"))
    desk.mouse.click(*six)
    desk.wait_for_timeout(200)
    expect(desk.locator("[data-die]")).to_have_count(0 if is_slow else 1)
    desk.mouse.down(click_count=2)
    desk.mouse.up(click_count=2)
    for route in held_up:
        route.continue_()
    expect(desk.locator("[data-die]")).to_have_count(2)


def test_a_ploy_reported_as_failed_is_not_sealed_when_it_arrives_after_all(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), seat(screens, night, 0)
    wire = Wire(phone)
    phone.reload()
    live(phone).route("**/do/", lambda route: route.abort())
    wire.stall()
    choose(phone, 1, "crest")
    shows(phone, "cannot be reached", "#toast")
    wire.flush()
    wire.await_answer("took too long")
    assert night.bout(bout)["sealed"] == [False, False]


def test_letters_typed_as_a_point_falls_are_gone_by_the_next_call(screens, host):
    night, bout = engaged(host)
    phone = seat(screens, night, 0)
    phone.keyboard.type("AD")
    night.say(bout, "b", "SWEEP")
    shows(phone, "READY?", "#controls")
    phone.keyboard.type("VANCE")
    press(phone, "READY")
    shows(phone, "Wait for the call")
    night.say(bout, "b", "READY")
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
    shows(phone, "Take your stance")
    expect(phone.get_by_label("Your line")).to_have_value("")


def test_the_start_time_survives_back(screens, host):
    night = host.tourney()
    page = screens.wide(at(night, "settings/"), host=True, timezone_id="UTC")
    page.get_by_label("Starts at").fill("2031-03-20T20:00")
    page.goto("/rules/")
    page.go_back()
    expect(page.get_by_label("Starts at")).to_have_value("2031-03-20T20:00")
    press(page, "Save the settings")
    shows(page, "Saved", "#toast")
    assert host.get(f"/tourneys/{night.code}")["starts_at"].startswith("2031-03-20T20:00")


def test_a_setting_can_be_changed_and_changed_back_beside_somebody_elses_change(screens, host):
    night = host.tourney()
    page = screens.wide(at(night, "settings/"), host=True)
    served = page.locator("[name=price]").input_value()
    night.do("settings", name="Yule")
    for price in ("77", served):
        fill(page, price=price)
        with page.expect_response("**/do/"):
            press(page, "Save the settings")
    page.reload()
    expect(page.locator("[name=price]")).to_have_value(served)
    expect(page.locator("[name=name]")).to_have_value("Yule")


def test_undo_works_at_the_second_try_once_the_bout_has_moved_and_a_ruling_asks_first(screens, host):
    night = host.tourney(2, start=True)
    bout = night.call()
    night.ride(bout, "dodge", "dodge")
    page = screens.wide(at(night, f"bouts/{bout['id']}/"), host=True)
    night.ride(bout, "dodge", "dodge")
    fill(page, why="A slip")
    press(page, "Undo")
    shows(page, "now up to date")
    expect(page.locator("[name=why]")).to_have_value("A slip")
    press(page, "Undo")
    page.wait_for_url(re.compile("/desk/"))
    assert night.bout(bout)["pass"] == 2

    page.goto(at(night, f"bouts/{bout['id']}/"))
    press(page, "Rule for Knight 2")
    assert night.bout(bout)["state"] == "live"
    agree(page)
    page.wait_for_url(re.compile("/desk/"))
    assert night.bout(bout)["winner"] == night.ids[1]


def test_an_offer_in_mid_tilt_is_in_view_above_the_ploys(screens, host):
    night = host.tourney(2, start=True)
    night.ride(night.call(), "dodge", "dodge")
    phone, token = seat(screens, night, 0), night.do("favours", giver="Lady Anne")
    host.post(f"/favours/{token['id']}/offer", description="a ribbon", jouster=night.ids[0])
    for control in (button(phone, "Wear it"), phone.locator("[data-ploy=dodge]")):
        expect(control).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("size", ["phone", "wide"])
def test_swordplays_whole_table_is_in_view_while_the_clock_runs(screens, host, size):
    night = host.tourney(2, start=True, game="swordplay", judge="herald", show_table=True)
    bout, page = night.call(), live(getattr(screens, size)(key=night.keys[night.ids[0]]))
    for side in "ab":
        night.say(bout, side, "READY")
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
    expect(page.locator("#controls")).to_have_attribute("data-engaged", "")
    for row in page.locator("#primer tr").all():
        expect(row).to_be_in_viewport(ratio=0.9)


@pytest.mark.parametrize(
    ("path", "typed", "landing"),
    [("join/", {"name": "Sir Kay", "body": 4, "handling": 4}, "ride/"), ("favour/", {"giver": "Anne"}, "favour/")],
)
def test_a_form_sent_six_times_at_once_gives_every_sending_the_same_key(screens, host, path, typed, landing):
    night = host.tourney()
    phone = screens.phone(at(night, path))
    fill(phone, **typed)
    landings = phone.evaluate("""() => Promise.all([1, 2, 3, 4, 5, 6].map(async () => {
      const answer = await fetch("", { method: "POST", body: new URLSearchParams(new FormData(document.forms[0])) });
      return [answer.status, new URL(answer.url).pathname];
    }))""")
    assert landings == [[200, at(night, landing)]] * 6


# Moves a link to where the ploys hide it, by a redrawing that the guard sees.
LINK_BEHIND = """async ([x, y]) => {
  const { guarding } = await import(performance.getEntries().find(({ name }) => name.includes("/taps.")).name);
  const link = document.querySelector(".errands a");
  const box = link.getBoundingClientRect();
  guarding(() => (link.style.translate = `${x - box.left - 5}px ${y - box.top - 5}px`));
}"""


def test_a_ploy_under_the_finger_is_sealed_whatever_changes_beside_it_or_behind_it(screens, host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), seat(screens, night, 0)
    helm = middle(phone.locator("[data-ploy=helm]"))
    phone.mouse.down()
    phone.evaluate(LINK_BEHIND, helm)
    night.seal(bout, "b", "dodge")
    shows(phone, "They have sealed")
    for seconds in (60, None):
        night.do("settings", ploy_seconds=seconds)
        expect(phone.locator("#controls .clock")).to_have_count(1 if seconds else 0)
    phone.mouse.up()
    shows(phone, re.compile("Helm.*Dodge", re.S), "#lists [data-pass='1']")
