"""Whole evenings, by clicks alone."""

import re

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
    roll,
    seat,
    shows,
    unfold,
)
from tests.guild import Api, Evening
from tests.site.processes import serving


def sign_up(phone, name):
    follow(phone, "Enter as a jouster")
    fill(phone, name=name, body=4, handling=4)
    press(phone, "Enter")
    shows(live(phone), "You are entered")


def test_a_tourney_runs_from_the_first_hosts_link_to_its_champion(screens, tmp_path):
    with serving(tmp_path) as site:
        host = screens.wide(re.search(r"/k/\S+", site.banner)[0], base=site.url)
        fill(host, name="Morgan", password="lances at dawn")
        press(host, "Continue")
        follow(host, "New tourney")
        fill(host, name="Midsummer")
        unfold(host, "The game, the draw and the Melee")
        host.locator("[name=melee]").select_option("none")
        press(host, "Create the tourney")
        shows(live(host), "Gather the knights")
        night = Evening(Api(base=site.url), host.url.split("/")[-3])

        phones = {name: screens.phone("/", base=site.url) for name in ("Sir Kay", "Sir <Bold>")}
        for name, phone in phones.items():
            fill(phone, code=night.code.lower())
            press(phone, "Go to the tourney")
            sign_up(phone, name)
            shows(host, name, "#registry")
        crowd = live(screens.wide(at(night), base=site.url))
        press(host, "Close sign-ups")
        shows(host, "Make the draw")
        press(host, "Draw by lot")
        shows(phones["Sir Kay"], re.compile(r"You meet\s*Sir <Bold>"))

        follow(host, "The herald's link")
        unfold(host, "Show the herald's private link")
        press(host, "Copy link")
        herald = screens.wide(clipboard(host), base=site.url)
        press(herald, "Take the desk")
        press(live(herald), "Call them to the lists")
        first, second = phones.values()
        shows(first, "Pass 1")
        bout, number = night.bouts()[0], 1
        while night.bout(bout)["state"] == "live":
            choose(first, number, "helm")
            for page in (crowd, herald):
                shows(page, "Sealed", "#lists")
            choose(second, number, "swipe")
            for page in (first, second, crowd, herald):
                shows(page, re.compile(r"Helm.*Swipe|Swipe.*Helm", re.S), f"#lists [data-pass='{number}']")
            number += 1

        facts = night.facts()
        champion = next(each["name"] for each in facts["jousters"] if each["id"] == facts["champion"])
        shows(crowd, champion, "[data-champion]")
        shows(herald, f"{champion} is champion")
        shows(phones[champion], "You are the champion")


def test_a_favour_is_bought_given_and_spent_on_the_way_to_the_honours(screens, host):
    night = host.tourney(
        ["Sir Kay", "Sir Bors"], price=50, dice="table", melee="swordplay", tapping=True, rules={"points": 1}
    )
    dashboard, kay = live(screens.wide(at(night, "host/"), host=True)), seat(screens, night, 0)
    giver = screens.phone(at(night))
    follow(giver, "Give a favour")
    fill(giver, giver="Lady Anne")
    press(giver, "Ask for a token")
    shows(giver, "Pay 50 gold")
    press(dashboard, "Paid")
    shows(giver, "The token is yours")
    for description, answer, outcome in (("a sock", "Decline", "is yours"), ("a ribbon", "Wear it", "is worn")):
        fill(giver, description=description)
        giver.get_by_role("radio", name="Sir Kay").check()
        press(giver, "Offer it")
        shows(kay, f"Lady Anne offers you {description}")
        shows(giver, "has yet to answer")
        press(kay, answer)
        shows(giver, outcome)

    follow(dashboard, "Seed by hand")
    press(dashboard, "Draw in this order")
    press(dashboard, "Call them to the lists")
    choose(kay, 1, "helm")
    shows(kay, "Helm is sealed")
    night.seal(tilt := night.bouts()[0], "b", "dodge")
    press(dashboard, "1")
    shows(kay, "Spend your favour?")
    shows(dashboard, "Weighing a re-roll")
    press(kay, "Re-roll")
    shows(giver, "It has been spent")
    roll(night, tilt, 6, 6, 1, 6)

    follow(dashboard, "Name your Champion")
    fill(dashboard, name="The Green Knight")
    press(dashboard, "Name the Champion")
    follow(dashboard, "Show The Green Knight's link")
    press(dashboard, "Copy link")
    green = screens.phone(clipboard(dashboard))
    press(green, "Take your seat")
    follow(dashboard, "Back to the dashboard")
    follow(giver, "Watch the lists")
    night.do("settings", judge="herald")
    press(dashboard, "Call them to the lists")
    for fighter in (kay, green):
        press(fighter, "READY")
    press(dashboard, "Call them on")
    shows(kay, re.compile("Lead:|Your opponent's move"))
    leader, other = (kay, green) if button(kay, "Dismounts").count() else (green, kay)
    press(leader, "Dismounts")

    victor = "Sir Kay" if other is kay else "The Green Knight"
    shows(giver, re.compile(rf"Victor of the Melee\s*{victor}"))
    shows(giver, "a ribbon", ".honours")
    press(kay, "Precision")
    agree(kay)
    shows(kay, "You have earned the Virtue of Precision")
    shows(giver, re.compile(r"Virtue earned\s*Precision"))


def test_bad_input_is_refused_in_place_and_what_was_typed_stays(screens, host):
    night = host.tourney(["Sir Kay"])
    phone = screens.phone("/")
    fill(phone, code="WRONG")
    press(phone, "Go to the tourney")
    shows(phone, "code", "form [role=alert]")
    expect(phone.locator("[name=code]")).to_have_value("WRONG")

    phone.goto(at(night, "join/"))
    dashboard = screens.wide(at(night, "host/"), host=True)
    for form, submit in ((phone.locator("main"), "Enter"), (dashboard.locator("#add"), "Add")):
        fill(form, name="sir kay", body=5)
        press(form, submit)
        expect(form.locator("[name=handling]:invalid")).to_be_focused()
        fill(form, handling=3)
        press(form, submit)
        expect(form.get_by_role("alert")).to_contain_text(re.compile("kay", re.I))
        expect(form.locator("[name=name][aria-invalid]")).to_have_value("sir kay")
        expect(form.locator("[name=body]")).to_have_value("5")
    assert len(night.facts()["jousters"]) == 1

    fill(form, name="Sir Bors")
    press(form, "Add")
    shows(dashboard, "Sir Bors", "#registry")
    expect(form.locator("[name=name]")).to_have_value("")
    expect(form.locator("[aria-invalid]")).to_have_count(0)


def test_the_chronicle_is_copied_for_the_guilds_forum(screens, host):
    night = host.tourney(["Sir Kay", "Sir Bors"], start=True)
    night.rule_out()
    page = screens.wide(at(night, "chronicle/bbcode/"))
    press(page, "Copy it all")
    assert clipboard(page) == page.locator("textarea").input_value()
    assert "Sir Kay" in clipboard(page)
