import re
import shutil
import sys

from websockets.sync.client import connect

from tests.site.processes import ROOT, Server


def test_it_serves_styles_sockets_and_debug_pages_and_starts_afresh_at_a_change(tmp_path):
    checkout = tmp_path / "checkout"
    for name in ("static", "templates", "tilts", "tourney_site"):
        shutil.copytree(ROOT / name, checkout / name)
    program = [sys.executable, shutil.copy(ROOT / "manage.py", checkout)]
    with Server(tmp_path / "data", "runserver", program=program) as site:
        try:
            night = site.add_host("Morgan").tourney(2)
            with connect(f"ws://127.0.0.1:{site.port}/ws/t/{night.code}/", proxy=None, open_timeout=30) as crowd:
                assert '"v"' in crowd.recv(30)
            assert b"URLconf" in site.ask("/nowhere/").body

            def style():
                return re.search(r'"(/static/\w+/(\S+\.css))"', site.ask("/").body.decode())

            (checkout / "static" / style()[2]).write_text("p { color: red }")
            site.await_banner()
            assert site.ask(style()[1]).body == b"p { color: red }"
        finally:
            site.process.terminate()
            assert site.process.wait(30) == 0
