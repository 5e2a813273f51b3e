"""A number with its noun."""


def counted(number: int, one: str, many: str = "") -> str:
    """`many` is needed only where it is not `one` with an s."""
    noun = one if number == 1 else many or f"{one}s"
    return f"{number:,} {noun}"
