import json
from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest

from tests.rules.riding import random_ride, random_setup, ride, setup_of
from tilts.refusals import Illegal
from tilts.rules import games
from tilts.rules.dice import Purpose
from tilts.rules.knights import Knight, Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import KEEP, SPEND, Ending

NIL = ("dodge", "dodge")
TOKEN = {"token": True}
DEVOTED = {"token": True, "virtue": "devotion"}


@pytest.fixture(scope="module")
def rides():
    chance = Random(1)
    setups = [random_setup(chance) for _ in range(800)]
    return [(setup, *random_ride(setup, chance)) for setup in setups]


def rolls_of(tilt, side, purpose=None):
    rolls = [roll for each in tilt.passes for roll in each.rolls]
    return [roll for roll in rolls if roll.die.side is side and purpose in (None, roll.die.purpose)]


def successes(each, side, purpose):
    return sum(roll.success for roll in each.rolls if (roll.die.side, roll.die.purpose) == (side, purpose))


def waits_for(tilt):
    return tilt.die.side.letter, tilt.die.purpose


def test_every_tilt_ends_and_for_the_reason_given(rides):
    for _, _, (*_, end) in rides:
        won, lost = end.riders[end.winner], end.riders[end.winner.other]
        assert not end.mid_pass
        assert won.wounds > 0
        assert len(end.passes) <= end.rules.passes + 3
        assert {
            Ending.UNHORSED: not lost.recovery,
            Ending.WOUNDS: lost.wounds == 0,
            Ending.LANCES: won.lances > lost.lances and len(end.passes) >= end.rules.passes,
            Ending.ROLL_OFF: won.lances == lost.lances and len(end.passes) == end.rules.passes + 3,
        }[end.by]
    assert {states[-1].by for _, _, states in rides} == set(Ending)


def test_a_tilt_waits_for_one_thing_and_nothing_spent_comes_back(rides):
    for _, _, states in rides:
        for before, after in pairwise(states):
            assert not (after.die and after.offer)
            for old, new in zip(before.riders, after.riders, strict=True):
                assert 0 <= new.wounds <= old.wounds
                assert 0 <= new.rerolls <= old.rerolls
                assert (old.lances <= new.lances, old.crest >= new.crest, old.recovery >= new.recovery) == (True,) * 3


def test_lances_and_wounds_are_what_the_dice_show(rides):
    for _, _, (start, *_, end) in rides:
        for side in SIDES:
            worth = [2 if each.ploys[side] is Ploy.CREST else 1 for each in end.passes]
            broken = [successes(each, side, Purpose(end.rules.lance_breaks_on)) for each in end.passes]
            dealt = sum(successes(each, side, Purpose.WOUND) for each in end.passes if each.ploys[side] != "crest")
            fall = end.by is Ending.UNHORSED and end.winner is side
            assert max(broken) <= 1
            assert end.score[side] == sum(count * each for count, each in zip(broken, worth, strict=True))
            assert end.riders[side.other].wounds == start.riders[side.other].wounds - dealt - fall


def test_crest_and_recovery_come_once(rides):
    for _, _, (*_, end) in rides:
        for side in SIDES:
            recoveries = [roll for roll in rolls_of(end, side, Purpose.RECOVERY) if not roll.die.again]
            assert sum(each.ploys[side] is Ploy.CREST for each in end.passes) == (not end.riders[side].crest)
            assert len(recoveries) == (not end.riders[side].recovery)


def test_a_re_roll_is_paid_for_and_repeats_ones_own_failed_die(rides):
    for _, _, (start, *_, end) in rides:
        for side in SIDES:
            rolls = rolls_of(end, side)
            repeated = [(first, second) for first, second in pairwise(rolls) if second.die.again]
            assert len(repeated) == start.riders[side].rerolls - end.riders[side].rerolls
            for first, second in repeated:
                assert not first.success
                assert first.die == second.die._replace(again=False)
                assert first.die.good or first.die.is_roll_off


def test_a_sheet_and_the_stages_agree_with_the_moves(rides):
    for setup, moves, states in rides:
        end, sheet = states[-1], json.loads(json.dumps(games.sheet(setup, moves)))
        assert games.replay(setup, json.loads(json.dumps(moves))) == end
        assert games.GAMES["tilt"].result(end) == (end.winner, end.by, end.score)
        for index, (cut, written, each) in enumerate(
            zip(games.starts(setup, moves), sheet["passes"], end.passes, strict=True)
        ):
            assert (states[cut].riders, states[cut].number) == (each.before, index + 1)
            assert tuple(written["ploys"]) == each.ploys
            assert [die for die in written["dice"] if die != SPEND] == [roll.face for roll in each.rolls]
            assert Counter(written["dice"])[SPEND] == sum(roll.die.again for roll in each.rolls)


def test_a_pass_still_being_ridden_is_left_off_the_sheet():
    assert games.sheet(setup_of(), [NIL, ("shield", "helm"), 6])["passes"] == [{"ploys": list(NIL), "dice": []}]


@pytest.mark.parametrize(("earlier", "later"), list(combinations(Ploy, 2)))
def test_ploys_resolve_in_order(earlier, later):
    assert waits_for(ride((earlier, later))) == ("a", "hit")
    assert waits_for(ride((later, earlier))) == ("b", "hit")


def test_modifiers_add_up():
    assert ride(("swipe", "dodge"), a={"virtue": "ardour"}, b={"armour_save": 3}).die.good == (3, 4, 5, 6)


def test_a_die_that_cannot_succeed_is_rolled_but_no_re_roll_is_offered():
    assert ride(("crest", "dodge"), a=TOKEN).die.good == ()
    assert not ride(("crest", "dodge"), 6, a=TOKEN).mid_pass


@pytest.mark.parametrize(("body", "ploy", "good"), [(7, "shield", ()), (7, "helm", (6,)), (8, "helm", ())])
def test_a_great_body_is_wounded_only_by_helm_or_never(body, ploy, good):
    assert ride((ploy, "dodge"), 6, b={"body": body}).die.good == good
    assert Knight(body, 4).cautions


def test_naturals_apply_to_hit_and_wound_only():
    assert ride(("swipe", "dodge"), 6, b={"body": 20}, naturals=True).die.good == (6,)
    assert ride(("helm", "dodge"), 6, b={"body": 2}, naturals=True).die.good == (2, 3, 4, 5, 6)
    assert ride(("shield", "swipe"), 1, a={"armour_save": 2}, naturals=True).die.good == (2, 3, 4, 5, 6)
    assert ride(("helm", "dodge"), 6, 6, 1, b={"handling": 7}, naturals=True).die.good == (1, 2, 3, 4, 5, 6)


def test_a_missed_crest_is_used_up_even_for_extra_passes():
    tilt = ride(("crest", "dodge"), 1, passes=1)
    assert tilt.ploys_open(Side.A) == ("shield", "helm", "swipe", "dodge")
    with pytest.raises(Illegal, match="only once"):
        tilt.play(("crest", "dodge"))


def test_recovery_is_not_refreshed_for_extra_passes():
    tilt = ride(("shield", "helm"), 6, 6, 1, 1, 6, 1, ("shield", "helm"), 6, 6, 1, passes=1)
    assert (tilt.winner, tilt.by) == (Side.A, "unhorsed")


def test_saddle_and_recovery_dice_are_the_wounded_knights_own():
    assert waits_for(ride(("shield", "helm"), 6, 6)) == ("b", "saddle")
    assert waits_for(ride(("shield", "helm"), 6, 6, 3, a=TOKEN)) == ("b", "recovery")


def test_a_recovery_is_attempted_even_when_hopeless():
    tilt = ride(("shield", "helm"), 6, 6, 1, KEEP, b={"handling": 1, **TOKEN})
    assert waits_for(tilt) == ("b", "recovery")
    assert tilt.roll(1).by == "unhorsed"


def test_a_token_re_rolls_a_wound_and_a_recovery():
    tilt = ride(("shield", "dodge"), 6, 1, SPEND, 6, 1, KEEP, 4, SPEND, 3, a=TOKEN, b=TOKEN)
    assert (tilt.winner, tilt.number, tilt.riders[1].wounds) == (None, 2, 3)


def test_a_fall_that_takes_the_last_wound_is_an_unhorsing():
    tilt = ride(("shield", "helm"), 6, 6, 1, 6, b={"body": 2})
    assert (tilt.by, tilt.riders[1].wounds) == ("unhorsed", 0)


def test_a_declined_re_roll_is_kept_for_later():
    assert ride(("shield", "dodge"), 1, KEEP, ("shield", "dodge"), 2, a=TOKEN).offer.face == 2


def test_devotion_never_re_rolls_one_die_twice_and_needs_a_token():
    tilt = ride(("shield", "dodge"), 1, SPEND, 1, a=DEVOTED)
    assert (tilt.mid_pass, tilt.riders[0].rerolls) == (False, 1)
    assert not ride(("shield", "dodge"), 1, a={"virtue": "devotion"}).mid_pass


def test_one_token_at_most_is_spent_on_a_pair_of_roll_off_dice():
    assert waits_for(ride(("helm", "helm"), 2, 3, SPEND, 6, a=TOKEN, b=TOKEN)) == ("a", "hit")
    assert waits_for(ride(("helm", "helm"), 2, 3, SPEND, 1, a=DEVOTED)) == ("b", "hit")


def test_a_fresh_pair_after_a_tie_may_have_its_own_token():
    assert ride(("helm", "helm"), 2, 3, SPEND, 3, 5, 1, a=TOKEN, b=TOKEN).offer.die.side is Side.B


def test_a_lead_that_cannot_be_caught_is_still_ridden_out():
    tilt = ride(("crest", "shield"), 1, 6, ("swipe", "crest"), 1, 6, 1)
    assert (tilt.score, tilt.winner, tilt.number) == ((3, 0), None, 3)


@pytest.mark.parametrize("passes", [1, 3, 9])
def test_three_level_extra_passes_bring_the_roll_off_whatever_the_passes(passes):
    assert not ride(*[NIL] * (passes + 2), passes=passes).mid_pass
    tilt = ride(*[NIL] * (passes + 3), 4, 4, 2, 5, passes=passes)
    assert (tilt.winner, tilt.by) == (Side.B, "roll_off")


def test_a_token_may_turn_the_deciding_roll_off():
    assert ride(*[NIL] * 4, 2, 5, SPEND, 6, a=TOKEN, passes=1).winner is Side.A


@pytest.mark.parametrize(("face", "score"), [(3, (0, 0)), (4, (2, 0))])
def test_where_lances_break_on_a_wound_crest_makes_that_roll_without_injury(face, score):
    tilt = ride(("crest", "shield"), 1, 5, face, lance_breaks_on="wound")
    assert (tilt.score, tilt.riders[1].wounds, tilt.mid_pass) == (score, 4, False)


@pytest.mark.parametrize(
    ("moves", "why"),
    [
        ([3], "No die"),
        ([SPEND], "No re-roll"),
        ([("shield", "helm"), 7], "1 to 6"),
        ([("shield", "helm"), NIL], "still being ridden"),
        ([("shield", "helm"), 6, 6, 1, 6, NIL], "already over"),
    ],
)
def test_a_move_out_of_its_time_is_refused(moves, why):
    with pytest.raises(Illegal, match=why):
        ride(*moves)
