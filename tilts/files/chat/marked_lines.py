"""Lines that mark their speaker beyond doubt, as online games, their add-ons and IRC write them."""

import re

from .terms import EMOTE, SAY, WHISPER, Message, channel_called

_MARKUP = re.compile(r"\|c[0-9a-fA-F]{8}|\|H[^|]{1,200}\|h|\|T[^|]{1,200}\|t|\|[hr]")
_AWAY = re.compile(r"<(?:AFK|DND|GM|Away|Busy|ABS|NPD)>(?=[\w\[])")

_ESO = re.compile(r"(?P<channel>\d\d?),(?P<name>[^,]{1,100}),(?P<text>.*)")
_ESO_CHANNELS = {0: SAY, 1: SAY, 2: WHISPER, 3: "Party", 4: WHISPER, 6: EMOTE, 31: "Zone"}
_ESO_CHANNELS |= {11 + guild: f"Guild {guild}" for guild in range(1, 6)}
_ESO_CHANNELS |= {16 + guild: f"Officer {guild}" for guild in range(1, 6)}

_TABBED = re.compile(r"[^\t]{0,40}\d[^\t]{0,8}\t(?P<name>[^\t]{1,100})\t(?P<text>.*)")
_LABEL = r"(?:\[(?P<channel>[^\]]{1,40})\] ?)?"
_FORMS = (
    (re.compile(rf"{_LABEL}<(?P<name>[^>]{{1,100}})>(?P<text>.*)"), SAY),  # IRC, or a linkshell
    (re.compile(r"\(\((?P<name>[^)]{1,100})\)\)(?P<text>.*)"), "Alliance"),
    (re.compile(r"\((?P<name>[^)]{1,100})\)(?P<text>.*)"), "Party"),
    (re.compile(r"(?:>>|(?:To|An|À) (?=\[|\S{1,40}-))(?P<name>[^:]{1,100}):(?P<text>.*)"), WHISPER),
    (re.compile(r"(?P<name>[^:]{1,100}) >> (?P<text>.*)"), WHISPER),
)
_VERB = "says|yells|shouts|whispers|zone|sagt|schreit|ruft|flüstert|dit|crie|chuchote|murmure"
_LINKED = r"\[(?:\d{1,3}:)?(?P<linked>[^\]:]{1,100})(?::\d{1,3})?\]"  # add-ons put a level before, and a group after
_UNLINKED = rf"(?!\s|(?:{_VERB})\s?:)(?P<name>[^:\[]{{1,100}}?)"
_SPOKEN = re.compile(rf"{_LABEL}(?:{_LINKED}|{_UNLINKED})(?: (?P<verb>{_VERB}))?\s?:(?P<text>.*)")
_LANGUAGE = re.compile(r"^\[[^\W\d]{3,20}\] (?=\S)")
_WOW_FILE = re.compile(r"\d\d?/\d\d?\S{0,5} \d\d?:\d\d:\d\d\.\d")

_BEFORE_NAME = re.compile(r"^[~&@%+<\[\s★●▲♦♥♠♣\ue000-\uf8ff]+")  # IRC's ranks; FFXIV's friend groups and party places
_AFTER_NAME = re.compile(r"(?:\^[A-Za-z]{1,3}|[>\]])$")  # ESO's mark of gender
_REALM = re.compile(r"-[^\s]+(?: [A-Z]\S*){0,3}$|\s?[@\ue000-\uf8ff❀✿🌸].*|(?<=[a-z.])[A-Z][a-z]{3,}$")


def without_realm(speaker: str) -> str:
    """WoW joins a realm on with a hyphen. FFXIV joins a world on with a sign, which copying may lose."""
    return _REALM.sub("", speaker, count=1)


def without_signs(name: str) -> str:
    return _AFTER_NAME.sub("", _BEFORE_NAME.sub("", name).strip())


def marked_message(number: int, line: str, rest: str) -> Message | None:
    """`rest` is the line without its time."""
    if "|" in rest:
        rest = _MARKUP.sub("", rest)
    rest = _AWAY.sub("", rest, count=1)
    if eso := _ESO.fullmatch(rest):
        return _message(number, eso, _ESO_CHANNELS.get(int(eso["channel"]), f"Channel {eso['channel']}"))
    if "\t" in line and (tabbed := _TABBED.fullmatch(line)):
        return _message(number, tabbed, SAY)
    for form, channel in _FORMS:
        if found := form.fullmatch(rest):
            label = found.groupdict().get("channel")
            return _message(number, found, channel_called(label) if label else channel)
    return _spoken(number, rest, in_wow_file=bool(_WOW_FILE.match(line)))


def _message(number: int, found: re.Match[str], channel: str) -> Message | None:
    name = without_signs(found["name"])
    return Message(number, name, found["text"].strip(), channel) if name else None


def _spoken(number: int, line: str, *, in_wow_file: bool) -> Message | None:
    found = _SPOKEN.fullmatch(line)
    if not found or not (found["channel"] or found["linked"] or found["verb"] or in_wow_file):
        return None
    name = without_signs(found["linked"] or found["name"])
    if not name or "- " in (found["name"] or ""):  # "Kay- Bors says: hello" is Kay's line
        return None
    text = _LANGUAGE.sub("", found["text"].strip())
    return Message(number, name, text, channel_called(found["channel"] or found["verb"] or SAY))
