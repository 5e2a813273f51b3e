from playwright.sync_api import expect

from tests.browser.gestures import button, fill, live, press, seat, shows

NOTE_RESTING = """() => {
  window.resting = [];
  document.addEventListener("drawn", () => queueMicrotask(() => {
    const buttons = [...document.querySelectorAll("#ballots button")];
    resting.push(...buttons.filter((each) => each.getAnimations().length).map((each) => each.textContent));
  }));
}"""


def test_a_spectator_names_themself_once_and_follows_their_score(screens, host):
    night = host.tourney(["Isolde", "Kay", "Bors", "Maud"], start=True)
    first, second = night.bouts("ready")
    phone = live(screens.phone(f"/t/{night.code}/"))
    ballots = phone.locator("#ballots")
    press(ballots, "Maud")
    fill(phone.locator("#picker-name"), name="Wat")
    press(phone, "Make my pick")
    shows(phone, "You have no points yet", "#own-score")
    with phone.expect_response("**/do/"):
        press(ballots, "Kay")
    phone.reload()
    for name, is_picked in (("Maud", "true"), ("Isolde", "false"), ("Kay", "true")):
        expect(button(ballots, name)).to_have_attribute("aria-pressed", is_picked)

    kay = seat(screens, night, 1)
    expect(button(kay.locator("#ballots"), "Bors")).to_be_hidden()
    press(kay.locator("#ballots"), "Isolde")
    shows(kay, "You have no points yet", "#own-score")

    night.on(first, "result", winner=night.ids[3])
    night.on(second, "result", winner=night.ids[1])
    shows(phone, "You have 2 points, and are number 1 of 2", "#own-score")
    shows(kay, "Wat 2", "#leaders")


def test_the_bout_on_the_stage_is_picked_without_scrolling_and_then_shows_the_split(screens, host):
    night = host.tourney(["Isolde", "Kay", "Bors", "Maud"], start=True)
    phone = live(screens.phone(f"/t/{night.code}/"))
    bout = night.call()
    choice = button(phone.locator("#stage-ballot"), "Maud")
    expect(choice).to_be_in_viewport(ratio=1)
    choice.click()
    fill(phone.locator("#picker-name"), name="Wat")
    press(phone, "Make my pick")
    shows(phone, "You have no points yet", "#own-score")
    expect(choice).to_have_attribute("aria-pressed", "true")
    night.ride(bout, "dodge", "dodge")
    shows(phone, "100%", "#stage-ballot")
    night.on(bout, "result", winner=bout["a"])
    expect(button(phone.locator("#stage-ballot"), "Kay")).to_be_visible()


def test_a_ballot_that_has_just_moved_up_takes_no_tap(screens, host):
    night = host.tourney(["Isolde", "Kay", "Bors", "Maud"], start=True)
    page = live(screens.wide(f"/t/{night.code}/"))
    page.locator("#ballots").scroll_into_view_if_needed()
    page.evaluate(NOTE_RESTING)
    first = night.bouts("ready")[0]
    night.on(first, "result", winner=first["a"])
    expect(page.locator("#ballots li")).to_have_count(1)
    assert {"Kay", "Bors"} <= set(page.evaluate("resting"))
