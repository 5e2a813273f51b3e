import re
from itertools import pairwise
from random import Random

import pytest

from tests.rules.riding import random_ride, random_setup, ride
from tilts.boards.games.die_labels import caption, purpose, stake, working
from tilts.rules.tilt import KEEP, SPEND
from tilts.voice.games.tilt import tell_last_pass, tell_passes, tell_tilt
from tilts.voice.people import Person
from tilts.voice.speaker import Speaker

NAMES = ("Aldric", "Brenna")
NIL = ("dodge", "dodge")
TOKEN = {"token": True}
SEEDS = range(15)
GENDERED = re.compile(r"\b(he|she|him|her|his|hers|himself|herself|man|woman)\b", re.I)


@pytest.fixture(scope="module")
def rides():
    chance = Random(2)
    return [random_ride(random_setup(chance), chance)[1] for _ in range(300)]


def tell_pass(tilt, index, names, seed):
    return tell_passes(Speaker({}, seed), tilt, [Person(name, name) for name in names])[index]


def test_the_last_pass_told_alone_has_the_words_that_it_has_in_the_whole_story(rides):
    knights = [Person(name, name) for name in NAMES]
    for seed, (*_, end) in enumerate(rides[:60]):
        assert tell_last_pass(Speaker({}, seed), end, knights) == tell_pass(end, -1, NAMES, seed)


def test_a_brief_fits_one_message_whatever_the_names(rides):
    for names in (NAMES, ("騎" * 60, "🐎" * 60)):
        for seed, (*_, end) in enumerate(rides):
            assert 0 < len(tell_pass(end, -1, names, seed).brief.encode()) <= 255


def test_what_was_said_stays_said_as_the_dice_arrive(rides):
    for seed, states in enumerate(rides):
        for tilt in states[1:]:
            index = len(tilt.passes) - 1
            told, in_the_end = tell_pass(tilt, index, NAMES, seed), tell_pass(states[-1], index, NAMES, seed)
            assert len(told.beats) == len(tilt.passes[index].rolls)
            assert in_the_end.text.startswith(told.text)
            assert bool(told.close) != tilt.mid_pass
            assert ("unhorsed" in told.text.lower()) == (tilt.by == "unhorsed")


def test_stories_are_brief_clean_and_end_with_the_result(rides):
    lengths = []
    for seed, (*_, end) in enumerate(rides):
        *passes, result = tell_tilt(end, NAMES, seed)
        assert len(passes) == len(end.passes)
        assert NAMES[end.winner] in result
        assert not re.search(r"[{}]|  |\.\.|None", " ".join(passes))
        assert not GENDERED.search(" ".join(passes))
        lengths += map(len, passes)
    assert sum(length < 450 for length in lengths) > 0.9 * len(lengths)


def test_every_die_and_offer_has_its_words(rides):
    for states in rides:
        for tilt, after in pairwise(states):
            assert bool(stake(tilt)) == bool(tilt.offer)
            if tilt.die:
                rolls = after.passes[-1].rolls
                assert purpose(tilt.die).startswith("to ")
                assert 1 <= len(caption(after, -1, len(rolls) - 1).split()) <= 4
                assert working(rolls[-1]).startswith(str(rolls[-1].face))


@pytest.mark.parametrize(
    ("tilt", "words"),
    [
        (ride(NIL), "dodge"),
        (ride(NIL, passes=1), "extra pass"),
        (ride(NIL, NIL, NIL, passes=1), "second extra pass"),
        (ride(*[NIL] * 4, 3, passes=1), "roll-off"),
        (ride(("crest", "shield"), 1, 6), "two lances to none"),
        (ride(("swipe", "dodge"), 1, SPEND, a=TOKEN).roll(1), "favour"),
    ],
)
def test_every_wording_keeps_the_fact(tilt, words):
    assert all(words in tell_pass(tilt, -1, NAMES, seed).text for seed in SEEDS)


@pytest.mark.parametrize(
    ("tilt", "captions"),
    [
        (ride(("helm", "helm"), 3, 3, 2, 5), ["Sets the mark", "Tied, roll again", "Sets the mark", "Strikes first"]),
        (ride(("helm", "helm"), 2, 5, SPEND, 1, a=TOKEN), ["Sets the mark", "Strikes first", "Strikes second"]),
        (ride(("shield", "crest"), 1, 5), ["Miss", "Crest struck"]),
        (ride(("shield", "helm"), 4, 4, 1, 6), ["Lance broken", "Wounded", "Reeling", "Unhorsed"]),
        (ride(("shield", "helm"), 4, 4, 1, KEEP, 6, b=TOKEN), ["Lance broken", "Wounded", "Reeling", "Slipping"]),
        (ride(("shield", "helm"), 4, 4, b={"wounds": 1}), ["Lance broken", "Last wound"]),
        (
            ride(("shield", "crest"), 4, 4, 4, 5, 1, lance_breaks_on="wound"),
            ["Hit", "Lance broken, wounded", "Keeps the saddle", "Hit", "Crest holds"],
        ),
    ],
)
def test_captions(tilt, captions):
    assert [caption(tilt, 0, place) for place in range(len(tilt.passes[0].rolls))] == captions


@pytest.mark.parametrize(
    ("tilt", "text"),
    [
        (ride(("swipe", "dodge"), 3), "3 +1 Swipe −2 Dodge = 2 against 4+"),
        (ride(("shield", "helm"), 5), "5 against 4+"),
        (ride(("shield", "dodge"), 1), "1 −2 Dodge = −1 against 4+"),
        (ride(("crest", "dodge"), 6, naturals=True), "6 −1 Crest −2 Dodge = 3 against 4+, but a natural 6 succeeds"),
        (
            ride(("shield", "helm"), 6, 6, 1, 4, b={"virtue": "horsemanship"}),
            "4, to be below Handling 4 +1 Horsemanship",
        ),
    ],
)
def test_working(tilt, text):
    assert working(tilt.passes[0].rolls[-1]) == text


@pytest.mark.parametrize(
    ("moves", "text"),
    [
        ([("dodge", "swipe"), 2], "Your 2 misses, and breaks no lance. A re-roll needs 5+."),
        ([("helm", "helm"), 6, 2], "Your 2 is below their 6, so you strike second. A re-roll needs 6 to tie."),
        (
            [("shield", "helm"), 6, 6, 2],
            "Your 2 loses the saddle, leaving only your one recovery, which needs 3 or less. A re-roll needs 4+.",
        ),
        (
            [("shield", "helm"), 6, 6, 2, KEEP, 5],
            "Your 5 leaves you unhorsed, and loses the tilt. A re-roll needs 3 or less.",
        ),
    ],
)
def test_stake(moves, text):
    assert stake(ride(*moves, b=TOKEN)) == text
