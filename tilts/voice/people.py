"""Knights as the herald speaks of them: by short name and pronoun, in full style, and by whom they ride for."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tilts.rules.names import folded


class Person(NamedTuple):
    short: str
    full: str
    pronouns: str = "they"
    favour: str = ""  # the description of the one that they wear


_RANKS = (
    r"s[iey]r|sire|dame|lord|lady|(?:baron|count|viscount)(?:ess)?|earl|duke|duchess|prince(?:ss)?|king|queen|captain"
    r"|squire|master|mistress|brother|sister|father|mother|friar|marshal|commander|don|doña|herr|frau|mrs?|ms|dr"
)
_RANK = re.compile(rf"(?:{_RANKS})\.?", re.I)
_LEADING_RANKS = re.compile(rf"^(?:(?:{_RANKS})\.? )+", re.I)
_BYNAME = re.compile(r",| [(\"“–—-]| (?:of|the|de|du|von|van|af|ap) ", re.I)
# Words that are no name without the next: St. Hilda, Little John, J. Hale.
_HALF_NAME = re.compile(r"\w{1,3}\.|\w|st|saint|san|santa|old|young|little|big|mad|black|red|de|la|le|el|al|van", re.I)
_EPITHET = re.compile(r"^(?:the|of|an?) |\b(?:knight|rider)\b| \d+ $", re.I)


@lru_cache(maxsize=4096)
def guesses(name: str) -> tuple[str, ...]:
    """What a knight might be called, shortest first."""
    unranked = _LEADING_RANKS.sub("", name)
    given = _BYNAME.split(unranked)[0].strip()
    if not given or _EPITHET.search(f"{given} "):
        return (name,)
    words = given.split()
    halves = next((place for place, word in enumerate(words) if not _HALF_NAME.fullmatch(word)), len(words))
    first = " ".join(words[: halves + 1])
    ranked = name.removesuffix(unranked) + first
    return tuple(dict.fromkeys((first, ranked, given, unranked, name)))


ANYONE = Person("", "")  # names have no bearing on which phrases are used


def short_names(knights: Sequence[Person]) -> list[str]:
    """For each, the name that they chose or else the shortest guess, so long as it could mean nobody else."""
    choices = [(each.short,) if each.short else guesses(each.full) for each in knights]
    taken = Counter(name for each in knights for name in {folded(each.short), folded(each.full)})
    possible = Counter(name for names in choices for name in set(map(folded, names)))

    def shortest(knight: Person, names: tuple[str, ...]) -> str:
        if knight.short:
            return knight.short if taken[folded(knight.short)] == 1 else knight.full
        free = (name for name in names if possible[folded(name)] == 1 and not taken[folded(name)])
        return next(free, knight.full)

    return list(map(shortest, knights, choices))


def _mentions(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(folded(words))}(?!\w)", folded(text)))


def styled(name: str, title: str) -> str:
    if not title or _mentions(name, title):
        return name
    if _RANK.fullmatch(title):
        return name if _LEADING_RANKS.match(name) else f"{title} {name}"
    follows_on = title.lower().startswith(("the ", "of "))
    if follows_on:
        title = title[0].lower() + title[1:]
    return f"{name} {title}" if follows_on and not _BYNAME.search(name) else f"{name}, {title}"


def house_to_name(style: str, house: str) -> str:
    """The house as it follows "of", or nothing if the knight's style has said it."""
    house = _mid_sentence(re.sub("^of ", "", house, flags=re.I))
    return "" if _mentions(style, re.sub("^house (of )?", "", house, flags=re.I)) else house


_RIDES_FOR = re.compile(
    r"^(?:(?:(?:i|we|s?he|they) )?(?:rides?|riding|fights?|jousts?) (?:only |today )?|dedicated )?"
    r"(?:for|to|in (?:the )?(?:honou?r|name) of):? ",
    re.I,
)
_NOBODY = re.compile(r"no[ -]?one|nobody|none|nothing|n/?a|\W*", re.I)
_SPEECH = re.compile(r"\b(?:i(?!$)|me|my|mine|myself|we|us|our|is|are|shall|will|rides?|for)\b|[!?]|\w{4}\. ", re.I)


def honoured(dedication: str) -> str | None:
    """What can follow "rides for". Empty for nobody, and None for words that can only be quoted."""
    whom = _RIDES_FOR.sub("", dedication).rstrip(".!")
    if _NOBODY.fullmatch(whom):
        return ""
    return None if _SPEECH.search(whom) else _mid_sentence(whom)


def _mid_sentence(words: str) -> str:
    return re.sub(r"^(?:The|An?|Her|His|Their|All) ", lambda found: found[0].lower(), words)


def favour_to_name(description: str) -> str:
    """A favour as it follows "the": "A blue ribbon" gives "blue ribbon"."""
    return re.sub(r"^(?:an?|the|my|her|his|their|our) ", "", description.rstrip(".!"), flags=re.I) or description
