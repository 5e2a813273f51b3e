"""Two houses, each riding in its seeding order. The winner of a bout stays on against the other house's next."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .honours import best_placed
from .records import ranked, split, tally
from .schedule import key_of
from .terms import Draw, Forecast, FormatRules, Group, Pairing, Ranking, Schedule, Tier

HOUSES_NAMED = 6


class War(NamedTuple):
    pairings: list[Pairing]
    standing: list[list[int]]  # each house's knights who are not out, the next to ride first


def _line_ups(draw: Draw) -> list[list[int]]:
    houses: dict[str, list[int]] = {}
    for seat in draw.field:
        houses.setdefault(draw.houses[seat], []).append(seat)
    return list(houses.values())


def objection(draw: Draw) -> str:
    if not all(draw.houses[seat] for seat in draw.field):
        return "In a war every knight needs a house. Edit the entries that have none."
    sizes = Counter(draw.houses[seat] for seat in draw.field)
    if len(sizes) == 2:
        return ""
    named = [f"{house} ({size})" for house, size in sizes.most_common(HOUSES_NAMED)]
    if len(sizes) > HOUSES_NAMED:
        named.append("and others")
    found = f"this field has {len(sizes)}: {', '.join(named)}"
    return f"A war is between exactly two houses, and {found}. Edit the entries' houses, or choose another format."


def _war(draw: Draw) -> War:
    war = War([], _line_ups(draw))
    while all(war.standing):
        number = len(war.pairings) + 1
        seats = war.standing[0][0], war.standing[1][0]
        key = key_of("W", number, 0)
        war.pairings.append(Pairing(key, "main", number, 0, f"round:{number}", seats, ready=True))
        met = draw.result(key, seats)
        if met is None:
            break
        for line_up in war.standing:
            if line_up[0] != met.winner:
                del line_up[0]
    return war


def schedule(draw: Draw) -> Schedule:
    war = _war(draw)
    unlisted = frozenset(seat for line_up in war.standing for seat in line_up) if all(war.standing) else frozenset()
    return Schedule(war.pairings, len(war.pairings), unlisted=unlisted)


def _victors(draw: Draw, war: War) -> list[int]:
    """The winning house's line-up. One that is wholly disqualified gives way to the other."""
    if bool(war.standing[0]) == bool(war.standing[1]):
        return []
    line_ups = _line_ups(draw) if war.standing[0] else _line_ups(draw)[::-1]
    return next((line_up for line_up in line_ups if not draw.disqualified.issuperset(line_up)), [])


def rank(draw: Draw, pairings: Sequence[Pairing]) -> Ranking:
    """The winning house first. Within a house by wins, and among equals whoever rode later."""
    war = _war(draw)
    records = tally(draw, pairings)
    victors = set(_victors(draw, war))
    rode_last = {seat: pairing.round for pairing in pairings for seat in pairing.seats}
    tiers = split(Tier(tuple(draw.field)), lambda seat: (seat in victors, records[seat].wins, rode_last.get(seat, 0)))
    heirs = best_placed(draw, tiers, records)
    if victors and len(heirs) > 1:  # only knights who never rode are level, and the title goes to the next in line
        tiers = [part for tier in tiers for part in split(tier, lambda seat: (seat == heirs[0],))]
    return Ranking(tiers, records, top_is_out=not any(war.standing))


def groups(draw: Draw) -> tuple[Group, ...]:
    """Each house in its riding order."""
    war = _war(draw)
    records = tally(draw, war.pairings)
    victors = _victors(draw, war)
    return tuple(
        Group(ranked([Tier((seat,)) for seat in line_up], records), frozenset(standing), line_up == victors)
        for line_up, standing in zip(_line_ups(draw), war.standing, strict=True)
    )


def free_seat(draw: Draw) -> int | None:
    """At the end of their house's line."""
    return len(draw.seats) if all(_war(draw).standing) else None


def forecast(draw: Draw) -> Forecast:
    field = len(draw.field)
    fewest = min(map(len, _line_ups(draw))) if draw.houses else field // 2
    return Forecast(fewest, field - 1, field - 1)


RULES = FormatRules(
    "A war of two houses",
    schedule,
    rank,
    free_seat,
    forecast,
    summary="A war of two houses: the winner stays on, until one house has nobody left.",
    between_houses=True,
    objection=objection,
    groups=groups,
)
