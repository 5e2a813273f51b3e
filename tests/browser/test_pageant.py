"""The registry, the parade, the draw and the host's own forms."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import (
    agree,
    at,
    button,
    choose,
    clipboard,
    fill,
    follow,
    live,
    press,
    seat,
    shows,
    unfold,
)


def test_entrants_are_approved_checked_in_and_paraded_in_the_arms_they_chose(screens, host):
    night = host.tourney(["Sir Bors"], approval=True, check_in=True)
    dashboard, crowd = live(screens.wide(at(night, "host/"), host=True)), live(screens.wide(at(night)))
    phone = screens.phone(at(night, "join/"))
    fill(phone, name="Sir Kay", body=4, handling=4)
    press(phone, "Enter")
    shows(phone, "Awaiting approval")
    expect(crowd.locator("main")).not_to_contain_text("Sir Kay")

    follow(phone, "Your arms and entry")
    fill(phone, dedication="Lady Anne")
    phone.locator("label:has([name=field][value=or])").tap()
    expect(phone.locator("[name=colour][value=argent]")).to_be_disabled()
    phone.locator("label:has([name=colour][value=gules])").tap()
    phone.locator("label:has([name=charge][value=crown])").tap()
    fills = "arms => [...arms.children].map((layer) => [layer.getAttribute('fill'), layer.getAttribute('href')])"
    field, _, charge, *_ = phone.locator("[data-arms-preview] svg").evaluate(fills)
    press(phone, "Save")
    press(dashboard, "Approve Sir Kay")
    shows(phone, "You are entered")
    press(dashboard, "Open check-in")
    shows(dashboard, "2 not checked in")
    press(phone, "I am here")
    shows(dashboard, "1 not checked in")
    press(seat(screens, night, 0), "I am here")
    expect(dashboard.locator("main")).not_to_contain_text("not checked in")

    press(dashboard, "Close sign-ups")
    press(dashboard, "Begin the parade")
    shows(crowd, "Sir Bors", "[data-parade]")
    press(dashboard, "Present Sir Kay")
    shows(crowd, "Rides for Lady Anne", "[data-parade]")
    shows(phone, "You are being presented")
    assert crowd.locator("[data-parade] .arms").first.evaluate(fills)[:3:2] == [field, charge]


def test_a_roster_is_previewed_as_it_is_pasted_or_chosen_and_saved_only_when_asked(screens, host):
    night = host.tourney()
    page = screens.wide(at(night, "roster/"), host=True)
    table = "Jouster Name | Body Score | Handling Score |\nSir Kay | 4 | 4 |\n{} | 3 | 5 |"
    fill(page, text=table.format("sir kay "))
    shows(page, "to mend", "#preview")
    expect(button(page, "Enter")).to_have_count(0)
    fill(page, text=table.format("Sir Bors"))
    expect(button(page, "Enter these 2 knights")).to_be_visible()
    assert night.facts()["jousters"] == []
    press(page, "Enter these 2 knights")
    shows(page, "Sir Bors", "#registry")

    follow(page, "Import a sign-up table")
    page.wait_for_load_state()
    upload = {"name": "roll.csv", "mimeType": "text/csv", "buffer": "Name;Body;Handling\nJürgen;4;4".encode("cp1252")}
    page.locator("[name=file]").set_input_files(upload)
    press(page, "Enter this knight")
    shows(page, "Jürgen", "#registry")


def test_seeds_are_moved_by_arrow_or_by_number_and_drawn_in_that_order(screens, host):
    night = host.tourney(4)
    page = screens.wide(at(night, "seeding/"), host=True)
    page.get_by_label("Seed of Knight 4").fill("1")
    page.keyboard.press("Enter")
    press(page, "Move Knight 3 up")
    expect(button(page, "Move Knight 3 up")).to_be_focused()
    expect(page.get_by_label("Seed of Knight 2")).to_have_value("4")
    press(page, "Draw in this order")
    shows(page, "Knight 4 v Knight 2")


def test_a_crowd_page_left_open_offers_what_a_fresh_one_would(screens, host):
    night = host.tourney(2)
    crowd = live(screens.phone(at(night)))
    doors = crowd.get_by_role("navigation", name="Take part").get_by_role("link")
    expect(doors).to_contain_text(["Practise"])
    for change in ({"place": "The tithe barn"}, {"name": "Lammas"}):
        night.do("settings", **change)
        expect(button(crowd, "Copy for Discord")).to_have_attribute("data-copy", re.compile(*change.values()))
    night.do("start")
    expect(doors).to_have_text(["My seat", "Give a favour", "The draw"])
    expect(crowd.get_by_role("link", name="Practise")).to_be_visible()
    expect(button(crowd, "Copy for Discord")).to_be_hidden()
    night.rule_out()
    expect(doors).to_have_text(["The draw"])


def test_saving_a_title_leaves_alone_what_others_did_meanwhile(screens, host):
    night = host.tourney(4, start=True)
    page = screens.wide(at(night, "settings/"), host=True)
    for bout in night.bouts("ready"):
        night.on(bout, "result", winner=bout["a"])
    final = night.call()
    night.seal(final, "a", "helm")
    night.do("settings", price=70)
    before = night.bout(final)
    fill(page, name="Lammas")
    press(page, "Save the settings")
    shows(page, "Saved", "#toast")
    assert (night.facts()["name"], night.bout(final)) == ("Lammas", before)
    page.reload()
    expect(page.locator("[name=price]")).to_have_value("70")


def test_a_fault_in_a_folded_part_of_a_form_is_shown_and_one_in_an_unused_part_is_no_obstacle(screens):
    page = screens.wide("/host/new/", host=True)
    unfold(page, "House rules")
    fill(page, name="Lammas", **{"rules.passes": ""})
    unfold(page, "The game, the draw and the Melee")
    page.locator("[name=game]").select_option("joust")
    unfold(page, "Favours")
    fill(page, price="")
    unfold(page, "Favours")
    press(page, "Create the tourney")
    expect(page.locator("[name=price]")).to_be_focused()
    fill(page, price=5)
    press(page, "Create the tourney")
    shows(page, "Gather the knights")


@pytest.mark.parametrize(("day", "in_new_york"), [("20", "16:00"), ("13", "15:00")])
def test_a_start_time_is_shown_in_each_viewers_own_zone(screens, host, day, in_new_york):
    night = host.tourney()
    london = screens.wide(at(night, "settings/"), host=True, timezone_id="Europe/London")
    london.get_by_label("Starts at").fill(f"2027-03-{day}T20:00")
    press(london, "Save the settings")
    shows(london, "Saved", "#toast")
    abroad = screens.wide(at(night), timezone_id="America/New_York", locale="en-GB")
    shows(abroad, re.compile(f"{day} March 2027.* {in_new_york}"), "#banner time")
    again = screens.wide(at(night, "settings/"), host=True, timezone_id="America/New_York")
    expect(again.get_by_label("Starts at")).to_have_value(f"2027-03-{day}T{in_new_york}")


def test_a_new_link_moves_a_seat_to_another_phone_and_shuts_out_the_old(screens, host):
    night = host.tourney(2, start=True)
    bout, old = night.call(), seat(screens, night, 0)
    cards = screens.wide(at(night, f"cards/?knight={night.ids[0]}"), host=True)
    press(cards, "Replace with a new link")
    press(cards.get_by_role("dialog"), "Leave it")
    assert night.knight(night.ids[0]).get(f"/bouts/{bout['id']}")["state"] == "live"
    press(cards, "Replace with a new link")
    agree(cards)
    shows(old, "Your old link has been replaced")
    expect(cards.locator("main")).not_to_contain_text(night.keys[night.ids[0]])

    press(cards, "Copy link")
    new = screens.phone(clipboard(cards))
    press(new, "Take your seat")
    choose(new, 1, "helm")
    shows(new, "Helm is sealed")


def test_the_account_page_makes_and_revokes_keys_and_invitations(screens):
    page = screens.wide("/host/account/", host=True)
    fill(page, label="The guild's bot")
    press(page, "Make a key")
    press(page, "Copy key")
    assert clipboard(page).startswith("ty_")
    press(page.get_by_role("listitem").filter(has_text="The guild's bot"), "Revoke")
    expect(page.locator("main")).not_to_contain_text("The guild's bot")
    page.wait_for_load_state()
    invitations = page.get_by_text("An invitation for one person")
    before = invitations.count()  # other tests share this host
    press(page, "Invite a host")
    expect(invitations).to_have_count(before + 1)
    page.wait_for_load_state()
    press(page, "Cancel")
    expect(invitations).to_have_count(before)
    page.wait_for_load_state()
    fill(page, old_password="not this one", password="lances at dusk")
    press(page, "Change it")
    shows(page, "That is not your present password")
    expect(page.locator("[name=old_password]")).to_be_focused()
