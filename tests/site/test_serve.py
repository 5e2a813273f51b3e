"""`serve`, `demo`, `backup` and `restore`, as real processes."""

import gzip
import re
import shutil
import signal
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.site.processes import LOOPBACK, refusal, serving, tiltyard

FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('tilts', '9999_future', '2100-01-01')"


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("site") / "data"


@pytest.fixture(scope="module")
def site(home):
    with serving(home) as site:
        yield site


@pytest.fixture(scope="module")
def backup(site, home):
    sql(home / "tiltyard.sqlite3", "CREATE TABLE relic AS SELECT 'lance' AS name")
    assert tiltyard(home, "backup", home.parent / "site.backup").returncode == 0
    return home.parent / "site.backup"


@pytest.fixture
def restored(backup, tmp_path):
    assert tiltyard(tmp_path, "restore", backup).returncode == 0
    return tmp_path


def test_a_new_site_serves_and_offers_the_first_host_a_link(site):
    assert site.ask("/healthz").status == 200
    assert site.ask(re.search(r"once\): http://[^/]+(\S+)", site.banner)[1]).status == 200


def test_the_secret_and_backups_are_private(home, backup):
    assert [path.stat().st_mode & 0o077 for path in (home, home / "secret.key", backup)] == [0, 0, 0]


def test_static_files_are_compressed_and_cached_for_ever(site, home):
    script = re.search(r'src="(\S+bundle\.js)"', site.ask("/api/v1/docs").body.decode())[1]
    answer = site.ask(script, Accept_Encoding="gzip")
    assert gzip.decompress(answer.body) == site.ask(script).body
    assert "immutable" in answer.headers["Cache-Control"]
    assert answer.headers["Content-Type"].startswith("text/javascript")
    assert not list(home.glob("static/**/*.map"))


@pytest.mark.usefixtures("site")
def test_a_running_site_refuses_a_second_server_and_a_restore(home, backup):
    assert "already running" in refusal(tiltyard(home, "serve", *LOOPBACK))
    assert "already running" in refusal(tiltyard(home, "restore", backup))


def test_a_port_in_use_is_refused(restored):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = tiltyard(restored, "serve", "--bind", "127.0.0.1", "--port", taken.getsockname()[1])
    assert "already in use" in refusal(done)
    assert done.stdout == ""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_and_clears_old_static_files(restored, stop):
    (restored / "static" / "older").mkdir(parents=True)
    with serving(restored) as site:
        assert site.ask("/no/such/page").status == 404
        site.process.send_signal(stop)
        assert (site.process.wait(20), site.process.stderr.read()) == (0, "")
    assert not (restored / "static" / "older").exists()


def test_a_newer_database_or_backup_is_refused(restored, backup):
    sql(restored / "tiltyard.sqlite3", FROM_THE_FUTURE)
    assert "newer version" in refusal(tiltyard(restored, "serve", *LOOPBACK))
    sql(newer := shutil.copy(backup, restored / "newer"), FROM_THE_FUTURE)
    assert "newer version" in refusal(tiltyard(restored, "restore", newer))


def test_an_older_database_is_backed_up_before_it_is_upgraded(restored):
    assert tiltyard(restored, "migrate", "sessions", "zero").returncode == 0
    with serving(restored):
        [kept] = restored.glob("backups/*before-upgrade*")
    count = "SELECT count(*) FROM django_migrations WHERE app = 'sessions'"
    assert (sql(kept, count), sql(restored / "tiltyard.sqlite3", count)) == ([(0,)], [(1,)])


def test_a_restore_brings_data_and_secret_and_keeps_what_it_replaces(restored, backup, home):
    assert (restored / "secret.key").read_text() == (home / "secret.key").read_text()
    sql(restored / "tiltyard.sqlite3", "UPDATE relic SET name = 'shield'")
    assert tiltyard(restored, "restore", backup).returncode == 0
    [kept] = restored.glob("backups/*")
    assert sql(kept, "SELECT name FROM relic") == [("shield",)]
    assert sql(restored / "tiltyard.sqlite3", "SELECT name FROM relic") == [("lance",)]


def test_a_damaged_database_is_named_and_can_be_restored_over(backup, tmp_path):
    (tmp_path / "tiltyard.sqlite3").write_bytes(b"rubble" * 999)
    assert "not a database" in refusal(tiltyard(tmp_path, "serve", *LOOPBACK))
    assert tiltyard(tmp_path, "restore", backup).returncode == 0
    assert [kept.read_bytes() for kept in tmp_path.glob("backups/*")] == [b"rubble" * 999]


@pytest.mark.parametrize("length", [0, 50, 20_000])
def test_a_cut_backup_changes_nothing(backup, tmp_path, length):
    (tmp_path / "cut").write_bytes(backup.read_bytes()[:length])
    assert "Tiltyard backup" in refusal(tiltyard(tmp_path / "data", "restore", tmp_path / "cut"))
    assert not (tmp_path / "data").exists()


@pytest.mark.usefixtures("site")
def test_a_backup_that_cannot_be_made_leaves_nothing(home, tmp_path):
    (tmp_path / "folder").mkdir()
    assert "Cannot write" in refusal(tiltyard(home, "backup", tmp_path / "folder"))
    assert "own files" in refusal(tiltyard(home, "backup", home / "tiltyard.sqlite3"))
    assert "no site" in refusal(tiltyard(tmp_path / "empty", "backup", tmp_path / "file"))
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_the_demo_leaves_no_trace(tmp_path):
    with serving(tmp_path / "real", "demo", TILTYARD_DATABASE_URL="nonsense") as site:
        folder = Path(re.search(r"data is in (.+)\.\n", site.banner)[1])
        assert site.ask("/healthz").status == 200
        site.process.terminate()
        assert (site.process.wait(20), site.process.stderr.read()) == (0, "")
    assert not folder.exists()
    assert list(tmp_path.iterdir()) == []
