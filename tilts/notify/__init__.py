"""Says "this changed" to every process, after the commit. Whoever misses the word finds out by the version."""

import asyncio
import logging
from typing import Any

from channels.layers import get_channel_layer

logger = logging.getLogger(__name__)
SEND_SECONDS = 5  # or messages to a silent Redis would pile up
_loop: asyncio.AbstractEventLoop | None = None
_sending: set[asyncio.Task[None]] = set()


def attach(loop: asyncio.AbstractEventLoop) -> None:
    """The in-memory layer is safe only on the server's own loop."""
    global _loop
    _loop = loop


def group(code: str) -> str:
    return f"tourney.{code}"


def tell(code: str, message: dict[str, Any]) -> None:
    """From any thread. A command-line process has no loop, and nobody to tell."""
    if _loop is not None and not _loop.is_closed():
        _loop.call_soon_threadsafe(_start, code, message)


def changed(code: str, version: int) -> None:
    tell(code, {"type": "changed", "version": version})


def _start(code: str, message: dict[str, Any]) -> None:
    task = asyncio.create_task(_send(code, message))
    _sending.add(task)
    task.add_done_callback(_sending.discard)


async def _send(code: str, message: dict[str, Any]) -> None:
    try:
        async with asyncio.timeout(SEND_SECONDS):
            await get_channel_layer().group_send(group(code), message)
    except Exception as error:
        logger.warning("The channel layer is not answering: %r", error)
