"""How often a page without a socket asks for news. A tunnel counts every request."""

import pytest
from playwright.sync_api import expect

from tests.browser.gestures import at, held

# Stand-ins in the page, so that a test's clock runs their answers too.
REFUSING = """({ code, status, headers }) => {
  window.asked = { sockets: 0, polls: 0 };
  window.WebSocket = class {
    static OPEN = 1;
    constructor() { asked.sockets++; setTimeout(() => this.onclose({ code })); }
    close() {}
  };
  window.fetch = async () => { asked.polls++; return new Response(null, { status, headers }); };
}"""
HIDE = "(value) => Object.defineProperty(document, 'hidden', { value, configurable: true })"


def refused_spectator(screens, host, *, code=1006, status=204, headers=None):
    page = screens.phone(at(host.tourney(2)))
    page.add_init_script(f"({REFUSING})({ {'code': code, 'status': status, 'headers': headers or {}} })")
    return held(page)


def asked_in(page, seconds):
    page.evaluate("asked = { sockets: 0, polls: 0 }")
    page.clock.run_for(seconds * 1000)
    return page.evaluate("asked")


@pytest.mark.parametrize("status", [204, 429, 503])
@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": "20"}, {"Retry-After": "Fri, 01 Jan 2027 10:00:20 GMT", "Date": "Fri, 01 Jan 2027 10:00:00 GMT"}],
)
def test_retry_after_is_obeyed_on_any_answer(screens, host, status, headers):
    page = refused_spectator(screens, host, status=status, headers=headers)
    assert asked_in(page, 19)["polls"] == 1
    assert asked_in(page, 4)["polls"] == 1


def test_a_hidden_tab_asks_for_nothing_until_it_is_shown(screens, host):
    page = refused_spectator(screens, host)
    page.evaluate(HIDE, True)
    assert asked_in(page, 20) == {"sockets": 0, "polls": 0}
    page.evaluate(HIDE, False)
    assert asked_in(page, 2)["polls"] == 1


def test_a_spectator_for_whom_there_is_no_room_is_told_and_asks_seldom(screens, host):
    page = refused_spectator(screens, host, code=1013)
    assert asked_in(page, 25) == {"sockets": 0, "polls": 2}
    expect(page.locator("#no-room")).to_be_visible()
    assert 1 <= asked_in(page, 70)["sockets"] <= 3


def test_a_refused_handshake_is_tried_ever_less_often(screens, host):
    page = refused_spectator(screens, host)
    asked_in(page, 80)
    expect(page.locator("#no-room")).to_be_visible()
    assert asked_in(page, 30)["sockets"] <= 2
