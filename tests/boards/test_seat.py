"""What a jouster's seat shows between their bouts."""

import random

import pytest

from tests.boards.test_screens import phone, prospect, words
from tests.guild import Refused
from tilts.boards import regions
from tilts.models.night import load
from tilts.rules.draws import Format


def test_watching_seats_share_one_rendering_of_a_pass(host, monkeypatch):
    night = host.tourney(16, start=True)
    bout = night.call()
    watchers = range(1, 15)
    before = [list(phone(night, index).values()) for index in watchers]
    night.ride(bout, "dodge", "dodge")
    rendered = []
    find_macro = regions._macro
    monkeypatch.setattr(regions, "_macro", lambda name: rendered.append(name) or find_macro(name))
    counts = set()
    for index, shown in zip(watchers, before, strict=True):
        changes = list(regions.changes(shown, list(phone(night, index).values())))
        assert any('data-ploys="dodge dodge"' in change.content for change in changes)
        counts.add(len(rendered))
    assert len(counts) == 1, rendered


def test_a_knight_who_is_called_sees_their_own_bout_alone(host):
    night = host.tourney(4, start=True)
    night.call()
    assert "Knight 4" in words(phone(night, 1)["lists"])
    night.call()
    assert "Knight 4" not in words(phone(night, 1)["lists"])
    assert words(phone(night, 1)["situation"]) == "Level with three passes to ride."


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("seed", range(2))
def test_whoever_is_told_that_they_are_out_never_rides_again(host, format, seed):
    chance = random.Random(seed)
    is_knockout = format in ("knockout", "pools")
    night = host.tourney(format=format, **({"third_place": True, "best_of": 3} if is_knockout else {}))
    for number in range(chance.randint(8, 9) if format == "pools" else chance.randint(5, 6)):
        night.enter(f"Knight {number}", house=("York", "Lancaster")[number % 2])
    night.do("start", seeding="entry")
    told = set()
    while night.facts()["phase"] == "tilt":
        now = {knight for index, knight in enumerate(night.ids) if "riding is done" in prospect(night, index)}
        assert now >= told
        told = now
        if not night.bouts("ready"):
            night.do("break-tie", by="ride_off")
        bout = chance.choice(night.bouts("ready"))
        assert told.isdisjoint((bout["a"], bout["b"]))
        night.on(bout, "result", winner=bout[chance.choice("ab")])
    assert bool(told) != load(night.code).format.is_table


def test_a_seat_shows_its_own_pool_and_a_series_score(host):
    night = host.tourney(8, start=True, format="pools")
    table = words(phone(night, 0)["own-pool"])
    assert table.startswith("Your pool: A")
    assert table.count("Knight") == 4
    night = host.tourney(2, start=True, best_of=3)
    night.on(night.bouts("ready")[0], "result", winner=night.ids[0])
    assert "Knight 1 leads 1–0" in prospect(night, 1)


@pytest.mark.parametrize(
    ("winner", "champion_hears", "defender_hears"),
    [
        (0, "You won the Melee against Green!", "You lost the Melee to Knight 1"),
        (2, "You lost the Melee to Green, but the title is still yours.", "You won the Melee against Knight 1"),
    ],
)
def test_both_fighters_of_the_melee_may_warm_up_and_are_told_how_it_ended(host, winner, champion_hears, defender_hears):
    night = host.tourney(2, start=True, melee="swordplay")
    night.rule_out()
    assert "Warm up for the Melee" in prospect(night, 0)
    assert "data-champion" in phone(night, 0)["spotlight"].__html__()
    night.ids.append(night.do("host-champion", name="Green")["id"])
    assert ["Warm up" in prospect(night, index) for index in range(3)] == [True, False, True]
    night.on(night.call(), "result", winner=night.ids[winner])
    assert prospect(night, 0).startswith(f"You are the champion {champion_hears}")
    assert prospect(night, 2).startswith(defender_hears)
    assert "Warm up" not in prospect(night, 0)


@pytest.mark.parametrize(
    ("melee", "computer", "state"),
    [("swordplay", False, "ready"), ("swordplay", True, "live"), ("tilt", False, "live")],
)
def test_busy_lists_leave_a_person_time_to_warm_up_for_a_typed_melee(host, melee, computer, state):
    night = host.tourney(melee=melee, auto_lists=1)
    for name in ("Kay", "Bors"):
        night.enter(name, computer=computer)
    night.do("host-champion", name="Green", body=4, handling=4, computer=True)
    night.do("start", seeding="entry")
    night.on(night.bouts("live")[0], "result", winner=night.ids[0])
    assert night.bouts()[-1]["state"] == state


@pytest.mark.parametrize(
    ("settings", "computer", "may_begin"),
    [
        ({"auto_lists": 1}, True, True),
        ({"auto_lists": 1}, False, False),
        ({"auto_lists": 1, "judge": "herald"}, True, False),
        ({}, True, False),
    ],
)
def test_a_champion_begins_the_melee_only_where_no_other_person_has_a_part_in_it(host, settings, computer, may_begin):
    night = host.tourney(2, start=True, melee="swordplay", **settings)
    night.do("host-champion", name="Green", computer=computer)
    champion, beaten = night.ids
    night.on(night.bouts()[0], "result", winner=champion)
    assert ("Begin the Melee" in prospect(night, 0)) == may_begin
    if may_begin:
        with pytest.raises(Refused):
            night.knight(beaten).post(f"/jousters/{beaten}/begin-melee")
        night.knight(champion).post(f"/jousters/{champion}/begin-melee")
        (melee,) = night.bouts("live")
        night.on(melee, "undo", step=night.bout(melee)["step"])
    with pytest.raises(Refused, match="not waiting for you"):
        night.knight(champion).post(f"/jousters/{champion}/begin-melee")
