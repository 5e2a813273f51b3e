"""Every sentence about a tilt is checked against all that the resolver can do from there, favours included."""

import random
import re
from itertools import product

import pytest

from tests.rules.riding import random_ride, random_setup, ride
from tilts.boards.games import situation
from tilts.rules import odds
from tilts.rules.dice import FACES
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import Ending

NUMBERS = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
FELLINGS = (Ending.UNHORSED, Ending.WOUNDS)
SENTENCE = re.compile(
    r"(?:Level|(?P<lead>\w+) lances? (?P<way>ahead|behind)) "
    r"(?:with (?P<left>\w+) passes to ride|on the (?P<last>last) pass|in an extra pass)(?:: (?P<upshot>[^.]+))?\."
    r"(?P<roll_off> Still level, it goes to a roll-off\.)?(?: One wound fells (?P<frail>[^.]+)\.)?"
)
# Who is spoken of (0 is the reader), and the only ways in which they can win in this pass.
WAYS_TO_WIN = {
    "only the Crest, or felling them, wins outright": (0, {"crest", "felling"}),
    "only the Crest wins outright": (0, {"crest"}),
    "only felling them wins outright": (0, {"felling"}),
    "you cannot win outright": (0, set()),
    "only their Crest, or a fall, beats you outright": (1, {"crest", "felling"}),
    "only their Crest beats you outright": (1, {"crest"}),
    "only a fall beats you outright": (1, {"felling"}),
    "you cannot lose outright": (1, set()),
}
OUT_OF_REACH = {"you cannot catch them on lances": 0, "they cannot catch you on lances": 1}
LEVEL = "more lances, or a felling, wins"


def number(word):
    return int(word) if word.isdigit() else NUMBERS.index(word.lower())


def ends_of_pass(tilt):
    """A re-roll is always taken: it can fail again, so keeping it adds nothing."""
    if tilt.offer:
        yield from ends_of_pass(tilt.answer(spend=not tilt.offer.die.is_roll_off))
    elif tilt.die is None or tilt.die.purpose == "decider":
        yield tilt
    elif tilt.die.is_roll_off:
        yield from ends_of_pass(tilt.roll(6).roll(1))
        yield from ends_of_pass(tilt.roll(1).roll(6))
    else:
        for face in {face in tilt.die.good: face for face in FACES}.values():
            yield from ends_of_pass(tilt.roll(face))


def futures(tilt):
    pairs = product(tilt.ploys_open(Side.A), tilt.ploys_open(Side.B))
    return [end for ploys in pairs for end in ends_of_pass(tilt.reveal(ploys))]


def way_of_winning(end):
    if end.by in FELLINGS:
        return "felling"
    return "crest" if end.passes[-1].ploys[end.winner] is Ploy.CREST else "lances"


def check(words, tilt, side, ends):
    said = SENTENCE.fullmatch(words)
    assert said, words
    both = (side, side.other)
    lead = number(said["lead"] or "no") * (-1 if said["way"] == "behind" else 1)
    assert lead == tilt.score[side] - tilt.score[side.other]
    left = tilt.rules.passes - len(tilt.passes)
    assert max(left, 0) == (number(said["left"]) if said["left"] else int(bool(said["last"])))

    upshot = said["upshot"]
    if upshot in WAYS_TO_WIN:
        who, ways = WAYS_TO_WIN[upshot]
        assert {way_of_winning(end) for end in ends if end.winner is both[who]} == ways
    elif upshot in OUT_OF_REACH:
        trailing = both[OUT_OF_REACH[upshot]]
        best = sorted((ploy.lances for ploy in tilt.ploys_open(trailing)), reverse=True)[0] + left - 1
        assert tilt.score[trailing] + best < tilt.score[trailing.other]
    elif upshot:
        assert upshot == LEVEL
        for end in ends:
            if end.by not in FELLINGS:
                a, b = end.score
                assert end.winner is (None if a == b else Side(b > a))

    assert bool(said["roll_off"]) == (tilt.number == tilt.rules.passes + 3)
    if said["roll_off"]:
        assert all(end.die.purpose == "decider" for end in ends if end.winner is None)
    for frail in {None: (), "you": both[:1], "them": both[1:], "either of you": both}[said["frail"]]:
        wounded = [end for end in ends if end.riders[frail].wounds < tilt.riders[frail].wounds]
        assert wounded
        assert all(end.winner is frail.other for end in wounded)
    return upshot


def test_every_sentence_is_true_under_every_house_rule():
    heard = set()
    for seed in range(120):
        chance = random.Random(seed)
        _, states = random_ride(random_setup(chance, most_passes=chance.choice([2, 3, 9])), chance)
        between = [tilt for tilt in states if not tilt.mid_pass and tilt.winner is None]
        for tilt in between[-2:]:
            ends = futures(tilt)
            for side, table in product(SIDES, (odds.pass_odds(tilt), None)):
                heard.add(check(situation.of_tilt(tilt, side, table), tilt, side, ends))
    assert heard >= {*WAYS_TO_WIN, LEVEL, None}


def test_a_lead_is_out_of_reach_only_once_the_crest_could_not_close_it():
    for lances, crest in product(range(6), (True, False)):
        tilt = ride(("dodge", "dodge"), passes=4)
        a, b = tilt.riders
        tilt = tilt._replace(riders=(a._replace(crest=crest), b._replace(lances=lances)))
        for side in SIDES:
            upshot = check(situation.of_tilt(tilt, side, None), tilt, side, [])
            assert (upshot in OUT_OF_REACH) == (lances > 3 + crest)


def test_one_lance_behind_an_opponent_who_cannot_be_hurt():
    tilt = ride(("dodge", "swipe"), 6, 1, b={"body": 20}, passes=2)
    words = situation.of_tilt(tilt, Side.A, odds.pass_odds(tilt))
    assert words == "One lance behind on the last pass: only the Crest wins outright."


@pytest.mark.parametrize(
    ("score", "words"),
    [
        ((2, 2), "The next point wins."),
        ((1, 1), "You each need two points to win."),
        ((2, 0), "You need three points to win, and they need one point."),
    ],
)
def test_a_typed_game_counts_the_points_still_needed(score, words):
    assert situation.of_points(score, 3, Side.B) == words
