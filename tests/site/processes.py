"""Runs the console command, and servers, as a host would."""

import http.client
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
TILTYARD = [sys.executable, str(ROOT / "manage.py")]
LOOPBACK = ["--bind", "127.0.0.1", "--port", "0"]


def environment(folder, **variables):
    ours = {"TILTYARD_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tourney_site.settings", **variables}
    return os.environ | {name: str(value) for name, value in ours.items()}


def tiltyard(folder, *arguments, **variables):
    return subprocess.run(
        [*TILTYARD, *map(str, arguments)],
        env=environment(folder, **variables),
        capture_output=True,
        encoding="utf-8",
        timeout=60,
    )


def refusal(done):
    assert done.returncode == 1, done
    assert "Traceback" not in done.stderr
    return done.stderr


@contextmanager
def running(command, env):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=env, cwd=ROOT, encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Site:
    process: subprocess.Popen
    port: int
    banner: str = ""

    def ask(self, path, method="GET", body=None, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
            answer = connection.getresponse()
            answer.body = answer.read()
            return answer


@contextmanager
def serving(folder, command="serve", **variables):
    with running([*TILTYARD, command, *LOOPBACK], environment(folder, **variables)) as process:
        banner = ""
        while "Ctrl-C" not in banner:
            line = process.stdout.readline()
            assert line, process.stderr.read()
            banner += line
        yield Site(process, int(re.search(r"127\.0\.0\.1:(\d+)", banner)[1]), banner)


@contextmanager
def standing_in(folder, open_files=1000, ping_seconds=60):
    command = [sys.executable, "-m", "tests.site.stand_in", str(open_files), str(ping_seconds)]
    with running(command, environment(folder)) as process:
        yield Site(process, int(process.stdout.readline() or process.stderr.read()))
