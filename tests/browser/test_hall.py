"""The hall and the overlay on a busy night. Their timers are held still, and run by the test."""

from playwright.sync_api import expect

from tests.browser import tableaux
from tests.browser.gestures import MOTION, at, held, live, press, roll, shows

UNHORSING = (6, 6, 1, 6)  # by Helm against Dodge: hit, wound, saddle, recovery
LONG_ENOUGH_MS = 3500
# Ten times a second, notes which result is up, who lies fallen, and whether any live score is out of sight.
WATCH = """() => {
  window.seen = { results: {}, fallen: {}, unsighted: 0 };
  const inSight = (element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  };
  const all = (selector) => [...document.querySelectorAll(selector)];
  setInterval(() => {
    for (const { textContent } of all("#proclaimed b").filter(inSight)) {
      seen.results[textContent] = (seen.results[textContent] ?? 0) + 100;
    }
    for (const { dataset } of all("#stage:not([hidden]) [data-seat=fallen]")) {
      seen.fallen[all(".sc-name")[dataset.side].textContent] = true;
    }
    if (!all(".card.live .tally b").every(inSight)) seen.unsighted += 1;
  }, 100);
}"""
CUT_OR_UNSEEN = """() => [...document.querySelectorAll("h1, .live .corner .knight bdi")].filter((each) => {
  const isCut = each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 4;
  return isCut || each.getBoundingClientRect().bottom > innerHeight;
}).map((each) => each.textContent)"""


def opened(screens, night):
    return [live(held(screens.wide(at(night, layout), **MOTION))) for layout in ("hall/", "overlay/")]


def test_six_busy_lists_lose_no_result_on_the_hall_or_the_overlay(screens, host):
    night = host.tourney(16, start=True, dice="table")
    bouts = [night.call(bout) for bout in night.bouts("ready")[:7]]
    pages = opened(screens, night)
    for page in pages:
        page.evaluate(WATCH)
    for bout in bouts[:5]:
        night.ride(bout, "helm", "dodge")
    for bout in bouts[:5]:
        roll(night, bout, *UNHORSING)
    night.on(bouts[5], "forfeit", loser=bouts[5]["a"], why="Called to supper")
    night.ride(bouts[6], "helm", "dodge")
    roll(night, bouts[6], 6)
    names = {each["id"]: each["name"] for each in night.facts()["jousters"]}
    verdicts = [f"{names[bout['a']]} wins by unhorsing" for bout in bouts[:5]]
    verdicts.append(f"{names[bouts[5]['b']]} wins by forfeit")

    for page in pages:
        expect(page.locator(f"#tally-{bouts[6]['number']}a b")).to_have_text("1")
        page.clock.run_for(50_000)
        seen = page.evaluate("seen")
        assert list(seen["results"]) == verdicts
        assert min(seen["results"].values()) >= LONG_ENOUGH_MS
        assert set(seen["fallen"]) == {names[bout["b"]] for bout in bouts[:5]}
        assert seen["unsighted"] == 0
        expect(page.locator("#tidings")).to_contain_text("Called to supper")
        expect(page.locator("#proclaimed")).to_be_hidden()
        expect(page.locator(".featured")).to_have_id(f"bout-{bouts[6]['number']}")
        shows(page, "Next to ride")


def test_the_overlay_speaks_between_bouts_and_the_panel_pages_on_after_a_click(screens, host):
    night = host.tourney(64, start=True)
    hall, overlay = opened(screens, night)
    shows(overlay, "Waiting for the herald's call")
    bout = night.call()
    night.on(bout, "result", winner=bout["a"])
    shows(overlay, "Knight 1 wins by ruling")
    overlay.clock.run_for(7000)
    shows(overlay, "Waiting for the herald's call")
    expect(overlay.locator("#stage")).to_be_hidden()

    hall.locator(".pageturner h3:visible").first.click()
    hall.clock.run_for(30_000)
    hall.wait_for_function("() => document.querySelector('.pageturner').scrollTop > 0")


def test_a_result_that_is_taken_back_is_proclaimed_no_longer(screens, host):
    night = host.tourney(8, start=True)
    hall = live(held(screens.wide(at(night, "hall/"))))
    up, waiting, standing = night.bouts("ready")[:3]
    for bout in (up, waiting, standing):
        night.on(bout, "result", winner=bout["a"])
    expect(hall.locator("#results li")).to_have_count(3)
    expect(hall.locator("#proclaimed li")).to_have_attribute("data-number", str(up["number"]))
    for bout in (waiting, up):
        night.on(bout, "undo", step=night.bout(bout)["step"], confirm=True)
    expect(hall.locator("#proclaimed li")).to_have_attribute("data-number", str(standing["number"]))


def test_a_bout_that_waited_for_the_stage_does_not_give_its_end_away(screens, host):
    night = host.tourney(4, start=True, dice="table")
    first, second = night.call(), night.call()
    hall = live(held(screens.wide(at(night, "hall/"), **MOTION)))
    night.ride(first, "dodge", "dodge")
    shows(hall, "Pass 1", "#stage")
    night.ride(second, "helm", "dodge")
    roll(night, second, *UNHORSING)
    card = hall.locator(f"#bout-{second['number']}")
    expect(card.locator(".tally b")).to_have_text(["1", "0"])
    press(hall, "Skip")
    expect(hall.locator(".featured")).to_have_id(f"bout-{second['number']}")
    expect(card.locator(".tally b")).to_have_text(["0", "0"])
    expect(card).not_to_contain_text("wins by")


def test_a_small_screen_has_room_for_the_title_the_names_and_six_scores(screens, host):
    night = tableaux.muster(host, tableaux.KNIGHTS[-16:])
    bouts = [night.call() for _ in range(6)]
    night.ride(bouts[0], "dodge", "dodge")
    for layout in ("hall/", "overlay/"):
        page = live(screens.wide(at(night, layout)))
        for width, height in ((360, 640), (560, 900), (960, 540), (1366, 768)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(CUT_OR_UNSEEN) == [], (layout, width)


def test_a_phone_has_room_for_thirty_two_scores(screens, host):
    night = host.tourney(64, start=True)
    night.do("call-all")
    hall = live(screens.phone(at(night, "hall/")))
    expect(hall.locator("#lists .card.live")).to_have_count(32)
    expect(hall.locator("#lists")).to_be_in_viewport(ratio=1)
