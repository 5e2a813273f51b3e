"""`launch`, which a double click runs, as a real process."""

import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.site.processes import LOOPBACK, TILTYARD, Server, environment, refusal, serving, sql, tiltyard

NO_BROWSER = {"BROWSER": "true"}


@pytest.fixture(scope="module")
def owned(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("owned") / "data") as site:
        site.add_host("Morgan").post("/backups")
        site.process.terminate()
        site.process.wait(20)
    return site.folder


@pytest.fixture
def folder(owned, tmp_path):
    return shutil.copytree(owned, tmp_path / "data")


def link_in(printed):
    return urlsplit(re.search(r"http://\S+/k/\S+", printed)[0])


def test_it_steps_past_a_busy_port_and_each_click_logs_the_owner_in_once(folder):
    site = Server(folder, "launch", **NO_BROWSER)
    with socket.create_server(("127.0.0.1", site.port)), site:
        first = link_in(site.banner)
        assert first.port > site.port
        site.port = first.port
        assert [site.ask(first.path).status for _ in range(2)] == [302, 404]
        second = link_in(site.run("launch", *LOOPBACK))
        assert second.port == first.port
        assert site.ask(second.path).headers["Location"] == "/host/"


def test_the_window_names_no_flag_or_variable(tmp_path):
    (tmp_path / "file").touch()
    said = refusal(tiltyard(tmp_path / "file" / "data", "launch", *LOOPBACK, **NO_BROWSER))
    assert "Cannot write to the data folder" in said
    assert "TILTYARD_" not in said


def test_until_the_site_is_claimed_every_click_opens_the_claim_page(tmp_path):
    with Server(tmp_path / "data", "launch", **NO_BROWSER) as site:
        assert link_in(site.run("launch", *LOOPBACK)) == link_in(site.banner)
        assert b"Become the first host" in site.ask(link_in(site.banner).path).body


@contextmanager
def answering(folder, *answers, dropped=()):
    """What the window says before the site is up."""
    options = {"env": environment(folder, **NO_BROWSER), "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*TILTYARD, "launch", *LOOPBACK, *dropped], encoding="utf-8", **options) as process:
        try:
            process.stdin.write("".join(f"{answer}\n" for answer in answers))
            process.stdin.close()
            said = ""
            while "Ctrl-C" not in said:
                line = process.stdout.readline()
                assert line, said
                said += line
            yield said
        finally:
            process.kill()


def hosts(folder):
    return sql(folder / "tiltyard.sqlite3", "SELECT username FROM auth_user")


def test_damaged_data_is_left_alone_until_the_host_takes_the_newest_good_backup(folder):
    (folder / "tiltyard.sqlite3").write_bytes(b"rubble" * 999)
    (folder / "backups/2999-01-01-000000-000000-start.sqlite3").write_bytes(b"rubble")
    assert "Nothing has been changed" in tiltyard(folder, "launch", *LOOPBACK, **NO_BROWSER).stderr
    with answering(folder, "", "no", "Yes") as said:
        assert said.count("Type yes, or drag") == 2
        assert "2999" not in said.partition("Tiltyard is running")[0]
        assert hosts(folder) == [("Morgan",)]


def test_a_downloaded_backup_can_be_dragged_onto_the_window(folder, tmp_path):
    download = shutil.copy(max(folder.glob("backups/*asked-for*")), tmp_path / "my backup")
    shutil.rmtree(folder / "backups")
    (folder / "tiltyard.sqlite3").write_bytes(b"")
    with answering(folder, folder / "secret.key", f'"{download}" ') as said:
        assert "not a Tiltyard backup" in said
        assert hosts(folder) == [("Morgan",)]


def test_a_backup_dropped_on_the_launcher_is_restored_only_after_a_yes(folder):
    backup = max(folder.glob("backups/*asked-for*"))
    sql(folder / "tiltyard.sqlite3", "UPDATE auth_user SET username = 'Later'")
    assert "Nothing has been changed" in tiltyard(folder, "launch", *LOOPBACK, backup, **NO_BROWSER).stderr
    assert hosts(folder) == [("Later",)]
    with answering(folder, "yes", dropped=[backup]):
        assert hosts(folder) == [("Morgan",)]
    [kept] = folder.glob("backups/*before-restore*")
    assert sql(kept, "SELECT username FROM auth_user") == [("Later",)]


def test_with_no_good_backup_the_host_may_begin_again(folder):
    for file in folder.rglob("*.sqlite3"):
        file.write_bytes(b"rubble")
    with answering(folder, "yes"):
        assert hosts(folder) == []
    assert [file.read_bytes() for file in folder.glob("damaged-*/tiltyard.sqlite3")] == [b"rubble"]


@pytest.mark.parametrize("has_a_backup", [True, False])
def test_a_lost_secret_comes_from_a_backup_or_is_made_anew(folder, owned, has_a_backup):
    (folder / "secret.key").unlink()
    if not has_a_backup:
        shutil.rmtree(folder / "backups")
    with answering(folder, "yes"):
        assert ((folder / "secret.key").read_text() == (owned / "secret.key").read_text()) == has_a_backup
        assert hosts(folder) == [("Morgan",)]
