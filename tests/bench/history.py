"""A guild with a long memory, and a crowd that all picks at once."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

from tests.bench.pages import Browser, read, ridden_out, timed
from tests.bench.rig import report, site, tourney

PAST_TOURNEYS = 1000
KNIGHTS = 2000
PICKERS = 1000
PICKING_SECONDS = 5


def _remember(server, season):
    """One night's archive, again and again, with other dates and other knights of the roll."""
    archive = server.host.get(f"/tourneys/{ridden_out(server, 16, season=season).code}/archive")
    chance = random.Random(1)
    for number in range(1, PAST_TOURNEYS):
        archive["tourney"]["created_at"] = (datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=number)).isoformat()
        archive["settings"]["season"] = season if number % 20 == 0 else None
        riders = [0, *chance.sample(range(1, KNIGHTS), 15)]  # the first rides every night
        for entry, knight in zip(archive["jousters"], riders, strict=True):
            entry |= {"knight": f"mark{knight}", "name": f"Knight number {knight}"}
        server.host.send("POST", "/archives", json.dumps(archive).encode())


async def history():
    """the pages that outlast a night, on a site with 1,000 tourneys and 2,000 knights, 50 nights in one season"""
    with site() as server:
        host, browser = server.host, Browser(server)
        season = host.post("/seasons", name="Long")["code"]
        _remember(server, season)
        knights = host.get("/knights")["knights"]
        veteran = next(each["id"] for each in knights if each["name"] == "Knight number 0" and _is_old(host, each))
        usual = knights[len(knights) // 2]["id"]
        addresses = {
            "the list of tourneys": "/host/",
            "the roll": "/host/knights/",
            "the roll of honour": "/host/honour/",
            "a season": f"/s/{season}/",
            "a season, by the API": f"/api/v1/seasons/{season}",
            "a knight's page": f"/host/careers/{usual}/",
            "the page of a knight of 50 nights": f"/s/{season}/careers/{veteran}/",
            "the page of a knight of 1,000 nights": f"/host/careers/{veteran}/",
        }
        for name, path in addresses.items():
            first, *later = (read(server, browser, path) for _ in range(21))
            report(f"{name} (at first {first * 1000:.0f} ms)", later)


def _is_old(host, knight):
    return host.get(f"/careers/{knight['id']}")["tourneys"] > 1


def _ploys(night, bout, is_over):
    """Changes of mind about one sealed ploy, so that picks stay open."""
    seconds = []
    while not is_over(seconds):
        seconds.append(timed(night.seal, bout, "a", ("helm", "shield")[len(seconds) % 2], 1))
        time.sleep(0.03)
    return seconds


async def picks():
    """a ploy, while a thousand picks arrive in five seconds"""
    with site() as server, ThreadPoolExecutor(8) as crowd:
        night = tourney(server, 16)
        bout = night.call()
        nobody = server.host.using(None)
        keys = [nobody.post(f"/tourneys/{night.code}/spectate", name=f"Picker {n}")["key"] for n in range(PICKERS)]
        report("quiet", _ploys(night, bout, lambda seconds: len(seconds) == 100))
        began = time.perf_counter()

        def pick(number):
            time.sleep(max(0, began + number * PICKING_SECONDS / PICKERS - time.perf_counter()))
            nobody.using(keys[number]).post(f"/bouts/{bout['id']}/pick", jouster=bout["ab"[number % 2]])

        made = [crowd.submit(pick, number) for number in range(PICKERS)]
        busy = _ploys(night, bout, lambda _: made[-1].done())
        for each in made:
            each.result()
        report(f"during the picks, which took {time.perf_counter() - began:.1f} s", busy)
        report("the result that scores them", [timed(night.on, bout, "result", winner=bout["a"])])
        report("the whole leaderboard", [timed(nobody.get, f"/tourneys/{night.code}/picks") for _ in range(5)])
