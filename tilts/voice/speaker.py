"""Choosing among a phrase's wordings, and speaking numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tilts.rules.sides import Pair

from .people import Person
from .phrases import Reworded, filled, wordings_of

BRIEF_BYTES = 255


class Speaker:
    """Says one text. Each use of a phrase takes the next turn that was dealt for it, or else counts on from `seed`."""

    def __init__(self, reworded: Reworded, seed: int, dealt: Mapping[str, Sequence[int]] | None = None) -> None:
        self._reworded = reworded
        self._seed = seed
        self._dealt = dealt or {}
        self.uses: Counter[str] = Counter()

    def say(self, key: str, **values: Person | str) -> str:
        use = self.uses[key]
        self.uses[key] += 1
        turns = self._dealt.get(key, ())
        turn = turns[use] if use < len(turns) else self._seed + use
        wordings = wordings_of(key, self._reworded)
        return filled(wordings[turn % len(wordings)], values)

    def pick(self, key: str, place: int = 0, **values: Person | str) -> str:
        """For a phrase whose wordings are in order."""
        wordings = wordings_of(key, self._reworded)
        return filled(wordings[min(place, len(wordings) - 1)], values)

    def number(self, count: int) -> str:
        return self.pick("words.numbers", count, digits=str(count))

    def counted(self, count: int, things: str) -> str:
        return self.pick(f"words.{things}", count, number=self.number(count))

    def margin(self, ours: int, theirs: int, things: str) -> str:
        return self.pick("words.margin", count=self.counted(ours, things), low=self.number(theirs))


class Rehearser(Speaker):
    """Only counts the phrases that a text uses."""

    def __init__(self) -> None:
        super().__init__({}, 0)

    def say(self, key: str, **values: Person | str) -> str:
        self.uses[key] += 1
        return "…"

    def pick(self, key: str, place: int = 0, **values: Person | str) -> str:
        return "…"


def stopped(sentence: str) -> str:
    """For a user's words, which may have a stop of their own."""
    return sentence if sentence.rstrip("\"'”’»)*").endswith((".", "!", "?", "…", "。", "！", "？")) else f"{sentence}."


def quotable(words: str) -> str:
    """Without the quotation marks that a wording will put round them."""
    inside = words[1:-1]
    is_quoted = words.startswith(('"', "“")) and words.endswith(('"', "”")) and '"' not in inside
    return stopped(inside if is_quoted else words)


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def one_message(*texts: str) -> str:
    """The first of these that fits, or else as much of the last as does."""
    for text in texts:
        if len(text.encode()) <= BRIEF_BYTES:
            return text
    start = texts[-1].encode()[: BRIEF_BYTES - len("…".encode())].decode(errors="ignore")
    return start.rsplit(" ", 1)[0] + "…"


def tell_result(speaker: Speaker, winner: Person, loser: Person, by: str, score: Pair[int]) -> str:
    """The score is the winner's first."""
    margin = speaker.margin(*score, "points" if by == "points" else "lances")
    return speaker.say(f"victory.{by}", winner=winner, loser=loser, margin=margin)
