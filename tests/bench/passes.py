"""Play, through the jousters' own sockets."""

import asyncio
import itertools
import random
import time

from tests.bench.rig import Room, p95, report, site, tourney

PLOYS = ("shield", "helm", "swipe", "dodge")
chance = random.Random(1)


class Lists:
    """A tourney with every phone, the desk, the dashboard and a crowd connected."""

    def __init__(self, server, night):
        self.night, self.room = night, Room(server.port)

    async def open(self, watching):
        home = f"/t/{self.night.code}"
        self.phones = {
            knight: await self.room.join(f"{home}/ride/socket/", key) for knight, key in self.night.keys.items()
        }
        for screen in ("desk", "host"):
            await self.room.join(f"{home}/{screen}/socket/", self.night.host.key)
        self.crowd = await self.room.fill(f"/ws{home}/", watching)

    def next_bouts(self):
        if not self.night.bouts("live") and self.night.bouts("ready"):
            self.night.do("call-all")
        return [self.night.bout(bout) for bout in self.night.bouts("live")]

    async def ride(self, bout):
        """Seconds from the second ploy to both jousters, and to the last spectator."""
        a, b = self.phones[bout["a"]], self.phones[bout["b"]]
        order = {"do": "bouts.ploy", "id": bout["id"], "pass_": bout["pass"]}
        sealed = self.room.when([b, *self.crowd], "Sealed")
        a.send(**order, ploy=chance.choice(PLOYS))
        await sealed
        mark = f'"play-{bout["number"]}"'
        jousters, everyone = self.room.when([a, b], mark), self.room.when([a, *self.crowd], mark)
        began = time.perf_counter()
        b.send(**order, ploy=chance.choice(PLOYS))
        return await jousters - began, await everyone - began


async def to_both_jousters():
    """from the second ploy to both jousters, with every list live and 1,000 watching"""
    worst = {}
    for size in (16, 256):
        with site() as server:
            seconds = []
            while len(seconds) < 400:
                lists = Lists(server, tourney(server, size))
                await lists.open(watching=1000)
                while len(seconds) < 400 and (bouts := lists.next_bouts()):
                    for bout in bouts:
                        await asyncio.sleep(0.03)
                        seconds.append((await lists.ride(bout))[0])
                await lists.room.empty()
        worst[size] = report(f"{size} knights", seconds), p95(seconds)
    print(f"  ratio {worst[256][0] / worst[16][0]:.2f} at the median, {worst[256][1] / worst[16][1]:.2f} at p95")


async def typed_line():
    """from a typed line to the opponent's socket, with 500 watching"""
    with site() as server:
        lists = Lists(server, night := tourney(server, 2, game="joust", judge="herald"))
        await lists.open(watching=500)
        (bout,) = lists.next_bouts()
        for side, word in itertools.product("ab", ("SALUTE", "SALUTE", "SALUTE", "READY")):
            night.say(bout, side, word)
        night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
        bout, seconds = night.bout(bout), []
        rally = itertools.cycle(
            zip("abbaabba", ["SWEEP", "BLOCK", "LUNGE", "PARRY", "THRUST", "DODGE", "SWEEP", "BLOCK"], strict=True)
        )
        for side, word in itertools.islice(itertools.chain([("a", "ADVANCE"), ("b", "RETREAT")], rally), 300):
            await asyncio.sleep(0.06)
            arrived = lists.room.when([lists.phones[bout["b" if side == "a" else "a"]]], f'"play-{bout["number"]}"')
            began = time.perf_counter()
            lists.phones[bout[side]].send(do="bouts.line", id=bout["id"], exchange=bout["exchange"], text=word)
            seconds.append(await arrived - began)
        await lists.room.empty()
    report("one exchange of 300 lines", seconds)


async def many_tourneys():
    """50 tourneys, each with 100 watching and a pass every two seconds: from the second ploy to the last spectator"""

    async def play(lists, bouts):
        seconds = []
        for bout in bouts:
            await asyncio.sleep(chance.uniform(0, 4))
            seconds.append((await lists.ride(bout))[1])
        return seconds

    with site() as server:
        every = [Lists(server, tourney(server, 16)) for _ in range(50)]
        for lists in every:
            await lists.open(watching=100)
        called = [lists.next_bouts() for lists in every]
        results = await asyncio.gather(*map(play, every, called))
        for lists in every:
            await lists.room.empty()
    report("no errors", [each for seconds in results for each in seconds])


async def memory():
    """the server's memory over 10,000 passes, in one 16-knight tourney after another"""
    for odds in (False, True):
        with site() as server:
            ridden, marks = 0, []
            while ridden < 10_000:
                lists = Lists(server, tourney(server, 16, show_odds=odds))
                await lists.open(watching=5)
                while bouts := lists.next_bouts():
                    for bout in bouts:
                        await lists.ride(bout)
                        ridden += 1
                        if ridden % 1000 == 0:
                            marks.append(f"{server.megabytes:.0f}")
                await lists.room.empty()
        print(f"  MB after each 1,000, odds {'shown' if odds else 'hidden'}: {', '.join(marks)}", flush=True)
