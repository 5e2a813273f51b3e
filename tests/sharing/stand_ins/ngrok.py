"""The part of the `ngrok` package that Tiltyard uses, in the way that the file `mood` names. It connects to nothing."""

import asyncio
import json
import os
import sys
import threading
import time
from pathlib import Path

FOLDER = Path(os.environ["STAND_IN_FOLDER"])


def mood():
    return (FOLDER / "mood").read_text()


class SessionBuilder:
    def authtoken(self, token):
        self.token = token
        return self

    def handle_disconnection(self, handler):
        self.handler = handler
        return self

    async def connect(self):
        with (FOLDER / "runs").open("a") as runs:
            print(json.dumps({"pid": os.getpid(), "arguments": sys.argv[1:]}), file=runs)
        if mood() == "offline":
            raise ValueError("failed to connect session", "failed to establish tcp connection")
        if mood() == "refusing":
            raise ValueError("failed to connect session", "Too many sessions.", "ERR_NGROK_108")
        if mood() == "hanging":
            await asyncio.sleep(120)
        if not self.token.startswith("good_"):
            raise ValueError("failed to connect session", f"Invalid. Your authtoken: {self.token}", "ERR_NGROK_107")
        threading.Thread(target=self._lose_the_line, daemon=True).start()
        return Session()

    def _lose_the_line(self):
        while mood() != "offline":
            time.sleep(0.05)
        self.handler("connect.ngrok-agent.com:443", "transport error")


class Session:
    def http_endpoint(self):
        return HttpListenerBuilder()


class HttpListenerBuilder:
    async def listen_and_forward(self, url):
        return Listener()


class Listener:
    def url(self):
        return "https://lasting.ngrok-free.dev"
