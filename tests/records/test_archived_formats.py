"""Archives of pools, series and wars."""

import json

import pytest

from tests.guild import Refused
from tests.records.nights import archive_of, imported


def assert_survives(night, host):
    archive = archive_of(night)
    copy = imported(host, archive)
    assert archive_of(copy) == archive
    return copy


def champion_of(night):
    return night.ids.index(night.facts()["champion"])


def tied_pools(host):
    """In each of two pools of three, every knight beats one other."""
    night = host.tourney(6, start=True, format="pools", pools=2, best_of=3, best_of_from="start")
    for pool in (1, 2):
        bouts = [bout for bout in night.bouts() if bout["pool"] == pool]
        ring = sorted({bout[side] for bout in bouts for side in "ab"}, key=night.ids.index)
        for bout in bouts:
            follows = (ring.index(bout["a"]) + 1) % 3 == ring.index(bout["b"])
            night.on(bout, "result", winner=bout["a" if follows else "b"])
    return night


@pytest.mark.parametrize("by", ["lots", "ride_off"])
def test_pools_are_imported_at_each_step_through_their_ties_and_series(host, make_host, by):
    elsewhere = make_host("Elsewhere")
    night = tied_pools(host)
    assert assert_survives(night, elsewhere).facts()["tied"]
    while night.facts()["phase"] != "done":
        if night.facts()["tied"]:
            night.do("break-tie", by=by)
        else:
            bout = night.bouts("ready")[0]
            night.on(bout, "result", winner=min(bout["a"], bout["b"], key=night.ids.index))
        copy = assert_survives(night, elsewhere)
    assert champion_of(copy) == champion_of(night)


def war(host):
    night = host.tourney(format="war")
    for number in range(5):
        night.enter(f"Knight {number}", house=("York", "Lancaster")[number % 2])
    night.do("start", seeding="entry")
    return night


def test_a_war_imported_after_a_late_arrival_and_a_withdrawal_is_played_to_the_same_end(host, make_host):
    night = war(host)
    night.on(night.bouts("ready")[0], "result", winner="b")
    host.post(f"/jousters/{night.enter('Late', house='Lancaster', late=True)}/seat", confirm=True)
    host.post(f"/jousters/{night.ids[2]}/withdraw", confirm=True)
    copy = assert_survives(night, make_host("Elsewhere"))
    night.rule_out()
    copy.rule_out()
    assert champion_of(copy) == champion_of(night)


@pytest.mark.parametrize("houses", [["York"] * 5, ["York", "Lancaster", "York", "Lancaster", "Tudor"]])
def test_a_war_that_is_not_of_two_houses_is_refused(host, houses):
    archive = archive_of(war(host))
    for knight, house in zip(archive["jousters"], houses, strict=True):
        knight["house"] = house
    with pytest.raises(Refused, match=r"422: .*exactly two houses"):
        host.send("POST", "/archives", json.dumps(archive).encode())


@pytest.mark.parametrize(("settings", "why"), [({"advance": 4}, "cannot go on"), ({"pools": 100}, "needs two knights")])
def test_pools_that_could_not_be_drawn_are_refused(host, settings, why):
    archive = archive_of(host.tourney(6, start=True, format="pools", pools=2))
    archive["settings"] |= settings
    with pytest.raises(Refused, match=f"422: .*{why}"):
        host.send("POST", "/archives", json.dumps(archive).encode())
