import pytest

from tests.commands.lists import A_UNHORSES_B, BOTH_MISS, beats, entry, herald, notices, refused, upon
from tilts.files.score_sheets import read_sheet, verdict


def ask(night, giver):
    return night.host.using(None).post(f"/tourneys/{night.code}/ask", giver=giver)


def offer(night, token, number):
    giver = night.host.using(token["key"])
    giver.post(f"/favours/{token['id']}/offer", description="a glove", jouster=night.ids[number - 1])


def answer(night, token, number, verb):
    night.knight(night.ids[number - 1]).post(f"/favours/{token['id']}/{verb}")


def states(night):
    return [each["state"] for each in night.host.get(f"/tourneys/{night.code}/ledger")["favours"]]


def reroll(night, bout, *, spend):
    night.knight(night.ids[0]).post(f"/bouts/{bout['id']}/reroll", spend=spend)
    return night.bout(bout)


@pytest.fixture
def offered(host, dice, clock):
    """The first knight wears a favour, and has just missed."""
    night = host.tourney(4, start=True)
    night.token = night.favour(night.ids[0])
    dice.load(1)
    night.tilt = night.ride(night.call())
    return night


def test_a_token_is_asked_for_paid_for_declined_and_then_worn(host):
    night = host.tourney(2, price=50)
    token = ask(night, "Lady Anne")
    with refused(409, "the token is asked for"):
        offer(night, token, 1)
    host.post(f"/favours/{token['id']}/confirm")
    offer(night, token, 1)
    with refused(403):
        answer(night, token, 2, "accept")
    answer(night, token, 1, "decline")
    offer(night, token, 2)
    answer(night, token, 2, "accept")
    assert [entry(night, number)["favour"] for number in (1, 2)] == [
        None,
        {"description": "a glove", "giver": "Lady Anne", "rerolls": 1},
    ]
    with refused(409, "the token is worn"):
        offer(night, token, 1)


def test_it_is_one_token_each_while_the_stock_lasts(host):
    night = host.tourney(2, stock=1)
    first, second = ask(night, "Lady Anne"), ask(night, "Lady Joan")
    with refused(409, "Lady Anne already has a token"):
        ask(night, "lady anne")
    host.post(f"/favours/{first['id']}/confirm")
    with refused(409, "sold out"):
        host.post(f"/favours/{second['id']}/confirm")
    host.post(f"/favours/{first['id']}/refund")
    ask(night, "Lady Anne")
    host.post(f"/favours/{second['id']}/confirm")
    assert states(night) == ["refunded", "sold", "asked"]


def test_taking_one_favour_sends_the_other_offers_back(host):
    night = host.tourney(2)
    tokens = [night.do("favours", giver=giver) for giver in ("Lady Anne", "Lady Joan")]
    for token in tokens:
        offer(night, token, 1)
    answer(night, tokens[1], 1, "accept")
    assert states(night) == ["sold", "worn"]
    with refused(409, "Knight 1 already wears a favour"):
        offer(night, tokens[0], 1)


def test_only_the_bearer_answers_and_the_pass_waits_for_them(offered):
    night, path = offered, f"/bouts/{offered.tilt['id']}/reroll"
    assert (night.tilt["offer"]["side"], night.tilt["pass"], night.tilt["sheet"]["passes"]) == ("a", 1, [])
    with refused(403):
        night.knight(night.tilt["b"]).post(path, spend=False)
    with refused(409, "on their own phone"):
        herald(night).post(path, spend=True)


def test_a_token_is_spent_once_in_the_whole_tourney_melee_included(offered, dice):
    night = offered
    dice.load(*A_UNHORSES_B)
    assert reroll(night, night.tilt, spend=True)["sheet"]["passes"][0]["dice"] == [1, "token", 6, 6, 1, 6]
    with refused(409, "has been spent"):
        night.host.post(f"/favours/{night.token['id']}/refund")
    night.rule_out()
    night.do("settings", melee="tilt")
    night.do("host-champion", name="The Green Knight", body=4, handling=4)
    assert night.call()["sheet"]["a"] == {"body": 4, "handling": 4, "armour_save": 4, "token": True, "rerolls": 0}


def test_the_countdown_declines_for_a_knight_who_does_not_answer(offered, dice, clock):
    clock.wait(19)
    assert offered.bout(offered.tilt)["offer"]
    dice.load(1)
    clock.wait(1)
    assert offered.bout(offered.tilt)["sheet"]["passes"] == [{"ploys": ["shield", "helm"], "dice": [1, 1]}]
    assert entry(offered, 1)["favour"]["rerolls"] == 1


def test_voiding_a_token_ends_its_offer(offered, dice):
    dice.load(1)
    offered.host.post(f"/favours/{offered.token['id']}/void")
    assert (offered.bout(offered.tilt)["pass"], entry(offered, 1)["favour"]) == (2, None)
    assert notices(offered) == ["The favour worn by Knight 1 was taken back."]


@pytest.mark.parametrize(("spend", "state"), [(False, "sold"), (True, "worn")])
def test_a_knight_who_withdraws_hands_back_only_an_unspent_token(offered, dice, spend, state):
    dice.load(*BOTH_MISS)
    reroll(offered, offered.tilt, spend=spend)
    upon(offered, 1, "withdraw")
    assert states(offered) == [state]


def test_a_token_goes_back_when_the_bout_that_spent_it_is_wiped_for_a_reserve(offered, dice):
    dice.load(*BOTH_MISS)
    reroll(offered, offered.tilt, spend=True)
    upon(offered, 1, "replace", reserve=offered.enter("Kay", late=True), confirm=True)
    assert states(offered) == ["sold"]


def test_a_favour_is_worn_to_the_end_and_none_is_given_after_it(host):
    night = host.tourney(2, start=True)
    night.favour(night.ids[0])
    late = night.do("favours", giver="Lady Joan")
    beats(night, 1, 2)
    upon(night, 1, "withdraw")
    with refused(409, "The tourney is over"):
        offer(night, late, 2)
    assert states(night) == ["worn", "sold"]


def test_devotion_gives_two_rerolls_but_never_two_on_one_die(host, dice):
    night = host.tourney(2, start=True)
    upon(night, 1, "edit", virtue="devotion")
    night.favour(night.ids[0])
    bout = night.call()
    for _ in range(2):
        dice.load(1, 2, 3)
        night.ride(bout)
        reroll(night, bout, spend=True)
    dice.load(*BOTH_MISS)
    assert [each["dice"] for each in night.ride(bout)["sheet"]["passes"]] == [[1, "token", 2, 3]] * 2 + [[1, 1]]


def test_a_favour_taken_in_mid_tilt_counts_at_once_and_leaves_a_legal_sheet(host, dice, clock):
    night = host.tourney(2, start=True, ploy_seconds=30)
    dice.load(*BOTH_MISS)
    bout = night.ride(night.call())
    night.seal(bout, "b", "helm")
    clock.wait(5)
    night.favour(night.ids[0])
    assert [night.bout(bout)[name] for name in ("sealed", "deadline")] == [[False, True], bout["deadline"]]
    dice.load(2, *A_UNHORSES_B)
    night.seal(bout, "a", "shield")
    sheet = reroll(night, bout, spend=True)["sheet"]
    assert [each["dice"] for each in sheet["passes"]] == [[1, 1], [2, "token", 6, 6, 1, 6]]
    assert verdict(read_sheet(sheet).state) == {"winner": "a", "by": "unhorsed", "lances": [1, 0], "wounds": [4, 2]}


def test_the_host_renames_a_giver_and_replaces_their_link(host):
    night = host.tourney(2)
    token = night.favour(night.ids[0], "Rude", "a rude thing")
    host.post(f"/favours/{token['id']}/edit", giver="A spectator", description="a token")
    assert entry(night, 1)["favour"] == {"description": "a token", "giver": "A spectator", "rerolls": 1}
    host.post(f"/favours/{token['id']}/relink")
    with refused(401, "has been replaced"):
        host.using(token["key"]).get(f"/favours/{token['id']}")
