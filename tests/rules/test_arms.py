import re
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilts.refusals import Invalid
from tilts.rules.arms import CHARGES, DIVISIONS, METALS, TINCTURES, Arms, generate, lawful, parse

SPRITE = (Path(__file__).parents[2] / "templates/parts/sprite.html").read_text(encoding="utf-8")
LION = Arms("azure", "chief", "or", "lion", "argent")


def tag(name):
    return re.search(f'<[^>]* id="{name}"[^>]*>', SPRITE)[0]


@given(st.text())
def test_generated_arms_are_lawful_and_survive_their_code(name):
    arms = generate(name)
    assert lawful(arms) == parse(arms.code) == generate(name) == arms


def test_namesakes_never_share_arms():
    taken = set()
    for _ in range(256):
        taken.add(generate("Gawain", taken).code)
    assert len(taken) == 256


def test_generated_arms_use_the_whole_armoury():
    coats = [generate(f"Knight {number}") for number in range(400)]
    assert {arms.field for arms in coats} == set(TINCTURES)
    assert {arms.division for arms in coats} == set(DIVISIONS)
    assert {arms.charge for arms in coats} == set(CHARGES)


def test_every_drawing_is_small_and_finds_its_shapes_in_the_sprite():
    ids = set(re.findall(r' id="([^"]+)"', SPRITE))
    for division, charge in product(DIVISIONS, CHARGES):
        arms = Arms("purpure", division, "purpure", charge, "argent")
        assert set(re.findall(r'href="#([^"]+)"', arms.svg)) <= ids
        assert len(arms.svg) <= 230
        assert len(arms.code) <= 60
    assert set(re.findall(r'#([a-z]-[a-z]+)[")]', SPRITE)) <= ids


@pytest.mark.parametrize("key", TINCTURES)
def test_the_sprite_tells_the_picker_the_same_tinctures(key):
    assert re.search(r'fill="[^"]+"', LION._replace(field=key).svg)[0] in tag(f"t-{key}")
    assert ("data-metal" in tag(f"t-{key}")) == (key in METALS)


@pytest.mark.parametrize("key", DIVISIONS)
def test_the_sprite_tells_the_picker_the_same_edgings(key):
    assert ("data-edging" in tag(f"d-{key}")) == ("edged" in LION._replace(division=key).svg)


@pytest.mark.parametrize(
    ("code", "blazon"),
    [
        ("gules-plain-gules-lion-or", "Gules, a lion rampant Or"),
        ("azure-pale-gules-eagle-argent", "Per pale Azure and Gules, an eagle displayed Argent"),
        ("or-bordure-sable-tower-sable", "Or, a tower and a bordure Sable"),
        ("vert-base-argent-anchor-or", "Vert, an anchor Or, a base wavy Argent"),
    ],
)
def test_blazon(code, blazon):
    assert parse(code).blazon == blazon


def test_a_plain_field_has_one_code_whatever_second_tincture_was_sent():
    assert lawful(Arms("gules", "plain", "", "lion", "or")).code == "gules-plain-gules-lion-or"


@pytest.mark.parametrize(
    ("code", "field", "advice"),
    [
        ("azure-chief-or-lion", "arms", "five words"),
        ("pink-chief-or-lion-or", "field", "gules"),
        ("azure-chief-or-<b>-or", "charge", "eagle"),
        ("azure-chief-or-lion-gules", "colour", "gold or silver"),
        ("or-plain-or-lion-argent", "colour", "red, blue, green, purple or black"),
        ("azure-chief-gules-lion-or", "second", "gold or silver"),
        ("azure-pale-or-lion-or", "second", "red, green, purple or black"),
        ("or-pale-or-lion-gules", "second", "takes silver"),
    ],
)
def test_unlawful_arms_are_refused_with_advice(code, field, advice):
    with pytest.raises(Invalid, match=advice) as refusal:
        parse(code)
    assert refusal.value.field == field
