"""Real threads, each with its own connection, released at the same instant."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.utils import timezone

from tests.commands.lists import BOTH_MISS, beats, herald, log, pairs, refused
from tests.guild import Refused
from tilts.commands import timeouts
from tilts.models import Bout, Favour, LogEntry


def together(*sends):
    """The status of each, in order of size."""
    start = threading.Barrier(len(sends), timeout=60)

    def status(send):
        start.wait()
        try:
            send()
        except Refused as refusal:
            return refusal.status
        finally:
            connection.close()
        return 200

    with ThreadPoolExecutor(len(sends)) as pool:
        return sorted(pool.map(status, sends))


def both_press(night, bout, verb, **fields):
    return together(
        *(partial(each.post, f"/bouts/{bout['id']}/{verb}", **fields) for each in (night.host, herald(night)))
    )


def test_host_and_herald_pressing_together_roll_one_die_and_pair_one_round(transactional_db, host, dice):
    night = host.tourney(4, format="swiss", pace="herald")
    assert together(*[partial(night.do, "start", seeding="entry")] * 2) == [200, 409]
    beats(night, 2, 4)
    (bout,) = night.bouts("ready")
    assert both_press(night, bout, "call") == [200, 409]
    assert (
        together(*(partial(night.seal, bout, *choice, 1) for choice in [("a", "shield"), ("b", "helm")])) == [200] * 2
    )
    dice.load(*BOTH_MISS)
    for _ in range(3):
        assert both_press(night, bout, "advance", step=night.bout(bout)["step"]) == [200, 409]
    assert night.bout(bout)["sheet"]["passes"] == [{"ploys": ["shield", "helm"], "dice": [1, 1]}]
    assert both_press(night, bout, "result", winner=bout["a"]) == [200, 409]
    assert pairs(night, "ready") == [(1, 2), (3, 4)]
    assert [entry["kind"] for entry in log(night, bout)] == ["begin", "moves", "moves", "moves", "result"]


def test_two_clock_watchers_time_a_pass_out_once(transactional_db, host, dice, clock):
    night = host.tourney(2, start=True, ploy_seconds=2)
    bout = night.call()
    clock.wait(1)
    clock.sleep(1)
    dice.load(2, 1, *BOTH_MISS)
    together(timeouts.tick, timeouts.tick)
    assert night.bout(bout)["sheet"]["passes"] == [{"ploys": ["shield", "shield"], "dice": [2, 1, 1, 1]}]


def test_racing_for_tokens_sells_wears_and_spends_one(transactional_db, host, dice):
    night = host.tourney(2, start=True, stock=2)
    knight = night.knight(night.ids[0])
    assert together(*[partial(night.do, "favours", giver="Lady Anne")] * 3) == [200, 409, 409]
    assert together(*(partial(night.do, "favours", giver=giver) for giver in ("Joan", "Maud"))) == [200, 409]
    tokens = [f"/favours/{each['id']}" for each in host.get(f"/tourneys/{night.code}/ledger")["favours"]]
    for token in tokens:
        host.post(f"{token}/offer", description="a glove", jouster=night.ids[0])
    assert together(*(partial(knight.post, f"{token}/accept") for token in tokens)) == [200, 403]
    dice.load(1, *BOTH_MISS)
    bout = night.ride(night.call())
    assert together(*[partial(knight.post, f"/bouts/{bout['id']}/reroll", spend=True)] * 2) == [200, 409]
    assert night.bout(bout)["sheet"]["passes"][0]["dice"] == [1, "token", 1, 1]


def test_the_constraints_hold_with_no_command_to_check_first(host):
    night = host.tourney(2, start=True)
    night.favour(night.ids[0], "Lady Anne")
    bout, sold = night.call(), {"tourney_id": night.code, "sold_at": timezone.now()}
    for row in (
        Favour(**sold, giver_folded="lady anne", state="sold"),
        Favour(**sold, giver_folded="joan", state="worn", bearer_id=night.ids[0]),
        Favour(**sold, giver_folded="joan", state="worn"),
        Favour(tourney_id=night.code, giver_folded="joan", state="worn", bearer_id=night.ids[1]),
        Bout(tourney_id=night.code, key=Bout.objects.get().key, round=1),
        LogEntry(bout_id=bout["id"], sequence=1),
    ):
        with pytest.raises(IntegrityError), transaction.atomic():
            type(row).objects.bulk_create([row])
    Favour.objects.bulk_create([Favour(**sold, giver_folded="joan", state="worn", bearer_id=night.ids[1])])


@pytest.mark.parametrize("failing_write", [1, 2, 3])
@pytest.mark.parametrize(
    ("error", "why"), [("database or disk is full", "disk is full"), ("database is locked", "has locked the database")]
)
def test_a_write_that_fails_at_any_point_changes_nothing_and_says_why(host, failing_write, error, why):
    night, writes = host.tourney(2, start=True), []
    night.seal(bout := night.call(), "a", "dodge")
    before = night.bout(bout), log(night, bout)

    def failing(execute, sql, *rest):
        writes.extend([sql] * sql.startswith(("UPDATE", "INSERT")))
        if len(writes) == failing_write and writes[-1] is sql:
            raise OperationalError(error)
        return execute(sql, *rest)

    with connection.execute_wrapper(failing), refused(503, why):
        night.seal(bout, "b", "dodge")
    assert (night.bout(bout), log(night, bout)) == before
    night.seal(bout, "b", "dodge")
    assert night.bout(bout)["pass"] == 2


if connection.vendor == "sqlite":

    def test_a_database_that_another_program_holds_is_reported_and_then_works_again(
        transactional_db, host, monkeypatch
    ):
        night = host.tourney(2)
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
        with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert together(*[partial(night.do, "start")] * 3) == [503] * 3
        night.do("start")
        assert len(night.bouts()) == 1
