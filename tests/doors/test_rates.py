"""A full hall on one address gets in. Past each limit's figure, the next try is refused."""

import time
from types import SimpleNamespace

import pytest
from limits.storage import memory

from tests.doors.callers import PASSWORD, Browser
from tests.guild import Refused
from tilts.access import rates
from tilts.commands import hosts
from tilts.live import hub

HALL = "203.0.113.9"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """The limiter's time stands still, so that a slow machine is given no fresh allowance."""
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(memory, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


def use_up_all_but_one(rate, *who):
    for _ in range(rate.limit.amount - 1):
        rate.spend(*who)


def test_a_hall_of_jousters_and_spectators_on_one_address_all_get_in(connect, host):
    night = host.tourney()
    home = f"/t/{night.code}/"
    for number in range(32):
        phone = Browser(HALL)
        assert phone.get("/", {"code": f"TYPO{number}"}).status_code == 404
        assert phone.send(f"{home}join/", {"name": f"Knight {number}", "body": 4, "handling": 4}).status_code == 302
        assert connect(f"{home}ride/socket/", address=HALL, cookie=phone.cookie).is_open
    spectator = Browser(HALL)
    for _ in range(300):
        assert connect(f"/ws{home}", address=HALL).is_open
        assert spectator.get(f"{home}crowd/now/").status_code == 200
    assert min(rates.TOKEN_REQUESTS.limit.amount, rates.PRACTICES.limit.amount) >= 32 + 300


@pytest.mark.parametrize(
    ("rate", "page", "field"), [(rates.JOINS, "join", "name"), (rates.TOKEN_REQUESTS, "favour", "giver")]
)
def test_sign_ups_and_token_requests_are_limited_for_a_minute(host, clock, rate, page, field):
    code, other = host.tourney(game="joust").code, host.tourney(game="joust").code

    def attempt(name, address=HALL, at=code):
        return Browser(address).send(f"/t/{at}/{page}/", {field: name})

    use_up_all_but_one(rate, HALL, code)
    assert attempt("Kay").status_code == 302
    assert ((refused := attempt("Bors")).status_code, 'value="Bors"' in refused.text) == (429, True)
    assert attempt("Enid", address="203.0.113.10").status_code == attempt("Enid", at=other).status_code == 302
    clock.now += 61
    assert attempt("Bors").status_code == 302


def test_practice_bouts_are_limited(host):
    path = f"/t/{host.tourney().code}/practice/"
    use_up_all_but_one(rates.PRACTICES, HALL)
    assert [Browser(HALL).send(path).status_code for _ in range(2)] == [302, 429]


def test_typed_lines_are_limited_for_each_knight(host):
    night = host.tourney(2, start=True, game="swordplay")
    bout = night.call()
    use_up_all_but_one(rates.LINES, bout["a"])
    night.say(bout, "a", "NAY")
    with pytest.raises(Refused, match="429"):
        night.say(bout, "a", "NAY")
    assert night.say(bout, "b", "NAY")["ok"]


def test_cheers_that_come_too_fast_count_once(connect, company, monkeypatch):
    monkeypatch.setattr("tilts.live.viewer.CHEER_SECONDS", time.monotonic() - 1)  # the longest that lets a first one by
    socket = connect(company.socket("crowd"))
    for _ in range(20):
        socket.say({"cheer": company.jouster})
    socket.drain()
    assert hub._hubs[company.code].cheers == {company.jouster: 1}


def test_wrong_passwords_shut_out_a_guesser_but_not_the_hosts_own_browser(host):
    hosts.set_password(host.user, PASSWORD)
    own = Browser(HALL)
    assert all(own.log_in("Morgan").status_code == 302 for _ in range(11))
    own.send("/logout/")
    for name in ("Morgan", "Nobody"):
        tries = [Browser(HALL).log_in(name.upper() if n % 2 else name, "a guess").status_code for n in range(11)]
        assert tries == [401] * 10 + [429]
    assert Browser(HALL).log_in("Morgan").status_code == 429
    assert own.log_in("Morgan").status_code == Browser("203.0.113.10").log_in("Morgan").status_code == 302


def test_one_network_cannot_try_name_after_name(host):
    tries = [Browser(f"2001:db8::{number:x}").log_in(f"Name {number}").status_code for number in range(61)]
    assert tries == [401] * 60 + [429]
    assert Browser("2001:db8:1::1").log_in("Name").status_code == 401


def test_a_hosts_present_password_cannot_be_guessed_from_their_account_page(host):
    browser, form = Browser.of_host(host), {"old_password": "a guess", "password": PASSWORD}
    assert [browser.send("/host/account/", form).status_code for _ in range(11)] == [422] * 10 + [429]


def test_guessing_codes_shuts_out_only_guesses(connect, company, clock):
    address, known, hidden = "203.0.113.77", company.host.tourney().code, company.host.tourney().code
    guest = Browser(address)
    assert guest.get(f"/t/{known}/").status_code == 200
    for number in range(25):
        for _ in range(2):  # the same wrong code again is not another guess
            assert guest.get(f"/t/A{number}/").status_code == 404
        assert guest.get("/", {"code": f"B{number}"}).status_code == 404
        assert guest.get(f"/api/v1/tourneys/C{number}").status_code == 404
        assert not connect(f"/ws/t/D{number}/", address=address).is_open
    for code in ("E", hidden, company.code):
        assert guest.get(f"/t/{code}/").status_code == guest.post(f"/api/v1/tourneys/{code}/join").status_code == 429
        assert not connect(f"/ws/t/{code}/", address=address).is_open
    assert Browser(address).get(f"/t/{known}/").status_code == 200

    jouster = company.browser("jouster")
    assert jouster.get(f"/t/{hidden}/", REMOTE_ADDR=address).status_code == 429
    assert jouster.get(f"{company.home}ride/", REMOTE_ADDR=address).status_code == 200
    assert guest.get(company.home).status_code == 200
    clock.now += 61
    assert guest.get(f"/t/{hidden}/").status_code == 200
