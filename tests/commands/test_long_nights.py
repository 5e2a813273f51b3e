"""A result late in a long night goes through no more than it must, and is shown as if all were worked out afresh."""

import pytest

from tests.commands.invariants import afresh
from tilts.models import Bout
from tilts.models.night import load

pytestmark = pytest.mark.django_db


def rule(night, count):
    for _ in range(count):
        bout = night.bout(night.bouts("ready")[0])
        night.on(bout, "result", winner=bout["a"])
    return bout


def test_a_result_does_not_look_at_the_bouts_that_ended_before_it(host, monkeypatch):
    night = host.tourney(8, start=True, format="round_robin")
    rule(night, 20)
    ended = set(load(night.code).finished().by_id)
    looked_at = set()
    as_met = Bout.as_met
    monkeypatch.setattr(Bout, "as_met", lambda bout: looked_at.add(bout.id) or as_met(bout))
    bout = night.call()
    night.ride_out(bout)
    assert len(load(night.code).finished().by_id) == 21
    assert bout["id"] in looked_at
    assert looked_at.isdisjoint(ended)


def test_a_screen_that_is_behind_is_not_shown_later_results(host):
    night = host.tourney(8, start=True, format="round_robin")
    rule(night, 2)
    earlier = load(night.code)
    rule(night, 3)
    assert len(load(night.code).finished().by_id) == 5
    assert len(earlier.finished().by_id) == 2
    assert load(night.code).standings() == afresh(night.code).standings()


def test_a_reversed_result_is_counted_for_the_other_knight(host):
    night = host.tourney(8, start=True, format="round_robin")
    bout = rule(night, 1)
    assert load(night.code).finished().wins == {bout["a"]: 1}
    night.on(bout, "reverse", confirm=True)
    assert load(night.code).finished().wins == {bout["b"]: 1}
