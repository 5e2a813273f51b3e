"""Choosing among wordings, and speaking numbers."""

from collections.abc import Sequence

# A prime larger than any list of wordings, so that consecutive seeds visit all of a list before one comes again.
_STRIDE = 11
_NUMBERS = ("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def say(wordings: Sequence[str], seed: int, turn: int = 0, **blanks: object) -> str:
    """One of the wordings with its blanks filled. What fills a blank is never read as a template."""
    return wordings[(seed * _STRIDE + turn) % len(wordings)].format_map(blanks)


def number(count: int) -> str:
    return _NUMBERS[count] if count < len(_NUMBERS) else str(count)


def counted(count: int, noun: str) -> str:
    return f"{number(count) if count else 'no'} {noun}{'' if count == 1 else 's'}"


def margin(ours: int, theirs: int, noun: str) -> str:
    return f"{counted(ours, noun)} to {number(theirs)}"


def stopped(sentence: str) -> str:
    """For a sentence that ends in a user's words, which may have a stop of their own."""
    return sentence if sentence.endswith((".", "!", "?", "…")) else f"{sentence}."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
