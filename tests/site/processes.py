"""Runs the console command, and servers, as a host would."""

import http.client
import itertools
import os
import re
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tests.guild import Api

ROOT = Path(__file__).parents[2]
TILTYARD = [sys.executable, str(ROOT / "manage.py")]
LOOPBACK = ["--bind", "127.0.0.1", "--port", "0"]
FROM_THE_FUTURE = "INSERT INTO django_migrations (app, name, applied) VALUES ('tilts', '9999_future', '2100-01-01')"


# Below the range that the system hands out, and apart from other test processes, so that nothing else
# takes a port between its choosing and its use, or while its server is down.
_FIRST_PORT = 10_100 + os.getpid() % 199 * 100
_ports = itertools.cycle(range(_FIRST_PORT, _FIRST_PORT + 100))


def free_port():
    for port in itertools.islice(_ports, 100):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("No port is free.")


def environment(folder, **variables):
    ours = {"TILTYARD_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tourney_site.settings", **variables}
    return os.environ | {name: str(value) for name, value in ours.items()}


def tiltyard(folder, *arguments, program=TILTYARD, **variables):
    return subprocess.run(
        [*program, *map(str, arguments)],
        env=environment(folder, **variables),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def refusal(done):
    assert done.returncode == 1, done
    assert "Traceback" not in done.stderr
    return done.stderr


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(statement).fetchall()


class Server:
    """`serve` on loopback, with these environment variables. After `kill`, `start` brings it back on the same port."""

    def __init__(self, folder, command="serve", *, program=TILTYARD, **variables):
        self.folder, self.command, self.program, self.variables = folder, command, program, variables
        self.log, self.port = folder.with_name(f"{folder.name}.log"), free_port()
        self.options = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, failure, *details):
        self.kill()
        if failure:
            print(self.complaints())

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def launch(self, *command):
        with self.log.open("a") as log:
            env = environment(self.folder, **self.variables)
            self.process = subprocess.Popen(command, env=env, encoding="utf-8", stdout=subprocess.PIPE, stderr=log)

    def start(self):
        self.launch(*self.program, self.command, "--bind", "127.0.0.1", "--port", str(self.port), *self.options)
        self.await_banner()

    def await_banner(self):
        self.banner = ""
        while "Ctrl-C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, self.complaints()
            self.banner += line

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def complaints(self):
        return self.log.read_text(encoding="utf-8")

    def run(self, *arguments):
        """Another command, on the same site. It must succeed."""
        done = tiltyard(self.folder, *arguments, program=self.program, **self.variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_host(self, name):
        """The API with the new host's key. Its `link` is the path that sets their password."""
        printed = self.run("addhost", name)
        api = Api(printed.split()[-1], self.url)
        api.link = re.search(r"/k/\S+", printed)[0]
        return api

    def ask(self, path, method="GET", body=None, **headers):
        return ask(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30), path, method, body, **headers)


def ask(connection, path, method="GET", body=None, **headers):
    with closing(connection):
        connection.request(method, path, body, {name.replace("_", "-"): value for name, value in headers.items()})
        answer = connection.getresponse()
        answer.body = answer.read()
        return answer


@contextmanager
def serving(folder, command="serve", **options):
    """Fails afterwards if the server logged a fault."""
    with Server(folder, command, **options) as server:
        yield server
    assert "Traceback" not in server.complaints(), server.complaints()
