"""Who said what in a pasted chat log, whichever program it came from."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice

from tilts.lulls import unhurried
from tilts.rules.names import folded

from .discord import bare_name, read_discord
from .marked_lines import marked_message, without_signs
from .terms import CALLS, LINES, Message, is_of_the_game, unstamped

_UNSEEN = re.compile("[\u200b\u200e\u200f\u2060\u2066-\u2069\ufeff]")  # copying adds these; nobody types them
_DISCORD_DASH = re.compile(r"[—–]| - (?:Today|Yesterday|\d|[A-Z][a-z]{2,8} \d)")
_SEPARATOR = re.compile(r":|(?<=\s)[-–—]|[-–—](?=\s)|(?P<tight>-)")
_NAME_ROOM = 100
LINES_REMEMBERED = 256  # a bout is the same few lines, over and over


def read_messages(text: str, known: Collection[str]) -> list[Message]:
    """`known` holds folded names, which settle where a name with a hyphen or colon in it ends."""
    stripped = (line.strip() for line in _UNSEEN.sub("", text).split("\n"))
    lines = [(number, line) for number, line in enumerate(stripped, 1) if line]
    if not _DISCORD_DASH.search(text):
        return _line_by_line(lines, known)
    readings = _line_by_line(lines, known), list(read_discord(lines))
    # A dated title looks like one of Discord's headings, so the reading that finds more of a bout is taken.
    return max(readings, key=lambda messages: (_of_the_game(messages), _heard(messages, known)))


def _of_the_game(messages: list[Message]) -> int:
    return sum(is_of_the_game(message.text) for message in messages)


def _heard(messages: list[Message], known: Collection[str]) -> int:
    return sum(folded(speaker) in known for speaker in {message.speaker for message in messages})


def _line_by_line(lines: list[tuple[int, str]], known: Collection[str]) -> list[Message]:
    marked: list[Message] = []
    with_colon: list[Message] = []
    loose: list[Message] = []

    @lru_cache(maxsize=LINES_REMEMBERED)
    def unmarked(rest: str) -> tuple[str, str, list[Message]]:
        speaker, said = _known_speaker(rest, known) or _any_speaker(rest)
        name = speaker.strip() if folded(speaker) in known else without_signs(bare_name(speaker))
        return name, said.strip(), with_colon if rest.startswith(":", len(speaker)) else loose

    for number, line in unhurried(lines):
        rest = unstamped(line)
        has_tagged_name = rest.startswith(("[", "(")) and _known_speaker(rest, known)
        if not has_tagged_name and (message := marked_message(number, line, rest)):
            marked.append(message)
            continue
        name, said, kind = unmarked(rest)
        if 0 < len(name) <= _NAME_ROOM:
            kind.append(Message(number, name, said))
    # "Kay-Realm salutes" is an emote, and not Kay's typo, if Kay-Realm speaks or a program marks what is spoken.
    speakers = {message.speaker for message in (*marked, *with_colon)}
    loose = [message for message in loose if f"{message.speaker}-{message.text.partition(' ')[0]}" not in speakers]
    if _of_the_game(marked) > _of_the_game(loose):
        loose = [message for message in loose if is_of_the_game(message.text) and folded(message.speaker) in known]
    return sorted([*marked, *with_colon, *loose])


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
    speaker, _, said = line.rpartition(" " if _is_bare(line) else "-")  # no move of any game has a hyphen
    return speaker, said


def _is_bare(line: str) -> bool:
    """As in "Judge JOUST". Only a word of the game counts, or "Kay has left" would be a typo."""
    speaker, _, word = line.rpartition(" ")
    return bool(speaker) and (word in CALLS or word in LINES)
