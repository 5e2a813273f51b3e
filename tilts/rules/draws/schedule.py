"""Bouts that are listed by round and not by bracket: who meets whom in a Berger table, and whose turn it is."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from .terms import Draw, Pairing, Seats

MOST_UNFINISHED = 500  # a round robin of 64 has 2,016 bouts, too many to store at the draw


def key_of(prefix: str, number: int, place: int) -> str:
    return f"{prefix}{number}.{place + 1}"


@lru_cache(maxsize=8192)
def _read_key(key: str, prefix: str) -> tuple[int, int, str]:
    number, place = key.removeprefix(prefix).split(".")
    return int(number), int(place) - 1, key


def stored_in(draw: Draw, prefix: str) -> Iterator[tuple[int, int, str]]:
    """The round, place and key of each stored bout with this prefix."""
    for key in draw.met:
        if key.startswith(prefix):
            yield _read_key(key, prefix)


def rounds_to_meet_all(field: int) -> int:
    return field - 1 + field % 2


def _berger_round(field: Sequence[int], number: int) -> Iterator[tuple[int, Seats]]:
    """Places and seats. In an odd field place 0 is left out, and is there for a late arrival."""
    circle = rounds_to_meet_all(len(field))
    half = (circle + 1) // 2
    pivot = (number - 1) * half % circle
    if circle < len(field):
        yield 0, (field[pivot], field[-1]) if number % 2 else (field[-1], field[pivot])
    for place in range(1, half):
        yield place, (field[(pivot + place) % circle], field[(pivot - place) % circle])


@lru_cache(maxsize=512)
def _round(field: tuple[int, ...], number: int, prefix: str, ride_off_after: int | None) -> tuple[Pairing, ...]:
    """The same whatever the results, and asked for again after each."""
    is_ride_off = ride_off_after is not None
    section = "ride_off" if is_ride_off else "main"
    round_name = "ride_off" if is_ride_off else f"round:{number}"
    count = (ride_off_after or 0) + number
    return tuple(
        Pairing(key_of(prefix, number, place), section, count, place, round_name, seats, ready=True)
        for place, seats in _berger_round(field, number)
    )


def all_meet(draw: Draw, field: Sequence[int], prefix: str, *, ride_off_after: int | None = None) -> list[Pairing]:
    """Everyone against everyone, listed as far ahead as is useful."""
    pairings: list[Pairing] = []
    unfinished: list[Pairing] = []
    for number in range(1, rounds_to_meet_all(len(field)) + 1):
        listed = _round(tuple(field), number, prefix, ride_off_after)
        if len(unfinished) >= MOST_UNFINISHED and not any(pairing.key in draw.met for pairing in listed):
            break
        pairings += listed
        unfinished += unfinished_in(draw, listed)
    return in_turn(draw, pairings, unfinished)


def unfinished_in(draw: Draw, pairings: Sequence[Pairing]) -> list[Pairing]:
    return [pairing for pairing in pairings if not pairing.bye and not draw.result(pairing.key, pairing.seats)]


def all_done(draw: Draw, pairings: Sequence[Pairing]) -> bool:
    """The last are the likeliest not to be."""
    return all(pairing.bye or draw.result(pairing.key, pairing.seats) for pairing in reversed(pairings))


@lru_cache(maxsize=4096)
def _held_back(pairing: Pairing) -> Pairing:
    return pairing._replace(ready=False)


def in_turn(draw: Draw, pairings: Sequence[Pairing], unfinished: Sequence[Pairing]) -> list[Pairing]:
    """Holds back each bout until both seats' earlier ones are done.

    A bout under way goes first, since a correction or a late arrival can open an earlier one behind it.
    """

    def yet_to_begin(pairing: Pairing) -> bool:
        met = draw.stored(pairing.key, pairing.seats)
        return not (met and met.begun)

    busy: set[int | None] = set()
    held = set()
    for pairing in sorted(unfinished, key=yet_to_begin):
        if not busy.isdisjoint(pairing.seats):
            held.add(pairing.key)
        busy.update(pairing.seats)
    return [_held_back(pairing) if pairing.key in held else pairing for pairing in pairings]
