"""The download, under Wine. TILTYARD_TEST_DOWNLOAD names a zip that is already built."""

import http.client
import os
import re
import socket
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from tests.deployment.programs import PATIENCE, eventually
from tests.deployment.visitors import PASSWORD, Visitor, viewing
from tests.guild import Api
from tests.site.processes import LOOPBACK, ROOT, free_port
from tests.windows.wine import Windows, site_of

PNG = b"\x89PNG\r\n\x1a\n"
ANOTHER_PYTHON = {"PYTHONHOME": r"C:\Python27"}  # as some other program's installer may have left it
PHONES = 300
CONNECTIONS_OF_A_PAGE = 6  # besides its socket
# Wine has no close button to press. This is the routine that Windows starts on a new thread when it is pressed.
SERVE_UNTIL_CLOSED = """
import ctypes, sys, threading
from tourney_site.console import main
def close():
    sys.stdin.readline()
    ctypes.windll.kernelbase.CtrlRoutine(2)
threading.Thread(target=close, daemon=True).start()
main()
"""


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    if built := os.environ.get("TILTYARD_TEST_DOWNLOAD"):
        return built
    folder = tmp_path_factory.mktemp("download")
    subprocess.run([ROOT / ".ci/bundle-windows", folder], check=True)
    return folder / "Tiltyard-windows.zip"


@pytest.fixture(scope="module")
def windows(download, tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows"))
    try:
        windows.install(download)
        yield windows
    finally:
        windows.shut_down()


@pytest.fixture(scope="module")
def site(windows):
    """Started by a double click while its port is busy, claimed in the browser, and in the end stopped by its owner."""
    busy = free_port()
    with (
        socket.create_server(("127.0.0.1", busy)),
        windows.double_click("--port", str(busy), **ANOTHER_PYTHON) as window,
    ):
        site = site_of(window, windows.folder)
        claim = windows.next_in_the_browser()
        assert claim.port == site.port != busy
        owner = Visitor(site)
        assert owner.post(claim.path, name="Morgan", password=PASSWORD).status == 302
        key = re.search(r"ty_\w{48}", owner.post("/host/account/", label="Tests").body.decode())[0]
        site.host = Api(key, site.url)
        yield site
        site.host.post("/stop", owner="Morgan")
        assert window.wait(PATIENCE) == 0  # so the window closes by itself
        assert "Traceback" not in window.said()


def test_the_zip_has_one_thing_to_click_and_carries_its_licences(download):
    with zipfile.ZipFile(download) as archive:
        names = archive.namelist()
        licences = archive.read("Tiltyard/program/LICENCES.txt").decode()
    assert {name.split("/")[1] for name in names} == {"", "Start Tiltyard.bat", "program"}
    assert max(map(len, names)) < 150  # Explorer stops at 260, with the host's own folders
    for owner in ("Python Software Foundation", "Django Software Foundation", "OpenSSL", "Twisted Matrix"):
        assert owner in licences


def test_a_first_start_has_little_to_compile(download):
    with zipfile.ZipFile(download) as archive:
        compiled = {name.replace("/__pycache__", "").partition(".cpython-")[0] for name in archive.namelist()}
    for module in ("django/db/models/base", "twisted/web/http", "tilts/api/door", "tourney_site/asgi"):
        assert f"Tiltyard/program/Lib/site-packages/{module}" in compiled


def test_what_a_link_and_discord_need_is_in_the_download(windows):
    with windows.python("-c", "import discord, ngrok, ssl; ssl.create_default_context()") as python:
        assert python.wait(PATIENCE) == 0


def test_a_tilt_is_ridden_over_sockets(site):
    night = site.host.tourney(2, start=True)
    bout = night.call()
    with ExitStack() as sockets:
        crowd = sockets.enter_context(viewing(site, night))
        riders = [sockets.enter_context(viewing(site, night, bout[side])) for side in "ab"]
        while (bout := night.bout(bout))["state"] == "live":
            for rider in riders:
                assert rider.seal(bout, "shield")["ok"]
            assert crowd.hears(lambda frame: frame.get("put"))
    assert bout["winner"]


def test_a_finished_night_has_its_pictures_and_its_keepsake(site):
    night = site.host.tourney(["Jürgen", "Brienne"], start=True)
    night.ride_out(night.call())
    for name, opening in {"champion.png": PNG, "draw.png": PNG, "keepsake": b"<!doctype html>"}.items():
        status, content = site.host.raw("GET", f"/tourneys/{night.code}/{name}")
        assert (status, content[: len(opening)]) == (200, opening)
    assert "Jürgen" in content.decode()


def test_a_second_click_opens_the_running_site_as_its_owner_once(site, windows):
    with windows.double_click() as window:
        link = windows.next_in_the_browser()
        assert window.wait(PATIENCE) == 0
    assert link.port == site.port
    owner = Visitor(site)
    assert [owner.ask(path).status for path in (link.path, "/host/site/")] == [302, 200]
    assert site.ask(link.path).status == 404


def test_the_data_is_kept_outside_the_folder(site, windows):
    [database] = windows.drive.glob("users/*/AppData/Local/tiltyard/tiltyard.sqlite3")
    assert database.stat().st_size
    assert not list(windows.top.rglob("*.sqlite3"))


def test_300_phones_get_in_although_each_leaves_its_connections_open(site):
    night = site.host.tourney(2, start=True)
    style = re.search(r'"(/static/\S+\.css)"', site.ask("/").body.decode())[1]
    with ExitStack() as held, ThreadPoolExecutor(5) as phones:

        def arrive(_):
            for path in [f"/t/{night.code}/", *[style] * (CONNECTIONS_OF_A_PAGE - 1)]:
                connection = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)
                held.enter_context(closing(connection)).request("GET", path)
                answer = connection.getresponse()
                assert answer.status == 200
                assert answer.read()
            return held.enter_context(viewing(site, night))

        crowd = list(phones.map(arrive, range(PHONES)))
        night.do("settings", name="Everyone is in")
        assert all(phone.hears(lambda frame: frame.get("v")) for phone in crowd)


def test_a_folder_that_denies_writing_is_named_and_the_window_waits(site, windows):
    locked = windows.drive / "locked"
    locked.mkdir(mode=0o555)
    with windows.double_click(TILTYARD_DATA_DIR=windows.path(locked)) as window:
        eventually(lambda: "Press any key" in window.said())
        assert r"Cannot write to the data folder C:\locked" in window.said()
    with windows.python("-m", "tourney_site", "backup", windows.path(locked / "copy")) as backup:
        assert backup.wait(PATIENCE) == 1
        eventually(lambda: "Cannot write a backup" in backup.said())


def test_closing_the_window_leaves_everything_in_the_one_file(windows):
    data = windows.drive / "closed"
    with windows.python("-c", SERVE_UNTIL_CLOSED, "serve", *LOOPBACK, TILTYARD_DATA_DIR=windows.path(data)) as window:
        assert site_of(window, data).ask("/healthz").status == 200
        window.stdin.write(b"\n")
        window.stdin.flush()
        window.wait(PATIENCE)
    assert "Traceback" not in window.said()
    assert [file.name for file in data.glob("tiltyard.sqlite3*")] == ["tiltyard.sqlite3"]
    assert not (data / "running.json").exists()
