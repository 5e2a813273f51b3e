import re
from itertools import pairwise
from random import Random

import pytest

from tests.rules.riding import random_ride, random_setup, ride
from tilts.boards import prose
from tilts.boards.prose import caption, purpose, stake, tell_pass, tell_tilt, working
from tilts.rules.knights import Virtue
from tilts.rules.tilt import KEEP, SPEND
from tilts.rules.typed import REASONS

NAMES = ("Aldric", "Brenna")
NIL = ("dodge", "dodge")
TOKEN = {"token": True}
SEEDS = range(15)
ENDINGS = ("unhorsed", "wounds", "lances", "roll_off", "points", "ruling", "walkover", "forfeit", "elsewhere")
GENDERED = re.compile(r"\b(he|she|him|her|his|hers|himself|herself|man|woman)\b", re.I)


@pytest.fixture(scope="module")
def rides():
    chance = Random(2)
    return [random_ride(random_setup(chance), chance)[1] for _ in range(300)]


def ceremonies(a, b):
    """Each kind of proclamation that names both, as a function of the seed."""
    return [
        lambda seed: prose.present(a, dedication=b, virtue=Virtue.ARDOUR, favour="a glove", giver=b, seed=seed),
        lambda seed: prose.honours("the May Tourney", a, runner_up=b, melee_victor=a, giver=b, seed=seed),
        *(lambda seed, each=each: prose.summon((a, b), "Round 1", each, seed) for each in prose.Occasion),
        *(lambda seed, by=by: prose.victory(a, b, by, (2, 1), seed) for by in ENDINGS),
        *(lambda seed, reason=reason: prose.tell_point(a, b, reason, (1, 1), seed) for reason in REASONS),
        lambda seed: tell_pass(ride(("shield", "helm"), 6, 6, 1, 6), 0, (a, b), seed).text,
    ]


def test_proclamations_vary_suit_anyone_and_keep_names_as_they_are():
    a, b = "{{ 7 }} %s", r"{a} \1 {winner}"
    for proclaim in ceremonies(a, b):
        texts = [proclaim(seed) for seed in SEEDS]
        assert len(set(texts[:4])) == 4
        assert all(a in text and b in text and text.endswith((".", "!")) for text in texts)
        assert not GENDERED.search(" ".join(texts))


def test_fifteen_tilts_with_the_same_dice_all_read_differently():
    tilt = ride(*[("shield", "helm"), 6, 1, 1] * 3)
    stories = [tell_tilt(tilt, NAMES, seed) for seed in SEEDS]
    assert len({story[0] for story in stories}) == 15
    for story in stories:
        sentences = re.split(r"(?<=[.!]) ", " ".join(story))
        assert len(sentences) == len(set(sentences))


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


def test_a_pass_in_full():
    tilt = ride(("helm", "helm"), 2, 5, 1, SPEND, 4, 3, 2, 6, b=TOKEN)
    assert tell_tilt(tilt, NAMES, 0) == [
        "The flag drops for the first pass. Aldric aims high for the helm, and so does Brenna! "
        "Brenna is first to couch the lance. Brenna's lance dips too soon. Wait! Brenna's favour catches the light. "
        "A lance broken for Brenna, clean as a bell! Plate buckles, and Aldric takes a wound. "
        "Aldric reels in the saddle! Aldric snatches at the reins and misses. Down goes Aldric, unhorsed!",
        "Victory to Brenna, who has unhorsed Aldric!",
    ]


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


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        ({}, "Make way for Brenna!"),
        ({"title": "Dame", "house": "Ashford"}, "Make way for Dame Brenna of Ashford!"),
        ({"title": "the Bold"}, "Make way for Brenna the Bold!"),
        ({"title": "Warden of the Fens", "house": "Ashford"}, "Make way for Brenna, Warden of the Fens, of Ashford!"),
        ({"dedication": "the Queen!"}, "Make way for Brenna! Brenna rides this day for the Queen!"),
        ({"favour": "a glove", "giver": "Cora"}, "Make way for Brenna! Brenna wears the favour of Cora: a glove."),
    ],
)
def test_the_parade_says_what_is_known(entry, text):
    assert prose.present("Brenna", **entry, seed=0) == text


@pytest.mark.parametrize(
    ("score", "standing"),
    [((1, 0), "leads by one point to none"), ((2, 2), "level at two points each"), ((1, 2), "trails by one point")],
)
def test_a_point_gives_the_score(score, standing):
    assert standing in prose.tell_point(*NAMES, "typo", score, 0)
