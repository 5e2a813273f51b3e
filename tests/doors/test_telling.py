"""Jousters and givers are told what became of them, and are offered only what can still be done."""

from tests.doors.callers import Browser, Page

KAY = {"name": "Sir Kay", "body": 4, "handling": 3}


def read(browser, night, path="ride/"):
    return " ".join(Page(browser.get(f"/t/{night.code}/{path}", follow=True)).text.split())


def phone_of(night, jouster_id):
    return Browser.by_link(night.keys[jouster_id])


def test_a_removed_knight_is_told_so_and_may_enter_again(host):
    night, phone = host.tourney(), Browser()
    phone.fill(f"/t/{night.code}/join/", "name", **KAY)
    host.post(f"/jousters/{host.get(f'/tourneys/{night.code}')['jousters'][0]['id']}/remove")
    for path in ("ride/", "profile/"):
        assert "refused or removed your entry" in read(phone, night, path)
    phone.fill(f"/t/{night.code}/join/", "name", **KAY)
    assert "You are entered" in read(phone, night)


def test_a_knight_whose_link_or_place_was_replaced_is_told_which(host):
    night = host.tourney(4, start=True)
    relinked, replaced = (phone_of(night, each) for each in night.ids[:2])
    reserve = night.do("jousters", late=True, **KAY)
    host.post(f"/jousters/{night.ids[0]}/relink")
    host.post(f"/jousters/{night.ids[1]}/replace", reserve=reserve["id"], confirm=True)
    assert "You are still entered" in read(relinked, night)
    assert "Sir Kay has taken your place" in read(replaced, night)


def test_a_giver_is_told_of_a_refund_and_is_offered_no_form_once_the_stock_is_gone(host):
    night = host.tourney(2, stock=1)
    token = night.do("favours", giver="Lady Anne")
    giver = Browser.by_link(token["key"])
    host.post(f"/favours/{token['id']}/refund")
    page = read(giver, night, "favour/")
    assert "has refunded your token" in page
    assert "Ask for a token" in page
    night.do("favours", giver="Lady Jane")
    page = read(giver, night, "favour/")
    assert "sold out" in page
    assert "Ask for a token" not in page


def test_nothing_is_offered_once_the_host_has_ended_the_night(host):
    night = host.tourney(2, start=True)
    giver, bout = Browser.by_link(night.do("favours", giver="Lady Anne")["key"]), night.call()
    night.do("end", confirm=True)
    assert "ended the tourney early" in read(phone_of(night, night.ids[0]), night)
    assert "Offer it" not in Page(giver.get(f"/t/{night.code}/favour/")).text.splitlines()
    assert "Ask for a token" not in read(Browser(), night, "favour/")
    page = read(Browser.of_host(host), night, f"bouts/{bout['id']}/")
    assert "before this bout was finished" in page
    assert "Put it right" not in page


def test_check_in_is_offered_only_while_open_and_can_be_undone(host):
    night = host.tourney(3, check_in=True, cap=2, starts_at="2099-03-20T20:00:00Z")
    phone = phone_of(night, night.ids[2])
    page = read(phone, night)
    assert "Check-in opens on 20 March 2099, 19:30 UTC" in page
    assert "You are number 1 of 1" in page
    assert "I am here" not in page
    night.do("check-in", open=True)
    for then in ("Undo my check-in", "I am here"):
        seat = phone.get(f"/t/{night.code}/ride/")
        phone.fill(seat, "next", do=Page(seat).order("jousters.check-in"))
        assert then in read(phone, night)


def test_fighters_read_why_a_pass_vanished_until_the_next_is_ridden(host):
    night = host.tourney(2, start=True)
    bout, phone = night.call(), phone_of(night, night.ids[0])
    night.ride(bout, "dodge", "dodge")
    night.on(bout, "undo", why="A slip")
    assert "The last pass was taken back: A slip" in read(phone, night)
    night.ride(bout, "dodge", "dodge")
    assert "taken back" not in read(phone, night)


def test_the_virtue_is_chosen_before_or_after_the_melee_and_not_over_it(host):
    night = host.tourney(2, start=True, melee="joust")
    night.do("host-champion", name="Sir Tor")
    night.on(night.bouts()[0], "result", winner=night.ids[0])
    phone = phone_of(night, night.ids[0])
    assert "Choose your Virtue" in read(phone, night)
    melee = night.call()
    assert "Choose your Virtue" not in read(phone, night)
    assert f"judge/?bout={melee['id']}" in Browser.of_host(host).get(f"/t/{night.code}/bouts/{melee['id']}/").text
