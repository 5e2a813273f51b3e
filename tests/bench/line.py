"""A home's uplink: a throttled loopback, in a network of its own. Needs node, npm, unshare and tc."""

import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.passes import PLOYS
from tests.bench.rig import SERVER_CORE, Ear, Room, report, site, started, tourney
from tests.guild import Api

CROWD = 300
PASSES = 21
AT_ONCE = 40  # connecting
REST_SECONDS = 0.3  # for acknowledgements to clear the line
SOCKET_IO = "socket.io@4"
THROTTLE = "ip link set lo up mtu 1500 && tc qdisc add dev lo root tbf rate 5mbit burst 16kb latency 5s"
ON_A_HOME_LINE = ["unshare", "--map-root-user", "--net", "sh", "-c", f'{THROTTLE} && exec "$@"', "sh"]


class SocketIoEar(Ear):
    def hear(self, message):
        if message.startswith(b"0"):
            self.send_text(b"40")  # join
        elif message == b"2":
            self.send_text(b"3")  # pong
        elif message.startswith(b"42"):
            super().hear(message)


async def home_line():
    """from the second ploy to the last of 300 spectators on a 5 Mbit/s line, beside socket.io with the same frames"""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, SOCKET_IO], check=True)
        cores = SERVER_CORE | os.sched_getaffinity(0)
        subprocess.run(
            [*ON_A_HOME_LINE, sys.executable, "-m", __name__, folder],
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            check=True,
        )


async def gather_crowd(room, path):
    began = time.perf_counter()
    crowd = await room.fill(path, CROWD, AT_ONCE)
    print(f"  all connected and greeted in {time.perf_counter() - began:.1f} s")
    await asyncio.sleep(REST_SECONDS)
    return crowd


async def timed(room, crowd, mark, cause, *arguments):
    """Seconds until the last of the crowd has a frame with that mark."""
    arrived = room.when(crowd, mark)
    began = time.perf_counter()
    await asyncio.to_thread(cause, *arguments)
    seconds = await arrived - began
    await asyncio.sleep(REST_SECONDS)
    return seconds


def is_pass(frame):
    return any("data-pass=" in html for html in frame.get("put", {}).values())


async def ours():
    """Bout after bout of a 16-knight knockout. Gives the median, and every frame that was sent."""
    chance, seconds = random.Random(1), []
    with site() as server:
        night = tourney(server, 16)
        room = Room(server.port, deflate=True)
        crowd = await gather_crowd(room, f"/ws/t/{night.code}/")
        frames = crowd[0].kept = [crowd[0].last]
        before = crowd[0].received
        while len(seconds) < PASSES:
            if not night.bouts("live"):
                await timed(room, crowd, '"play-', night.call)
            bout = night.bout(night.bouts("live")[0])
            await timed(room, crowd, "Sealed", night.seal, bout, "a", chance.choice(PLOYS), bout["pass"])
            second = bout, "b", chance.choice(PLOYS), bout["pass"]
            seconds.append(await timed(room, crowd, "data-pass=", night.seal, *second))
        print(f"  {(crowd[0].received - before) // PASSES} bytes a pass, with the calls, seals and results")
        await room.empty()
    return report("Tiltyard", seconds), [json.loads(frame) for frame in frames]


async def theirs(label, folder, frames, *options):
    recording = folder / "frames.json"
    recording.write_text(json.dumps(frames))
    command = ["node", Path(__file__).with_name("socketio.js"), recording, *options]
    with started(command, os.environ | {"NODE_PATH": str(folder / "node_modules")}) as server:
        room = Room(server.port, deflate=True, kind=SocketIoEar)
        crowd = await gather_crowd(room, "/socket.io/?EIO=4&transport=websocket")
        trigger = Api(base=f"http://127.0.0.1:{server.port}")
        seconds = []
        for frame in frames[1:]:
            taken = await timed(room, crowd, '"frame"', trigger.post, "/next")
            if is_pass(frame):
                seconds.append(taken)
        print(f"  {server.megabytes:.0f} MB in all")
        await room.empty()
    return report(label, seconds)


async def compare(folder):
    median, frames = await ours()
    sizes = [len(json.dumps(frame, separators=(",", ":"))) for frame in frames[1:] if is_pass(frame)]
    print(f"  a pass's own frame is {statistics.median(sizes):.0f} bytes before it is compressed")
    for label, *options in (["socket.io, as it comes"], ["socket.io, with compression turned on", "deflate"]):
        print(f"  it takes {await theirs(label, folder, frames, *options) / median:.1f} times as long\n", flush=True)


if __name__ == "__main__":
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    asyncio.run(asyncio.wait_for(compare(Path(sys.argv[1])), 800))
