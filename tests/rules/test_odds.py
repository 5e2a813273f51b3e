from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from statistics import mean

import pytest

from tests.rules.riding import random_ride, random_setup, ride, setup_of
from tilts.rules import odds
from tilts.rules.games import begin
from tilts.rules.odds import known_pass_odds, known_win_chance, pass_odds, win_chance
from tilts.rules.sides import SIDES, Side

NIL = ("dodge", "dodge")
HALF = Fraction(1, 2)


@pytest.fixture(autouse=True)
def _nothing_known(monkeypatch):
    monkeypatch.setattr(odds, "_match_ups", {})


def unhurried(tilt):
    return win_chance(tilt, lambda: None)


def without_favours(setup):
    return setup | {letter: setup[letter] | {"token": False} for letter in "ab"}


def legal(tilt):
    return list(product(*map(tilt.ploys_open, SIDES)))


def throws(tilt):
    """The equally likely next states, face by face."""
    if tilt.die.is_roll_off:
        return [tilt.roll(a).roll(b) for a, b in product(range(1, 7), repeat=2) if a != b]
    return [tilt.roll(face) for face in range(1, 7)]


def brute_force(tilt, worth):
    """The mean of `worth`, which is None where play goes on. Nothing is set aside but the record of past dice."""

    @cache
    def expect(tilt):
        if (value := worth(tilt)) is not None:
            return Fraction(value)
        following = throws(tilt) if tilt.die else [tilt.reveal(ploys) for ploys in legal(tilt)]
        return sum(expect(forgetful(after)) for after in following) / len(following)

    def forgetful(tilt):
        blank = tilt.passes[0]._replace(ploys=NIL, before=None, rolls=())
        last = blank._replace(ploys=tilt.passes[-1].ploys) if tilt.die else blank
        return tilt._replace(passes=(*[blank] * (len(tilt.passes) - 1), last), roll_off=(0, 0))

    return expect(tilt)


def test_shield_against_helm_worked_by_hand():
    # a hits 1/2, wounds 1/2, unseats 1/2, and b fails to recover 1/2. Otherwise b strikes, wounding on 2/3.
    row = pass_odds(ride())["shield", "helm"]
    assert row.fells == (Fraction(1, 16), Fraction(15, 16) * Fraction(1, 12))
    assert row.lance == (HALF, Fraction(15, 32))


def test_more_values_worked_by_hand():
    table = pass_odds(ride())
    assert len(table) == 25
    assert table[NIL] == table["crest", "dodge"] == ((0, 0), (0, 0))
    assert table["crest", "crest"] == ((Fraction(1, 3),) * 2, (0, 0))
    assert table["swipe", "dodge"] == ((Fraction(1, 3), 0), (Fraction(1, 24), 0))
    assert table["shield", "shield"].lance == (Fraction(31, 64),) * 2
    assert pass_odds(ride(b={"wounds": 1}))["shield", "dodge"].fells == (Fraction(1, 12), 0)


def test_a_used_crest_is_left_out():
    tilt = ride(("crest", "dodge"), 1)
    assert list(pass_odds(tilt)) == legal(tilt)
    assert len(legal(tilt)) == 20


@pytest.mark.parametrize("seed", range(6))
def test_pass_odds_match_brute_force(seed):
    chance = Random(seed)
    _, states = random_ride(without_favours(random_setup(chance)), chance)
    tilt = chance.choice([state for state in states[:-1] if not state.mid_pass])
    for (ploys, row), side in product(pass_odds(tilt).items(), SIDES):

        def broke(end, side=side):
            return None if end.die else end.score[side] > tilt.score[side]

        def felled(end, side=side):
            return None if end.die else end.winner is side and end.by in ("unhorsed", "wounds")

        assert row.lance[side] == brute_force(tilt.reveal(ploys), broke)
        assert row.fells[side] == brute_force(tilt.reveal(ploys), felled)


@pytest.mark.parametrize(
    "tilt",
    [
        ride(a={"body": 2, "virtue": "ardour"}, b={"body": 1, "armour_save": 5}, passes=1),
        ride(NIL, NIL, a={"body": 5, "handling": 2}, b={"wounds": 3}, passes=1, lance_breaks_on="wound"),
        ride(("crest", "shield"), 1, 6, a={"body": 20}, b={"body": 9, "wounds": 1}, passes=2, naturals=True),
    ],
)
def test_the_win_chance_matches_brute_force(tilt):
    assert unhurried(tilt) == brute_force(tilt, lambda end: None if end.winner is None else end.winner is Side.A)


def test_the_win_chance_matches_a_simulation():
    setup, chance = setup_of({"body": 5, "virtue": "precision"}, {"body": 3, "handling": 2}), Random(1)
    won = mean(random_ride(setup, chance)[1][-1].winner is Side.A for _ in range(4000))
    assert won == pytest.approx(float(unhurried(begin(setup))), abs=0.022)  # three standard errors


def test_equal_knights_have_even_chances_whatever_their_favours():
    assert unhurried(ride(a={"token": True})) == HALF


@pytest.mark.parametrize("seed", range(8))
def test_one_run_makes_every_later_position_known(seed):
    chance = Random(seed)
    setup = random_setup(chance)
    assert known_win_chance(begin(setup)) is known_pass_odds(begin(setup)) is None
    unhurried(begin(setup))
    for _ in range(60):
        *states, end = random_ride(setup, chance)[1]
        assert all(0 <= known_win_chance(state) <= 1 and known_pass_odds(state) for state in states)
        assert (known_win_chance(end), known_pass_odds(end)) == (end.winner is Side.A, {})


def test_a_pass_being_ridden_gives_nothing_away():
    falling = ride(NIL, ("shield", "crest"), 6, 6, 1)
    assert (unhurried(falling), pass_odds(falling)) == (HALF, pass_odds(ride(NIL)))


def test_an_abandoned_run_leaves_nothing_false_behind():
    breaths = []
    tilt = ride(b={"body": 3})
    expected = win_chance(tilt, lambda: breaths.append(None))
    odds._match_ups.clear()
    del breaths[len(breaths) // 2 :]
    with pytest.raises(IndexError):
        win_chance(tilt, breaths.pop)
    assert known_win_chance(tilt) is None
    assert unhurried(tilt) == expected


@pytest.mark.parametrize(("bound", "size"), [("MATCH_UPS", 2), ("POSITIONS", 1)])
def test_the_oldest_match_up_makes_room(monkeypatch, bound, size):
    monkeypatch.setattr(odds, bound, size)
    oldest, middle, newest = (ride(b={"body": body}, passes=1) for body in (1, 2, 3))
    for tilt in (oldest, middle, newest):
        unhurried(tilt)
    assert known_win_chance(oldest) is None
    assert known_win_chance(newest) is not None
