"""The real server, with as few files as a small limit allows."""

import sys
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.site.processes import ROOT, serving

WITH_FEW_FILES = f"""
import resource, runpy
resource.setrlimit(resource.RLIMIT_NOFILE, (100, 100))
runpy.run_path({str(ROOT / "manage.py")!r}, run_name="__main__")
"""
SOCKETS = 12  # what is left of 100, after the files kept for the database and for pages


def test_a_full_house_turns_spectators_away_but_not_pages_jousters_or_staff(tmp_path):
    def join(path, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        socket = connect(f"ws://127.0.0.1:{server.port}{path}", additional_headers=headers, proxy=None)
        assert '"v"' in sockets.enter_context(socket).recv(30)
        return socket

    with serving(tmp_path, program=[sys.executable, "-c", WITH_FEW_FILES]) as server, ExitStack() as sockets:
        night = server.add_host("Morgan").tourney(2, start=True)
        home = f"/t/{night.code}/"
        crowd = [join(f"/ws{home}") for _ in range(SOCKETS)]
        with pytest.raises(InvalidStatus, match="503"):
            join(f"/ws{home}")
        assert server.ask(f"{home}crowd/now/").status == 200
        join(f"{home}ride/socket/", night.keys[night.ids[0]])
        join(f"{home}desk/socket/", night.host.key)
        for spectator in crowd[-2:]:
            with pytest.raises(ConnectionClosed, match="1013"):
                spectator.recv(30)
