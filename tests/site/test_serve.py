"""`serve` and `demo`, as real processes."""

import gzip
import re
import shutil
import signal
import socket
from pathlib import Path

import pytest
from websockets.sync.client import connect

from tests.site.processes import FROM_THE_FUTURE, LOOPBACK, Server, refusal, serving, sql, tiltyard


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site") / "data") as site:
        yield site


@pytest.fixture(scope="module")
def backup(site):
    site.run("backup", file := site.folder.with_name("site.backup"))
    return file


@pytest.fixture
def database(backup, tmp_path):
    """A site in `tmp_path` that has no need to migrate."""
    return shutil.copy(backup, tmp_path / "tiltyard.sqlite3")


def test_a_new_site_serves_and_offers_the_first_host_a_link(site):
    assert site.ask("/healthz").status == 200
    assert site.ask(re.search(r"once\): http://[^/]+(\S+)", site.banner)[1]).status == 200


def test_the_secret_and_backups_are_private(site, backup):
    assert [path.stat().st_mode & 0o077 for path in (site.folder, site.folder / "secret.key", backup)] == [0, 0, 0]


def test_static_files_are_compressed_and_cached_for_ever(site):
    script = re.search(r'src="(\S+bundle\.js)"', site.ask("/api/v1/docs").body.decode())[1]
    answer = site.ask(script, Accept_Encoding="gzip")
    assert gzip.decompress(answer.body) == site.ask(script).body
    assert "immutable" in answer.headers["Cache-Control"]
    assert answer.headers["Content-Type"].startswith("text/javascript")
    assert not list(site.folder.glob("static/**/*.map"))


def test_a_running_site_refuses_a_second_server_and_a_restore(site, backup):
    assert "already running" in refusal(tiltyard(site.folder, "serve", *LOOPBACK))
    assert "already running" in refusal(tiltyard(site.folder, "restore", backup))


def test_a_port_in_use_is_refused(database):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = tiltyard(database.parent, "serve", "--bind", "127.0.0.1", "--port", taken.getsockname()[1])
    assert "already in use" in refusal(done)
    assert done.stdout == ""


def test_a_newer_or_damaged_database_is_refused(database):
    sql(database, FROM_THE_FUTURE)
    assert "newer version" in refusal(tiltyard(database.parent, "serve", *LOOPBACK))
    database.write_bytes(b"rubble" * 999)
    assert "not a database" in refusal(tiltyard(database.parent, "serve", *LOOPBACK))


def test_an_upgrade_backs_up_first_and_clears_old_static_files_and_ctrl_c_stops_it(database, tmp_path):
    sql(database, "DROP TABLE django_session")
    sql(database, "DELETE FROM django_migrations WHERE app = 'sessions'")
    (tmp_path / "static" / "older").mkdir(parents=True)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job would pass on "ignore"
    with Server(tmp_path) as site:
        site.process.send_signal(signal.SIGINT)
        assert (site.process.wait(20), site.complaints()) == (0, "")
    [kept] = tmp_path.glob("backups/*before-upgrade*")
    count = "SELECT count(*) FROM django_migrations WHERE app = 'sessions'"
    assert (sql(kept, count), sql(database, count)) == ([(0,)], [(1,)])
    assert not (tmp_path / "static" / "older").exists()


@pytest.mark.parametrize("second", [signal.SIGINT, signal.SIGHUP])
def test_being_told_twice_to_stop_is_no_fault(database, tmp_path, second):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with Server(tmp_path) as site:
        for each in (signal.SIGSTOP, signal.SIGTERM, second, signal.SIGCONT):  # so that both arrive before it acts
            site.process.send_signal(each)
        assert (site.process.wait(20), site.complaints()) == (0, "")


def test_the_demo_serves_its_crowd_and_leaves_no_trace(tmp_path):
    with Server(tmp_path / "real", "demo", TILTYARD_DATABASE_URL="nonsense") as site:
        folder = Path(re.search(r"data is in (.+)\.\n", site.banner)[1])
        address = f"ws://127.0.0.1:{site.port}/ws" + re.search(r"/t/\w+/", site.banner)[0]
        with connect(address, proxy=None, open_timeout=30) as crowd:
            assert "Sir Gawain" in crowd.recv(30)
        site.process.terminate()
        assert (site.process.wait(20), site.complaints()) == (0, "")
    assert not folder.exists()
    assert not site.folder.exists()
