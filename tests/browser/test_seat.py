"""A jouster's one page for the whole night."""

from playwright.sync_api import expect

from tests.browser.gestures import MOTION, button, follow, held, live, press, roll, seat, shows
from tests.guild import Evening

NOTE_NOTIFICATIONS = """
window.notified = [];
window.Notification = class { static permission = "granted"; constructor() { throw new TypeError("as on Android"); } };
ServiceWorkerRegistration.prototype.showNotification = (words) => notified.push(words);
document.hasFocus = () => false;
"""


def test_a_waiting_knight_watches_and_cheers_until_they_are_called_and_ride_by_the_keys(screens, host):
    night = host.tourney(4, start=True, dice="table")
    page = screens.wide(key=night.keys[night.ids[1]], **MOTION)
    page.add_init_script(NOTE_NOTIFICATIONS)
    page.reload()
    live(page)
    page.wait_for_function("async () => (await navigator.serviceWorker.getRegistrations())[0]?.active")
    other = night.call()
    press(page, "Cheer Knight 1")
    expect(page.locator("[data-cheer='0'] b")).to_have_text("1")
    night.ride(other, "shield", "helm")
    roll(night, other, 1, 1)
    expect(page.locator("body.playing")).to_be_attached()

    own = night.call()
    expect(page).to_have_title("Your move! Your seat · Midsummer")
    assert page.evaluate("notified") == ["Semi-final: you are next!", "You are called to the lists!"]
    shows(page, "Level with three passes to ride.")
    expect(page.locator("#stage")).to_be_visible()
    page.set_viewport_size({"width": 560, "height": 640})
    expect(page.locator("#stage")).to_be_hidden()
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.locator("#stage")).to_be_visible()
    page.keyboard.press("3")
    shows(page, "Crest is sealed")
    assert night.knight(night.ids[1]).get(f"/bouts/{own['id']}")["my_ploy"] == "crest"


def test_two_knights_who_are_out_fight_a_grudge_match_until_one_is_brought_back(screens, host):
    night = host.tourney(4, start=True)
    lost = night.bouts("ready")
    for bout in lost:
        night.on(bout, "result", winner=bout["a"])
    challenger = seat(screens, night, 2)
    rival = seat(screens, night, 3)
    follow(challenger, "Fight a grudge match")
    press(challenger, "Knight 4")
    shows(challenger, "You have challenged")
    press(rival, "Accept")
    for phone in (challenger, rival):
        expect(button(phone, "Helm")).to_be_visible()
        assert night.code not in phone.url

    night.on(lost[0], "reverse", confirm=True)
    shows(rival, "Final: you are next")
    shows(challenger, "Your grudge match with Knight 4 is off")


def test_a_grudge_match_plays_its_last_scene_though_the_match_is_over(screens, host):
    night = host.tourney(4, start=True)
    for bout in night.bouts("ready"):
        night.on(bout, "result", winner=bout["a"])
    challenger, rival = night.ids[2:]
    night.knight(challenger).post(f"/jousters/{challenger}/challenge", rival=rival)
    night.knight(rival).post(f"/jousters/{rival}/accept-challenge", rival=challenger)
    places = [night.knight(each).post(f"/tourneys/{night.code}/grudge") for each in (challenger, rival)]
    match = Evening(host, places[0]["code"], keys={place["id"]: place["key"] for place in places})
    phone = live(held(screens.phone(key=places[0]["key"], **MOTION)))
    phone.clock.run_for(2900)  # the page asks after its match every three seconds
    match.ride_out({"id": places[0]["bout"]})
    expect(phone.locator("body.playing")).to_be_attached()
    phone.clock.run_for(100)
    shows(phone, "This match is over", "#recall")
    phone.clock.run_for(20_000)
    expect(phone.locator("#lists [data-winner]")).to_be_visible()
    assert match.code in phone.url


def test_a_knight_who_has_left_their_seat_is_called_back_from_wherever_they_are(screens, host):
    night = host.tourney(4, start=True)
    key = night.keys[night.ids[1]]
    watching = live(screens.phone(f"/t/{night.code}/", key=key))
    editing = screens.phone(f"/t/{night.code}/profile/", key=key)
    practising = screens.phone(f"/t/{night.code}/practice/", key=key)
    press(practising, "The tilt")
    night.do("call-all")
    for page in (watching, editing):
        shows(page, "You are called to the lists!", "#recall")
        assert page.title().startswith("You are called to the lists!")
    follow(watching, "Go to your seat")
    for page in (watching, practising):
        expect(page).to_have_url(f"/t/{night.code}/ride/")
