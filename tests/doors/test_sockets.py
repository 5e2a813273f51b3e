import pytest

from tests.doors.company import SCREENS
from tilts.live import consumers

GONE, FLOODED = 4404, 1008


def test_a_socket_opens_only_for_this_sites_pages_or_for_a_program(connect, company, settings):
    settings.PUBLIC_URL = "https://lists.example"
    ours = ["http://testserver", "https://lists.example"]
    foreign = ["http://elsewhere.example", "null", "http://testserver.elsewhere.example", "http://testserver:81"]
    for screen, role in zip(SCREENS, ["nobody", "jouster", "giver", "herald", "host", "cohost"], strict=True):
        path, cookie = company.socket(screen), company.browser(role).cookie
        assert [each for each in ours + foreign if connect(path, cookie=cookie, origin=each).is_open] == ours
        assert connect(path, cookie=cookie).is_open


def test_a_private_socket_closes_when_its_place_is_taken_away(connect, company):
    def opened(screen, role):
        return connect(company.socket(screen), cookie=company.browser(role).cookie)

    (cohost,) = company.host.get(f"/tourneys/{company.code}/registry")["cohosts"]
    bystanders = [opened("ride", "rival"), opened("desk", "host"), opened("crowd", "jouster")]
    for socket, path, fields in [
        (opened("ride", "jouster"), f"/jousters/{company.jouster}/relink", {}),
        (opened("favour", "giver"), f"/favours/{company.token['id']}/relink", {}),
        (opened("desk", "herald"), f"/tourneys/{company.code}/relink-herald", {}),
        (opened("ledger", "cohost"), f"/tourneys/{company.code}/dismiss", {"cohost": cohost["id"]}),
    ]:
        assert "pong" in socket.ask({"ping": 1})
        company.host.post(path, **fields)
        assert socket.closing_code() == GONE
    assert all("pong" in each.ask({"ping": 1}) for each in bystanders)
    company.night.do("delete", confirm=True)
    assert [each.closing_code() for each in bystanders] == [GONE] * 3


def test_a_hosts_socket_closes_when_they_log_out_or_revoke_its_key(connect, company, monkeypatch):
    monkeypatch.setattr(consumers, "SESSION_CHECK_SECONDS", 0.02)
    browser, key = company.browser("host"), company.host.post("/keys")
    by_login = connect(company.socket("host"), cookie=browser.cookie)
    by_key = connect(company.socket("host"), authorization=f"Bearer {key['key']}")
    browser.send("/logout/")
    assert by_login.closing_code() == GONE
    assert "pong" in by_key.ask({"ping": 1})
    company.host.send("DELETE", f"/keys/{key['id']}")
    assert by_key.closing_code() == GONE


def test_a_proxys_own_password_is_not_taken_for_a_key(connect, company):
    cookie = company.browser("jouster").cookie
    assert connect(company.socket("ride"), cookie=cookie, authorization="Basic Z3VpbGQ6d29yZA==").is_open


def test_a_ploy_is_sealed_over_the_socket_and_a_late_one_is_refused(connect, company):
    socket = connect(company.socket("ride"), authorization=f"Bearer {company.keys['jouster']}")
    order = {"do": "bouts.ploy", "id": company.bout["id"], "ploy": "helm"}
    assert socket.ask(order | {"pass": 1, "ref": 7}) == {"ref": 7, "ok": True}
    late = socket.ask(order | {"pass": 2, "ploy": "dodge", "ref": 8})
    assert (late["ref"], late["status"], late["field"]) == (8, 409, "pass")
    assert company.api("jouster").get(f"/bouts/{company.bout['id']}")["my_ploy"] == "helm"


def test_a_flood_of_frames_closes_the_socket(connect, company, monkeypatch):
    monkeypatch.setattr("tilts.live.viewer.FLOOD_SECONDS", 600)
    socket = connect(company.socket("crowd"))
    assert all("pong" in socket.ask({"ping": 1}) for _ in range(200))
    socket.say({"ping": 1})
    assert socket.closing_code() == FLOODED


@pytest.mark.parametrize("spell", [str.lower, lambda code: f"{code[:4]}-{code[4:]}"])
def test_the_crowds_socket_needs_no_cookie_and_takes_a_code_as_typed(connect, company, spell):
    socket = connect(f"/ws/t/{spell(company.code)}/")
    assert "Knight 1" in str(socket.greeting)
    assert not socket.handshake.get("headers")


def test_a_knight_whose_bout_ends_has_its_result_before_the_other_bouts(connect, host):
    night = host.tourney(8, start=True)
    night.do("call-all")
    own, *others = night.bouts("live")
    socket = connect(f"/t/{night.code}/ride/socket/", authorization=f"Bearer {night.keys[own['a']]}")
    night.on(own, "result", winner=own["a"])
    result, *rest = socket.until(lambda frame: len(frame.get("order", {}).get("lists", ())) == 4)
    assert {f"bout-{own['number']}", "controls", "standing"} <= result["put"].keys()
    assert not any(f"bout-{other['number']}" in result["put"] for other in others)
    assert not any("controls" in frame["put"] for frame in rest)
