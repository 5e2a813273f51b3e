"""The quick link: Cloudflare's `cloudflared`, which needs no account and gets a new name at each start."""

import json
import os
import re
import socket
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException

from tilts.addresses import Pace, Tunnel

from . import cloudflared
from .programs import Failure, Program

HOSTNAME = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+")
MISSING = (
    "A quick link needs Cloudflare's free program, cloudflared, which this computer does not have. "
    "Press “Invite my guild” on the page “This site”, and Tiltyard will offer to fetch it."
)


@dataclass
class QuickLink:
    may_fetch: bool = field(compare=False)
    _metrics_port: int = field(default=0, compare=False)

    name = "cloudflare"
    # It carries 200 requests at once, and each open socket is one. The rest are kept for pages and polls.
    tunnel = Tunnel(
        most_sockets=160,
        crowd_pace=Pace(between_any=0.05, shortest_wait=5, longest_wait=60),
        players_pace=Pace(between_any=0.05, shortest_wait=1, longest_wait=2),
    )

    def prepare(self, report: Callable[[str], None]) -> None:
        if cloudflared.find() is None:
            if not self.may_fetch:
                raise Failure(MISSING, final=True)
            cloudflared.fetch(report)

    def start(self, origin: str) -> Program:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._metrics_port = spare.getsockname()[1]
        options = ["--url", origin, "--metrics", f"127.0.0.1:{self._metrics_port}"]
        options += ["--config", os.devnull]  # the user's own would break a quick tunnel
        options += ["--protocol", "auto"]  # where UDP is blocked, it falls back on TCP
        options += ["--no-autoupdate"]  # an update restarts it, under a new name
        return Program("tether.py", str(cloudflared.find()), "tunnel", *options)

    def url(self, program: Program) -> str:
        """It prints its address before that works, and a name looked up too early can fail for half an hour."""
        try:
            self._ask("/ready")
            hostname = json.loads(self._ask("/quicktunnel"))["hostname"]
        except (OSError, HTTPException, ValueError, KeyError):
            return ""
        return f"https://{hostname}" if HOSTNAME.fullmatch(hostname) else ""

    def failure(self, program: Program) -> Failure:
        output = "\n".join(program.lines.copy())
        if "cannot be run" in output:
            advice = "Allow it in your antivirus program, or use a lasting link instead."
            return Failure(f"This computer would not run Cloudflare's program, cloudflared. {advice}", final=True)
        if "Too Many Requests" in output:
            advice = "Try again in a few minutes, or use a lasting link instead."
            return Failure(f"Cloudflare is giving out no more quick links just now. {advice}")
        if "failed to request quick Tunnel" in output:
            return Failure("Cloudflare cannot be reached. Check that this computer is online, and try again.")
        return Failure(
            "Cloudflare's program could not keep a connection. A firewall or VPN may be in its way: "
            "try again, or use a lasting link instead."
        )

    def to_save(self) -> dict[str, object]:
        return {}

    def _ask(self, path: str) -> bytes:
        with closing(HTTPConnection("127.0.0.1", self._metrics_port, timeout=2)) as connection:
            connection.request("GET", path)
            with connection.getresponse() as answer:
                if answer.status != HTTPStatus.OK:
                    raise HTTPException(answer.status)
                return answer.read()
