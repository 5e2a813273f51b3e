"""The hall and the overlay on a busy night. Their timers are held still, and run by the test."""

from playwright.sync_api import expect

from tests.browser.gestures import MOTION, at, held, live, roll, shows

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
    names = {each["id"]: each["name"] for each in night.facts()["jousters"]}
    verdicts = [f"{names[bout['a']]} wins by unhorsing" for bout in bouts[:5]]
    verdicts.append(f"{names[bouts[5]['b']]} wins by forfeit")

    for page in pages:
        expect(page.locator(f"#score-{bouts[5]['number']}")).to_have_attribute("data-winner", "1")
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
