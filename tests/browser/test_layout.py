from itertools import chain

import pytest
from playwright.sync_api import expect

from tests.browser import tableaux
from tests.browser.gestures import MOTION, at, live, seat
from tests.browser.tableaux import AWKWARD, PHONE, WIDE

# Each line of text is cut to what its scrolling or clipping ancestors let through, and then compared with the rest.
# A bar that is fixed to the window is a layer of its own, and the page scrolls under it.
FAULTS = """() => {
  const faults = [], shown = [], root = document.documentElement;
  const hasArea = (box) => box.right - box.left > 2 && box.bottom > box.top;
  const shared = (a, b) => ({
    left: Math.max(a.left, b.left), right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top), bottom: Math.min(a.bottom, b.bottom),
  });
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  for (const pane of document.querySelectorAll(".saddle, .hands, .pageturner, .card, .spotlight, .panel, .step")) {
    if (pane.scrollWidth > pane.clientWidth + 1) faults.push(`.${pane.classList[0]} is too narrow for its contents`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    const text = texts.currentNode.data.trim().slice(0, 20), owner = texts.currentNode.parentElement;
    if (!text || owner.closest(".sr, .foot, #stage") || !owner.checkVisibility({ visibilityProperty: true })) continue;
    const panes = [];
    let layer = null;
    for (let each = owner; each; each = each.parentElement) {
      if (getComputedStyle(each).overflow !== "visible") panes.push(each.getBoundingClientRect());
      if (getComputedStyle(each).position === "fixed") layer = each;
    }
    range.selectNodeContents(texts.currentNode);
    const lines = [...range.getClientRects()].map(({ left, right, top, bottom, height }) => (
      { text, layer, ...panes.reduce(shared, { left, right, top: top + height / 4, bottom: bottom - height / 4 }) }
    ));
    const under = shown.find((other) => other.layer === layer && lines.some((line) => hasArea(shared(line, other))));
    if (under) faults.push(`"${text}" in .${owner.closest("[class]").className} overlaps "${under.text}"`);
    shown.push(...lines.filter(hasArea));
  }
  return [...new Set(faults)].slice(0, 4);
}"""
OVERFLOWING = """() => [...document.querySelectorAll("html, body, .arena, .wing, .featured, .spotlight")]
  .filter((each) => each.scrollHeight > each.clientHeight + 1).map((each) => each.className)"""


def test_awkward_names_break_no_layout(screens, host, login):
    page, faults = screens.wide(), []
    for sight in chain(
        tableaux.pageant(host, AWKWARD),
        tableaux.tilt(host, AWKWARD),
        tableaux.typed_games(host, (AWKWARD[0], AWKWARD[7])),
        tableaux.crowded(host, "swiss", AWKWARD),
        tableaux.contests(host, AWKWARD),
    ):
        tableaux.visit(page, screens.base, login, sight)
        for size in (PHONE, WIDE):
            page.set_viewport_size(size)
            found = page.evaluate(FAULTS)
            if sight.template == "crowd/hall.html" and size is WIDE:
                found += [f".{each} is too short for its contents" for each in page.evaluate(OVERFLOWING)]
            faults += [f"{sight.name} at {size['width']}: {each}" for each in found]
    assert not faults, "\n".join(faults)


def test_awkward_names_stay_themselves_in_the_draw_and_the_roll(screens, host):
    page = screens.phone(at(host.tourney(AWKWARD, start=True)))
    expect(page.locator("#roll .knight")).to_have_text(AWKWARD)
    assert set(page.locator("#draw .knight").all_text_contents()) == set(AWKWARD)


def test_all_five_ploys_are_under_the_thumb_with_no_scrolling(screens, host):
    night = host.tourney([AWKWARD[0], AWKWARD[7]], start=True, ploy_seconds=600)
    night.seal(night.call(), "a", "crest")
    ploys = seat(screens, night, 0).locator("[data-ploy]")
    expect(ploys).to_have_count(5)
    for ploy in ploys.all():
        expect(ploy).to_be_in_viewport(ratio=1)
        assert ploy.bounding_box()["height"] >= 48


def test_a_scene_on_a_phone_moves_nothing(screens, host):
    night = host.tourney(2, start=True, pace="herald")
    night.ride(bout := night.call())
    page = seat(screens, night, 0, **MOTION)
    place = "() => document.querySelector('.score').getBoundingClientRect().top"
    before = page.evaluate(place)
    page.evaluate(f"""new MutationObserver(() => (window.during ??= ({place})()))
        .observe(document.getElementById("stage"), {{ attributeFilter: ["hidden"] }})""")
    night.on(bout, "advance", step=night.bout(bout)["step"])
    assert page.wait_for_function("() => window.during").json_value() == before


@pytest.mark.parametrize("format", ["knockout", "double_elimination"])
def test_the_hall_fits_its_window_with_a_crowded_field(screens, host, format):
    night = tableaux.muster(host, 64, format=format)
    night.do("call-all")
    night.ride(night.bouts("live")[0])
    page = live(screens.wide(at(night, "hall/")))
    for width, height in ((1280, 720), (1920, 1080), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(OVERFLOWING) == []
        expect(page.locator(".featured .story")).to_be_in_viewport(ratio=1)


def test_many_live_bouts_do_not_bury_the_draw(screens, host):
    night = host.tourney(32, start=True)
    night.do("call-all")
    page = live(screens.phone(at(night)))
    expect(page.locator(".card:visible")).to_have_count(4)
    page.get_by_label("Show all the bouts").check()
    expect(page.locator(".card:visible")).to_have_count(16)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_overlay_is_transparent(screens, host, scheme):
    night = host.tourney(2, start=True)
    night.call()
    page = live(screens.wide(at(night, "overlay/"), color_scheme=scheme))
    expect(page.locator("#stage")).to_be_visible()
    for part in ("html", "body", "main", "#stage"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    # With a dark colour scheme a browser paints its own canvas behind a transparent page.
    expect(page.locator("meta[name=color-scheme]")).to_have_attribute("content", "normal")
