"""Proclamations cut into lines that a game's chat will take, and will treat as nothing but text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import StrEnum

from tilts.refusals import Invalid


class Chat(StrEnum):
    WOW = "wow"
    FFXIV = "ffxiv"
    DISCORD = "discord"
    OTHER = "other"


LEAST_LIMIT = 40
_LEAST_ROOM = 16  # what a prefix must leave of a line
_BYTES = {Chat.WOW: 255, Chat.FFXIV: 500}
_DISCORD_CHARACTERS = 2000

# The games have no escapes that survive pasting, so their signs give way to look-alikes that their fonts can draw.
_WOW = ((r"\|", "¦"), (r"\{", "("), (r"\}", ")"), (r"%(?=[^\W\d])", "% "))
_FFXIV = (("<", "«"), (">", "»"))
_PINGS = ((r"@(?=\S)", "@\N{ZERO WIDTH SPACE}"),)
# A line fitted to a game is often pasted into Discord too. The games' fonts cannot draw an invisible space.
_CHANNEL_PINGS = (("@(?=everyone|here)", "@ "),)
_MARKDOWN = ((r"[\\*_~`|<\[\]]|:(?=\S)", r"\\\g<0>"),)
_DEFUSALS = {
    Chat.WOW: _WOW + _CHANNEL_PINGS,
    Chat.FFXIV: _FFXIV + _CHANNEL_PINGS,
    Chat.DISCORD: _MARKDOWN + _PINGS,
    Chat.OTHER: _WOW + _FFXIV + _PINGS,
}

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Any sign may be some bot's command; in Discord, "1." starts a list and "s/" edits the last message.
_RISKY_START = re.compile(r"[^\w\"'“‘«(]|_|\d+[.)]|s/")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)])) ")
_ESCAPE_FLAG_OR_POINT = re.compile(r"\\.|[\U0001f1e6-\U0001f1ff]{2}|.")
_EMOJI_PARTS = re.compile(r"[\u200d\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")


def _characters(word: str) -> list[str]:
    """What a reader sees as one character: a letter keeps its accents, an emoji its parts, a sign its backslash."""
    found: list[list[str]] = []
    for part in _ESCAPE_FLAG_OR_POINT.findall(word):
        clings = unicodedata.category(part[0]).startswith("M") or _EMOJI_PARTS.match(part)
        if found and (clings or found[-1][-1] == "\N{ZERO WIDTH JOINER}"):
            found[-1].append(part)
        else:
            found.append([part])
    return ["".join(parts) for parts in found]


_Cut = tuple[Callable[[str], Sequence[str]], str]  # how to cut a text, and what joins its parts again
_CUTS: tuple[_Cut, ...] = (
    (_SENTENCE_END.split, " "),
    (str.split, " "),
    (_characters, ""),
    (_ESCAPE_FLAG_OR_POINT.findall, ""),  # only for a letter under more accents than a line can hold
)


def _pack(text: str, fits: Callable[[str], bool], cuts: Sequence[_Cut]) -> list[str]:
    (cut, glue), *finer = cuts
    lines: list[str] = []
    for part in cut(text):
        if lines and fits(longer := lines[-1] + glue + part):
            lines[-1] = longer
        else:
            lines += [part] if fits(part) else _pack(part, fits, finer)
    return lines


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _capacity(chat: Chat, limit: int | None) -> int:
    if chat is not Chat.OTHER:
        return _BYTES.get(chat, _DISCORD_CHARACTERS)
    if limit is None or limit < LEAST_LIMIT:
        raise Invalid(f"A chat's limit must be {LEAST_LIMIT} characters or more.", field="limit")
    return limit


def chat_lines(text: str, chat: Chat, *, limit: int | None = None, prefix: str = "") -> list[str]:
    """The lines to paste, each with the prefix. That is the herald's own, and may be a command such as /e."""
    capacity = _capacity(chat, limit)
    lead = f"{_one_line(prefix)} ".lstrip()

    def size(line: str) -> int:
        return len(line.encode()) if chat in _BYTES else len(line)

    def dressed(line: str) -> str:
        return f"{lead}· {line}" if _RISKY_START.match(line) else lead + line

    if size(lead) + _LEAST_ROOM > capacity:
        raise Invalid("The prefix leaves no room on the line for the proclamation.", field="prefix")
    text = _one_line(text)
    for sign, harmless in _DEFUSALS[chat]:
        text = re.sub(sign, harmless, text)
    return [dressed(line) for line in _pack(text, lambda line: size(dressed(line)) <= capacity, _CUTS) if line]
