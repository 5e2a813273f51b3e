import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilts.rules.names import folded, tidy

FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    "name", ["D'Arcy", "Ash+Oak", "Добрыня", "武田", "Sir <Bold>", "=1+1", "{{ 7 }}", FAMILY, "علی\u200cرضا"]
)
def test_a_name_stays_itself(name):
    assert tidy(name) == name


def test_spaces_collapse_and_accents_compose():
    assert tidy("  Sir \u00a0 Ju\u0308rgen\u3000") == "Sir Jürgen"


@pytest.mark.parametrize("text", ["", "  ", "\u200b", "\u200d \u200c", "\u3164", "\ufe0f", "\u2800"])
def test_what_cannot_be_seen_is_empty(text):
    assert tidy(text) == ""


@pytest.mark.parametrize(
    ("letter", "cause"),
    [
        *((letter, "control") for letter in "\t\n\0\x1b\x7f\x85\u2028"),
        ("\ud800", "broken"),
        ("\u202e", "direction"),
        ("\u2066", "direction"),
        ("\u0301" * 31, "accents"),
    ],
)
def test_unsafe_characters_are_refused(letter, cause):
    with pytest.raises(ValueError, match=cause):
        tidy(f"Sir{letter}Kay")


@pytest.mark.parametrize(
    ("one", "other"),
    [("Sir Kay", "sir  kay "), ("D’Arcy", "d'arcy"), ("Ｋａｙ", "Kay"), ("Ka\u200by", "Kay"), ("Strauß", "STRAUSS")],
)
def test_names_that_look_alike_fold_alike(one, other):
    assert folded(one) == folded(other)


def test_accents_tell_names_apart():
    assert folded("Jürgen") != folded("Jurgen")


@given(st.text(st.characters(categories=("L", "M", "N", "P", "S", "Zs"))))
def test_tidying_is_done_once_and_keeps_who_it_is(text):
    assert tidy(tidy(text)) == tidy(text)
    assert folded(tidy(text)) == folded(text)
