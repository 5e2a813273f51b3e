"""A small tourney's ploys, while another on the same server does the heaviest things that it may."""

import asyncio
import gzip
import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.pages import _log
from tests.bench.passes import PLOYS, Lists
from tests.bench.rig import p95, site, tourney
from tests.guild import Evening
from tests.site.processes import ROOT, environment

PHONES = 8
PLOY_EVERY = 0.2  # from each phone, whatever has become of the others' ploys
MOST_PLOYS = 600  # from each phone, during one load
MEGABYTE = 2**20


class Neighbour:
    """One knight in each of its bouts keeps changing their ploy, which is saved and shown like any other."""

    async def open(self, server):
        self.lists = Lists(server, tourney(server, 2 * PHONES))
        await self.lists.open(watching=20)
        self.bouts = self.lists.next_bouts()
        self.ploys = {bout["id"]: itertools.cycle(PLOYS) for bout in self.bouts}
        self.quiet = None

    async def _keep_sealing(self, bout, delay, load):
        phone = self.lists.phones[bout["a"]]
        seconds = []
        await asyncio.sleep(delay)
        while not load.done() and len(seconds) < MOST_PLOYS:
            shown = self.lists.room.when([phone], '"controls"')
            began = time.perf_counter()
            phone.send(do="bouts.ploy", id=bout["id"], pass_=1, ploy=next(self.ploys[bout["id"]]))
            seconds.append(await shown - began)
            await asyncio.sleep(PLOY_EVERY - seconds[-1])
        return seconds

    async def during(self, label, job, *arguments):
        began = time.perf_counter()
        load = asyncio.create_task(asyncio.to_thread(job, *arguments))
        phones = (self._keep_sealing(bout, n * PLOY_EVERY / PHONES, load) for n, bout in enumerate(self.bouts))
        sealing = asyncio.gather(*phones)
        result = await load
        took = time.perf_counter() - began
        seconds = [each for phone in await sealing for each in phone]
        self.quiet = self.quiet or p95(seconds)
        print(
            f"  {label:48} {took:4.1f} s   p95 {p95(seconds) * 1000:5.1f} ms (quiet {self.quiet * 1000:.1f})"
            f"   worst {max(seconds) * 1000:5.1f} ms   n={len(seconds)}",
            flush=True,
        )
        return result


def _long_nights(server):
    command = [sys.executable, "-m", "tests.bench.long_nights"]
    made = subprocess.run(command, env=environment(server.folder), cwd=ROOT, capture_output=True, check=True).stdout
    return {format: Evening(server.host, **night) for format, night in json.loads(made).items()}


def _run_the_lists(night, ready):
    """As fast as a herald could press the buttons."""
    night.do("call-all")
    for bout in ready[:4]:
        time.sleep(0.25)
        night.on(bout, "result", winner=bout["a"])
        time.sleep(0.25)
        night.on(bout, "reverse", confirm=True)
    time.sleep(0.25)


def _enter_rosters(nights):
    rows = (f"Knight number {n},House {n % 2},{3 + n % 3},{2 + n % 4}" for n in range(256))
    table = "\n".join(["name,house,body,handling", *rows]).encode()
    for night in nights:
        night.host.send("POST", f"/tourneys/{night.code}/roster", table)


def _draw(nights):
    for night in nights:
        night.do("start")
        time.sleep(0.25)


def _export(night):
    return [night.host.raw("GET", f"/tourneys/{night.code}/archive")[1] for _ in range(3)][-1]


def _padded(archive, size):
    """With copies of its last notice, to just under that size."""
    written = json.loads(archive)
    notice = written["notices"][-1]
    written["notices"] += [notice] * ((size - len(archive)) // (len(_compact(notice)) + 1))
    return _compact(written)


def _packed(archive, size):
    """With longer logs, to just under that size before it is gzipped."""
    written = json.loads(archive)
    logs = [bout["log"] for bout in written["bouts"] if len(bout["log"]) > 1]
    entry = logs[0][1]
    for log in logs:
        log += [entry] * ((size - len(archive)) // (len(_compact(entry)) + 1) // len(logs))
    return gzip.compress(_compact(written), compresslevel=1)


def _draw_together(nights):
    with ThreadPoolExecutor(len(nights)) as pool:
        for _ in range(3):
            list(pool.map(lambda night: night.do("undraw", confirm=True), nights))
            list(pool.map(lambda night: night.do("start"), nights))


def _compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def _pick(pickers, bouts):
    began = time.perf_counter()

    def send(number, picker, bout):
        time.sleep(max(0, began + number / 200 - time.perf_counter()))
        picker.post(f"/bouts/{bout['id']}/pick", jouster=bout["a"])

    with ThreadPoolExecutor(8) as pool:
        sent = [pool.submit(send, n, *each) for n, each in enumerate(itertools.product(pickers, bouts))]
    for each in sent:
        each.result()


async def neighbours():
    """from a ploy to its knight's phone, 40 a second, while another tourney works at the limits"""
    with site() as server:
        host = server.host
        nights = _long_nights(server)
        neighbour = Neighbour()
        await neighbour.open(server)
        await neighbour.during("nothing", time.sleep, 3)

        for format, night in nights.items():
            lists = Lists(server, night)
            await lists.open(watching=20)
            label = f"{format} of {len(night.keys)}: call, rule, reverse"
            await neighbour.during(label, _run_the_lists, night, night.bouts("ready"))
            await lists.room.empty()

        fresh = [host.tourney(format=format) for format in nights if format != "round_robin"]
        watched = [Lists(server, night) for night in fresh]
        for lists in watched:
            await lists.open(watching=20)
        await neighbour.during("five rosters of 256", _enter_rosters, fresh)
        await neighbour.during("five draws of 256", _draw, fresh)
        await neighbour.during("those five undrawn and drawn, all at once", _draw_together, fresh)

        archive = await neighbour.during("three exports of the round robin", _export, nights["round_robin"])
        host.patience = 300
        for megabytes, enlarged in ((9, _padded), (16, _padded), (128, _packed)):
            large = await asyncio.to_thread(enlarged, archive, megabytes * MEGABYTE)
            made = await neighbour.during(f"an import of {megabytes} MB", host.send, "POST", "/archives", large)
            await neighbour.during("its export", host.raw, "GET", f"/tourneys/{made['code']}/archive")
            deletion = f"/tourneys/{made['code']}/delete"
            await neighbour.during("deleting that tourney", host.send, "POST", deletion, b'{"confirm": true}')

        log = {"log": _log(400_000), "game": "joust", "a": "Kay", "b": "Bors"}
        await neighbour.during("a chat log of 5 MB", lambda: fresh[0].do("adjudicate", **log))
        for name in ("chronicle", "keepsake"):
            path = f"/tourneys/{nights['round_robin'].code}/{name}"
            await neighbour.during(f"the round robin's {name}", host.raw, "GET", path)

        own = neighbour.lists.night
        pickers = [host.using(own.do("spectate", name=f"Onlooker {n}")["key"]) for n in range(1000 // PHONES)]
        await neighbour.during("1,000 picks in its own bouts", _pick, pickers, neighbour.bouts)
        for lists in (neighbour.lists, *watched):
            await lists.room.empty()
