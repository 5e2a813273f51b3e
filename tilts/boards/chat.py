"""Proclamations cut into lines that a game's chat will take, and will treat as nothing but text."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from tilts.fields.chats import MESSAGE_LENGTHS
from tilts.refusals import Invalid


class Chat(StrEnum):
    WOW = "wow"
    FFXIV = "ffxiv"
    ESO = "eso"
    GW2 = "gw2"
    DISCORD = "discord"
    OTHER = "other"


LEAST_LIMIT = 40
_LEAST_ROOM = 16  # what a prefix must leave of a line
COUNTS_BYTES = (Chat.WOW, Chat.FFXIV)
_TIE = "\x00"  # stands for a space at which a line must not end

# The games have no escapes that survive pasting, so their signs give way to look-alikes that their fonts can draw.
_WOW = ((r"\|", "¦"), (r"\{", "("), (r"\}", ")"), (r"%(?=[^\W\d])", "% "))
_FFXIV = (("<", "«"), (">", "»"))
_ESO = ((r"\|", "¦"),)
_GW2 = ((r"\[", "("), (r"\]", ")"))  # [&…] is a link
_PINGS = ((r"@(?=\S)", "@\N{ZERO WIDTH SPACE}"),)
# A line fitted to a game is often pasted into Discord too. The games' fonts cannot draw an invisible space.
_CHANNEL_PINGS = (("@(?=everyone|here)", "@ "),)
_MARKDOWN = ((r"[\\*_~`|<\[\]]|:(?=\S)", r"\\\g<0>"),)
_DEFUSALS = {
    Chat.WOW: _WOW + _CHANNEL_PINGS,
    Chat.FFXIV: _FFXIV + _CHANNEL_PINGS,
    Chat.ESO: _ESO + _CHANNEL_PINGS,
    Chat.GW2: _GW2 + _CHANNEL_PINGS,
    Chat.DISCORD: _MARKDOWN + _PINGS,
    Chat.OTHER: _WOW + _FFXIV + _PINGS,
}

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Any sign may be some bot's command; in Discord, "1." starts a list and "s/" edits the last message.
_RISKY_START = re.compile(r"[^\w\"'“‘«(]|_|\d+[.)]|s/")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)])) ")
_ABBREVIATION = re.compile(r"\b(?:St|Ste|Mt|Dr|Mr|Mrs|Ms|Capt|[A-Z])\. ")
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
    (lambda tied: tied.split(_TIE), _TIE),  # only for a name that is longer than a line
    (_characters, ""),
    (_ESCAPE_FLAG_OR_POINT.findall, ""),  # only for a letter under more accents than a line can hold
)


def _pack(text: str, fits: Callable[[str], bool], cuts: Sequence[_Cut]) -> list[str]:
    (split, glue), *finer = cuts
    lines: list[str] = []
    for part in split(text):
        if lines and fits(longer := lines[-1] + glue + part):
            lines[-1] = longer
        else:
            lines += [part] if fits(part) else _pack(part, fits, finer)
    return lines


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _capacity(chat: Chat, limit: int | None) -> int:
    if chat is not Chat.OTHER:
        return MESSAGE_LENGTHS[chat]
    if limit is None or limit < LEAST_LIMIT:
        raise Invalid(f"A chat's limit must be {LEAST_LIMIT} characters or more.", field="limit")
    return limit


def _defused(text: str, chat: Chat) -> str:
    for sign, harmless in _DEFUSALS[chat]:
        text = re.sub(sign, harmless, text)
    return text


def _tied(text: str, names: Sequence[str]) -> str:
    """Ties each name together, and an exclamation that names nobody to the sentence that says whom it is about."""
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, name.replace(" ", _TIE))
    text = _ABBREVIATION.sub(lambda found: found[0].replace(" ", _TIE), text)
    tied = []
    for sentence in _SENTENCE_END.split(text):
        spaced = sentence.replace(_TIE, " ")
        leans_on_next = names and sentence.endswith("!") and not any(name in spaced for name in names)
        tied += [sentence, _TIE if leans_on_next else " "]
    return "".join(tied[:-1])


class Bookmark(NamedTuple):
    """How far a text has been said."""

    upto: int = 0
    length: int = 0


def _place_of(bookmark: Bookmark, text: str) -> int:
    """A rename, or another chat's escapes, may have moved it since. Then it is at the nearest sentence."""
    if bookmark.length == len(text) or not bookmark.upto:
        return bookmark.upto
    about = bookmark.upto * len(text) / bookmark.length
    return min([0, *(found.start() for found in _SENTENCE_END.finditer(text))], key=lambda end: abs(end - about))


class Line(NamedTuple):
    text: str
    upto: int  # where it ends in the whole text
    said: bool


def cut(
    text: str,
    chat: Chat,
    *,
    limit: int | None = None,
    prefix: str = "",
    names: Iterable[str] = (),
    bookmark: Bookmark | None = None,
) -> list[Line]:
    """The lines to paste, each with the prefix. That is the herald's own, and may be a command such as /e."""
    capacity = _capacity(chat, limit)
    lead = f"{_one_line(prefix)} ".lstrip()

    def size(line: str) -> int:
        return len(line.encode()) if chat in COUNTS_BYTES else len(line)

    def dressed(line: str) -> str:
        line = line.replace(_TIE, " ")
        return f"{lead}· {line}" if _RISKY_START.match(line) else lead + line

    if size(lead) + _LEAST_ROOM > capacity:
        raise Invalid("The prefix leaves no room on the line for the proclamation.", field="prefix")
    text = _one_line(text)
    text = _tied(_defused(text, chat), [_defused(name, chat) for name in names if name and name in text])
    place = _place_of(bookmark or Bookmark(), text)
    lines = []
    upto = 0
    for part in (text[:place], text[place:]):
        for piece in filter(None, _pack(part.strip(f" {_TIE}"), lambda line: size(dressed(line)) <= capacity, _CUTS)):
            upto = text.index(piece, upto) + len(piece)
            lines.append(Line(dressed(piece), upto, said=upto <= place))
    return lines
