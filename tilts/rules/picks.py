"""What a right pick is worth."""

from collections.abc import Mapping


def worth(tally: Mapping[str, int], winner: str) -> int:
    """Two points if fewer than half of the bout's picks were for its winner."""
    is_upset = 2 * tally.get(winner, 0) < sum(tally.values())
    return 2 if is_upset else 1
