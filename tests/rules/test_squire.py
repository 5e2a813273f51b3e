from collections import Counter
from random import Random
from statistics import mean

import pytest

from tilts.rules import joust, swordplay
from tilts.rules.games import begin, replay
from tilts.rules.joust import Joust
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.squire import choose_ploy, joust_delay, joust_line, ploy_delay, swordplay_delay, swordplay_line
from tilts.rules.typed import JUDGE

TILT = {"game": "tilt", "a": {"body": 4, "handling": 4}, "b": {"body": 4, "handling": 4, "token": True}}
A_LEADS_INTO_THE_LAST = [("crest", "dodge"), 1, ("swipe", "dodge"), 6, 1]
JUDGES_PAUSE = 3
TYPED = pytest.mark.parametrize("game", ["joust", "swordplay"])
INPUTS = pytest.mark.parametrize("tapping", [False, True])


def squire(state, side, chance, tapping):
    """A player gives the seconds until its next line, and a way to ask for that line when they have passed."""
    if isinstance(state, Joust):
        return joust_delay(chance, tapping=tapping), lambda now, seen: joust_line(now, side, chance, tapping=tapping)
    seconds = swordplay_delay(state, chance, tapping=tapping)
    return seconds, lambda now, seen: swordplay_line(now, chance, tapping=tapping)


def fair_typist(state, side, chance, tapping):
    """Fifty words a minute, one line in 25 spoiled, and blind to whatever lands in the last half second."""
    if isinstance(state, Joust):
        seconds = 1.1 if tapping else 1.8

        def intended(seen):
            own, other = seen.riders[side], seen.riders[side.other]
            words = joust.STANCES + joust.ATTACKS if not (own.stance and other.unanswered) else joust.DEFENCES
            return chance.choice([word for word in words if not joust.fault(word, own, other)])
    else:
        line = chance.choice(sorted(state.right_lines, key=len)[: 1 if state.attack else 4])
        seconds = 2.1 if tapping else 0.8 + 0.24 * len(line)

        def intended(seen):
            return line

    return seconds * chance.uniform(0.7, 1.3), lambda now, seen: "oops" if chance.random() < 0.04 else intended(seen)


def exchange_of_joust(state, players, chance, tapping):
    state = state.play((JUDGE, joust.CALL))
    now, history = 0, [(-1, state)]
    plans = [players[side](state, side, chance, tapping) for side in SIDES]
    due = [seconds for seconds, _ in plans]
    while True:
        side = Side(due[1] < due[0])
        now = due[side]
        seen = [past for at, past in history if at <= now - 0.5][-1]
        state = state.play((side.letter, plans[side][1](state, seen)))
        if state.riders is None:
            return state, now + JUDGES_PAUSE
        history.append((now, state))
        plans[side] = players[side](state, side, chance, tapping)
        due[side] = now + plans[side][0]


def line_of_swordplay(state, players, chance, tapping):
    seconds, line = players[state.turn](state, state.turn, chance, tapping)
    if seconds > (allowed := state.seconds(tapping=tapping)):
        return state.play((JUDGE, swordplay.TIME)), allowed
    return state.play((state.turn.letter, line(state, state))), seconds


def fight(game, players, seed, tapping):
    state, chance, clock = begin({"game": game}), Random(seed), 0
    step = exchange_of_joust if game == "joust" else line_of_swordplay
    while state.tally.winner is None:
        state, seconds = step(state, players, chance, tapping)
        clock += seconds
    return state.tally, clock


@TYPED
@INPUTS
def test_two_squires_finish_in_a_watchable_time(game, tapping):
    clocks = [fight(game, (squire, squire), seed, tapping)[1] for seed in range(100)]
    assert 20 < mean(clocks) < 200
    assert max(clocks) < 360


@TYPED
@INPUTS
def test_a_fair_typist_wins_about_half(game, tapping):
    as_a = sum(fight(game, (fair_typist, squire), seed, tapping)[0].winner is Side.A for seed in range(150))
    as_b = sum(fight(game, (squire, fair_typist), seed, tapping)[0].winner is Side.B for seed in range(150, 300))
    assert 0.4 < (as_a + as_b) / 300 < 0.62


@pytest.mark.parametrize(
    ("game", "reasons"), [("joust", {"typo", "clash", "repeat"}), ("swordplay", {"wrong", "time"})]
)
def test_it_errs_in_several_ways(game, reasons):
    tallies = [fight(game, (squire, squire), seed, False)[0] for seed in range(100)]
    assert {point.reason for tally in tallies for point in tally.points} >= reasons


def test_it_cannot_misspell_what_it_taps():
    state, chance = replay({"game": "joust"}, [(JUDGE, joust.CALL)]), Random(1)
    assert {joust_line(state, Side.A, chance, tapping=True) for _ in range(300)} == set(joust.STANCES)


def test_it_mostly_answers_rightly_and_uses_counters():
    opening = [(who, line) for line in swordplay.OPENING for who in "ab"]
    state, chance = replay({"game": "swordplay"}, [*opening, ("a", "LUNGES Upper Body")]), Random(1)
    lines = Counter(swordplay_line(state, chance, tapping=False) for _ in range(500))
    assert all(lines[line] > 100 for line in state.right_lines)
    assert 450 < sum(lines[line] for line in state.right_lines) < 500


def test_two_squires_ride_a_tilt_with_every_ploy_and_no_illegal_one():
    chance, ridden = Random(1), set()
    for _ in range(100):
        tilt, clock = begin(TILT), 0
        while tilt.winner is None:
            if tilt.die:
                tilt = tilt.roll(chance.randint(1, 6))
                continue
            clock += max(ploy_delay(chance) for _ in SIDES)
            if tilt.offer:
                tilt = tilt.answer(spend=True)
            else:
                tilt = tilt.reveal(tuple(choose_ploy(tilt, side, chance) for side in SIDES))
        assert clock < 30
        ridden.update(ploy for each in tilt.passes for ploy in each.ploys)
    assert ridden == set(Ploy)


def test_in_the_last_pass_it_guards_a_lead_and_chases_a_deficit():
    tilt, chance = replay(TILT, A_LEADS_INTO_THE_LAST), Random(1)
    ahead, behind = (Counter(choose_ploy(tilt, side, chance) for _ in range(300)) for side in SIDES)
    assert ahead.most_common(1)[0][0] is Ploy.DODGE
    assert behind.most_common(1)[0][0] is Ploy.CREST
    assert behind[Ploy.DODGE] == ahead[Ploy.CREST] == 0
