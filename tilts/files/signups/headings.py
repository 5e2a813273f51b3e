"""What a column's heading, a form's question or a reply's label asks for."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tilts.rules.names import folded

from .markup import plain, unlisted

HEADINGS = {
    "name": "Name",
    "title": "Title",
    "house": "House",
    "dedication": "Dedication",
    "body": "Body",
    "handling": "Handling",
    "armour_save": "Armour Save",
    "notes": "Notes",
}
FIELDS = {**HEADINGS, "arms": "Arms"}
# What our own registry.csv has after the usual headings.
REGISTRY_HEADINGS = ("Status", "Checked in", "Virtue borne", "Favour worn", "Arms")

_WHO = "(?:jouster|knight|rider|character|char|toon|entrant|contestant|competitor|participant|fighter)s?"
_IN_GAME = "(?:ic|rp|main|ingame|incharacter)"
_SPELLINGS = {
    "character": f"(?:{_WHO}|{_IN_GAME})(?:full)?names?|{_IN_GAME}?{_WHO}|ign|(?:full)?names?of(?:the|your)?{_WHO}",
    "name": "(?:full)?names?",
    "first_name": "(?:first|given|fore)name",
    "last_name": "(?:last|family|sur)name",
    "title": "titles?|honorific",
    "house": "(?:noble)?house(?:hold|name)?",
    "dedication": "dedications?|dedicatedto",
    "body": "body(?:wounds)?|bod",
    "handling": "(?:animal|horse)?handling",
    "armour_save": "armou?r(?:save|sv)?|save|sv",
    "notes": "(?:knightly)?(?:(?:virtue|favou?r)s?(?:or|and)?){1,2}",
    "remarks": "notes?|comments?|remarks?",
}
_EXACT = re.compile(
    f"(?:your)?(?:{_WHO})??(?:{'|'.join(f'(?P<{topic}>{words})' for topic, words in _SPELLINGS.items())})"
    "(?:score|stat|value|rating|roll)?"
)
_SOMEONE_ELSE = "discord|player|e ?mail|account|user|real|ooc|forum|horse|mount|steed|squire|guild|team|realm|server"
# For a heading in other words, the first of these that it mentions.
_MENTIONS = {
    "handling": "handling",
    "body": "body(?! type)",
    "armour_save": "armou?r (?:roll|score|value|rating)|save(?! the)|saving (?:roll|throw)",
    "dedication": r"dedicat\w+",
    "notes": "virtues?|favou?rs?",
    "": _SOMEONE_ELSE,
    "first_name": "(?:first|given) name",
    "last_name": "(?:last|family) name|surname",
    "house": "house",
    "character": f"{_WHO} .*(?:name|called)|name .*{_WHO}|(?:who|which) .*(?:{_WHO}|riding|jousting)",
    "name": "name",
    "title": "title",
}
_MENTIONED = {topic: re.compile(rf"\b(?:{words})\b") for topic, words in _MENTIONS.items()}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\d+ ?(?:-|–|to) ?\d+")  # "(without focus)", "1 to 20"
_LONGEST = 300
_FIELD_OF = {"character": "name", "first_name": "name", "last_name": "name", "remarks": "notes"}


class Topic(NamedTuple):
    """Finer than a field: a character's name and a plain name are both names, but one gives way to the other."""

    name: str = ""
    exact: bool = False

    @property
    def field(self) -> str:
        return _FIELD_OF.get(self.name, self.name)


class Column(NamedTuple):
    heading: str
    field: str  # "" if it is not ours
    is_part: bool = False  # of a field that several columns may share


def topic_of(heading: str) -> Topic:
    return _topic_of(heading) if 0 < len(heading) <= _LONGEST else Topic()


@lru_cache(maxsize=1024)
def _topic_of(heading: str) -> Topic:
    whole = folded(unlisted(plain(heading)))
    words = " ".join(re.findall(r"[^\W_]+", _ASIDE.sub(" ", whole)))
    if exact := _EXACT.fullmatch(words.replace(" ", "")):
        if exact.lastgroup == "name" and re.search(rf"\((?:your )?(?:{_SOMEONE_ELSE})", whole):
            return Topic()
        return Topic(exact.lastgroup or "", exact=True)
    if "armo" in words and "(save" in whole:
        return Topic("armour_save")
    if re.search(r"\d|: *\w", _ASIDE.sub("", whole).partition("?")[0]):
        return Topic()  # an answer, not a question
    return next((Topic(topic) for topic, mention in _MENTIONED.items() if mention.search(words)), Topic())


def is_registry(headings: Sequence[str]) -> bool:
    return set(REGISTRY_HEADINGS) <= set(headings)


def columns_of(headings: Sequence[str]) -> tuple[Column, ...]:
    ours = is_registry(headings)
    topics = [Topic() if ours and heading in REGISTRY_HEADINGS else topic_of(heading) for heading in headings]
    superseded = _superseded(set(topics))
    columns = []
    for place, (heading, topic) in enumerate(zip(headings, topics, strict=True), 1):
        field = "" if topic in superseded else topic.field
        if ours and heading == FIELDS["arms"]:
            field = "arms"
        is_part = field == "notes" or topic.name == "last_name"
        columns.append(Column(plain(heading) or f"Column {place}", field, is_part))
    return tuple(columns)


def _superseded(topics: set[Topic]) -> set[Topic]:
    """Those that give way to a better column for the same field."""
    names = {topic.name for topic in topics}
    losers = set()
    if "character" in names:
        losers |= {"name", "first_name", "last_name"}
    if "first_name" in names:
        losers.add("name")
    if "notes" in names:
        losers.add("remarks")  # beside Virtues or Favours, they are the host's own
    outdone = {topic for topic in topics if not topic.exact and Topic(topic.name, exact=True) in topics}
    return outdone | {topic for topic in topics if topic.name in losers}
