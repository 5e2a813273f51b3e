"""Who said what in a pasted chat log, whichever program it came from."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple

from tilts.rules import joust, swordplay
from tilts.rules.names import folded

# Every repeat is bounded, so that no line costs more than its length.
_TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d{1,6})?)?(?:Z|[+-]\d\d?(?::?\d\d)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"(?:\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?\.?|(?:\d\d? )?[A-Z][a-z]{2,8} \d{1,4}(?:,? \d{4})?)"
_STAMP = re.compile(rf"(?:[\[(][^\])]{{0,30}}\d:\d\d[^\])]{{0,20}}[\])]|(?:{_DATE}[,T ]{{1,3}})?{_TIME}(?=\s))\s*")
_DISCORD = re.compile(
    rf"(?:(?P<name>.{{1,100}}?)\s)?(?:[—–]|-(?= (?:Today|Yesterday|{_DATE}))) "
    rf"(?:(?:{_DATE}|[^\W\d]{{2,12}})(?:,| [^\W\d]{{1,5}})?\s)?{_TIME}|(?P<dated>.{{1,100}}?) — {_DATE}"
)
_TABBED = re.compile(r"[^\t]{0,40}\d[^\t]{0,8}\t(?P<name>[^\t]{1,100})\t(?P<text>.*)")
_IRC = re.compile(r"<(?P<name>[^>]{1,100})>(?P<text>.*)")
_WOW = re.compile(
    r"(?P<channel>(?:\|H[^|]{1,40}\|h)?\[[^\]]{1,40}\](?:\|h)? )?"
    r"(?P<name>[^:]{1,100}?)(?P<verb> says| yells)?:(?P<text>.*)"
)
_WOW_STAMP = re.compile(r"\d\d?/\d\d?\S{0,5} \d\d?:\d\d:\d\d")
_MODES = "~&@%+ "
_SEPARATOR = re.compile(r":|(?<=\s)[-–—]|[-–—](?=\s)|(?P<tight>-)")
_NAME_ROOM = 100
_BARE_WORDS = (joust.CALL, swordplay.TIME, *joust.WORDS)


class Message(NamedTuple):
    line: int
    speaker: str
    text: str
    short: str = ""  # the speaker without a realm, where the log shows realms


def read_messages(text: str, known: Collection[str]) -> Iterator[Message]:
    """`known` holds folded names, which settle where a name with a hyphen or colon in it ends."""
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if any(_opens_discord(line) for _, line in lines):
        return _discord(lines)
    return (message for number, line in lines if (message := _message(number, line, known)))


def _opens_discord(line: str) -> bool:
    """A heading, and not someone in another kind of log who mentions a time."""
    match = _DISCORD.fullmatch(line)
    return match is not None and not re.search(r"[:\t]|^<|-\s", match["name"] or match["dated"] or "")


def _discord(lines: list[tuple[int, str]]) -> Iterator[Message]:
    headings = [_DISCORD.fullmatch(line) for _, line in lines]
    speaker = ""
    for (number, line), heading, following in zip(lines, headings, [*headings[1:], None], strict=True):
        if heading:
            speaker = heading["name"] or heading["dated"] or speaker
        elif following and not following.lastgroup:  # a role's icon pushes the date on to the next line
            speaker = line
        elif speaker and (said := _unstamped(line)):
            yield Message(number, speaker, said)


def _unstamped(line: str) -> str:
    return line[stamp.end() :] if (stamp := _STAMP.match(line)) else line


def _message(number: int, line: str, known: Collection[str]) -> Message | None:
    rest = _unstamped(line)
    if (irc := _IRC.fullmatch(rest) or _TABBED.fullmatch(line)) and irc["name"].strip(_MODES + "<>"):
        return Message(number, irc["name"].strip("<>").lstrip(_MODES).strip(), irc["text"].strip())
    if (named := _known_speaker(rest, known)) is None:
        wow = _WOW.fullmatch(rest)
        if wow and (wow["channel"] or wow["verb"] or _WOW_STAMP.match(line)) and "- " not in wow["name"]:
            name = wow["name"].strip("[] ")
            return Message(number, name, wow["text"].strip(), name.partition("-")[0])
    speaker, said = named or _any_speaker(rest)
    return Message(number, speaker.strip(), said.strip()) if 0 < len(speaker.strip()) <= _NAME_ROOM else None


def _known_speaker(line: str, known: Collection[str]) -> tuple[str, str] | None:
    """The longest known name that opens the line, unless it is only the start of someone else's."""
    for mark in reversed(list(islice(_SEPARATOR.finditer(line, 0, _NAME_ROOM), 6))):
        speaker, said = line[: mark.start()], line[mark.end() :]
        if folded(speaker) in known:
            # "Kay-Ann: hello" is not Kay's line, but the slip "Kay-SWE-EP" is.
            goes_on = mark["tight"] and (_SEPARATOR.search(said) or _is_bare(said)) and not said[:2].isupper()
            return None if goes_on else (speaker, said)
    return None


def _any_speaker(line: str) -> tuple[str, str]:
    for mark in _SEPARATOR.finditer(line, 0, _NAME_ROOM + 2):
        if not mark["tight"]:
            return line[: mark.start()], line[mark.end() :]
    speaker, _, said = line.rpartition(" " if _is_bare(line) else "-")  # no move of either game has a hyphen
    return speaker, said


def _is_bare(line: str) -> bool:
    """As in "Judge JOUST". Only a word of the game counts, or "Kay has left" would be a typo."""
    speaker, _, word = line.rpartition(" ")
    return bool(speaker) and word in _BARE_WORDS
