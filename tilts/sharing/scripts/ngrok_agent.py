"""Forwards an ngrok address to the origin in its argument, until standard input closes or the connection is lost.

The token is the first line of input. It prints `open URL` or `failed CODE`, and never ngrok's own words,
which can quote the token.
"""

import asyncio
import logging
import os
import re
import sys
import threading
from typing import NoReturn

import ngrok


def leave(*reasons: object) -> NoReturn:
    os._exit(0)  # at once, from any thread: Python's own exit would wait for ngrok's


def leave_once_abandoned() -> None:
    os.read(sys.stdin.fileno(), 1)
    leave()


async def forward(token: str, origin: str) -> None:
    builder = ngrok.SessionBuilder().authtoken(token).handle_disconnection(leave)
    session = await builder.connect()
    listener = await session.http_endpoint().listen_and_forward(origin)
    print("open", listener.url(), flush=True)
    await asyncio.Event().wait()


def main() -> None:
    logging.disable()
    token = sys.stdin.readline().strip()
    threading.Thread(target=leave_once_abandoned, daemon=True).start()
    try:
        asyncio.run(forward(token, sys.argv[1]))
    except Exception as error:
        code = re.search(r"ERR_NGROK_\d+", str(error))
        print("failed", code[0] if code else "offline", flush=True)
    leave()


if __name__ == "__main__":
    main()
