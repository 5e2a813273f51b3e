"""A pairing that is ridden as the best of three or five. Each of its bouts is listed only once it is needed."""

from typing import NamedTuple

from .terms import Draw, Pairing, Series

SETTINGS = ("best_of", "best_of_from")
_LAST_ROUNDS = {"final": 1, "semi_finals": 2}


class Ridden(NamedTuple):
    bouts: list[Pairing]
    decided: bool
    winner: int | None = None


def best_of(draw: Draw, rounds_to_come: int) -> int:
    """For a round of a knockout."""
    return draw.best_of if rounds_to_come < _LAST_ROUNDS.get(draw.best_of_from, rounds_to_come + 1) else 1


def ride(draw: Draw, first: Pairing, length: int) -> Ridden:
    """While an earlier bout is being ridden again, the later ones that were begun stand."""
    if not first.ready:
        return Ridden([first._replace(series=Series(length, 1, (0, 0)))], decided=False)
    bouts: list[Pairing] = []
    wins = [0, 0]
    all_done = True
    for number in range(1, length + 1):
        key = first.key if number == 1 else f"{first.key}.{number}"
        met = draw.stored(key, first.seats)
        if not all_done and not (met and met.begun):
            break
        result = met if met and met.done else None
        if result and result.begun and result.winner is not None:
            wins[first.seats.index(result.winner)] += 1
        bouts.append(first._replace(key=key, series=Series(length, number, (wins[0], wins[1]))))
        if result is None:
            all_done = False
        elif not result.begun or result.winner is None or max(wins) > length // 2:  # a walkover, or both forfeited
            return Ridden(bouts, all_done, result.winner)
    return Ridden(bouts, decided=False)
