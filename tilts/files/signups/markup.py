"""A forum's BBCode and Markdown, which are no part of anybody's name."""

import re

_MARKS = frozenset("[*_`")
_TAGS = "b|i|u|color|colour|size|font|url|email|user|mention|center|centre|left|right|indent|quote|code|spoiler|list|li"
_BBCODE = re.compile(rf"\[/?(?:{_TAGS}|ul|ol|hr|table|thead|tbody)(?:[= ][^\[\]]{{0,200}})?\]", re.IGNORECASE)
_LINK = re.compile(r"\[([^\[\]]{1,200})\]\(https?://[^()\s]{1,500}\)")
_EMPHASIS = re.compile(r"(\*\*\*?)(?=\S)([^*]{1,600})\1|(?<![\w*])(\*|__?|`)(?=\w)([^*_`]{1,600})(?<=\S)\3(?![\w*])")
_BULLET = re.compile(r"\s*(?:#?\d{1,3}[.)](?!\d)\s*|(?:#\d{1,3}|\d{1,3} [-–]|[-*+–])\s+|(?:[•·◦▪]|\[\*\])\s*)(?=\S)")
_STRUCK = re.compile(r"~~[^~]+~~|\[(?:s|strike|del)\]", re.IGNORECASE)
_ROW = re.compile(r"[\[<](/?)tr(?:[= ][^\[\]<>]{0,200})?[\]>]", re.IGNORECASE)
_CELL = re.compile(r"[\[<]t[dh](?:[= ][^\[\]<>]{0,200})?[\]>]", re.IGNORECASE)
_CELL_END = re.compile(r"[\[<]/t[dh][\]>]", re.IGNORECASE)


def plain(text: str) -> str:
    if _MARKS.isdisjoint(text):  # as most cells are
        return text.strip()
    text = _LINK.sub(r"\1", _BBCODE.sub("", text))
    for _ in ("outer", "inner"):
        text = _EMPHASIS.sub(r"\2\4", text)
    return text.strip()


def is_listed(text: str) -> bool:
    return bool(_BULLET.match(plain(text)))


def unlisted(text: str) -> str:
    """Without the number or bullet that it has in a list."""
    bullet = _BULLET.match(text)
    return text[bullet.end() :] if bullet else text


def is_struck_out(text: str) -> bool:
    return bool(_STRUCK.search(text))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    """A row of a tagged table becomes one line with pipes, however it was spread over lines."""
    before, *pieces = _ROW.split(text)
    lines = list(enumerate(before.split("\n"), 1))
    number = len(lines)
    for closes, piece in zip(pieces[::2], pieces[1::2], strict=True):
        if closes:
            lines += enumerate(piece.split("\n"), number)
        else:
            lines.append((number, _piped(piece)))
        number += piece.count("\n")
    return [(number, line) for number, line in lines if line.strip()]


def _piped(row: str) -> str:
    stray, *cells = (" ".join(cell.replace("|", "\\|").split()) for cell in _CELL.split(_CELL_END.sub("", row)))
    return f"{stray} | {' | '.join(cells)} |".strip()
