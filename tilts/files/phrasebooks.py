"""A phrasebook as a JSON file."""

import json
from collections import Counter
from typing import Any

from tilts.refusals import Invalid
from tilts.voice.phrases import Reworded, standard, wordings_of

from .text import MEGABYTE, as_text, check_size, quoted


def export(reworded: Reworded) -> bytes:
    """Every phrase, reworded or not, so that a translator has them all."""
    phrases = {key: wordings_of(key, reworded) for key in standard()}
    return json.dumps({"phrases": phrases}, ensure_ascii=False, indent=2).encode()


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise Invalid(f"The file has {quoted(key)} more than once. Keep one.", field="file")
    return dict(pairs)


def read(data: bytes) -> dict[str, list[str]]:
    check_size(data, MEGABYTE, "phrasebook")
    try:
        book = json.loads(as_text(data), object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"The file is not JSON, or is cut short: {error}.", field="file") from None
    if not isinstance(book, dict) or book.keys() != {"phrases"} or not isinstance(book["phrases"], dict):
        raise Invalid('That is not a phrasebook, which holds "phrases" and nothing else.', field="file")
    for key, wordings in book["phrases"].items():
        if not isinstance(wordings, list) or not all(isinstance(each, str) for each in wordings):
            raise Invalid(f"The phrase {quoted(key)} must be a list of texts, in square brackets.", field="file")
    return book["phrases"]
