"""A locked database, a full disk, and backups, under a running server."""

import json
import resource
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from tests.deployment.programs import Redis, eventually, find, postgresql
from tests.deployment.visitors import PASSWORD, Visitor, logged_in, viewing
from tests.guild import Refused
from tests.site.processes import Server, serving, sql


@contextmanager
def locked(server):
    with closing(sqlite3.connect(server.folder / "tiltyard.sqlite3", isolation_level=None, timeout=30)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def full(server):
    """No file of the server's can be written beyond its first kilobytes, which leaves room only for the log."""
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4000, limits[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path) as running:
        yield running


@pytest.mark.parametrize(("fault", "cause"), [(locked, "locked the database"), (full, "disk")])
def test_a_database_that_cannot_be_written_is_explained_and_unharmed(server, fault, cause):
    host = server.add_host("Morgan")
    night, browser = host.tourney(2, start=True, ploy_seconds=600), logged_in(server, host)
    bout = night.call()
    night.seal(bout, "a", "helm")
    before = night.bout(bout)

    def refused_ploy(_):
        with pytest.raises(Refused, match=f"503: .*{cause}"):
            night.seal(bout, "b", "dodge", 1)

    with viewing(server, night, bout["b"]) as rider, ThreadPoolExecutor(40) as hall:
        with fault(server):
            ploys = hall.map(refused_ploy, range(40))  # if each waited its turn for the lock, reads would time out
            assert cause in rider.seal(bout, "dodge")["detail"]
            assert [server.ask(path).status for path in ("/healthz", f"/t/{night.code}/")] == [200, 200]
            assert browser.ask(f"/t/{night.code}/host/").status == 200
            for page in (
                browser.post(f"/t/{night.code}/do/", do="bouts.pause", id=bout["id"]),
                Visitor(server).post("/login/", name="Morgan", password=PASSWORD),
            ):
                assert (page.status, cause in page.body.decode()) == (503, True)
            with viewing(server, night) as newcomer:
                assert "Knight 1" in str(newcomer.greeting)
            assert len(list(ploys)) == 40
            assert night.bout(bout) == before
        assert rider.seal(bout, "dodge")["ok"]
    assert night.ride_out(bout)["sheet"]["passes"][0]["ploys"] == ["helm", "dodge"]
    assert sql(server.folder / "tiltyard.sqlite3", "PRAGMA integrity_check") == [("ok",)]


def test_a_clock_waits_while_the_database_is_locked(server):
    night = server.add_host("Morgan").tourney(2, start=True, ploy_seconds=3)
    bout = night.call()
    with locked(server):
        eventually(lambda: server.complaints().count("locked") >= 2)
    eventually(lambda: night.bout(bout)["deadline"] != bout["deadline"])
    assert night.bout(bout)["step"] == bout["step"]


def test_a_backup_taken_during_play_keeps_links_sessions_and_keys(server, tmp_path_factory):
    host, elsewhere = server.add_host("Morgan"), tmp_path_factory.mktemp("elsewhere")
    night, browser = host.tourney(2, start=True), logged_in(server, host)
    bout = night.call()
    night.seal(bout, "a", "helm")
    busy = host.tourney()
    with ThreadPoolExecutor() as pool:
        backup = pool.submit(server.run, "backup", elsewhere / "site.backup")
        for number in range(200):
            if not backup.done():
                busy.enter(f"Squire {number}")
        backup.result()
    night.ride_out(bout)
    server.kill()

    successor = Server(elsewhere / "data")
    successor.run("restore", elsewhere / "site.backup")
    with successor:
        host.base, browser.site, phone = successor.url, successor, Visitor(successor)
        assert browser.ask(f"/t/{night.code}/host/").status == 200
        assert phone.post(f"/k/{night.keys[bout['b']]}/").headers["Location"] == f"/t/{night.code}/ride/"
        assert night.knight(bout["a"]).get(f"/bouts/{bout['id']}")["my_ploy"] == "helm"
        night.on(bout, "result", winner=bout["b"])
        assert night.facts()["champion"] == bout["b"]


def test_postgresql_taken_back_under_a_running_server_leaves_no_phantom(tmp_path_factory):
    folder = tmp_path_factory.mktemp
    with postgresql() as database, Redis(folder("redis")) as redis:
        urls = {"TILTYARD_DATABASE_URL": database.url, "TILTYARD_REDIS_URL": redis.url}
        with Server(folder("serve"), **urls) as server:
            host, dump = server.add_host("Morgan"), folder("dump") / "earlier"
            night = host.tourney(["Bors"])
            subprocess.run([find("pg_dump"), "--format=custom", "--file", dump, database.url], check=True)
            night.enter("Phantom")
            before = json.loads(server.ask(f"/t/{night.code}/crowd/now/").body)
            restore = [find("pg_restore"), "--clean", "--single-transaction", "--dbname", database.url, dump]
            eventually(lambda: subprocess.run(restore).returncode == 0)  # it can lose a deadlock to the server
            after = json.loads(server.ask(f"/t/{night.code}/crowd/now/").body)
            assert ("Phantom" in str(before), "Phantom" in str(after)) == (True, False)
            assert after["v"] > before["v"]
            night.enter("Kay")
            assert [each["name"] for each in night.facts()["jousters"]] == ["Bors", "Kay"]
