"""Bouts that are listed by round and not by bracket: who meets whom in a Berger table, and whose turn it is."""

from collections.abc import Iterator, Sequence

from .terms import Draw, Pairing, Seats

MOST_UNFINISHED = 500  # a round robin of 64 has 2,016 bouts, too many to store at the draw


def key_of(prefix: str, number: int, place: int) -> str:
    return f"{prefix}{number}.{place + 1}"


def stored_in(draw: Draw, prefix: str) -> Iterator[tuple[int, int, str]]:
    """The round, place and key of each stored bout with this prefix."""
    for key in draw.met:
        if key.startswith(prefix):
            number, place = key.removeprefix(prefix).split(".")
            yield int(number), int(place) - 1, key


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


def all_meet(draw: Draw, field: Sequence[int], prefix: str, *, ride_off_after: int | None = None) -> list[Pairing]:
    """Everyone against everyone, listed as far ahead as is useful."""
    reached = max((number for number, _, _ in stored_in(draw, prefix)), default=0)
    pairings, unfinished = [], 0
    for number in range(1, rounds_to_meet_all(len(field)) + 1):
        if number > reached and unfinished >= MOST_UNFINISHED:
            break
        section, count, title = (
            ("main", number, f"Round {number}")
            if ride_off_after is None
            else ("ride_off", ride_off_after + number, "Ride-off")
        )
        for place, seats in _berger_round(field, number):
            key = key_of(prefix, number, place)
            pairings.append(Pairing(key, section, count, place, title, seats, ready=True))
            unfinished += not draw.result(key, seats)
    return in_turn(draw, pairings)


def unfinished_in(draw: Draw, pairings: Sequence[Pairing]) -> list[Pairing]:
    return [pairing for pairing in pairings if not pairing.bye and not draw.result(pairing.key, pairing.seats)]


def in_turn(draw: Draw, pairings: Sequence[Pairing]) -> list[Pairing]:
    """Holds back each bout until both seats' earlier ones are done.

    A bout under way goes first, since a correction or a late arrival can open an earlier one behind it.
    """

    def yet_to_begin(pairing: Pairing) -> bool:
        met = draw.stored(pairing.key, pairing.seats)
        return not (met and met.begun)

    busy: set[int | None] = set()
    held = set()
    for pairing in sorted(unfinished_in(draw, pairings), key=yet_to_begin):
        if not busy.isdisjoint(pairing.seats):
            held.add(pairing.key)
        busy.update(pairing.seats)
    return [pairing._replace(ready=False) if pairing.key in held else pairing for pairing in pairings]
