"""Pages, API calls and commands, as a client waits for them."""

import http.client
import json
import re
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from urllib.parse import urlencode

from tests.bench.rig import report, site, started, tourney
from tests.site.processes import LOOPBACK, ROOT, TILTYARD, environment, tiltyard

FORMATS = ("knockout", "double_elimination", "round_robin", "swiss", "pools", "war")
RECORDS = ("chronicle", "chronicle?format=recap", "champion.png", "draw.png", "keepsake", "results.csv", "archive")


def timed(job, *arguments, **fields):
    began = time.perf_counter()
    job(*arguments, **fields)
    return time.perf_counter() - began


def fetch(host, path):
    assert host.raw("GET", path)[0] == 200, path


class Browser:
    """Logged in as the host."""

    def __init__(self, server):
        self.port, self.cookies = server.port, {}
        token = re.search(rb'csrfmiddlewaretoken" value="(\w+)', self.ask(server.password_path, gzip=False))[1].decode()
        self.ask(server.password_path, urlencode({"csrfmiddlewaretoken": token, "password": "lances at dawn"}))

    def post(self, path, **fields):
        return self.ask(path, urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields}))

    def ask(self, path, form=None, *, gzip=True):
        headers = {"Cookie": "; ".join(map("=".join, self.cookies.items())), "Accept-Encoding": "gzip" * gzip}
        headers["Content-Type"] = "application/x-www-form-urlencoded"
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST" if form else "GET", path, form, headers)
            answer = connection.getresponse()
            assert answer.status in (200, 302), (path, answer.status)
            self.cookies.update(line.split(";")[0].split("=", 1) for line in answer.headers.get_all("Set-Cookie", ()))
            return answer.read()


def ridden_out(server, size, **settings):
    night = tourney(server, size, **settings)
    while night.bouts("ready"):
        night.do("call-all")
        for bout in night.bouts("live"):
            night.ride_out(bout)
    return night


def _addresses(night, bout):
    home, knight = f"/t/{night.code}", night.ids[0]
    pages = ("", "hall/", "overlay/", "ride/", "desk/", "host/", "ledger/", "settings/", "cards/", "chronicle/")
    yield from (f"{home}/{page}" for page in (*pages, "crowd/now/", f"bouts/{bout['id']}/", f"knights/{knight}/"))
    yield from (f"{home}/{page}" for page in ("desk/small/", "picks/"))
    yield from ("/", "/rules/", "/host/")
    yield from (f"/api/v1/tourneys/{night.code}{part}" for part in ("", "/registry", "/desk", "/cries", "/picks"))
    yield from (f"/api/v1/bouts/{bout['id']}{part}" for part in ("", "/log"))
    yield "/api/v1/tourneys"


def read(server, browser, path):
    """How long a page or a call takes."""
    call = path.removeprefix("/api/v1")
    return timed(browser.ask, path) if call == path else timed(server.host.send, "GET", call)


async def reads():
    """every page and API read of a night, in every format, each just after a bout has ended"""
    with site() as server:
        browser = Browser(server)
        for size in (16, 64, 256):
            seconds = defaultdict(list)
            for format in (each for each in FORMATS if each != "round_robin" or size <= 64):
                night = tourney(server, size, format=format, auto_lists=4)
                browser.cookies["jouster"] = night.keys[night.ids[0]]
                for _ in range(5):
                    night.ride_out(bout := night.bouts("live")[0])
                    for path in _addresses(night, bout):
                        name = re.sub(r"[0-9a-f]{16}", "ID", path.replace(night.code, "CODE"))
                        seconds[f"{format} {name}"].append(read(server, browser, path))
            report(f"{size} knights, all addresses", [each for found in seconds.values() for each in found])
            for name in sorted(seconds, key=lambda name: -statistics.median(seconds[name]))[:5]:
                report(f"  {name}", seconds[name])


async def results():
    """the time to rule on a bout through the API, in each third of a whole night of each format at its largest"""
    with site() as server:
        for format in FORMATS:
            night = tourney(server, 64 if format == "round_robin" else 256, format=format, melee="none")
            seconds = []
            while ready := night.bouts("ready"):
                seconds += [timed(night.on, bout, "result", winner=bout["a"]) for bout in ready]
            third = len(seconds) // 3
            medians = [statistics.median(seconds[start * third :][:third]) * 1000 for start in range(3)]
            thirds = ", ".join(f"{each:.1f}" for each in medians)
            print(f"  {format:20} {len(seconds):5} bouts: {thirds} ms", flush=True)


def _roster(size):
    rows = (f"Knight number {n} | {3 + n % 3} | 4 | 4+ | none |" for n in range(size))
    return "\n".join(
        ["Jouster Name | Body Score | Handling Score | Armour Save | Knightly Virtues or Favours |", *rows]
    )


def _log(lines):
    rally = ("Kay: SWEEP", "Bors: BLOCK", "Kay: LUNGE", "Bors: PARRY", "Page: well struck")
    said = ["Judge: JOUST", "Kay: ADVANCE", "Bors: RETREAT", *(rally[n % len(rally)] for n in range(lines))]
    return "\n".join(said)


async def jobs():
    """the heavier calls of the API"""
    with site() as server:
        host, browser = server.host, Browser(server)
        for size in (16, 256):
            fresh = [host.tourney() for _ in range(3)]
            table = _roster(size).encode()
            report(
                f"preview a roster of {size}", [timed(browser.post, f"/t/{n.code}/roster/", text=table) for n in fresh]
            )
            report(
                f"import a roster of {size}",
                [timed(host.send, "POST", f"/tourneys/{n.code}/roster", table) for n in fresh],
            )
            for format in ("knockout", "double_elimination", "round_robin", "swiss", "pools"):
                if format == "round_robin" and size > 64:
                    continue
                seconds = []
                for night in fresh:
                    night.do("settings", format=format)
                    seconds.append(timed(night.do, "start"))
                    night.do("undraw", confirm=True)
                report(f"draw {size}, {format}", seconds)
            night = ridden_out(server, size)
            for name in RECORDS:
                report(f"{name} of {size}, first asked", [timed(fetch, host, f"/tourneys/{night.code}/{name}")])
            report(
                f"the desk after a night of {size}", [timed(browser.ask, f"/t/{night.code}/desk/") for _ in range(3)]
            )
            archive = host.raw("GET", f"/tourneys/{night.code}/archive")[1]
            report(f"import an archive of {size}", [timed(host.send, "POST", "/archives", archive) for _ in range(3)])
        night = tourney(server, 16, auto_lists=8)
        report("a pass's odds, first asked", [timed(host.get, f"/bouts/{b['id']}/odds") for b in night.bouts("live")])
        for lines in (200, 2000, 20_000):
            fields = {"log": _log(lines), "game": "joust", "a": "Kay", "b": "Bors"}
            report(f"judge a log of {lines} lines", [timed(night.do, "adjudicate", **fields) for _ in range(3)])


async def commands():
    """the console commands, from start to finish, and `serve` until it is ready"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sheet = (ROOT / "tests/cases/tilt.jsonl").read_text().splitlines()[0]
        (folder / "roster").write_text(_roster(256))
        (folder / "sheets").write_text(f"{json.dumps(json.loads(sheet))}\n" * 1000)

        def run(*arguments):
            assert tiltyard(folder / "data", *arguments).returncode == 0

        def serve():
            with started([*TILTYARD, "serve", *LOOPBACK], environment(folder / "data")):
                pass

        report("serve, on a new folder", [timed(serve)])
        report("serve", [timed(serve) for _ in range(5)])
        report("odds", [timed(run, "odds", "--a", "4,4", "--b", "5,3", "--json") for _ in range(5)])
        report("roster of 256", [timed(run, "roster", folder / "roster", "--json") for _ in range(5)])
        report("adjudicate 1,000 sheets", [timed(run, "adjudicate", folder / "sheets", "--json") for _ in range(5)])
