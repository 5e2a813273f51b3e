"""The phrasebook. A wording is text in which known placeholders are replaced: nothing in it is ever run."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tilts.refusals import Invalid
from tilts.rules.names import tidy

from .people import Person

Reworded = Mapping[str, Sequence[str]]  # a host's wordings, under the keys of the phrases that they replace

WORDING_LENGTH = 200
MOST_WORDINGS = 40
BOOK_LENGTH = 100_000

_PLACEHOLDER = re.compile(r"\{(?P<name>\w+)(?:\.(?P<form>\w+)|:(?P<choices>[^{}]*))?\}")
_PRONOUNS = {
    "she": {"they": "she", "them": "her", "their": "her"},
    "he": {"they": "he", "them": "him", "their": "his"},
    "they": {"they": "they", "them": "them", "their": "their"},
}
_FORMS = ("full", "they", "them", "their", "They", "Them", "Their")

_HILDA = Person("Hilda", "Dame Hilda of Whitby", "she")
_KAY = Person("Kay", "Sir Kay the Tall", "they")
# Every placeholder that there is, with what stands for it in an example.
EXAMPLES: dict[str, Person | str] = {
    **dict.fromkeys(("knight", "winner", "a"), _HILDA),
    **dict.fromkeys(("rival", "loser", "b"), _KAY),
    **dict.fromkeys(("high", "number"), "three"),
    **dict.fromkeys(("ploy", "a_ploy"), "goes for the helm"),
    "b_ploy": "dares the crest",
    "blow": "breaks a lance",
    "low": "one",
    "digits": "13",
    "nth": "second",
    "count": "two lances",
    "margin": "two lances to one",
    "stage": "Round 2",
    "tourney": "The Midsummer Tourney",
    "style": "Dame Hilda of Whitby",
    "house": "Ashford",
    "rival_house": "Hale",
    "virtue": "Ardour",
    "dedication": "the Queen of May",
    "favour": "blue ribbon",
    "giver": "Lady Anne",
    "words": "For hearth and harvest!",
    "names": "Osric, Maud",
}


class Phrase(NamedTuple):
    about: str
    placeholders: tuple[str, ...]
    wordings: tuple[str, ...]
    in_order: bool  # its wordings are for 0, 1, 2 and so on, and the last for all the rest


@cache
def standard() -> dict[str, Phrase]:
    chapters = tomllib.loads(Path(__file__).with_name("phrasebook.toml").read_text(encoding="utf-8"))
    return {
        f"{chapter}.{name}": Phrase(
            entry["about"], tuple(entry.get("with", "").split()), tuple(entry["say"]), entry.get("in_order", False)
        )
        for chapter, entries in chapters.items()
        for name, entry in entries.items()
    }


def _spoken_of(person: Person, form: str | None, choices: str | None) -> str:
    if choices is not None:
        words = choices.split("|")
        if len(words) == len(_PRONOUNS):
            return words[list(_PRONOUNS).index(person.pronouns)]
        singular, plural = words
        return plural if person.pronouns == "they" else singular
    if form is None:
        return person.short
    if form == "full":
        return person.full
    pronoun = _PRONOUNS[person.pronouns][form.lower()]
    return pronoun.capitalize() if form.istitle() else pronoun


def filled(wording: str, values: Mapping[str, Person | str]) -> str:
    """In one sweep, so that what fills a placeholder is never itself looked into."""

    def value_of(found: re.Match[str]) -> str:
        value = values[found["name"]]
        text = _spoken_of(value, found["form"], found["choices"]) if isinstance(value, Person) else value
        opens_sentence = wording[: found.start()].rstrip()[-1:] in ("", ".", "!", "?", "“")
        # The Black Knight is the Black Knight in mid-sentence.
        return text if opens_sentence or not text.startswith("The ") else f"t{text[1:]}"

    return _PLACEHOLDER.sub(value_of, wording)


def _fault(found: re.Match[str], phrase: Phrase) -> str:
    name = found["name"]
    if name not in phrase.placeholders:
        known = ", ".join(f"{{{each}}}" for each in phrase.placeholders) or "none"
        return f"{found[0]} is not one of this phrase's placeholders. It has {known}."
    if found[0] != f"{{{name}}}" and not isinstance(EXAMPLES[name], Person):
        return f"{found[0]} is not a knight, so write just {{{name}}}."
    if found["form"] not in (None, *_FORMS):
        return f"{found[0]} is unknown. After the dot comes one of {', '.join(_FORMS)}."
    if found["choices"] is not None and found["choices"].count("|") not in (1, 2):
        return f"{found[0]} needs two choices, as in {{{name}:rides|ride}}, or three, for she, he and they."
    return ""


def _checked_wording(typed: str, phrase: Phrase) -> str:
    wording = tidy(typed.replace("\t", " "))
    if len(wording) > WORDING_LENGTH:
        raise ValueError(f"A wording can have at most {WORDING_LENGTH} characters.")
    for found in _PLACEHOLDER.finditer(wording):
        if fault := _fault(found, phrase):
            raise ValueError(fault)
    if re.search("[{}]", _PLACEHOLDER.sub("", wording)):
        raise ValueError("A curly bracket belongs only round a placeholder's name, with no spaces.")
    return wording


def _checked_phrase(key: str, typed: Sequence[str]) -> list[str]:
    phrase = standard().get(key)
    if phrase is None:
        near = get_close_matches(key[:60], standard(), 1)
        advice = f" Did you mean {near[0]}?" if near else ""
        raise Invalid(f"There is no phrase called {key[:60]!r}.{advice}", field="phrases")
    if len(typed) > MOST_WORDINGS:
        raise Invalid(f"The phrase {key} can have at most {MOST_WORDINGS} wordings.", field="wordings")
    wordings = []
    for number, each in enumerate(typed, 1):
        try:
            wordings.append(_checked_wording(each, phrase))
        except ValueError as fault:
            raise Invalid(f"Wording {number} of {key}: {fault}", field="wordings") from None
    return list(filter(None, wordings))


def checked(typed: Reworded) -> dict[str, list[str]]:
    """Only what differs from the standard is kept. A phrase with no wording goes back to it."""
    book = {key: _checked_phrase(key, wordings) for key, wordings in typed.items()}
    book = {key: wordings for key, wordings in book.items() if wordings and tuple(wordings) != standard()[key].wordings}
    if sum(len(wording) for wordings in book.values() for wording in wordings) > BOOK_LENGTH:
        raise Invalid(f"A phrasebook can have at most {BOOK_LENGTH:,} characters.", field="phrases")
    return book


def wordings_of(key: str, reworded: Reworded) -> Sequence[str]:
    return reworded.get(key) or standard()[key].wordings


def examples(key: str, reworded: Reworded) -> list[str]:
    return [filled(wording, EXAMPLES) for wording in wordings_of(key, reworded)]
