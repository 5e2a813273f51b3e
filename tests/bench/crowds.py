"""Very many spectators."""

import asyncio
import json
import statistics
import sys
import time
from pathlib import Path

from tests.bench.passes import Lists
from tests.bench.rig import Room, report, site, started, tourney

CROWD = 10_000


async def fan_out():
    """from the second ploy to the last of 10,000 spectators, beside bare socket writes"""
    with site() as server:
        lists = Lists(server, tourney(server, 32))
        await lists.open(watching=0)
        before = server.megabytes
        lists.crowd = await lists.room.fill(f"/ws/t/{lists.night.code}/", CROWD)
        each = (server.megabytes - before) * 1024 / CROWD
        seconds, sizes = [], []
        for bout in lists.next_bouts()[:11]:
            seconds.append((await lists.ride(bout))[1])
            sizes.append(len(lists.crowd[0].last))
            await asyncio.sleep(0.3)
        await lists.room.empty()
    ours = report(f"Tiltyard, at {each:.0f} KB a socket", seconds[1:])
    size = statistics.median_low(sizes)
    with started([sys.executable, str(Path(__file__).with_name("floor.py")), str(size)]) as floor:
        room, seconds = Room(floor.port), []
        crowd = await room.fill("/", CROWD)
        for _ in range(11):
            arrived, began = room.when(crowd, "x"), time.perf_counter()
            crowd[0].send()
            seconds.append(await arrived - began)
            await asyncio.sleep(0.3)
    await room.empty()
    print(f"  ratio {ours / report(f'bare writes of {size} bytes', seconds[1:]):.2f}")


async def storm():
    """2,000 spectators connect in the same instant, until all have the present"""
    for size in (16, 256):
        with site() as server:
            night, room = tourney(server, size, auto_lists=4, show_odds=False), Room(server.port)
            version = json.loads((await room.join(f"/ws/t/{night.code}/")).last)["v"]
            for who, query in (("returning pages", f"?v={version}"), ("holding nothing", "")):
                seconds = []
                for _ in range(3):
                    await room.empty()
                    await asyncio.sleep(1)
                    began = time.perf_counter()
                    await room.fill(f"/ws/t/{night.code}/{query}", 2000, at_once=2000)
                    seconds.append(time.perf_counter() - began)
                report(f"{size} knights, {who}, {len(room.ears[0].last) // 1000} KB each", seconds)
            await room.empty()
