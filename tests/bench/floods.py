"""What one stranger can do to a night. Each flood is bounded, and aimed only at a server that is started here."""

import asyncio
import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.bench.flooder import head, read_answer
from tests.bench.passes import Lists
from tests.bench.rig import Room, p95, report, site, tourney
from tests.guild import Refused
from tests.site.processes import Server, ask, sql

PASSES = 20
LONGEST_SECONDS = 15
WINDOWS_FILES = 512
OLD_PRACTICES = 3200


@contextmanager
def flooding(server, connections):
    command = [sys.executable, "-m", "tests.bench.flooder"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as flooder:
        print(json.dumps({"port": server.port, "connections": connections}), file=flooder.stdin, flush=True)
        flooder.stdout.readline()
        yield


def many(count, manner, **details):
    return [{"manner": manner, **details}] * count


def token_keys(night, count):
    return [night.host.using(None).post(f"/tourneys/{night.code}/ask", giver=f"G{n}")["key"] for n in range(count)]


def long_chronicle(server):
    past = tourney(server, 256)
    past.rule_out()
    return f"/api/v1/tourneys/{past.code}/chronicle"


def floods_of(server, night):
    """By name, each as a function that prepares it. The names that begin with 512 have only that many files."""
    api, home = f"/api/v1/tourneys/{night.code}", f"/t/{night.code}"
    command = {"do": "tourneys.start"}
    cheer = {"cheer": night.ids[0]}

    def givers(keys):
        return [{"manner": "socket", "path": f"{home}/favour/socket/", "key": key, "message": command} for key in keys]

    return {
        "80 keyless archives of 16 MB": lambda: many(80, "upload", path="/api/v1/archives", megabytes=16),
        "300 keyless bodies of 1 MB": lambda: many(300, "upload", path=f"{api}/join", megabytes=1),
        "50 readers of openapi.json": lambda: many(50, "ask", path="/api/v1/openapi.json"),
        "300 readers of a long chronicle": lambda: many(300, "ask", path=long_chronicle(server)),
        "300 who ask and never read": lambda: many(300, "never_read", path="/api/v1/openapi.json"),
        "300 with a made-up key": lambda: many(300, "ask", path=api, key="ty_made_up"),
        "1 unpaid token on 1,500 sockets": lambda: givers(token_keys(night, 1) * 1500),
        "300 unpaid tokens, a socket each": lambda: givers(token_keys(night, 300)),
        "1,000 sockets cheering": lambda: many(1000, "socket", path=f"/ws{home}/", message=cheer, every=0.4),
        "1,000 sockets pinging": lambda: many(1000, "socket", path=f"/ws{home}/", message={"ping": 1}, every=0.03),
        "50 asking for tokens": lambda: many(50, "ask", path=f"{api}/ask", body='{"giver": "Junk #"}'),
        "50 starting practice bouts": lambda: many(50, "ask", path=f"{api}/practice", body="{}"),
        "512 files, 1,000 spectators": lambda: many(1000, "socket", path=f"/ws{home}/"),
        "512 files, 470 trickling": lambda: many(470, "trickle", path=f"{api}/join"),
        "512 files, 1,000 silent": lambda: many(1000, "be_silent"),
    }


async def ploys(lists):
    seconds = []
    stop_at = time.monotonic() + LONGEST_SECONDS
    while len(seconds) < PASSES and time.monotonic() < stop_at:
        for bout in lists.next_bouts()[:10]:
            await asyncio.sleep(0.05)
            seconds.append((await lists.ride(bout))[0])
    return seconds


async def seconds_to_connect(server, night):
    """A jouster and then the desk, each on a new connection."""
    room, began = Room(server.port), time.perf_counter()
    await room.join(f"/t/{night.code}/ride/socket/", night.keys[night.ids[-1]])
    await room.join(f"/t/{night.code}/desk/socket/", night.host.key)
    taken = time.perf_counter() - began
    await room.empty()
    return taken


async def weather(name, server, night, connections):
    lists = Lists(server, night)
    await lists.open(watching=0)
    quiet = statistics.median(await ploys(lists))
    before = server.megabytes
    with flooding(server, connections):
        await asyncio.sleep(1)
        seconds = await ploys(lists)
        connecting = await seconds_to_connect(server, night)
    await lists.room.empty()
    median = statistics.median(seconds)
    print(
        f"  {name:34} ploy {median * 1000:6.1f} ms, {median / quiet:4.1f} times quiet;"
        f" p95 {p95(seconds) * 1000:6.1f} ms; connect {connecting * 1000:5.0f} ms;"
        f" {server.peak_megabytes - before:+4.0f} MB",
        flush=True,
    )


class HostsView:
    """The tourney as the benchmark itself reads it: with the host's key, since its address is the flood's too."""

    def __init__(self, night):
        self.night = night

    def __getattr__(self, name):
        return getattr(self.night, name)

    def bouts(self, state):
        return [bout for bout in self.host.get(f"/tourneys/{self.code}")["bouts"] if bout["state"] == state]

    def bout(self, bout):
        return self.host.get(f"/bouts/{bout['id']}")


def riding(server):
    return HostsView(tourney(server, 64, show_odds=False))


async def floods(only=""):
    """one stranger's floods: a ploy against its quiet time, how long jousters and staff take to connect, and memory"""
    with site() as server:
        names = [name for name in floods_of(server, tourney(server, 2)) if only in name]
    for name in names:
        with site(WINDOWS_FILES if name.startswith("512") else None) as server:
            night = riding(server)
            await weather(name, server, night, floods_of(server, night)[name]())


async def junk():
    """junk sign-ups and token requests, until the server refuses them, and the host's one step to clear each"""
    with site() as server:
        pageant = server.host.tourney(approval=True)
        signing_up = many(
            50, "ask", path=f"/api/v1/tourneys/{pageant.code}/join", body='{"name": "Junk #", "body": 4, "handling": 4}'
        )
        await weather("50 signing up", server, riding(server), signing_up)
        with suppress(Refused):
            token_keys(pageant, 2000)
        for verb, listing, rows in (("refuse-all", "registry", "jousters"), ("refuse-requests", "ledger", "favours")):
            path = f"/tourneys/{pageant.code}/{listing}"
            before, began = len(server.host.get(path)[rows]), time.perf_counter()
            pageant.do(verb)
            taken = time.perf_counter() - began
            print(f"  {verb}: {before} {rows} to {len(server.host.get(path)[rows])} in {taken * 1000:.0f} ms")


async def restart():
    """ploys just after a restart that finds 3,200 old practice bouts to clear away"""
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data")) as server:
        server.host = server.add_host("Bench")
        night = riding(server)
        for number in range(OLD_PRACTICES):
            visitor = (f"127.0.0.{2 + number // 200}", 0)
            connection = http.client.HTTPConnection("127.0.0.1", server.port, source_address=visitor)
            assert ask(connection, f"/api/v1/tourneys/{night.code}/practice", "POST").status == 200
        server.kill()
        aging = "UPDATE tilts_tourney SET created_at = '2020-01-01 00:00:00' WHERE kind = 'practice'"
        sql(server.folder / "tiltyard.sqlite3", aging)
        server.start()
        lists = Lists(server, night)
        await lists.open(watching=0)
        seconds = await ploys(lists)
        await lists.room.empty()
    report("a ploy", seconds)
    print(f"  the slowest took {max(seconds) * 1000:.0f} ms")


async def hall():
    """300 phones arrive in half a minute at a server with 512 files, and each keeps six connections and a socket"""

    async def fetch(port, path):
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**24)
        kept.append(writer)
        writer.write(head("GET", path))
        await read_answer(reader)

    async def arrive(number):
        await asyncio.sleep(number / 10)
        began = time.perf_counter()
        await fetch(server.port, f"/t/{night.code}/")
        await asyncio.gather(*(fetch(server.port, path) for path in styles))
        await room.join(f"/ws/t/{night.code}/")
        return time.perf_counter() - began

    with site(WINDOWS_FILES) as server:
        night, room, kept = tourney(server, 32), Room(server.port), []
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        writer.write(head("GET", f"/t/{night.code}/"))
        styles = re.findall(r'"(/static/[^"]+)"', (await reader.readuntil(b"</head>")).decode())[:5]
        outcomes = await asyncio.gather(*map(arrive, range(300)), return_exceptions=True)
        for each in (writer, *kept):
            each.transport.abort()
        await room.empty()
    seconds = [each for each in outcomes if isinstance(each, float)]
    report(f"{len(seconds)} of 300 got in", seconds)
