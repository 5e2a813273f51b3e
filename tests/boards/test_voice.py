import re
from collections import defaultdict

import pytest

from tilts.boards import play_by_play as words
from tilts.boards.games import board_of
from tilts.models.night import load
from tilts.voice import ceremony
from tilts.voice.people import Person, honoured, short_names

FIELD = {
    "Sir Aldric of Northshire": {"house": "House Hale", "pronouns": "he", "dedication": "I ride for no one"},
    "Dame Brenna Ashford": {
        "pronouns": "she",
        "salute": "For the Fens!",
        "victory": "Next.",
        "dedication": "The Queen",
    },
    "St. Hilda of Whitby": {"pronouns": "she", "dedication": "For my mother", "defeat": "So be it"},
    "Sir Kay the Tall": {"entrance": "A grey hound runs before the horse"},
    "Dame Kay Morrow": {"pronouns": "she", "house": "Morrow"},
    "The Black Knight": {},
    "Osric Thornwood": {"title": "the Bold", "house": "Ravenmoor", "pronouns": "he"},
    "Lady Maud de Lacy": {"pronouns": "she"},
    "Little John": {"pronouns": "he"},
    "Percival Greymane": {"short_name": "Percy", "pronouns": "he"},
    "Wren of the Marches": {"dedication": "all who wait at home"},
    "Ysolde Fairwind": {"title": "Warden of the Fens", "house": "Ashby", "pronouns": "she"},
}


def told(night, bout):
    return [words.summons(night, bout), *board_of(bout).stories(night, bout), words.victory(night, bout)]


def ride_night(host, **settings):
    """With every ready bout live at once. Also gives each bout's words as they were when it ended."""
    evening = host.tourney(**settings)
    for place, (name, entry) in enumerate(FIELD.items()):
        side = {"house": ("York", "Lancaster")[place % 2]} if settings.get("format") == "war" else {}
        evening.enter(name, **entry | side)
    evening.favour(evening.ids[1], description="A blue ribbon")
    evening.do("start", seeding="entry")
    heard = {}
    while ready := evening.bouts("ready"):
        calls = {}
        for bout in ready:
            evening.call(bout)
            calls[bout["id"]] = words.summons(night := load(evening.code), night.bouts[bout["id"]])
        for bout in reversed(ready):
            evening.ride_out(bout)
            night = load(evening.code)
            heard[bout["id"]] = [calls[bout["id"]], *told(night, night.bouts[bout["id"]])[1:]]
    return load(evening.code), heard


@pytest.mark.parametrize(
    "settings", [{"third_place": True}, {"format": "double_elimination"}, {"best_of": 3}, {"format": "war"}]
)
def test_what_was_told_stays_told_and_each_phrase_takes_its_wordings_in_turn(host, settings):
    night, heard = ride_night(host, **settings)
    assert heard == {bout_id: told(night, night.bouts[bout_id]) for bout_id in heard}
    dealt = defaultdict(list)
    for bout in night.bouts.values():
        for key, turns in bout.turns.items():
            dealt[key] += turns
    assert len(dealt["pass.opening"]) >= len(heard)
    for turns in dealt.values():
        assert sorted(turns) == list(range(min(turns), min(turns) + len(turns)))


def test_a_night_uses_full_names_sparingly_and_knows_its_knights(host):
    night, heard = ride_night(host)
    parade = " ".join(ceremony.presentation(night, each) for each in night.jousters)
    assert not re.search("for I ride|, of House", parade)
    assert "House Hale" in parade
    assert "blue ribbon" in parade
    bouts = " ".join(text for texts in heard.values() for text in texts)
    assert "For the Fens!" in bouts
    assert bouts.count("Sir Aldric of Northshire") == sum(
        night.bouts[each].side_of(next(iter(night.jousters))) is not None for each in heard
    )


@pytest.mark.parametrize(
    "expected",
    [
        {"Sir Aldric of Northshire": "Aldric", "St. Hilda of Whitby": "St. Hilda", "Little John": "Little John"},
        {"Sir Kay": "Sir Kay", "Dame Kay the Tall": "Dame Kay", "Lady of the Lake": "Lady of the Lake"},
        {"Tom Hale": "Tom Hale", "Sir Tom Ash of Ely": "Sir Tom", "Knight 3": "Knight 3", "Sir": "Sir"},
    ],
)
def test_short_names_are_guessed_and_never_shared(expected):
    assert short_names([Person("", name) for name in expected]) == list(expected.values())


@pytest.mark.parametrize(
    ("dedication", "whom"),
    [("I ride for no one", ""), ("For The Queen!", "the Queen"), ("St. Hilda", "St. Hilda"), ("I swore an oath", None)],
)
def test_a_dedication_is_fitted_to_its_sentence_or_quoted(dedication, whom):
    assert honoured(dedication) == whom
