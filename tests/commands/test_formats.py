from collections import Counter

import pytest

from tests.commands.lists import (
    A_BREAKS_A_LANCE,
    B_BREAKS_A_LANCE,
    beats,
    between,
    notices,
    pairs,
    refused,
    seed,
    upon,
    warning,
)

FORMATS = ["knockout", "double_elimination", "round_robin", "swiss"]


def test_a_knockout_of_five_lists_four_bouts_and_no_byes(host):
    night = host.tourney(5, start=True)
    assert (pairs(night), pairs(night, "ready")) == ([(4, 5), (1, None), (2, 3), (None, None)], [(4, 5), (2, 3)])
    night.rule_out()
    assert [(bout["round"], seed(night, bout["winner"])) for bout in night.bouts()] == [(1, 4), (2, 1), (2, 2), (3, 1)]


@pytest.mark.parametrize(
    "first_round",
    [
        [(1, 8), (4, 5), (2, 7), (3, 6)],
        [(1, 16), (8, 9), (4, 13), (5, 12), (2, 15), (7, 10), (3, 14), (6, 11)],
    ],
)
def test_the_best_seeds_meet_last(host, first_round):
    assert pairs(host.tourney(2 * len(first_round), start=True), round=1) == first_round


def test_seeding_by_hand_must_name_everyone_once(host):
    night = host.tourney(4)
    with refused(422, "must name every knight"):
        night.do("start", seeding="hand", order=night.ids[:3] + night.ids[:1])
    night.do("start", seeding="hand", order=night.ids[::-1])
    assert pairs(night, "ready") == [(4, 1), (3, 2)]
    with refused(409, "already been made"):
        night.do("start")


def test_the_beaten_semi_finalists_ride_for_third_place(host):
    night = host.tourney(4, start=True, third_place=True)
    night.rule_out()
    assert pairs(night, section="third") == [(4, 3)]
    with refused(409, "That would undo play"):
        night.do("settings", third_place=False)


@pytest.mark.parametrize(("size", "bouts"), [(2, 2), (3, 4), (5, 8), (6, 10)])
def test_double_elimination_ends_when_all_but_one_have_lost_twice(host, size, bouts):
    night = host.tourney(size, start=True, format="double_elimination")
    night.rule_out()
    assert (len(night.bouts()), len(night.bouts("done")), night.facts()["champion"]) == (bouts, bouts, night.ids[0])


def test_an_unbeaten_finalist_who_loses_rides_again(host):
    night = host.tourney(2, start=True, format="double_elimination")
    night.on(night.bouts("ready")[0], "result", winner=night.ids[0])
    beats(night, 2, 1)
    assert ([bout["title"] for bout in night.bouts("ready")], night.facts()["champion"]) == (["Deciding final"], None)
    beats(night, 2, 1)
    assert (len(night.bouts()), night.facts()["champion"]) == (3, night.ids[1])


def test_the_losers_bracket_puts_off_rematches(host):
    night = host.tourney(8, start=True, format="double_elimination")
    night.rule_out()
    assert sorted(pairs(night, title="Losers' round 2")) == [(3, 5), (4, 6)]


def test_a_swiss_of_five_gives_three_different_byes_and_no_rematch(host):
    night = host.tourney(5, start=True, format="swiss")
    night.rule_out()
    assert [bout["round"] for bout in night.bouts()] == [1, 1, 2, 2, 3, 3]
    assert len({frozenset(pair) for pair in pairs(night)}) == 6
    assert sorted(row["byes"] for row in night.facts()["standings"]) == [0, 0, 1, 1, 1]


def test_leaving_a_swiss_and_rejoining_earns_nothing(host):
    night = host.tourney(5, start=True, format="swiss")
    leaver = pairs(night)[0][1]
    upon(night, leaver, "withdraw")
    night.on(bout := night.bouts("ready")[0], "result", winner=bout["a"])
    night.call()
    second_round = night.bouts("live") + night.bouts("ready")
    upon(night, leaver, "reinstate")
    assert night.bouts("live") + night.bouts("ready") == second_round
    for bout in second_round:
        night.on(bout, "result", winner=bout["a"])
    (row,) = (row for row in night.facts()["standings"] if seed(night, row["jouster"]) == leaver)
    assert (row["wins"], row["byes"]) == (0, 0)
    assert any(leaver in pair for pair in pairs(night, "ready"))


@pytest.fixture
def swiss_in_round_two(host):
    night = host.tourney(4, start=True, format="swiss")
    beats(night, 1, 3)
    beats(night, 2, 4)
    return night


def test_a_swiss_round_is_paired_afresh_only_after_a_warning(swiss_in_round_two):
    night, first = swiss_in_round_two, between(swiss_in_round_two, 1, 3)
    assert warning(night.on, first, "reverse")[1:] == ["Round 2 is paired afresh."]
    assert pairs(night, "ready") == [(1, 2), (3, 4)]
    night.on(first, "reverse", confirm=True)
    assert {frozenset(pair) for pair in pairs(night, "ready")} == {frozenset((2, 3)), frozenset((1, 4))}


def test_a_swiss_round_stands_once_a_bout_of_it_is_called(swiss_in_round_two):
    night = swiss_in_round_two
    night.call()
    night.on(between(night, 1, 3), "reverse", confirm=True)
    assert pairs(night, round=2) == [(1, 2), (3, 4)]


def test_undoing_a_call_leaves_its_swiss_round_as_it_was(swiss_in_round_two):
    night, paired = swiss_in_round_two, swiss_in_round_two.bouts()
    night.on(night.call(), "undo")
    assert night.bouts() == paired


def test_a_round_robin_has_everyone_meet_once_and_nobody_ready_twice(host):
    night = host.tourney(5, start=True, format="round_robin")
    assert set(Counter(knight for pair in pairs(night, "ready") for knight in pair).values()) == {1}
    night.rule_out()
    assert len({frozenset(pair) for pair in pairs(night, "done")}) == len(night.bouts()) == 10
    assert [row["wins"] for row in night.facts()["standings"]] == [4, 3, 2, 1, 0]


def ride_in_a_circle(night, dice):
    """1 beats 2, 2 beats 3 and 3 beats 1, all by two lances to one."""
    while night.bouts("ready"):
        bout = night.call()
        a_wins = (seed(night, bout["b"]) - seed(night, bout["a"])) % 3 == 1
        for faces in (A_BREAKS_A_LANCE, B_BREAKS_A_LANCE, A_BREAKS_A_LANCE if a_wins else B_BREAKS_A_LANCE):
            dice.load(*faces)
            night.ride(bout)


@pytest.fixture
def tied(host, dice):
    night = host.tourney(3, start=True, format="round_robin")
    ride_in_a_circle(night, dice)
    return night


def test_a_tie_that_survives_a_ride_off_goes_to_a_logged_drawing_of_lots(tied, dice, monkeypatch):
    tied.do("break-tie", by="ride_off")
    with refused(409, "no tie to break"):
        tied.do("break-tie", by="ride_off")
    ride_in_a_circle(tied, dice)
    assert (tied.facts()["champion"], tied.facts()["tied"], len(tied.bouts())) == (None, tied.ids, 6)
    monkeypatch.setattr(dice, "choice", max)
    tied.do("break-tie", by="lots")
    assert tied.facts()["champion"] == tied.ids[2]
    assert notices(tied)[-1] == "Level for first: Knight 1, Knight 2, Knight 3. Lots were drawn, and fell to Knight 3."


def test_withdrawing_from_a_ride_off_wipes_none_of_it(tied):
    tied.do("break-tie", by="ride_off")
    beats(tied, 2, 3)
    upon(tied, 3, "withdraw")
    assert [bout["by"] for bout in tied.bouts() if bout["section"] == "ride_off"] == ["ruling", None, "walkover"]
    beats(tied, 2, 1)
    assert tied.facts()["champion"] == tied.ids[1]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("rulings", [0, 2])
def test_a_withdrawn_favourite_wins_nothing_more_and_earlier_results_stand(host, format, rulings):
    night = host.tourney(5, start=True, format=format)
    for _ in range(rulings):
        bout = night.bouts("ready")[0]
        night.on(bout, "result", winner=min(bout["a"], bout["b"], key=night.ids.index))
    earlier = night.bouts("done")
    upon(night, 1, "withdraw")
    night.rule_out()
    if night.facts()["tied"]:
        night.do("break-tie", by="lots")
    later = [bout for bout in night.bouts() if bout not in earlier]
    assert len(later) == len(night.bouts("done")) - len(earlier)
    assert night.ids[0] not in [bout["winner"] for bout in later]
    assert night.facts()["champion"] in night.ids[1:]


@pytest.mark.parametrize("format", FORMATS)
def test_the_last_knight_left_is_champion_though_a_melee_is_due(host, format):
    night = host.tourney(4, start=True, format=format, melee="swordplay")
    for number in (1, 2, 4):
        upon(night, number, "withdraw")
    assert (night.facts()["champion"], night.facts()["phase"]) == (night.ids[2], "melee")
    assert night.bouts() == night.bouts("done")


@pytest.mark.parametrize("format", FORMATS)
def test_a_champion_who_goes_home_is_still_champion(host, format):
    night = host.tourney(4, start=True, format=format)
    night.rule_out()
    upon(night, 1, "withdraw")
    assert (night.facts()["champion"], night.facts()["phase"]) == (night.ids[0], "done")


def test_disqualifying_the_winner_of_a_table_warns_that_the_title_moves(host):
    night = host.tourney(3, start=True, format="round_robin")
    night.rule_out()
    assert warning(upon, night, 1, "disqualify") == ["Knight 1 is no longer champion.", "Knight 2 is champion."]
    upon(night, 1, "disqualify", confirm=True)
    assert night.facts()["champion"] == night.ids[1]
    with refused(409, "already left"):
        upon(night, 1, "withdraw")
