"""Names and other short text that people type: what is kept, and when two names are the same."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

NAME_LENGTH = 60
_STACKED_MARKS = 30  # more than any script needs; normalising a longer run takes quadratic time

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Fillers and variation selectors draw nothing, though Unicode does not class them as format characters.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc", "'"))


def tidy(text: str) -> str:
    """One line as it is stored, or "" if none of it can be seen. Joiners stay: emoji and some scripts need them."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    if _CONTROL.search(text):
        raise ValueError("Tabs, line breaks and other control characters are not allowed.")
    if _SURROGATE.search(text):
        raise ValueError("The text holds a broken character.")
    if _REORDERING.search(text):
        raise ValueError("Characters that override the direction of writing are not allowed.")
    runs = groupby(text, lambda letter: unicodedata.category(letter)[0] == "M")
    if any(are_marks and len(list(run)) > _STACKED_MARKS for are_marks, run in runs):
        raise ValueError("The text piles too many accents on one letter.")
    return " ".join(unicodedata.normalize("NFC", text).split()) if _visible(text).strip() else ""


def folded(name: str) -> str:
    """What two names are compared by, so that names that look alike are alike."""
    caseless = unicodedata.normalize("NFKC", _visible(name)).casefold()
    return " ".join(unicodedata.normalize("NFKC", caseless).translate(_APOSTROPHES).split())


def first_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each of these names, the first of them that is alike."""
    first: dict[str, str] = {}
    return {name: first.setdefault(folded(name), name) for name in dict.fromkeys(names)}


def _visible(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in _BLANK.sub("", text) if unicodedata.category(letter) != "Cf")
