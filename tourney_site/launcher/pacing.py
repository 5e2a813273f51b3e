"""Reads strangers' websockets a few at a time, so that however much they say, the event loop comes round quickly."""

import asyncio
from collections import deque
from typing import Any

READS_IN_A_ROUND = 4


class Pacer:
    def __init__(self) -> None:
        self._reads = 0
        self._waiting: deque[Any] = deque()
        self._round_is_open = False

    def note_read(self, transport: Any) -> None:
        self._reads += 1
        if self._waiting or self._reads > READS_IN_A_ROUND:
            transport.pauseProducing()
            self._waiting.append(transport)
        self._open_round()

    def _open_round(self) -> None:
        if not self._round_is_open:
            self._round_is_open = True
            asyncio.get_running_loop().call_soon(self._close_round)

    def _close_round(self) -> None:
        self._round_is_open = False
        self._reads = 0
        for _ in range(min(READS_IN_A_ROUND, len(self._waiting))):
            self._waiting.popleft().resumeProducing()
        if self._waiting:
            self._open_round()
