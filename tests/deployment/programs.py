"""nginx, PostgreSQL, Redis and plain daphne, each on loopback with a folder and a port of its own.

`python -m tests.deployment.programs COMMAND...` runs a command with TILTYARD_TEST_DATABASE_URL naming a new PostgreSQL.
"""

import http.client
import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.site.processes import ROOT, Server, ask, free_port

PATIENCE = 60
PUBLIC_NAME = "tourney.test"


def find(name):
    """Debian keeps nginx and PostgreSQL's programs off an ordinary user's PATH."""
    folders = [*os.get_exec_path(), "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(name, path=os.pathsep.join(folders))
    assert found, f"These tests need `{name}`, which is not installed. .ci/run names the Debian packages."
    return found


def eventually(condition):
    """What it gives, once that is true."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def shown_in(page, language):
    """The blocks of that language in a page of the docs."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


class Program:
    user = process = None

    def __init__(self, folder):
        self.folder, self.port = folder, free_port()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *failure):
        self.stop()

    def start(self):
        log = self.folder / "output.log"
        with log.open("a") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=output, stderr=output
            )
        eventually(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, log.read_text()

    def is_ready(self):
        return listening(self.port)

    def stop(self):
        if self.process:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(PATIENCE)


class Redis(Program):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [find("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class PostgreSQL(Program):
    user = "nobody" if os.geteuid() == 0 else None  # it will not run as root

    @property
    def url(self):
        return f"postgresql://tiltyard@127.0.0.1:{self.port}/postgres"

    def command(self):
        return [find("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def is_ready(self):
        return subprocess.run([find("pg_isready"), "--quiet", "--dbname", self.url]).returncode == 0


@contextmanager
def postgresql():
    with tempfile.TemporaryDirectory() as folder:  # not pytest's, which no other user may enter
        if PostgreSQL.user:
            shutil.chown(folder, PostgreSQL.user)
        initdb = [find("initdb"), "data", "--no-sync", "--auth=trust", "--username=tiltyard", "--encoding=UTF8"]
        subprocess.run(initdb, cwd=folder, user=PostgreSQL.user, stdout=subprocess.DEVNULL, check=True)
        with PostgreSQL(Path(folder)) as running:
            yield running


class Nginx(Program):
    """Runs a configuration from the docs, with our own name, ports and paths in place of the examples."""

    def __init__(self, folder):
        super().__init__(folder)
        self.public_url, self.url = (f"https://{host}:{self.port}" for host in (PUBLIC_NAME, "127.0.0.1"))
        self.certificate = folder / "tourney.crt"
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / "tourney.key"]
        names = ["-subj", f"/CN={PUBLIC_NAME}", "-addext", f"subjectAltName=DNS:{PUBLIC_NAME},IP:127.0.0.1"]
        subprocess.run(
            [find("openssl"), "req", "-x509", *key, *names, "-out", self.certificate], capture_output=True, check=True
        )
        self.tls = ssl.create_default_context(cafile=self.certificate)

    def configure(self, site, *servers):
        ports = iter(server.port for server in servers)
        site = re.sub(r"127\.0\.0\.1:\d+", lambda example: f"127.0.0.1:{next(ports)}", site)
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}").replace("tourney.example.org", PUBLIC_NAME)
        site = re.sub("/etc/ssl|/var/log/nginx", str(self.folder), site)
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        # Both logs are on, as in Debian's own nginx.conf. Root's workers must stay root to reach pytest's folder.
        (self.folder / "nginx.conf").write_text(
            f"{'user root;' * (os.geteuid() == 0)} daemon off; pid nginx.pid; error_log error.log; events {{}}\n"
            f"http {{ access_log access.log; {scratch}\n{site}}}"
        )
        return self

    def command(self):
        return [find("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]

    def ask(self, path, method="GET", body=None, *, source="127.0.0.1", **headers):
        connection = http.client.HTTPSConnection(
            "127.0.0.1", self.port, timeout=PATIENCE, source_address=(source, 0), context=self.tls
        )
        return ask(connection, path, method, body, Host=f"{PUBLIC_NAME}:{self.port}", **headers)


class Daphne(Server):
    def start(self):
        [command] = (block for block in shown_in("cluster.md", "sh") if block.startswith("daphne"))
        self.launch(sys.executable, "-m", *command.replace("8002", str(self.port)).split())
        eventually(lambda: self.process.poll() is not None or listening(self.port))
        assert self.ask("/healthz").status == 200


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with postgresql() as database:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TILTYARD_TEST_DATABASE_URL": database.url}))
