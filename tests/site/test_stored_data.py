"""Damage, loss and going back in time, with real processes."""

import json
import re
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing

import pytest

from tests.guild import Refused
from tests.site.processes import LOOPBACK, ROOT, Server, refusal, serving, sql, tiltyard
from tourney_site import signals

DATABASE = "tiltyard.sqlite3"


def backed_up(host, occasion):
    for _ in range(600):
        if found := [each for each in host.get("/backups")["backups"] if each["occasion"] == occasion]:
            return found[0]
        time.sleep(0.05)
    raise AssertionError(f"No backup was made for {occasion}.")


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A site that has been stopped, with the host's API and a tourney of theirs."""
    with serving(tmp_path_factory.mktemp("played") / "data") as site:
        site.host = site.add_host("Morgan")
        site.night = site.host.tourney(2, start=True)
        site.host.post("/backups")
        site.process.terminate()
        site.process.wait(20)
    return site


@pytest.fixture
def site(played, tmp_path):
    """A copy of it, not yet started."""
    copy = Server(shutil.copytree(played.folder, tmp_path / "data"))
    copy.host, copy.night, copy.database = played.host, played.night, copy.folder / DATABASE
    copy.host.base = copy.url
    return copy


def spoil(database, table):
    [(page,)] = sql(database, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    [(size,)] = sql(database, "PRAGMA page_size")
    with database.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def version(site):
    return json.loads(site.ask(f"/t/{site.night.code}/crowd/now/").body)["v"]


def test_a_corrupt_page_spoils_no_backup_and_serve_says_how_to_recover(site, tmp_path):
    spoil(site.database, "tilts_jouster")
    (good := tmp_path / "good").write_text("the last good backup")
    assert "damaged" in refusal(tiltyard(site.folder, "backup", good))
    assert good.read_text() == "the last good backup"
    advice = refusal(tiltyard(site.folder, "serve", *LOOPBACK))
    site.run("restore", re.search(r'tiltyard restore "(.+)"', advice)[1])
    assert sql(site.database, "SELECT count(*) FROM tilts_jouster") == [(2,)]


def test_damage_under_a_running_site_fails_the_health_check_and_warns_the_owner(site):
    with site:
        with closing(sqlite3.connect(site.database, isolation_level=None)) as other:
            other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            spoil(site.database, "tilts_jouster")
            other.execute("UPDATE tilts_tourney SET name = 'Renamed'")  # so that the server drops its cache of pages
        assert site.ask(f"/t/{site.night.code}/").status == 500
        assert site.ask("/healthz").status == 503
        [warning] = site.host.get("/warnings")["warnings"]
        assert "Stop Tiltyard" in warning
        assert "tiltyard restore" not in warning
        assert site.host.raw("POST", "/backups")[0] == 503


def test_an_emptied_or_missing_database_is_not_made_anew(site):
    site.database.write_bytes(b"")
    assert "tiltyard restore" in refusal(tiltyard(site.folder, "serve", *LOOPBACK))
    assert site.database.read_bytes() == b""
    site.database.unlink()
    assert "is missing" in refusal(tiltyard(site.folder, "addhost", "Enid"))
    assert not site.database.exists()


def test_a_lost_secret_is_taken_from_a_backup_or_knowingly_made_anew(site):
    file = site.folder / "secret.key"
    secret = file.read_text()
    file.unlink()
    advice = refusal(tiltyard(site.folder, "serve", *LOOPBACK))
    site.run("restore", "--secret-only", re.search(r'--secret-only "(.+)"', advice)[1])
    assert file.read_text() == secret

    file.write_text("")
    site.options = ["--new-secret"]
    with site:
        assert "private link is new" in site.host.get("/warnings")["warnings"][0]
    assert file.read_text() not in ("", secret)


def test_closing_the_terminal_leaves_everything_in_the_one_file(site, tmp_path):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would pass on "ignore"
    with site:
        site.night.do("settings", name="At the last moment")
        site.process.send_signal(signal.SIGHUP)
        assert (site.process.wait(20), site.complaints()) == (0, "")
    alone = shutil.copy(site.database, tmp_path / "alone")
    assert sql(alone, "SELECT name FROM tilts_tourney") == [("At the last moment",)]


def test_windows_closing_its_console_asks_for_the_same_stop(monkeypatch):
    raised = []
    monkeypatch.setattr(signal, "raise_signal", raised.append)
    monkeypatch.setattr(signals, "WINDOWS_GRACE_SECONDS", 0)
    control_c, close = 0, 2
    assert [signals.on_console_event(event) for event in (control_c, close)] == [False, True]
    assert raised == [signal.SIGTERM]


def test_a_tourneys_end_is_backed_up_and_the_download_restores(site, tmp_path):
    with site:
        backed_up(site.host, "start")
        site.night.do("settings", melee="none")
        site.night.ride_out(site.night.call())
        status, content = site.host.raw("GET", f"/backups/{backed_up(site.host, 'tourney-end')['id']}")
    assert status == 200
    (tmp_path / "download").write_bytes(content)
    Server(tmp_path / "elsewhere").run("restore", tmp_path / "download")
    assert sql(tmp_path / "elsewhere" / DATABASE, "SELECT phase FROM tilts_tourney") == [("done",)]


def test_a_restore_uses_no_version_again_and_revives_no_key(site, tmp_path):
    host, night = site.host, site.night
    with site:
        key, herald, knight = host.post("/keys"), night.do("herald"), night.ids[0]
        invitation = host.post("/invitations")
        other_night = host.tourney()
        lasting = other_night.do("jousters", knight=night.facts()["jousters"][0]["knight"])["key"]
        site.run("backup", tmp_path / "earlier")
        host.send("DELETE", f"/keys/{key['id']}")
        host.send("DELETE", f"/invitations/{invitation['id']}")
        fresh = [night.do("relink-herald")["link"], host.post(f"/jousters/{knight}/relink")["link"]]
        lost = version(site)
    site.run("restore", tmp_path / "earlier")
    with site:
        assert version(site) > lost
        assert host.using(key["key"]).raw("GET", "/keys")[0] == 401
        ended = [herald["link"], invitation["link"], f"/k/{night.keys[knight]}/"]
        assert [site.ask(link).status for link in ended + fresh] == [404, 404, 404, 200, 200]
        with pytest.raises(Refused, match="replaced"):
            night.do("ride-again", key=lasting)
        assert "(5 in all)" in host.get("/warnings")["warnings"][0]


def test_a_backup_of_the_first_release_restores_and_serves(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.backup")) as file, file:
        file.executescript((ROOT / "tests/fixtures/0.1/database.sql").read_text("utf-8"))
        file.execute("CREATE TABLE tiltyard_secret AS SELECT 'an old secret' AS secret")
    site = Server(tmp_path / "data")
    site.run("restore", tmp_path / "old.backup")
    with site:
        codes = sql(site.folder / DATABASE, "SELECT code FROM tilts_tourney")
        assert {site.ask(f"/t/{code}/").status for (code,) in codes} == {200}
    assert (site.folder / "secret.key").read_text() == "an old secret"


def contents(database):
    """Whatever the order of a table's columns, or the names of its indexes."""
    tables = "FROM sqlite_master AS t"
    queries = (
        f'SELECT t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk {tables}, pragma_table_info(t.name) AS c',
        f'SELECT t.name, k."from", k."table", k."to" {tables}, pragma_foreign_key_list(t.name) AS k',
        f'SELECT t.name, i."unique", i.partial, (SELECT group_concat(name) FROM pragma_index_info(i.name)) '
        f"{tables}, pragma_index_list(t.name) AS i",
        "SELECT app, name FROM django_migrations",
        "SELECT type, count(*) FROM sqlite_master GROUP BY type",
    )
    ours = sql(database, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'tilts%'")
    rows = {table: sql(database, f"SELECT * FROM {table}") for (table,) in ours}
    return [Counter(sql(database, query)) for query in queries], rows


def test_a_new_database_is_what_the_migrations_would_have_made(tmp_path):
    assert tiltyard(tmp_path / "migrated", "migrate").returncode == 0
    assert "Morgan" in refusal(tiltyard(tmp_path / "new", "resetpassword", "Morgan"))
    assert contents(tmp_path / "new" / DATABASE) == contents(tmp_path / "migrated" / DATABASE)
