"""Two losses and out. The once-beaten ride in a bracket of their own, whose winner meets the unbeaten knight."""

from collections.abc import Sequence
from functools import lru_cache, partial

from . import bracket
from .bracket import Feed, Slot
from .terms import Draw, Forecast, FormatRules, Schedule, knockout_rounds


def _round_name(number: int, to_come: int) -> str:
    return f"winners_round:{number}" if to_come else "winners_final"


def _losers_round(number: int, feeds: Sequence[Feed]) -> list[Slot]:
    last = len(feeds) == 2 and number % 2 == 0
    round_name = "losers_final" if last else f"losers_round:{number}"
    return bracket.lay_round(f"L{number}", "losers", number + 1, round_name, feeds)


def _dropped(slots: Sequence[Slot], number: int) -> list[Feed]:
    """A round's losers, each round sent to a different quarter of the losers' bracket to put off rematches."""
    last = len(slots) - 1
    flip = (last, last // 2, len(slots) // 2, 0)[(number - 2) % 4]
    return [slots[place ^ flip].loser for place in range(len(slots))]


@lru_cache(maxsize=64)
def _slots(seats: tuple[bool, ...]) -> tuple[Slot, ...]:
    main = bracket.main_rounds(bracket.as_feeds(seats), _round_name)
    slots = list(main[0])
    beaten = [slot.loser for slot in main[0]]
    for number, winners in enumerate(main[1:], 2):
        thinning = _losers_round(2 * number - 3, beaten)
        meetings = zip(_dropped(winners, number), (slot.winner for slot in thinning), strict=True)
        joining = _losers_round(2 * number - 2, [feed for pair in meetings for feed in pair])
        slots += thinning + winners + joining
        beaten = [slot.winner for slot in joining]
    return (*slots, *bracket.lay_round("F1", "final", 2 * len(main), "final", [main[-1][0].winner, *beaten]))


def _deciding(final: Slot) -> Slot:
    (slot,) = bracket.lay_round("F2", "final", final.blank.round + 1, "second_final", [final.loser, final.winner])
    return slot._replace(blank=slot.blank._replace(note="second_final"))


def schedule(draw: Draw) -> Schedule:
    slots = _slots(draw.seats)
    known = bracket.seeds(draw)
    pairings = bracket.fill(draw, slots, known)
    final = slots[-1]
    unbeaten = known.get(final.first)
    if unbeaten is not None and known.get(final.loser) == unbeaten:
        final = _deciding(final)
        pairings += bracket.fill(draw, [final], known)
    return Schedule(pairings, rounds=final.blank.round)


def forecast(draw: Draw) -> Forecast:
    field = len(draw.field)
    return Forecast(2 * field - 2, 2 * field - 1, 2 * knockout_rounds(field))


RULES = FormatRules(
    "Double elimination",
    schedule,
    bracket.rank,
    partial(bracket.free_seat, schedule=schedule),
    forecast,
    summary="Double elimination: you are out only when you have lost twice.",
    trees=("main", "losers"),
)
