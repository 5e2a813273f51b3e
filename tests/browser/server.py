"""The real `serve`, on loopback, for pages that need websockets."""

import re
import subprocess
from contextlib import contextmanager

from tests.guild import Api
from tests.site.processes import ROOT, TILTYARD, environment, tiltyard


class Server:
    def __init__(self, folder):
        self.folder, self.log, self.port = folder, folder / "stderr.log", 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        """After `kill`, it comes back on the same port."""
        command = [*TILTYARD, "serve", "--bind", "127.0.0.1", "--port", str(self.port)]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=environment(self.folder), cwd=ROOT, encoding="utf-8", stdout=subprocess.PIPE, stderr=log
            )
        self.banner = ""
        while "Ctrl-C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, self.log.read_text()
            self.banner += line
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.banner)[1])

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def add_host(self, name):
        """The API with the new host's key. Its `link` is the path that sets their password."""
        done = tiltyard(self.folder, "addhost", name)
        assert done.returncode == 0, done.stderr
        api = Api(done.stdout.split()[-1], self.url)
        api.link = re.search(r"/k/\S+", done.stdout)[0]
        return api


@contextmanager
def serving(folder):
    server = Server(folder)
    server.start()
    try:
        yield server
    finally:
        server.kill()
    log = server.log.read_text()
    assert "Traceback" not in log, log
