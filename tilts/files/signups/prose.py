"""Entries that are in no table: a line of words, or a bare name."""

import re
from typing import NamedTuple

from .markup import plain, unlisted

LONGEST = 2_000
_STAT_WORDS = {"body": "body|bod|b", "handling": "handling|h", "armour_save": "armou?r save|armou?r|save|sv"}
_WORD_FIRST = r"(?i)\b(?:{})(?: score| roll)?(?: of| is)? ?[:=]? ?(\d+(?:\.\d+)?\+?)"
_NUMBER_FIRST = r"(?i)(?<![\w.])(\d+\+?) ?(?:{})\b"
_BARE_STATS = re.compile(r"(\D+?)[\s,;:(–-]{1,4}(\d\d?)[\s,;/-]{1,4}(\d\d?)(?:$|[,;\t)]|[\s/-]{1,4}(\d)(?:\+|\s|$))")
_STAT_IN_PASSING = re.compile(
    r"\b(?:body|handling)(?: score)?(?: of| is)? ?[:=]? ?(?:\d+(?! ?(?:-|–|to) ?\d)|two|three|four|five|six)\b",
    re.IGNORECASE,
)
_FAVOUR = re.compile(r"\b(?:virtues?|favou?rs?|notes?) ?[:=] ?(.*)", re.IGNORECASE)
_JOINTS = " \t,;:|/()[]-–—."
_KNIGHT = re.compile(r"\b(?:Sir|Ser|Dame|Lady|Lord) [^\W\d_a-z][\w'’-]*")
_PARTICLE = re.compile("of|the|de|du|des|la|le|van|von|der|den|di|da|del|al|ap|ibn|bin|y")
_TITLE_WORDS = "so far|sign(?:ed)?[ -]?ups?|entries|entrants|roster|tourney|tournament"
_TITLE = re.compile(rf"\b(?:{_TITLE_WORDS})\b", re.IGNORECASE)
_TALK = re.compile(
    r"\b(?:i|me|my|we|us|our|you|your|is|are|was|please|thanks?|sorry|luck|hello|hi|everyone|here|below|too"
    rf"|posted|edit(?:ed)?|correction|example|bump|lol|add|enter|maximum|minimum|{_TITLE_WORDS})\b",
    re.IGNORECASE,
)
_SMALL = r"(?:\d|two|three|four|five|six|seven)"
_TWO_NUMBERS = re.compile(rf"(?<![\w:/.]){_SMALL}(?:,? and |, | & ){_SMALL}(?![\w:/])", re.IGNORECASE)


class Wording(NamedTuple):
    cells: dict[str, str]
    is_clear: bool  # nothing in the line is left unexplained


def bare(text: str) -> str:
    return unlisted(plain(text.lstrip("> ")))


def wording_of(text: str, *, beside_table: bool) -> Wording | None:
    """Of a line that gives stats, as in "Dame Enid - Body 5, Handling 4"."""
    text = bare(text)[:LONGEST]
    found = _stats_in(text)
    if "body" in found and "handling" in found:
        return _in_words(text, found)
    if numbers := _BARE_STATS.match(text):
        cells = dict(zip(("name", *_STAT_WORDS), numbers.groups(""), strict=True))
        # Beside a table, the numbers might be in its order rather than the usual one.
        return Wording(cells, not beside_table and numbers.end() == len(text) and is_name(cells["name"]))
    if _STAT_IN_PASSING.search(text) or _TWO_NUMBERS.search(text):
        return Wording(_in_words(text, found).cells if found else {"name": text}, is_clear=False)
    return None


def _stats_in(text: str) -> dict[str, re.Match[str]]:
    """Either "Body 5 Handling 4" or "5 Body 4 Handling": whichever reading begins first."""
    readings = [
        {field: match for field, words in _STAT_WORDS.items() if (match := re.search(form.format(words), text))}
        for form in (_WORD_FIRST, _NUMBER_FIRST)
    ]
    return min(readings, key=lambda found: min((match.start() for match in found.values()), default=len(text)))


def _in_words(text: str, found: dict[str, re.Match[str]]) -> Wording:
    start = min(match.start() for match in found.values())
    cells = {"name": text[:start].strip(_JOINTS), **{field: match[1] for field, match in found.items()}}
    rest = text[start:]
    for match in found.values():
        rest = rest.replace(match[0], "", 1)
    if favour := _FAVOUR.search(rest):
        cells["notes"] = favour[1].strip(_JOINTS)
        rest = rest[: favour.start()]
    is_all_read = not re.sub(r"\band\b", "", rest).strip(_JOINTS)
    return Wording(cells, is_all_read and is_name(cells["name"]))


def is_talk(text: str) -> bool:
    return text.endswith(("!", "?", ":")) or bool(_TALK.search(text) if " " in text else _TALK.fullmatch(text))


def is_name_after_all(talk: str) -> bool:
    """Capitals make "Henry I" a likely name, though it has a word of talk."""
    return _is_capitalised(talk.split()) and not talk.endswith(("!", "?", ":", ".")) and not _TITLE.search(talk)


def _is_capitalised(words: list[str]) -> bool:
    return all(_PARTICLE.fullmatch(word) or not word.islower() for word in words)


def is_name(text: str) -> bool:
    """Plainly so: a few capitalised words, or a single word of any kind."""
    words = re.sub(r", (?=the |of )", " ", text).split()
    if is_talk(text) or not 0 < len(words) <= 8:
        return False
    if any(re.search(r"[,;:|(]|^[-–—&/]$", word) for word in words) or "\t" in text:
        return False
    return len(words) == 1 or _is_capitalised(words)


def knights_named(text: str) -> list[str]:
    return _KNIGHT.findall(text)
