"""What every reader starts from: a bounded amount of text, and a safe way to quote it back."""

import math
import sys
from pathlib import Path

from charset_normalizer import from_bytes

from tilts.refusals import Invalid, TooLarge

MEGABYTE = 1024 * 1024


def read_file(name: str, limit: int) -> bytes:
    """A file, or standard input for "-". One byte past the limit is enough for a reader to refuse it."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(limit + 1)
        with Path(name).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise Invalid(f"Cannot read {name}: {error.strerror}.") from None


def check_size(data: bytes | str, limit: int, what: str) -> None:
    if len(data) > limit:
        raise TooLarge(f"The {what} is larger than {limit // MEGABYTE} MB.")


def as_text(data: bytes | str) -> str:
    """With every line ending in a line feed."""
    if isinstance(data, bytes):
        # The library's scoring of "messy" text misreads tables of names. With a sample of one byte and no
        # threshold, it takes the first of these that decodes.
        encodings = ["utf_8", "utf_16", "cp1252"]
        match = from_bytes(data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=encodings).best()
        if match is None:
            raise Invalid("The file is not text in UTF-8, UTF-16 or Windows-1252.")
        data = str(match)
    return data.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def printable(text: str) -> str:
    """Safe for a terminal: control characters are spelt out."""
    return "".join(each if each.isprintable() or each in "\u200c\u200d" else ascii(each)[1:-1] for each in text)


def quoted(text: str) -> str:
    """The start of someone's text, for a message about it."""
    ellipsis = "…" if len(text) > 60 else ""
    return f"'{printable(text[:60])}{ellipsis}'"
