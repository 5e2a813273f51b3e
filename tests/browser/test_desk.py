"""The herald's desk."""

import re

from playwright.sync_api import expect

from tests.browser.gestures import (
    agree,
    at,
    button,
    choose,
    desk_of,
    fill,
    follow,
    live,
    press,
    roll,
    seat,
    shows,
    unfold,
)


def test_the_herald_enters_whispered_ploys_and_the_dice_of_the_table(screens, host):
    night = host.tourney(dice="table")
    night.enter("Sir Kay", phoneless=True)
    night.enter("Sir Bors")
    night.do("start", seeding="entry")
    desk, crowd = desk_of(screens, night), live(screens.wide(at(night)))
    press(desk, "Call them to the lists")
    press(desk.locator("details", has_text="for Sir Kay"), "Helm")
    shows(crowd, "Sealed")
    unfold(desk, "for Sir Bors")
    press(desk.locator("details", has_text="for Sir Bors"), "Dodge")
    for count, face in enumerate("6616"):
        expect(desk.locator("[data-die]")).to_have_count(count)
        shows(desk, re.compile(f"{'Sir Kay' if count < 2 else 'Sir Bors'} rolls.*needing"))
        press(desk, face)
    shows(crowd, "entered by the herald")
    shows(crowd, "Sir Kay", "[data-champion]")


def test_at_the_heralds_pace_the_crowd_sees_each_beat_only_when_it_is_given(screens, host):
    night = host.tourney(2, start=True, pace="herald")
    bout, desk, crowd = night.call(), desk_of(screens, night), live(screens.wide(at(night)))
    night.ride(bout, "helm", "swipe")
    shows(crowd, "The herald will reveal")
    expect(crowd.locator("[data-pass]")).to_have_count(0)
    press(desk, "Reveal the ploys")
    for count in range(2):
        for page in (crowd, desk):
            shows(page, "Helm", "[data-pass]")
            expect(page.locator("[data-die]")).to_have_count(count)
        press(desk, "Roll the die")


def test_a_clock_is_paused_extended_and_resumed_on_the_jousters_phone(screens, host):
    night = host.tourney(2, start=True, ploy_seconds=600)
    night.call()
    desk, phone = desk_of(screens, night), seat(screens, night, 0)
    press(desk, "Pause")
    shows(phone, "paused", "#controls")
    left = int(re.search(r"(\d+) s, paused", phone.locator("#controls").inner_text())[1])
    press(desk, "Resume")
    press(desk, "+30 s")
    clock = phone.locator("#controls").get_by_role("timer")
    expect(clock).to_have_text(re.compile("|".join(f"{left + more} s" for more in range(1, 32))))


def test_a_double_click_calls_one_bout_and_not_the_next_as_well(screens, host):
    night = host.tourney(4, start=True)
    desk = desk_of(screens, night)
    button(desk, "Call them to the lists").hover()
    for count in (1, 2):
        desk.mouse.down(click_count=count)
        desk.mouse.up(click_count=count)
        shows(desk, "Next: Knight 2 v Knight 3", "#step")
        button(desk.locator("#queue"), "Call").hover()
    desk.reload()
    assert len(night.bouts("live")) == 1


def test_undoing_a_pass_gives_back_crest_and_tells_the_crowd_why(screens, host):
    night = host.tourney(2, start=True)
    bout = night.call()
    night.ride(bout, "crest", "dodge")
    desk, phone, crowd = desk_of(screens, night), seat(screens, night, 0), live(screens.wide(at(night)))
    expect(phone.locator("[data-ploy=crest]")).to_be_disabled()
    follow(desk, "Put right")
    fill(desk, why="A slip of the thumb")
    desk.keyboard.press("Enter")
    press(desk, "Undo the last pass")
    shows(crowd, "A slip of the thumb", "#notices")
    choose(phone, 1, "crest")
    shows(phone, "Crest is sealed")


def test_reversing_a_semi_final_warns_of_what_follows_and_every_screen_follows(screens, host):
    night = host.tourney(["Sir Kay", "Sir Bors", "Sir Tor", "Sir Lamorak"], dice="table")
    night.favour(night.ids[0])
    night.do("start", seeding="entry")
    semi, other = night.bouts("ready")
    for bout in (semi, other):
        night.on(bout, "result", winner=bout["a"])
    final = night.call()
    night.ride(final, "helm", "dodge")
    roll(night, final, 1)
    night.knight(night.ids[0]).post(f"/bouts/{final['id']}/reroll", spend=True)
    kay, lamorak, crowd = seat(screens, night, 0), seat(screens, night, 3), live(screens.wide(at(night)))
    shows(crowd, "(spent)", "#roll")

    page = screens.wide(at(night, f"bouts/{semi['id']}/"), host=True)
    press(page, "Reverse the result")
    shows(page, "Sir Bors", "dialog")
    page.keyboard.press("Escape")
    assert night.bout(semi)["winner"] == night.ids[0]
    press(page, "Reverse the result")
    agree(page)
    shows(page, "Sir Lamorak v Sir Bors")
    shows(lamorak, re.compile(r"You meet\s*Sir Bors"))
    shows(kay, "Your riding is done")
    shows(crowd, "Sir Lamorak", "#next")
    expect(crowd.locator("#roll")).not_to_contain_text("(spent)")
