from django.test import Client

from tests.commands.lists import beats, refused, upon
from tests.records.nights import archive_of, imported


def ledger(night):
    return night.host.get(f"/tourneys/{night.code}/ledger")


def test_a_paid_token_that_is_voided_stays_in_the_takings(host):
    night = host.tourney(price=50)
    tokens = [night.do("favours", giver=name) for name in ("Anne", "Tom", "Ash")]
    host.post(f"/favours/{tokens[0]['id']}/void")
    host.post(f"/favours/{tokens[1]['id']}/refund")
    assert [ledger(night)[name] for name in ("sold", "voided", "takings", "refunded")] == [1, 1, 100, 50]


def test_a_sale_keeps_the_currency_that_it_was_made_in(host):
    night = host.tourney(price=50)
    night.do("favours", giver="Anne")
    night.do("settings", currency="gil", price=7)
    night.do("favours", giver="Tom")
    for each in (night, imported(host, archive_of(night))):
        assert [(purse["currency"], purse["takings"]) for purse in ledger(each)["purses"]] == [("gil", 7), ("gold", 50)]
        assert [token["currency"] for token in ledger(each)["favours"]] == ["gold", "gil"]


def test_a_knight_who_is_out_is_offered_nothing_and_open_offers_come_back(host):
    night = host.tourney(4, start=True)
    path = f"/favours/{night.do('favours', giver='Anne')['id']}"
    host.post(f"{path}/offer", description="a glove", jouster=night.ids[3])
    beats(night, 1, 4)
    assert (host.get(path)["state"], host.get(path)["returned"]) == ("sold", "Knight 4 has no bout left to ride.")
    with refused(409, "no bout left to ride"):
        host.post(f"{path}/offer", description="a glove", jouster=night.ids[3])
    host.post(f"{path}/offer", description="a glove", jouster=night.ids[0])
    night.do("end", confirm=True)
    assert host.get(path)["state"] == "sold"


def test_devotion_is_not_spent_while_a_reroll_is_left(host, dice):
    night = host.tourney(2, start=True)
    upon(night, 1, "edit", virtue="devotion")
    path = f"/favours/{night.favour(night.ids[0])['id']}"
    dice.load(1, 1, 1)
    bout = night.ride(night.call())
    night.knight(bout["a"]).post(f"/bouts/{bout['id']}/reroll", spend=True)
    assert [host.get(path)[name] for name in ("label", "used", "spent")] == ["One re-roll left", True, False]


def test_a_holder_finds_their_token_after_requests_are_switched_off(host):
    night, giver = host.tourney(), Client()
    giver.post(night.do("favours", giver="Anne")["link"])
    night.do("settings", favours=False)
    assert f'<a class="button" href="/t/{night.code}/favour/">Your favour' in giver.get(f"/t/{night.code}/").text
