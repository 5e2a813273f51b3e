"""Text in a CSV cell, which a spreadsheet must not take for a formula."""

import re

# Where the decimal mark is a comma, a spreadsheet starts a new cell at every semicolon.
_FORMULA = r"(?=[\s\"']*[-=+@－＝＋＠])"
_BARE = re.compile(f"(^|;){_FORMULA}")
_GUARDED = re.compile(f"(^|;)'{_FORMULA}")


def guarded(text: str) -> str:
    return _BARE.sub(r"\1'", text)


def unguarded(cell: str) -> str:
    return _GUARDED.sub(r"\1", cell)
