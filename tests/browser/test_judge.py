"""The herald ends a bout with a pasted chat log."""

import pytest
from playwright.sync_api import expect

EXCHANGE = [("Enid", "JOUST"), ("Kay", "ADVANCE"), ("Borsy", "RETREAT"), ("Kay", "LUNGE"), ("Borsy", "SWEEP")]
LOG = "".join(f"1/2 21:30:10.000  {who}-ArgentDawn says: {text}\n" for who, text in EXCHANGE) * 3


@pytest.mark.parametrize("size", ["phone", "wide"])
def test_a_fighter_is_picked_from_those_heard_and_a_double_tap_ends_the_bout_once(host, screens, size):
    night = host.tourney(["Sir Kay", "Sir Bors"], game="joust", start=True)
    page = getattr(screens, size)(f"/t/{night.code}/judge/", host=True)
    page.get_by_role("link", name="Sir Kay v Sir Bors").click()
    page.get_by_label("The log").fill(LOG + "[Guild] Kay-ArgentDawn: back soon")
    page.get_by_role("button", name="Judge it").click()
    expect(page.get_by_text("'Sir Bors' never speaks")).to_be_visible()
    page.get_by_label("Sir Bors, in chat").select_option("Borsy-ArgentDawn")
    page.get_by_role("button", name="Judge it").click()
    expect(page.get_by_role("heading", name="Sir Kay wins")).to_be_visible()
    page.get_by_role("button", name="End the bout").dblclick()
    page.wait_for_url("**/bouts/**")
    (bout,) = night.bouts()
    assert (bout["winner"], bout["by"], bout["score"]) == (night.ids[0], "points", [3, 0])
