"""A database that is taken back in time under a running process."""

from contextlib import contextmanager

import pytest
from django.db import transaction

from tilts.commands import locks
from tilts.models.night import hold, lineage, load, memory


@contextmanager
def later_undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


@pytest.fixture(autouse=True)
def commands_inside_a_transaction(monkeypatch):
    atomic = transaction.atomic
    monkeypatch.setattr(locks.transaction, "atomic", lambda *given, durable=False, **more: atomic(*given, **more))


def names(night):
    return [each.name for each in load(night.code).jousters.values()]


def test_what_was_lost_is_forgotten_and_its_versions_are_never_used_again(host):
    night = host.tourney(["Bors"])
    with later_undone():
        night.enter("Phantom")
        lost = load(night.code).tourney.version
    assert names(night) == ["Bors"]
    assert load(night.code).draw_stamp > lost
    night.enter("Kay")
    assert names(night) == ["Bors", "Kay"]
    assert ["taken back" in each for each in host.get("/warnings")["warnings"]] == [True]
    host.send("DELETE", "/warnings")
    assert host.get("/warnings") == {"warnings": []}


def test_a_refused_command_that_first_notices_leaves_no_phantom(host):
    night = host.tourney(["Bors"])
    with later_undone():
        night.enter("Phantom")
    assert host.raw("POST", f"/tourneys/{night.code}/start")[0] == 409
    assert names(night) == ["Bors"]


@pytest.mark.parametrize("changes", [1, 2, 3, lineage.TRAIL_LENGTH + 1, lineage.TRAIL_LENGTH + 2])
def test_it_is_noticed_though_another_process_has_played_on_since(host, changes):
    night = host.tourney(["Bors"])
    with later_undone():
        night.enter("Phantom")
        night.enter("Wraith")
        stale = load(night.code)
    del memory._held[night.code]  # as in a process that never knew the tourney
    newcomers = [f"Squire {number}" for number in range(changes)]
    for name in newcomers:
        night.enter(name)
    del memory._held[night.code]
    hold(stale)
    assert names(night) == ["Bors", *newcomers]
    assert load(night.code).tourney.version > stale.tourney.version


def test_a_process_that_is_merely_behind_raises_no_alarm(host):
    night = host.tourney(["Bors"])
    behind = load(night.code)
    night.enter("Kay")
    del memory._held[night.code]
    hold(behind)
    assert names(night) == ["Bors", "Kay"]
    assert load(night.code).tourney.version == behind.tourney.version + 1
    assert host.get("/warnings") == {"warnings": []}
