"""What iPhones and OBS do differently, played by Chromium."""

from playwright.sync_api import expect

from tests.browser.gestures import Wire, at, choose, desk_of, live, press, seat, shows

LOCK_ONLY_IN_A_TAP = """
  window.locks = [];
  navigator.wakeLock.request = async () => {
    if (!["click", "touchend"].includes(window.event?.type)) throw new DOMException("No tap", "NotAllowedError");
    locks.push({ released: false });
    return locks.at(-1);
  };
"""
IOS_15 = """
  delete AbortSignal.timeout;
  delete Navigator.prototype.wakeLock;
  delete Navigator.prototype.userActivation;
  delete Navigator.prototype.vibrate;
"""


def test_a_phone_asks_to_stay_awake_inside_a_tap_and_again_once_the_lock_is_lost(screens, host):
    phone = seat(screens, host.tourney(2), 0)
    phone.add_init_script(LOCK_ONLY_IN_A_TAP)
    phone.reload()
    for _ in range(2):
        phone.locator(".self h1").tap()
    assert phone.evaluate("locks.length") == 1
    phone.evaluate("locks[0].released = true")
    phone.locator(".self h1").tap()
    assert phone.evaluate("locks.length") == 2


def test_buttons_and_polling_work_with_what_ios_15_has(screens, host):
    night = host.tourney(2, start=True)
    desk = desk_of(screens, night)
    phone = seat(screens, night, 0)
    for page in (desk, phone):
        page.add_init_script(IOS_15)
        Wire(page, blocked=True)
        page.reload()
    press(desk, "Call them to the lists")
    choose(phone, 1, "helm")
    shows(desk, "Sealed")


def test_the_overlay_moves_though_the_streamers_system_asks_for_stillness(screens, host):
    night = host.tourney(2, start=True)
    bout = night.call()
    overlay = live(screens.wide(at(night, "overlay/"), reduced_motion="reduce"))
    assert overlay.evaluate("document.getAnimations().length") > 0
    night.ride(bout, "dodge", "dodge")
    expect(overlay.locator(".sc-caption")).to_have_text("Both dodge")
