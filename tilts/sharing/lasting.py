"""The lasting link: ngrok's own package, in a process of its own, with the token of the owner's free account."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.util import find_spec

from tilts.addresses import Pace, Tunnel

from .programs import Failure, Program

BAD_TOKEN = ("ERR_NGROK_105", "ERR_NGROK_106", "ERR_NGROK_107", "ERR_NGROK_4018")
IN_USE = ("ERR_NGROK_108", "ERR_NGROK_334")


def pasted_token(text: str) -> str:
    """ngrok's page offers it alone, and as the last word of a command."""
    words = text.split()
    token = words[-1].strip("\"'") if words else ""
    if words and not re.fullmatch(r"[\w-]+", token, re.ASCII):
        raise ValueError("may have only letters, digits and _. Copy it again from ngrok's page")
    return token


@dataclass
class LastingLink:
    token: str = field(repr=False)

    name = "ngrok"
    # The free plan has 20,000 requests a month. A socket is one, however long it is open, but so is each poll.
    tunnel = Tunnel(
        most_sockets=None,
        crowd_pace=Pace(between_any=4, shortest_wait=15, longest_wait=600),
        players_pace=Pace(between_any=2, shortest_wait=2, longest_wait=10),
    )

    def prepare(self, report: Callable[[str], None]) -> None:
        if not find_spec("ngrok"):
            raise Failure("ngrok does not run on this kind of computer. Use a quick link instead.", final=True)

    def start(self, origin: str) -> Program:
        return Program("ngrok_agent.py", origin, secret=self.token)

    def url(self, program: Program) -> str:
        return _said(program, "open")

    def failure(self, program: Program) -> Failure:
        code = _said(program, "failed")
        if code in BAD_TOKEN:
            advice = "Copy the authtoken again from your ngrok account, and paste it here."
            return Failure(f"ngrok does not accept that token. {advice}", final=True)
        if code in IN_USE:
            return Failure("Your ngrok account is in use somewhere else. Close it there, or use a quick link instead.")
        if code.startswith("ERR_"):
            advice = "Log in at ngrok.com to see what your account needs, or use a quick link instead."
            return Failure(f"ngrok refused, with the code {code}. {advice}")
        return Failure("ngrok cannot be reached. Check that this computer is online, or use a quick link instead.")

    def to_save(self) -> dict[str, object]:
        return {"token": self.token, "lasting": True}


def _said(program: Program, word: str) -> str:
    """What followed that word in the program's output."""
    for line in program.lines.copy():
        first, _, rest = line.partition(" ")
        if first == word:
            return rest
    return ""
