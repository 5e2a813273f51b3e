"""Check-in, reserves and approval, and what a stranger can leave in the registry and the ledger."""

from datetime import UTC, datetime

import pytest

from tests.commands.lists import entry, herald, refused, seed, upon
from tests.commands.test_registry import join, statuses
from tests.records.nights import archive_of, browser, imported
from tilts import commands
from tilts.access.actors import Actor
from tilts.commands import admission, favours, registry, strangers
from tilts.refusals import Illegal


def starting(clock, minutes):
    return datetime.fromtimestamp(clock.now + 60 * minutes, UTC).isoformat()


def reserves(night):
    return [seed(night, each) for each in night.facts()["reserves"]]


def test_check_in_opens_half_an_hour_before_the_start(host, clock, monkeypatch):
    monkeypatch.setattr(admission, "time", clock)
    night = host.tourney(check_in=True, starts_at=starting(clock, 31))
    join(night, "Kay")
    with refused(409, "Check-in is not open"):
        night.knight(night.ids[0]).post(f"/jousters/{night.ids[0]}/check-in")
    clock.sleep(61)
    admission.open_check_ins_that_are_due()
    join(night, "Tor")
    assert (night.facts()["check_in_open"], [entry(night, n)["checked_in"] for n in (1, 2)]) == (True, [False, True])
    night.do("settings", starts_at=starting(clock, 600))
    assert not night.facts()["check_in_open"]


def test_the_host_opens_check_in_and_staff_can_undo_one(host):
    night = host.tourney(check_in=True)
    join(night, "Kay")
    night.do("check-in", open=True)
    join(night, "Tor")
    assert [entry(night, n)["checked_in"] for n in (1, 2)] == [False, True]
    assert "Undo check-in" in browser(host).get(f"/t/{night.code}/desk/").text
    herald(night).post(f"/jousters/{night.ids[1]}/check-in", present=False)
    assert not entry(night, 2)["checked_in"]


def test_reserves_who_are_here_come_first_and_then_the_longest_waiting(host):
    night = host.tourney(6, cap=2, check_in=True)
    for number in (6, 5):
        upon(night, number, "check-in")
    assert reserves(night) == [5, 6, 3, 4]
    upon(night, 1, "withdraw")
    assert reserves(night) == [6, 3, 4]
    assert "Reserve 1, checked in" in browser(host).get(f"/t/{night.code}/host/").text


def test_taking_the_draw_back_restores_places_and_hand_seeding(host):
    night = host.tourney(4, cap=3, check_in=True)
    for number in (2, 3, 4):
        upon(night, number, "check-in")
    night.do("start", seeding="hand", order=night.ids[:0:-1])
    night.do("undraw", confirm=True)
    assert statuses(night) == ["entered", "entered", "entered", "reserve"]
    page = browser(host).get(f"/t/{night.code}/seeding/").text
    assert page.index("Knight 4") < page.index("Knight 3") < page.index("Knight 2")


def test_fewer_places_send_the_latest_to_the_reserves_until_the_draw(host):
    night = host.tourney(5)
    night.do("settings", cap=3)
    night.do("start")
    assert (reserves(night), len(night.facts()["seeds"])) == ([4, 5], 3)
    with refused(409, "take the draw back first"):
        night.do("settings", cap=2)


def test_the_forecast_counts_those_who_have_yet_to_check_in(host):
    night = host.tourney(8, check_in=True)
    assert host.get(f"/tourneys/{night.code}/forecast")["formats"][0]["bouts"] == 7


def test_late_sign_ups_can_be_closed_again(host):
    night = host.tourney(2, start=True)
    night.do("signups", open=True)
    for path in ("host/", "settings/"):
        assert "Close late sign-ups" in browser(host).get(f"/t/{night.code}/{path}").text


def test_approval_follows_whether_the_site_is_public_now_unless_the_host_has_chosen(host, settings):
    early, never = host.tourney(), host.tourney(approval=False)
    copies = [host.tourney(copy_of=early.code), imported(host, archive_of(early))]
    assert join(early, "Kay") == "entered"
    settings.PUBLIC_URL = "https://lists.example"
    assert [join(each, "Tor") for each in (early, *copies, never)] == ["pending", "pending", "pending", "entered"]


@pytest.fixture
def flood(monkeypatch):
    """With small limits, so that it is quick."""
    monkeypatch.setattr(strangers, "MOST_FROM_ONE_ADDRESS", 6)
    monkeypatch.setattr(registry, "ENTRY_LIMIT", 10)
    monkeypatch.setattr(favours, "FAVOUR_LIMIT", 10)

    def send(night, verb, field, address, count):
        for number in range(count):
            fields = {field: f"Junk {address} {number}"}
            yield commands.run(f"tourneys.{verb}", Actor(address=address), night.code, fields=fields)

    return lambda *arguments: list(send(*arguments))


@pytest.mark.parametrize("approval", [True, False])
def test_junk_sign_ups_shut_out_neither_others_nor_the_host_and_go_in_one_step(host, flood, approval):
    night = host.tourney(game="joust", approval=approval)
    with pytest.raises(Illegal, match="already 6 sign-ups from your network"):
        flood(night, "join", "name", "10.0.0.1", 7)
    flood(night, "join", "name", "10.0.0.2", 4)
    night.enter("Kay")
    junk = host.get(f"/tourneys/{night.code}/registry")["jousters"][0]["id"]
    night.do("refuse-all", like=junk)
    assert len(statuses(night)) == 5
    night.do("refuse-all")
    assert statuses(night) == ["entered"] * (1 if approval else 5)


def test_junk_requests_never_end_sales_and_go_in_one_step(host, flood):
    night = host.tourney()
    for request in flood(night, "ask", "giver", "10.0.0.1", 6) + flood(night, "ask", "giver", "10.0.0.2", 4):
        host.post(f"/favours/{request['id']}/void")
    flood(night, "ask", "giver", "10.0.0.3", 6)
    night.do("favours", giver="Lady Anne")
    night.do("refuse-requests")
    assert [token["giver"] for token in host.get(f"/tourneys/{night.code}/ledger")["favours"]] == ["Lady Anne"]
