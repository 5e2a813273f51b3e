"""Puts the stand-ins in the place of both services, so that no test can reach a real one."""

import json
import os
import sys
import time
from pathlib import Path

STAND_INS = Path(__file__).with_name("stand_ins")
PATIENCE = 60
TOKEN = "good_2mXq7LkT0pZr8VbN"


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


class Tunnels:
    def __init__(self, folder):
        self.folder = folder
        self.program = folder / "cloudflared"
        self.program.write_text(f"#!{sys.executable}\n{(STAND_INS / 'cloudflared.py').read_text()}")
        self.program.chmod(0o700)
        (folder / "runs").touch()
        self.be("working")
        self.variables = {"STAND_IN_FOLDER": str(folder), "PATH": str(folder), "PYTHONPATH": str(STAND_INS)}

    def be(self, mood):
        (self.folder / "draft").write_text(mood)
        (self.folder / "draft").replace(self.folder / "mood")

    def runs(self):
        return [json.loads(line) for line in (self.folder / "runs").read_text().splitlines()]

    def running(self):
        return [run["pid"] for run in self.runs() if is_running(run["pid"])]
