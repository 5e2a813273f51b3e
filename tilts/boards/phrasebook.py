"""A host's phrasebook, as they are shown it."""

from typing import NamedTuple

from tilts.voice.phrases import Reworded, examples, standard, wordings_of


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
