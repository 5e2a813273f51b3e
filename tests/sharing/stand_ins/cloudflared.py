"""Behaves on loopback as `cloudflared tunnel` does, in the way that the file `mood` names. It forwards nothing."""

import json
import os
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FOLDER = Path(os.environ["STAND_IN_FOLDER"])


def mood():
    return (FOLDER / "mood").read_text()


with (FOLDER / "runs").open("a") as runs:
    print(json.dumps({"pid": os.getpid(), "arguments": sys.argv[1:]}), file=runs)
hostname = f"name-{len((FOLDER / 'runs').read_text().splitlines())}.trycloudflare.com"

if mood() == "offline":
    sys.exit('failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host')
if mood() == "refusing":
    sys.exit('ERR Error unmarshaling QuickTunnel response: error code: 1015 status_code="429 Too Many Requests"')
if mood() == "hanging":
    time.sleep(120)
    sys.exit(1)
print(f"INF |  https://{hostname}  |", file=sys.stderr)
print("INF chatter that fills the pipe unless it is read\n" * 5000, file=sys.stderr, flush=True)


class Metrics(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(503 if self.path == "/ready" and mood() == "unready" else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"hostname": hostname}).encode())


port = int(sys.argv[sys.argv.index("--metrics") + 1].removeprefix("127.0.0.1:"))
HTTPServer(("127.0.0.1", port), Metrics).serve_forever()
