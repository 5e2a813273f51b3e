"""What was won, sealed, paid or read stays as it was when something else changes around it."""

from tests.commands.lists import beats, between, entry, refused, upon
from tests.records.nights import browser


def standings(night):
    return {row["jouster"]: (row["wins"], row["losses"]) for row in night.facts()["standings"]}


def sign_up(night, name):
    return night.host.using(None).post(f"/tourneys/{night.code}/join", name=name, body=4, handling=4)


def test_approval_covers_only_the_words_that_the_host_saw(host):
    night = host.tourney(approval=True)
    gareth, kay = sign_up(night, "Gareth"), sign_up(night, "Kay")
    seen = host.get(f"/tourneys/{night.code}/registry")["version"]
    sign_up(night, "Rude")
    host.using(kay["key"]).post(f"/jousters/{kay['id']}/profile", dedication="Something rude")
    with refused(409, "has just been changed"):
        host.post(f"/jousters/{kay['id']}/approve", seen=seen)
    night.do("approve-all", seen=seen)
    assert [each["id"] for each in night.facts()["jousters"]] == [gareth["id"]]


def test_a_champion_who_once_forfeited_keeps_the_title_on_going_home(host):
    night = host.tourney(4, start=True, format="round_robin")
    night.on(between(night, 1, 4), "forfeit", loser=night.ids[0])
    for winner, loser in ((2, 3), (1, 2), (3, 4), (1, 3), (2, 4)):
        beats(night, winner, loser)
    assert night.facts()["champion"] == night.ids[0]
    night.knight(night.ids[0]).post(f"/jousters/{night.ids[0]}/leave")
    assert night.facts()["champion"] == night.ids[0]


def test_a_reserve_has_only_their_own_results_in_a_table(host):
    night = host.tourney(5, cap=4, start=True, format="round_robin")
    for winner, loser in ((1, 4), (2, 3), (1, 2), (3, 4)):
        beats(night, winner, loser)
    upon(night, 1, "replace", reserve=night.ids[4], confirm=True)
    beats(night, 3, 5)
    table = standings(night)
    assert [table[night.ids[at]] for at in (4, 3, 2, 1)] == [(0, 1), (0, 2), (2, 1), (1, 1)]


def test_a_reserve_who_comes_in_after_the_pools_keeps_the_place_in_the_knockout(host):
    night = host.tourney(9, cap=8, start=True, format="pools")
    for bout in [each for each in night.bouts() if each["pool"]]:
        beats(night, *sorted(night.ids.index(bout[side]) + 1 for side in "ab"))
    upon(night, 1, "replace", reserve=night.ids[8])
    assert night.ids[8] in {bout[side] for bout in night.bouts("ready") for side in "ab"}


def test_taking_back_an_ending_brings_back_a_pause_and_a_sealed_ploy(host):
    night = host.tourney(2, start=True, ploy_seconds=30)
    bout = night.call()
    night.seal(bout, "a", "helm")
    night.on(bout, "pause")
    night.do("end", confirm=True)
    night.do("reopen")
    now = night.bout(bout)
    assert (now["paused"], now["sealed"]) == (True, [True, False])


def test_ending_before_the_bout_for_third_place_leaves_the_final_won(host):
    night = host.tourney(4, start=True, third_place=True)
    for winner, loser in ((1, 4), (2, 3), (1, 2)):
        beats(night, winner, loser)
    night.do("end", confirm=True)
    assert (night.facts()["phase"], night.facts()["champion"]) == ("done", night.ids[0])


def test_a_bye_alone_cannot_be_crowned(host):
    night = host.tourney(3, start=True, format="swiss")
    for knight in night.ids:
        with refused(409, "Nobody leads"):
            night.do("end", confirm=True, champion=knight)


def test_walkovers_are_not_left_standing_in_silence_by_an_ending(host):
    night = host.tourney(4, start=True, format="round_robin")
    upon(night, 1, "withdraw")
    night.do("end", confirm=True)
    with refused(409, "take the ending back first"):
        upon(night, 1, "reinstate")


def test_nobody_is_told_to_pay_for_a_token_that_is_sold_out(host):
    night = host.tourney(2, favours=True, stock=1, price=5)
    beth = host.using(None).post(f"/tourneys/{night.code}/ask", giver="Beth")
    night.do("favours", giver="Anne")
    phone = browser()
    phone.post(beth["link"])
    page = phone.get(f"/t/{night.code}/favour/").content.decode()
    assert "Do not pay" in page
    assert "Pay 5" not in page


def test_a_voided_sale_can_be_refunded_but_a_refused_request_cannot(host):
    night = host.tourney(2, favours=True)
    sold = night.do("favours", giver="Anne")
    asked = host.using(None).post(f"/tourneys/{night.code}/ask", giver="Beth")
    for token in (sold, asked):
        host.post(f"/favours/{token['id']}/void")
    host.post(f"/favours/{sold['id']}/refund")
    with refused(409, "void"):
        host.post(f"/favours/{asked['id']}/refund")


def test_a_favour_comes_back_from_a_knight_who_is_not_drawn(host):
    night = host.tourney(3, check_in=True)
    token = night.favour(night.ids[2])
    for number in (1, 2):
        upon(night, number, "check-in")
    night.do("start")
    assert entry(night, 3)["status"] == "reserve"
    host.post(f"/favours/{token['id']}/offer", description="a ribbon", jouster=night.ids[0])
