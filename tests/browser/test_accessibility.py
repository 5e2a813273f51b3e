import re
from itertools import chain

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser import tableaux
from tests.browser.gestures import at, button, desk_of, live, shows
from tests.site.processes import ROOT

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
VIOLATIONS = """async (tags) => {
  // Whatever happens to lie under a form's sticky foot can be scrolled out from it.
  for (const foot of document.querySelectorAll(".foot")) foot.style.position = "static";
  const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"], preload: false });
  return violations.map(({ id, nodes: [first] }) => `${id} at ${first.target}: ${first.failureSummary}`);
}"""


def page_templates():
    """Those that extend another, and that none extends."""
    folder, parents = ROOT / "templates", {}
    for path in folder.rglob("*.html"):
        if found := re.search(r'{% extends "(.+?)"', path.read_text(encoding="utf-8")):
            parents[path.relative_to(folder).as_posix()] = found[1]
    return parents.keys() - parents.values()


def test_every_page_passes_axe_in_light_and_dark(screens, host, login):
    page, seen, faults = screens.wide(), set(), []
    for sight in chain(
        tableaux.front_door(host),
        tableaux.pageant(host),
        tableaux.tilt(host, 6),
        tableaux.typed_games(host),
        tableaux.tie(host),
        tableaux.contests(host),
        tableaux.two_months(host),
    ):
        tableaux.visit(page, screens.base, login, sight)
        page.evaluate(AXE_SCRIPT)
        seen.add(sight.template)
        for scheme, size in (("light", tableaux.WIDE), ("dark", tableaux.PHONE)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            faults += [f"{sight.name}, {scheme}: {each}" for each in page.evaluate(VIOLATIONS, WCAG_22_AA)]
    assert not faults, "\n".join(faults)
    assert page_templates() - seen == {"host/stopped.html"}  # seeing that one would stop the server


def tab_to(target):
    """Presses Tab until the target has the focus, which must then be plain to see."""
    expect(target).to_be_visible()
    for _ in range(60):
        if target.evaluate("element => element === document.activeElement"):
            break
        target.page.keyboard.press("Tab")
    expect(target).to_be_focused()
    expect(target).to_have_css("outline-style", "solid")


def activate(target, key="Enter"):
    tab_to(target)
    target.page.keyboard.press(key)


def type_into(page, **fields):
    for name, text in fields.items():
        tab_to(page.locator(f"input[name={name}]"))
        page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_a_host_makes_a_tourney_and_its_draw_by_keyboard(screens):
    page = screens.wide("/host/", host=True)
    activate(page.get_by_role("link", name="New tourney"))
    type_into(page, name="Keys")
    for name in ("Sir Kay", "Sir Bors"):
        type_into(live(page), name=name, body="4", handling="4")
        shows(page, name, "#registry")
        expect(page.locator("input[name=name]")).to_be_empty()
    activate(button(page, "Draw by lot"))
    shows(page, "Sir Bors", "#draw")


def test_a_jouster_enters_and_seals_a_ploy_by_keyboard(screens, host):
    night = host.tourney(1)
    page = screens.wide(at(night))
    activate(page.get_by_role("link", name="Enter as a jouster"))
    type_into(page, name="Sir Kay", body="4", handling="4")
    shows(page, "You are entered")
    night.do("start")
    night.call()
    activate(page.locator("[data-ploy=helm]"), "Space")
    shows(page, "Helm is sealed")
    expect(page.locator("[data-ploy=helm]")).to_be_focused()


def test_a_herald_calls_a_bout_and_copies_its_line_by_keyboard(screens, host):
    page = desk_of(screens, host.tourney(2, start=True))
    activate(button(page, "Call them to the lists"))
    expect(page.locator(".line.up")).to_have_count(1)
    page.keyboard.press("c")
    expect(page.locator(".line.said")).to_have_count(1)


def test_a_spectator_follows_a_knight_and_gives_a_favour_by_keyboard(screens, host):
    night = host.tourney(2)
    page = live(screens.wide(at(night)))
    activate(button(page, "Follow").first)
    expect(page.locator("#roll .followed")).to_have_text("Knight 1")
    page.reload()
    activate(page.get_by_role("link", name="Give a favour"))
    with page.expect_navigation():
        type_into(page, giver="Elaine")
    activate(button(live(screens.wide(at(night, "ledger/"), host=True)), "Grant"))
    activate(page.get_by_role("radio", name="Knight 1"), "Space")
    page.keyboard.press("Shift+Tab")
    type_into(page, description="a red sleeve")
    shows(page, "has yet to answer")
