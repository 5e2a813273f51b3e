"""Messages copied out of Discord: each lies under its author's heading, among the window's own words."""

import re
from collections.abc import Iterator

from .terms import DATE, TIME, Message, unstamped

# Copying the whole window adds the date in full, straight after the time.
_FULL_DATE = r"(?:\s?[^\W\d]{4,12},? .{4,30}\d{4}.{1,6}\d\d?:\d\d(?:\s?[AP]M)?)?"
_WHEN = rf"(?:(?:{DATE}|[^\W\d][^\s\d]{{1,11}})(?:,| [^\W\d]{{1,5}})?\s)?{TIME}(?: Uhr)?(?:\s?[AP]M)?{_FULL_DATE}"
_HEADING = re.compile(
    rf"(?:(?P<name>.{{1,200}}?)\s)?(?:[—–]|-(?= (?:Today|Yesterday|{DATE}))) {_WHEN}|(?P<dated>.{{1,200}}?) — {DATE}"
)
_TAG_OR_ICON = r"(?:\[[^\]]{1,8}\]|Role icon|Rollen-?[iI]con|Rollensymbol|Icône de rôle),.*"
_AFTER_NAME = re.compile(rf",? ?{_TAG_OR_ICON}")
_BADGE = re.compile(rf"APP|BOT|OP|{_TAG_OR_ICON}")
_BUTTON = re.compile(r"Click to react|Add Reaction|Reply|Edit|Forward|More|NEW|Message [#@]\S+")
_DIVIDER = re.compile(rf"\d\d?\.? [^\W\d]{{3,9}} \d{{4}}|[^\W\d]{{3,9}} \d\d?, \d{{4}}|{TIME}|{_FULL_DATE}")
_EMOJI = re.compile(r":\w{1,40}:|[^\x00-\u2000\w]{1,12}")
_EDITED = re.compile(rf"\s?\((?:edited|bearbeitet|modifié)\){_FULL_DATE}$")

_WAS_EDITED = "was edited, so the log does not show what was typed. If it stands, delete the mark of the edit"
_MAY_BE_A_REACTION = "may be a reaction or a picture. Delete it if so, or write 'typo' there if it was typed"


def bare_name(heading: str) -> str:
    """Without the server tag and the role icon."""
    return _AFTER_NAME.sub("", heading[:200]).strip()


def read_discord(lines: list[tuple[int, str]]) -> Iterator[Message]:
    lines = list(_without_trimmings(lines))
    headings = [_HEADING.fullmatch(line) for _, line in lines]
    authors = _authors(lines, headings)
    quoted = _quoted(lines, authors)
    speaker = ""
    for place, (number, line) in enumerate(lines):
        if place in authors:
            speaker = authors[place]
        elif speaker and not headings[place] and place not in quoted:
            yield from _message(number, speaker, unstamped(line))


def _without_trimmings(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    previous = ""
    for place, (number, line) in enumerate(lines):
        following = lines[place + 1][1] if place + 1 < len(lines) else ""
        is_reaction = _EMOJI.fullmatch(line) and (following.isdecimal() or following == "Click to react")
        is_count = line.isdecimal() and _EMOJI.fullmatch(previous)
        if previous == "—":
            yield number, f"— {line}"
        elif not (line == "—" or is_reaction or is_count or _BADGE.fullmatch(line) or _BUTTON.fullmatch(line)):
            yield number, line
        previous = line


def _authors(lines: list[tuple[int, str]], headings: list[re.Match[str] | None]) -> dict[int, str]:
    """By the place of the line that names them."""
    authors = {}
    for place, heading in enumerate(headings):
        if heading and heading.lastgroup:
            authors[place] = bare_name(heading[heading.lastgroup])
        elif heading and place and not headings[place - 1]:  # an icon or a badge pushed the time on to its own line
            authors[place - 1] = bare_name(lines[place - 1][1])
    return authors


def _quoted(lines: list[tuple[int, str]], authors: dict[int, str]) -> set[int]:
    """The places of what a reply shows above its heading: whom it answers, and what they said."""
    names = set(authors.values())
    said = {line for _, line in lines}
    quoted = set()
    for place in authors:
        if place >= 2 and place - 2 not in authors and bare_name(lines[place - 2][1]).removeprefix("@") in names:
            quoted |= {place - 2, place - 1}
        elif place and (above := lines[place - 1][1][:200]).startswith("@"):
            cuts = range(2, len(above))
            if any(above[1:cut] in names and above[cut:].strip() in said for cut in cuts):
                quoted.add(place - 1)
    return quoted


def _message(number: int, speaker: str, text: str) -> Iterator[Message]:
    if _DIVIDER.fullmatch(text):
        return
    if edit := _EDITED.search(text):
        yield Message(number, speaker, text[: edit.start()] or text, doubt=_WAS_EDITED)
    elif _EMOJI.fullmatch(text) or text == "Image":
        yield Message(number, speaker, text, doubt=_MAY_BE_A_REACTION)
    else:
        yield Message(number, speaker, text)
