"""Runs a tunnel's program so that it cannot outlive the site, and says what the keeper needs of a service."""

import os
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from tilts.addresses import Tunnel

ENDING_SECONDS = 3


class Failure(Exception):
    """Names the cause and the next thing to try. It is `final` if trying again unasked would not help."""

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class Program:
    """One of the scripts in scripts/. Each ends when its input closes, which it does even if the site is killed."""

    def __init__(self, script: str, *arguments: str, secret: str = "") -> None:
        self.lines: deque[str] = deque(maxlen=40)  # the last that it printed
        self._process = subprocess.Popen(
            [sys.executable, str(Path(__file__).with_name("scripts") / script), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # cloudflared takes a TUNNEL_ variable for each of its options.
            env={name: value for name, value in os.environ.items() if not name.startswith(("TUNNEL_", "TILTYARD_"))},
            # Apart from the terminal, whose Ctrl-C would look like a tunnel that has died.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._drain = threading.Thread(target=self._read, name="link output", daemon=True)
        self._drain.start()
        if secret:
            with suppress(OSError):  # it has died already, which the keeper will find
                print(secret, file=self._process.stdin, flush=True)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def end(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(ENDING_SECONDS)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)  # whatever it has started, too
        self._process.kill()
        self._process.wait()
        self._drain.join(ENDING_SECONDS)

    def _read(self) -> None:
        """A program whose output nobody takes comes to a halt."""
        assert self._process.stdout is not None
        with self._process.stdout as output:
            for line in output:
                self.lines.append(line.strip())


class Service(Protocol):
    name: str  # as the API has it
    tunnel: Tunnel

    def prepare(self, report: Callable[[str], None]) -> None:
        """`report` takes a sentence about anything slow, and raises if the owner has given up."""

    def start(self, origin: str) -> Program:
        """`origin` is the server's address on this computer."""

    def url(self, program: Program) -> str:
        """The address if it works just now, and otherwise ""."""

    def failure(self, program: Program) -> Failure:
        """Why a program that has ended, or been given up on, did not work."""

    def to_save(self) -> dict[str, object]:
        """What the next start should know, once this link has worked."""
