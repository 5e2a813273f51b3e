import pytest
from django.db import connection

from tests.commands.lists import BOTH_MISS, beats, pairs, refused, upon
from tests.records.nights import browser
from tilts.commands import timeouts
from tilts.commands.games import tilt as tilting
from tilts.models import Tourney

LONG_AGO = "2020-01-01T00:00Z"


@pytest.fixture
def night(host, clock):
    return host.tourney(4, start=True, ploy_seconds=30)


def left(night, bout, clock):
    return round(night.bout(bout)["deadline"] - clock.now)


def test_a_knight_who_runs_out_of_time_rides_with_shield(night, dice, clock):
    bout = night.call()
    clock.wait(29)
    night.seal(bout, "b", "helm")
    assert (night.bout(bout)["pass"], left(night, bout, clock)) == (1, 1)
    dice.load(*BOTH_MISS)
    clock.wait(1)
    assert night.bout(bout)["sheet"]["passes"] == [{"ploys": ["shield", "helm"], "dice": [1, 1]}]
    assert left(night, bout, clock) == 30


def test_no_clock_runs_against_a_knight_with_no_phone(night, clock):
    upon(night, 1, "edit", phoneless=True)
    bout = night.call()
    clock.wait(60)
    assert (night.bout(bout)["sealed"], night.bout(bout)["deadline"]) == ([False, True], None)


def test_a_pause_keeps_the_time_left_and_an_extension_adds_to_it(night, clock):
    bout = night.call()
    clock.wait(10)
    night.on(bout, "pause")
    clock.wait(600)
    night.on(bout, "extend", seconds=15)
    night.on(bout, "resume")
    clock.wait(1)
    assert (night.bout(bout)["pass"], left(night, bout, clock)) == (1, 34)
    with refused(409, "not paused"):
        night.on(bout, "resume")


def test_the_clock_follows_its_setting(night, clock):
    bout = night.call()
    night.do("settings", ploy_seconds=90)
    assert left(night, bout, clock) == 90
    night.do("settings", ploy_seconds=None)
    with refused(409, "No clock is running"):
        night.on(bout, "pause")


@pytest.mark.parametrize(("down", "restarted"), [(3600, True), (3600, False), (2, True)])
def test_nobody_is_timed_out_for_the_time_that_no_server_was_watching(night, clock, down, restarted):
    bout = night.call()
    clock.wait(29)
    clock.sleep(down)
    timeouts.tick(restarted=restarted)
    assert (night.bout(bout)["pass"], left(night, bout, clock)) == (1, 4)


def test_nobody_is_timed_out_for_the_time_that_the_database_was_locked(night, clock):
    bout = night.call()
    clock.wait(28)
    clock.sleep(1)

    def held_up(execute, sql, *rest):
        clock.sleep(4.5 * sql.startswith('UPDATE "tilts_pulse"'))
        return execute(sql, *rest)

    with connection.execute_wrapper(held_up):
        timeouts.tick()
    timeouts.tick()
    assert (night.bout(bout)["pass"], left(night, bout, clock)) == (1, 4)


def test_a_quiet_spell_is_not_mistaken_for_an_outage(night, clock):
    clock.wait(3600)
    bout = night.call()
    clock.wait(1)
    assert left(night, bout, clock) == 29


def test_a_fault_in_one_bout_pauses_it_and_the_others_ride_on(night, dice, clock, monkeypatch, caplog):
    broken, sound, seal = night.call(), night.call(), tilting.seal

    def faulty(bout, *rest):
        assert bout.id != broken["id"]
        seal(bout, *rest)

    monkeypatch.setattr(tilting, "seal", faulty)
    dice.load(2, 1, *BOTH_MISS)
    clock.wait(31)
    assert [(night.bout(bout)["pass"], night.bout(bout)["paused"]) for bout in (broken, sound)] == [
        (1, True),
        (2, False),
    ]
    assert len(caplog.records) == 1


def test_bouts_are_called_by_themselves_on_a_set_number_of_lists(host):
    night = host.tourney(8, start=True, auto_lists=2)
    assert pairs(night, "live") == [(1, 8), (4, 5)]
    beats(night, 1, 8)
    assert pairs(night, "live") == [(4, 5), (2, 7)]


def test_every_ready_bout_can_be_called_at_once(night):
    night.do("call-all")
    assert pairs(night, "live") == [(1, 4), (2, 3)]
    with refused(409, "No bout is ready"):
        night.do("call-all")


def test_setting_the_clock_back_does_not_freeze_a_timer(night, clock):
    bout = night.call()
    clock.wait(20)
    clock.sleep(-3600)
    timeouts.tick()
    assert left(night, bout, clock) == 10 + timeouts.REJOIN_SECONDS


def test_undo_leaves_a_paused_clock_paused_and_it_can_be_extended(night, dice, clock):
    dice.load(*BOTH_MISS)
    bout = night.ride(night.call())
    night.on(bout, "pause")
    night.on(bout, "undo")
    clock.wait(100)
    assert (night.bout(bout)["paused"], night.bout(bout)["pass"]) == (True, 1)
    assert "+30 s" in browser(night.host).get(f"/t/{night.code}/desk/").text
    night.on(bout, "resume")
    assert left(night, bout, clock) == 30


def test_a_restart_leaves_old_practice_bouts_alone_and_takes_new_ones_one_at_a_time(night, clock):
    practices = [night.do("practice") for _ in range(5)]
    Tourney.objects.filter(code__in=[each["code"] for each in practices[:3]]).update(created_at=LONG_AGO)
    clock.sleep(60)
    moved = []
    for _ in range(4):
        timeouts.tick(restarted=not moved)
        moved.append(sum(night.bout({"id": each["bout"]})["sealed"][1] for each in practices))
    assert moved == [1, 2, 2, 2]
