"""A host's phrasebook, as they are shown it."""

from collections.abc import Iterable
from typing import NamedTuple

from tilts.voice.phrases import Reworded, examples, standard, wordings_of

# The page's headings, each by the first part of the key of the phrase that it stands above.
HEADINGS = {
    "night": "The welcome, the draw and the rounds",
    "parade": "The parade",
    "call": "Calling a bout",
    "pass": "A pass of the tilt",
    "brief": "A pass in one message",
    "fault": "The typed games",
    "victory": "Results",
    "series": "Series and wars",
    "honours": "The honours",
    "words": "Numbers and small words",
}


class ShownPhrase(NamedTuple):
    key: str
    about: str
    placeholders: tuple[str, ...]
    wordings: list[str]
    examples: list[str]
    in_order: bool
    reworded: bool


def shown(reworded: Reworded) -> dict[str, ShownPhrase]:
    return {
        key: ShownPhrase(
            key=key,
            about=phrase.about,
            placeholders=phrase.placeholders,
            wordings=list(wordings_of(key, reworded)),
            examples=examples(key, reworded),
            in_order=phrase.in_order,
            reworded=key in reworded,
        )
        for key, phrase in standard().items()
    }


def under_headings(phrases: Iterable[ShownPhrase]) -> dict[str, list[ShownPhrase]]:
    grouped: dict[str, list[ShownPhrase]] = {}
    heading = ""
    for phrase in phrases:
        heading = HEADINGS.get(phrase.key.partition(".")[0], heading)
        grouped.setdefault(heading, []).append(phrase)
    return grouped
