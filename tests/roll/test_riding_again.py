"""Links and devices from an earlier night, and "That's me" for a knight of the roll."""

import re

import pytest

from tests.records.nights import browser
from tests.roll.months import bring, entry, knight, refused, ride_again, won_by_isolde
from tilts.access.keys import read_badge
from tilts.commands import hosts

AGAIN = "Ride again as <bdi>{}</bdi>"


def phone_of(*keys):
    phone = browser()
    for key in keys:
        phone.post(f"/k/{key}/", follow=True)
    phone.cookies.pop("jouster", None)  # a real browser sends it to its own tourney alone
    return phone


def first_key(night):
    return night.keys[night.ids[0]]


def test_any_link_of_a_knights_enters_them_once_and_then_gives_their_seat(host):
    past = won_by_isolde(host)
    night = host.tourney()
    made = ride_again(night, first_key(past))
    night.do("signups", open=False)
    assert ride_again(night, host.post(f"/knights/{knight(past, 1)}/link")["key"]) == made
    (only,) = night.facts()["jousters"]
    assert (only["id"], only["knight"], only["virtue"]) == (made["id"], knight(past, 1), "ardour")
    with refused(409, "Sign-ups are closed"):
        ride_again(night, past.keys[past.ids[1]])


def test_a_device_offers_each_of_its_knights_to_their_own_host_and_can_forget_one(host, make_host):
    past = won_by_isolde(host)
    phone = phone_of(*past.keys.values())
    join = f"/t/{host.tourney().code}/join/"
    assert all(AGAIN.format(name) in phone.get(join).text for name in ("Isolde", "Bors"))
    elsewhere = make_host("Elaine").tourney()
    assert "Ride again" not in phone.get(f"/t/{elsewhere.code}/join/").text
    with refused(409, "no knight's of this host"):
        ride_again(elsewhere, first_key(past))
    html = phone.post(join.replace("join", "ride-again"), {"forget": knight(past, 2)}, follow=True).text
    assert (AGAIN.format("Isolde") in html, "Bors" in html) == (True, False)


def test_a_device_that_rides_for_years_keeps_a_small_cookie_and_its_other_knight(host):
    past = won_by_isolde(host)
    later = [ride_again(host.tourney(), first_key(past))["key"] for _ in range(4)]
    phone = phone_of(*past.keys.values(), *later)
    kept = [read_badge(key).id for key in phone.cookies["knights"].value.split("|")]
    assert kept == [read_badge(later[-1]).id, *reversed(past.ids)]


def test_an_old_link_names_only_the_tourneys_that_its_holder_may_know(host):
    past = won_by_isolde(host)
    listed, picked, private = host.tourney(listed=True), host.tourney(), host.tourney()
    bring(picked, knight(past, 1))
    for key in (first_key(past), host.post(f"/knights/{knight(past, 1)}/link")["key"]):
        html = browser().get(f"/k/{key}/").text
        assert [each.code in html for each in (listed, picked, private)] == [True, True, False]


def test_replacing_any_link_ends_the_power_of_all_earlier_ones(host):
    past = won_by_isolde(host)
    own = host.post(f"/knights/{knight(past, 1)}/link")["key"]
    night = host.tourney()
    stolen = ride_again(night, own)
    fresh = host.post(f"/jousters/{stolen['id']}/relink")["key"]
    for key in (own, first_key(past), stolen["key"]):
        with refused(409, "replaced"):
            ride_again(night, key)
    assert ride_again(host.tourney(), fresh)["status"] == "entered"
    newest = host.post(f"/knights/{knight(past, 1)}/relink")["key"]
    with refused(409, "replaced"):
        ride_again(night, fresh)
    assert ride_again(night, newest)["id"] == stolen["id"]


def test_a_returning_knight_waits_only_where_the_host_sees_every_sign_up(host, monkeypatch):
    key = first_key(won_by_isolde(host))
    monkeypatch.setattr("tilts.addresses.is_public", lambda: True)
    assert ride_again(host.tourney(), key)["status"] == "entered"
    assert ride_again(host.tourney(approval=True), key)["status"] == "pending"
    assert ride_again(host.tourney(), key, house="Unread words")["status"] == "pending"
    assert "Unread" not in str(host.get("/knights"))


def test_a_knight_bears_only_a_virtue_that_they_earned(host):
    with refused(409, "not earned"):
        ride_again(host.tourney(), first_key(won_by_isolde(host)), virtue="devotion")


def test_a_knight_whose_name_was_taken_first_is_asked_for_a_house(host):
    past = won_by_isolde(host)
    night = host.tourney(["Bors"])
    form = {"key": past.keys[past.ids[1]]}
    answer = browser().post(f"/t/{night.code}/ride-again/", form)
    assert (answer.status_code, 'name="house"' in answer.text) == (409, True)
    assert browser().post(f"/t/{night.code}/ride-again/", form | {"house": "Ganis"}).url.endswith("/ride/")


def test_thats_me_gives_a_knight_of_the_roll_only_by_a_hosts_word(host):
    past = won_by_isolde(host)
    night = host.tourney()
    stranger = host.using(None)
    with refused(409, "no knight of that name"):
        stranger.post(f"/tourneys/{night.code}/claim", place="knight", name="Nobody")
    ticket = stranger.post(f"/tourneys/{night.code}/claim", place="knight", name="isolde")["ticket"]
    assert "key" not in stranger.post(f"/tourneys/{night.code}/collect", ticket=ticket)
    (claim,) = host.get(f"/tourneys/{night.code}/claims")["claims"]
    assert claim["name"] == "Isolde (Cornwall)"
    with refused(403, "Only the host"):
        host.using(night.do("herald")["key"]).post(f"/tourneys/{night.code}/grant-claim", claim=claim["id"])
    night.do("grant-claim", claim=claim["id"])
    with refused(409, "replaced"):
        ride_again(night, first_key(past))
    night.ids.append(ride_again(night, stranger.post(f"/tourneys/{night.code}/collect", ticket=ticket)["key"])["id"])
    assert (entry(night, 1)["knight"], entry(night, 1)["virtue"]) == (knight(past, 1), "ardour")


def helped_by(helper, night):
    hosts.accept_invitation(hosts.open_invitation(night.do("invite")["id"]), helper.user)
    return night


@pytest.mark.parametrize("is_new", [True, False])
def test_a_link_that_a_cohost_got_serves_only_where_they_help(host, make_host, is_new):
    helper = make_host("Elaine")
    who = {"name": "Tor", "body": 4, "handling": 4} if is_new else {"knight": knight(won_by_isolde(host), 1)}
    shared = helped_by(helper, host.tourney())
    made = helper.post(f"/tourneys/{shared.code}/jousters", **who)
    shared.ids.append(made["id"])
    private = host.tourney()
    bring(private, knight(shared, 1))
    exchanged = ride_again(helped_by(helper, host.tourney()), made["key"])
    assert exchanged["status"] == "entered"
    for key in (made["key"], exchanged["key"], phone_of(made["key"]).cookies["knights"].value):
        with refused(409, "co-host of another tourney"):
            ride_again(private, key)
        assert private.code not in browser().get(f"/k/{key}/").text


def test_a_phone_that_had_its_seat_before_a_cohost_saw_the_link_rides_again_and_a_later_one_asks(host, make_host):
    helper = make_host("Elaine")
    shared = helped_by(helper, host.tourney(["Tor"]))
    early = phone_of(first_key(shared))
    assert helper.post(f"/jousters/{shared.ids[0]}/link")["key"] == first_key(shared)
    early.post(f"/k/{first_key(shared)}/", follow=True)
    del early.cookies["jouster"]
    late = phone_of(first_key(shared))
    night = host.tourney()
    join = f"/t/{night.code}/join/"
    assert "the host will be asked" in late.get(join).text
    page = early.get(join).text
    assert "the host will be asked" not in page
    assert ride_again(night, re.search(r'name="key" value="(.+?)"', page)[1])["status"] == "entered"


@pytest.mark.parametrize("granter", ["host", "cohost", "herald"])
def test_a_seat_that_other_staff_move_is_for_that_night_alone(host, make_host, granter):
    helper = make_host("Elaine")
    night = helped_by(helper, host.tourney(["Tor"]))
    staff = {"host": host, "cohost": helper, "herald": host.using(night.do("herald")["key"])}
    key = granted(night, staff[granter], name="Tor")
    assert host.using(key).post(f"/jousters/{night.ids[0]}/profile", pronouns="he")
    if granter == "host":
        assert ride_again(host.tourney(), key)["status"] == "entered"
    else:
        with refused(409, "no knight's"):
            ride_again(host.tourney(), key)


def test_a_cohost_who_gives_a_knight_of_the_roll_gives_only_tonights_seat(host, make_host):
    past = won_by_isolde(host)
    helper = make_host("Elaine")
    night = helped_by(helper, host.tourney())
    key = granted(night, helper, place="knight", name="Isolde")
    (only,) = night.facts()["jousters"]
    assert (only["knight"], only["id"]) == (knight(past, 1), read_badge(key).id)
    with refused(409, "no knight's"):
        ride_again(host.tourney(), key)


def granted(night, staff, **who):
    stranger = night.host.using(None)
    ticket = stranger.post(f"/tourneys/{night.code}/claim", **who)["ticket"]
    (claim,) = night.host.get(f"/tourneys/{night.code}/claims")["claims"]
    staff.post(f"/tourneys/{night.code}/grant-claim", claim=claim["id"])
    return stranger.post(f"/tourneys/{night.code}/collect", ticket=ticket)["key"]


def test_an_old_link_offers_the_next_night_of_its_season(host):
    season = host.post("/seasons", name="Summer")["code"]
    past = won_by_isolde(host, season=season)
    following = host.tourney(season=season)
    other = host.tourney(season=host.post("/seasons", name="Secret")["code"])
    html = browser().get(f"/k/{first_key(past)}/").text
    assert (following.code in html, other.code in html) == (True, False)


def test_a_link_to_an_address_that_has_gone_can_be_pasted(host):
    past = won_by_isolde(host)
    night = host.tourney()
    pasted = f" <https://last-month.example/k/{first_key(past)}/> "
    assert browser().post(f"/t/{night.code}/ride-again/", {"key": pasted}).url.endswith("/ride/")
    assert night.facts()["jousters"][0]["knight"] == knight(past, 1)


def test_picking_passes_over_whoever_came_meanwhile_and_after_the_draw_makes_reserves(host):
    past = won_by_isolde(host)
    night = host.tourney(2)
    host.tourney(name="Next month")
    desk = browser(host)
    path = f"/t/{night.code}/pick/"
    assert desk.get(path).text.count(" checked") == 2
    ride_again(night, first_key(past))
    night.do("start")
    assert desk.post(path, {"knight": [knight(past, 1), knight(past, 2)]}).status_code == 302
    statuses = {each["name"]: each["status"] for each in night.facts()["jousters"]}
    assert (statuses["Isolde"], statuses["Bors"]) == ("entered", "reserve")


def test_picking_for_a_war_makes_two_even_sides_of_any_houses(host):
    past = host.tourney()
    for name, house in (("Bors", "Ganis"), ("Lionel", "Ganis"), ("Isolde", "Cornwall"), ("Tor", "")):
        past.enter(name, house=house)
    war = host.tourney(format="war")
    path = f"/t/{war.code}/pick/"
    html = browser(host).get(path).text
    assert re.findall(r'name="house.\d" value="(\w*)"', html) == ["Ganis", "Cornwall"]
    sides = dict(re.findall(r'name="(side.\w+)">.*?value="(\d)" selected', html))
    ticked = [knight(past, number) for number in (1, 2, 3, 4)]
    browser(host).post(path, {"knight": ticked, "house.0": "York", "house.1": "Lancaster", **sides})
    assert [each["house"] for each in war.facts()["jousters"]] == ["York", "York", "Lancaster", "Lancaster"]


def test_a_retired_knight_is_told_so_at_every_way_in_and_is_offered_none(host):
    past = won_by_isolde(host)
    phone = phone_of(first_key(past))
    night = host.tourney()
    host.post(f"/knights/{knight(past, 1)}/retire")
    for page in (
        phone.get(f"/t/{night.code}/join/"),
        phone.get(f"/k/{first_key(past)}/"),
        phone.post(f"/t/{night.code}/ride-again/", {"key": first_key(past)}),
    ):
        assert "has retired" in page.text
        assert AGAIN.format("Isolde") not in page.text
    assert "Ride again" not in phone.get(f"/t/{night.code}/").text
    assert "Untick" in browser(host).post(f"/t/{night.code}/pick/", {"knight": knight(past, 1)}).text
    with refused(409, "has retired"):
        host.using(None).post(f"/tourneys/{night.code}/claim", place="knight", name="isolde")


def test_a_device_is_told_that_its_link_was_replaced_but_only_at_that_hosts(host, make_host):
    past = won_by_isolde(host)
    phone = phone_of(first_key(past))
    join = f"/t/{host.tourney().code}/join/"
    assert "link was replaced" not in phone.get(join).text
    host.post(f"/knights/{knight(past, 1)}/relink")
    assert "link was replaced" in phone.get(join).text
    assert "Isolde" not in phone.get(join).text
    assert "a newer one has replaced it" in phone.get(f"/k/{first_key(past)}/").text
    assert "link was replaced" not in phone.get(f"/t/{make_host('Other').tourney().code}/join/").text


def test_a_merging_is_told_to_its_player_and_to_a_host_whose_pages_are_older(host):
    past = won_by_isolde(host)
    twin = host.tourney(["Iseult"])
    merged = knight(twin, 1)
    phone = phone_of(first_key(twin))
    night = host.tourney()
    host.post(f"/knights/{knight(past, 1)}/merge", knight=merged)
    for path in (f"/t/{night.code}/join/", f"/k/{first_key(twin)}/"):
        assert "merged <bdi>Iseult</bdi> into <bdi>Isolde (Cornwall)" in phone.get(path).text
    assert "merged" not in phone_of(first_key(past)).get(f"/t/{night.code}/join/").text
    desk = browser(host)
    assert desk.get(f"/host/knights/{merged}/").url == f"/host/knights/{knight(past, 1)}/"
    assert "has been merged or deleted" in desk.post(f"/t/{night.code}/pick/", {"knight": merged}).text


def test_after_the_draw_a_pasted_link_still_gives_the_seat_and_a_past_night_offers_no_ride(host):
    past = won_by_isolde(host)
    night = host.tourney()
    night.do("signups", open=False)
    assert "Paste it" in browser().get(f"/t/{night.code}/join/").text
    late = browser().post(f"/t/{night.code}/ride-again/", {"key": first_key(past)})
    assert "Sign-ups are closed" in late.text
    assert AGAIN.format("Isolde") not in late.text
    assert "Take the seat of <bdi>Isolde" in phone_of(first_key(past)).get(f"/t/{past.code}/").text


def test_a_knights_page_of_the_roll_gives_the_latest_nights_and_a_way_to_the_rest(host):
    isolde = knight(won_by_isolde(host, name="Advent"), 1)
    bring(host.tourney(name="Lent"), isolde)
    first = browser(host).get(f"/host/knights/{isolde}/?nights=1").text
    assert ("Lent" in first, "Advent" in first, "?nights=5#nights" in first) == (True, False, True)
    assert "Earlier nights" not in browser(host).get(f"/host/knights/{isolde}/?nights=2").text


def test_namesakes_picked_for_a_war_are_offered_opposite_sides(host):
    past = host.tourney()
    for name, house in (("Bors", "Ganis"), ("Lionel", "Ganis"), ("Kay", "Blue"), ("Kay", "Red")):
        past.enter(name, house=house)
    war = host.tourney(format="war", first_house="Ganis", second_house="Blue")
    path = f"/t/{war.code}/pick/"
    sides = dict(re.findall(r'name="(side.\w+)">.*?value="(\d)" selected', browser(host).get(path).text))
    form = {"knight": [knight(past, 3), knight(past, 4)], "house.0": "Ganis", "house.1": "Blue"}
    assert "on different sides" in browser(host).post(path, form | dict.fromkeys(sides, "1")).text
    browser(host).post(path, form | sides)
    assert [each["house"] for each in war.facts()["jousters"]] == ["Blue", "Ganis"]
