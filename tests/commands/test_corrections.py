import re

import pytest

from tests.commands.lists import (
    A_BREAKS_A_LANCE,
    BOTH_MISS,
    beats,
    between,
    entry,
    fell,
    herald,
    log,
    notices,
    pairs,
    refused,
    upon,
    warning,
)
from tests.records.nights import browser


def kinds(night, bout):
    return [each["kind"] for each in log(night, bout)]


def test_a_ruling_says_who_and_why_in_the_log_and_to_the_crowd(host):
    night = host.tourney(4, start=True)
    bout, final = night.bouts()[::2]
    with refused(409, "not in this bout"):
        night.on(bout, "result", winner=night.ids[1])
    with refused(409, "waiting for an earlier one"):
        night.on(final, "result", winner=night.ids[0])
    herald(night).post(f"/bouts/{bout['id']}/result", winner=bout["b"], why="Lame horse.")
    (notice,), (logged,) = night.facts()["notices"], log(night, bout)
    assert notice["text"] == "Knight 1 v Knight 4 (Semi-final) was awarded to Knight 4."
    assert (notice["by"], notice["why"]) == (logged["by"], logged["data"]["why"]) == ("the herald", "Lame horse.")
    with refused(409, "already has a result"):
        night.on(bout, "result", winner=bout["a"])


def test_undoing_a_pass_gives_back_wounds_lances_crest_recovery_and_the_token(host, dice):
    night = host.tourney(2, start=True)
    night.favour(night.ids[0])
    before = night.call()
    dice.load(6, 6, 1)
    night.ride(before, "crest", "helm")
    dice.load(1, 1, 6)
    night.knight(before["a"]).post(f"/bouts/{before['id']}/reroll", spend=True)
    assert night.bout(before)["sheet"]["passes"] == [{"ploys": ["crest", "helm"], "dice": [6, 6, 1, "token", 1, 1, 6]}]
    night.on(before, "undo", why="Wrong knight.")
    assert night.bout(before) == before | {"step": 4}
    assert entry(night, 1)["favour"]["rerolls"] == 1
    assert kinds(night, before) == ["begin", "moves", "moves", "undo"]
    assert notices(night) == ["The last pass of Knight 1 v Knight 2 (Final) was undone."]


def test_undo_takes_back_a_ruling_then_a_pass_then_the_call(host, dice):
    night = host.tourney(4, start=True)
    dice.load(*BOTH_MISS)
    bout = night.ride(night.call())
    night.on(bout, "forfeit", loser=bout["a"])
    seen = []
    for _ in range(3):
        night.on(bout, "undo")
        seen.append((night.bout(bout)["state"], night.bout(bout)["pass"]))
    assert seen == [("live", 2), ("live", 1), ("ready", None)]
    assert kinds(night, bout) == ["begin", "moves", "result", "reopen", "undo", "reset"]
    with refused(409, "Nothing has happened"):
        night.on(bout, "undo")


def test_undoing_the_winning_blow_warns_that_the_title_goes(host, dice):
    night = host.tourney(2, start=True)
    bout = fell(night, dice, night.bouts()[0])
    assert warning(night.on, bout, "undo") == ["Knight 1 is no longer champion."]
    night.on(bout, "undo", confirm=True)
    assert (night.facts()["phase"], night.facts()["champion"], night.bout(bout)["pass"]) == ("tilt", None, 1)


def test_reversing_a_semi_final_resets_the_final_and_makes_the_token_whole(host, dice):
    night = host.tourney(4, start=True)
    night.favour(night.ids[0])
    semi = fell(night, dice, between(night, 1, 4))
    beats(night, 2, 3)
    dice.load(1, *A_BREAKS_A_LANCE)
    final = night.ride(night.call())
    night.knight(night.ids[0]).post(f"/bouts/{final['id']}/reroll", spend=True)
    before = night.facts()
    assert warning(night.on, semi, "reverse") == [
        "Knight 4 wins Knight 1 v Knight 4 (Semi-final) instead.",
        "Knight 1 v Knight 2 (Final) is stopped.",
        "The re-roll comes back to Knight 1.",
    ]
    assert night.facts() == before
    night.on(semi, "reverse", confirm=True)
    assert (pairs(night, "ready"), night.bout(final)["sheet"]["passes"]) == ([(4, 2)], [])
    assert entry(night, 1)["favour"]["rerolls"] == 1
    assert notices(night)[-1].startswith("Knight 1 v Knight 4 (Semi-final) was reversed in favour of Knight 4.")
    night.on(semi, "undo")
    assert (night.bout(semi)["by"], pairs(night, "ready")) == ("unhorsed", [(1, 2)])


def test_a_disqualified_knights_later_bouts_forfeit_themselves(host):
    night = host.tourney(4, start=True, format="double_elimination")
    beats(night, 1, 4)
    upon(night, 1, "disqualify", why="Sharp lance.")
    night.rule_out()
    theirs = [bout for bout in night.bouts() if night.ids[0] in (bout["a"], bout["b"])]
    assert [(bout["by"], bout["winner"] == night.ids[0]) for bout in theirs] == [
        ("ruling", True),
        ("walkover", False),
        ("walkover", False),
    ]
    assert (entry(night, 1)["status"], notices(night)[1]) == ("disqualified", "Knight 1 was disqualified.")


def test_when_both_fail_to_show_their_next_opponent_has_a_walkover(host):
    night = host.tourney(4, start=True)
    night.on(absent := between(night, 2, 3), "forfeit", loser="both")
    beats(night, 1, 4)
    assert (night.bouts()[-1]["by"], night.facts()["champion"]) == ("walkover", night.ids[0])
    assert notices(night)[0] == "Knight 2 v Knight 3 (Semi-final) was forfeited by both knights."
    night.on(absent, "undo", confirm=True)
    assert (pairs(night, "ready"), pairs(night, "waiting")) == ([(2, 3)], [(1, None)])


def test_withdrawing_ends_a_live_bout_and_reinstating_takes_it_up_again(host, dice):
    night = host.tourney(4, start=True)
    dice.load(*A_BREAKS_A_LANCE)
    bout = night.ride(night.call())
    night.knight(bout["a"]).post(f"/jousters/{bout['a']}/leave")
    assert (night.bout(bout)["by"], night.bout(bout)["winner"]) == ("walkover", bout["b"])
    for verb in ("undo", "reverse"):
        with refused(409, "Knight 1 has left the tourney. Reinstate them first."):
            night.on(bout, verb, confirm=True)
    upon(night, 1, "reinstate")
    assert (night.bout(bout)["state"], night.bout(bout)["pass"]) == ("live", 2)


def test_a_reserve_replaces_a_rider_and_finished_bouts_survive(host):
    night = host.tourney(9, start=True, cap=8)
    beats(night, 1, 8)
    beats(night, 5, 4)
    done = night.bouts("done")
    upon(night, 7, "replace", reserve=night.ids[8])
    assert (night.bouts("done"), pairs(night, "ready")) == (done, [(2, 9), (3, 6), (1, 5)])
    assert (entry(night, 7)["status"], notices(night)[-1]) == ("withdrawn", "Knight 9 took the place of Knight 7.")


@pytest.mark.parametrize(
    ("format", "walkovers"), [("knockout", 1), ("double_elimination", 1), ("round_robin", 3), ("swiss", 1)]
)
def test_a_reserve_rides_the_bouts_that_a_withdrawal_gave_away(host, format, walkovers):
    night = host.tourney(4, start=True, format=format)
    drawn = [tuple(5 if knight == 4 else knight for knight in pair) for pair in pairs(night)]
    upon(night, 4, "withdraw")
    reserve = night.enter("Knight 5", late=True)
    told = warning(upon, night, 4, "replace", reserve=reserve)
    assert [line.startswith("The walkover in ") for line in told] == [True] * walkovers
    upon(night, 4, "replace", reserve=reserve, confirm=True)
    assert (pairs(night), night.bouts("done")) == (drawn, [])


def test_a_reserve_can_still_ride_a_final_that_ended_in_a_walkover(host):
    night = host.tourney(2, start=True)
    upon(night, 2, "withdraw")
    reserve = night.enter("Knight 3", late=True)
    assert warning(upon, night, 2, "replace", reserve=reserve) == [
        "The walkover in Knight 1 v Knight 2 (Final) is taken back.",
        "Knight 1 is no longer champion.",
    ]
    upon(night, 2, "replace", reserve=reserve, confirm=True)
    assert (pairs(night, "ready"), night.facts()["phase"]) == ([(1, 3)], "tilt")


def test_a_reserve_cannot_inherit_a_place_with_nothing_left_to_ride(host):
    night = host.tourney(4, start=True, cap=3, format="round_robin")
    beats(night, 2, 3)
    beats(night, 2, 1)
    with refused(409, "Knight 2 has no bout left to ride"):
        upon(night, 2, "replace", reserve=night.ids[3], confirm=True)


@pytest.mark.parametrize("format", ["knockout", "double_elimination", "round_robin", "swiss"])
def test_a_late_arrival_takes_a_byes_place(host, format):
    night = host.tourney(3, start=True, format=format)
    live = night.call()
    night.enter("Knight 4", late=True)
    upon(night, 4, "seat")
    assert (pairs(night, "ready")[0][1], night.bout(live)) == (4, live)
    assert notices(night) == ["Knight 4 arrived late and joined the draw."]


def test_a_late_arrival_is_refused_when_no_bye_is_left(host):
    night = host.tourney(5, start=True, cap=4)
    with refused(409, "No bye is left"):
        upon(night, 5, "seat")


def test_taking_back_the_draw_lists_what_is_lost(host):
    night = host.tourney(4, start=True)
    beats(night, 1, 4)
    assert warning(night.do, "undraw") == [
        "The draw is thrown away.",
        "Knight 1 v Knight 4 (Semi-final) loses its result.",
    ]
    night.do("undraw", confirm=True)
    assert (night.facts()["phase"], night.bouts()) == ("pageant", [])
    night.do("start", seeding="entry")
    assert pairs(night, "ready") == [(1, 4), (2, 3)]


def test_an_undone_call_is_not_made_again_by_itself(host):
    night = host.tourney(4, start=True, auto_lists=1)
    night.on(bout := between(night, 1, 4), "undo")
    assert (pairs(night, "live"), pairs(night, "ready")) == ([(2, 3)], [(1, 4)])
    assert (night.call(bout)["state"], night.bout(bout)["paused"]) == ("live", False)


def test_reopening_a_bout_stands_down_one_just_called_for_its_knight(host, dice):
    night = host.tourney(3, start=True, format="round_robin", auto_lists=1)
    dice.load(6, 6, 1, 6)
    first = night.ride(night.bouts("live")[0])
    assert warning(night.on, first, "undo") == ["Knight 1 v Knight 2 (Round 2) is stopped."]
    night.on(first, "undo", confirm=True)
    assert pairs(night, "live") == [(2, 3)]


def test_a_bout_is_not_reopened_while_its_knight_is_in_the_middle_of_another(host, dice):
    night = host.tourney(3, start=True, format="round_robin")
    first = fell(night, dice, between(night, 2, 3))
    night.ride(night.call(), "dodge", "dodge")
    with refused(409, "Let Knight 1 v Knight 2 (Round 2) finish first"):
        night.on(first, "undo")


def test_undoing_a_ploy_that_the_herald_entered_keeps_the_pass_before_it(host, dice):
    night = host.tourney(2, start=True)
    dice.load(*A_BREAKS_A_LANCE)
    bout = night.ride(night.call())
    night.on(bout, "whisper", pass_=2, ploy="crest", jouster=bout["a"])
    night.on(bout, "undo", step=bout["step"])
    assert night.bout(bout) == bout | {"step": bout["step"] + 1}


def page(night, path=""):
    return browser(night.host).get(f"/t/{night.code}/{path}").text


def test_the_desk_says_that_an_undone_call_waits(host):
    night = host.tourney(4, start=True, auto_lists=1)
    night.on(between(night, 1, 4), "undo")
    assert "Its call was undone, so it waits for you" in page(night, "desk/")


def test_a_correction_stands_above_the_stage_until_play_moves_on(host):
    night = host.tourney(4, start=True)
    beats(night, 1, 4)
    assert "was awarded to" in page(night).partition('id="stage"')[0]
    night.call()
    assert "was awarded to" not in page(night).partition('id="stage"')[0]


def test_a_draw_that_was_taken_back_is_no_news_after_the_next(host):
    night = host.tourney(2, start=True)
    night.do("undraw", confirm=True)
    assert "The draw was taken back" in page(night)
    night.do("start")
    assert "The draw was taken back" not in page(night)
    assert "The draw was taken back" in page(night, "chronicle/")


def test_a_double_forfeit_in_a_table_puts_nobody_out(host):
    night = host.tourney(3, start=True, format="round_robin")
    night.on(night.bouts("ready")[0], "forfeit", loser="both")
    assert "takes the field, and neither wins." in page(night, "chronicle/")


def test_double_elimination_is_told_as_it_was_ridden(host):
    night, ridden = host.tourney(8, start=True, format="double_elimination"), []
    while ready := night.bouts("ready"):
        night.on(ready[-1], "result", winner=ready[-1]["a"])
        ridden.append(ready[-1]["id"])
    assert re.findall(r"/bouts/(\w+)/", page(night, "chronicle/")) == ridden


def test_namesakes_have_their_houses_wherever_the_host_must_tell_them_apart(host):
    night = host.tourney()
    for house in ("Red", "Blue"):
        night.enter("Kay", house=house)
    for path in ("cards/", "seeding/", f"knights/{night.ids[1]}/"):
        assert "Kay (Blue)" in page(night, path)
    for form in (page(night, "host/"), page(night, "champion/"), browser(host).get("/host/friendly/").text):
        assert re.search(r'name="(a\.)?house"', form)


def test_a_knight_with_no_phone_is_not_sent_to_fight_the_computer_in_chat(host):
    night = host.tourney(game="joust")
    night.enter("Kay", phoneless=True)
    night.enter("Tor", computer=True)
    night.do("start")
    night.call()
    assert "the computer cannot fight in chat" in page(night, "desk/")
