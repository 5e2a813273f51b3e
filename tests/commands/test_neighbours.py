"""One tourney's long work holds no lock that another needs, and is still all or nothing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from django.utils import timezone

from tests.guild import Refused
from tilts.access.actors import Actor
from tilts.commands import limbo, rivalries
from tilts.commands.act import acting
from tilts.files import archives
from tilts.files.archives import roll_links
from tilts.models import Tourney
from tilts.models.night import load
from tilts.refusals import Unavailable

pytestmark = pytest.mark.django_db(transaction=True)


class Killed(BaseException):
    """Nothing tidies up after it."""


def elsewhere(job):
    """On another thread, and so with another connection."""

    def run():
        try:
            return job()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(run).result(timeout=30)
    finally:
        pool.shutdown(wait=False)


def rows():
    return {kind.__name__: kind._base_manager.count() for kind in apps.get_app_config("tilts").get_models()}


def raising(error):
    def fail(*_):
        raise error

    return fail


@pytest.fixture
def night(host):
    night = host.tourney(4, start=True, ploy_seconds=60)
    bout = night.call()
    fan = host.using(host.using(None).post(f"/tourneys/{night.code}/spectate", name="Elaine")["key"])
    fan.post(f"/bouts/{bout['id']}/pick", jouster=bout["a"])
    night.ride_out(bout)
    night.call()
    return night


def test_a_neighbour_plays_while_a_change_is_being_decided(host, night):
    neighbour = host.tourney(2, start=True)
    with acting(night.code, Actor()) as act:
        act.tourney.name = "Michaelmas"
        assert elsewhere(neighbour.call)["state"] == "live"
    assert night.facts()["name"] == "Michaelmas"


def test_a_change_that_another_program_overtakes_is_decided_again(night, monkeypatch):
    if connection.vendor == "sqlite":  # PostgreSQL makes the other program wait
        theirs = [lambda: Tourney.objects.update(name="Michaelmas", version=F("version") + 20)]
        monkeypatch.setattr(rivalries, "note", lambda act: theirs and elsewhere(theirs.pop()))
    else:
        night.do("settings", name="Michaelmas")
    night.do("settings", listed=True)
    tourney = load(night.code).tourney
    assert (tourney.name, tourney.listed) == ("Michaelmas", True)
    assert tourney.version == Tourney.objects.get().version


def test_an_import_that_fails_at_its_last_step_leaves_nothing(host, night, monkeypatch):
    archive = archives.export(load(night.code))
    before = rows()
    monkeypatch.setattr(roll_links, "link", raising(Unavailable("The disk is full.")))
    with pytest.raises(Unavailable):
        archives.import_archive(Actor(host.user.pk), archive)
    assert rows() == before


def test_an_import_that_is_killed_is_never_seen_and_is_swept_away(host, night, monkeypatch):
    archive = archives.export(load(night.code))
    before = rows()
    listed = host.get("/tourneys")
    monkeypatch.setattr(roll_links, "link", raising(Killed))
    with pytest.raises(Killed):
        archives.import_archive(Actor(host.user.pk), archive)
    half_done = Tourney.with_limbo.exclude(code=night.code)
    assert host.get("/tourneys") == listed
    assert host.raw("GET", f"/tourneys/{half_done.get().code}")[0] == 404
    limbo.sweep()
    assert half_done.exists()  # for all that the sweep knows, another process is still at it
    half_done.update(limbo_until=timezone.now() - timedelta(seconds=1))
    limbo.sweep()
    assert rows() == before


def test_a_deletion_that_is_killed_has_happened_and_is_finished_by_the_sweep(host, night, monkeypatch):
    (bout,) = night.bouts("live")
    monkeypatch.setattr(limbo, "DELETED_AT_ONCE", 2)
    with monkeypatch.context() as patch:
        patch.setattr(limbo, "clear", raising(Unavailable("The disk is full.")))
        night.do("delete", confirm=True)
    for look in (night.facts, lambda: night.bout(bout)):
        with pytest.raises(Refused, match="404"):
            look()
    limbo.sweep()
    assert {name for name, count in rows().items() if count} <= {"ApiKey", "LastingKnight"}
