"""The permessage-deflate extension (RFC 7692), with no zlib stream kept for any socket.

All that a stream remembers is its last 32 KB of text, so that is kept instead, and sockets with the same can share it.
"""

import zlib
from collections.abc import Iterable, Mapping

from tilts.live.cohorts import WINDOW
from tilts.refusals import TooLarge

NAME = "permessage-deflate"
RAW = -zlib.MAX_WBITS
FLUSH_MARK = b"\x00\x00\xff\xff"  # ends every message, so is never sent
# What an offer may ask, as autobahn parses it. A smaller window, or none, could not share anybody's frames.
AGREEABLE: dict[str, list[object]] = {
    "client_no_context_takeover": [[True]],
    "client_max_window_bits": [[True], *([str(bits)] for bits in range(8, 16))],
    "server_max_window_bits": [["15"]],
}

Offer = tuple[str, Mapping[str, list[str | bool]]]


def agree(offers: Iterable[Offer]) -> str | None:
    """The answer to the first offer that suits. It asks nothing of the client: Safari 15 breaks if it does."""
    for name, terms in offers:
        if name == NAME and all(values in AGREEABLE.get(term, []) for term, values in terms.items()):
            return f"{NAME}; server_max_window_bits=15" if "server_max_window_bits" in terms else NAME
    return None


def deflate(message: bytes, history: bytes) -> bytes:
    """For a client whose latest compressed messages ended with `history`."""
    stream = zlib.compressobj(wbits=RAW, zdict=history)
    return (stream.compress(message) + stream.flush(zlib.Z_SYNC_FLUSH)).removesuffix(FLUSH_MARK)


class Inflater:
    """What one client sends. Autobahn takes it for its extension, but only ever hands it bytes to pass along.

    That leaves the inflating to `inflate`, since the autobahn that macOS gets would set no bound on it.
    """

    __slots__ = ("_history",)
    EXTENSION_NAME = NAME

    def __init__(self) -> None:
        self._history = b""

    def inflate(self, payload: bytes, most: int) -> bytes:
        """Raises `TooLarge` or `zlib.error`."""
        message = zlib.decompressobj(RAW, zdict=self._history).decompress(payload + FLUSH_MARK, most + 1)
        if len(message) > most:
            raise TooLarge("That message is too large")
        self._history = (self._history + message)[-WINDOW:]
        return message

    def start_decompress_message(self) -> None:
        pass

    def decompress_message_data(self, data: bytes, max_output_len: int | None = None) -> bytes:
        return data

    def end_decompress_message(self) -> None:
        pass
