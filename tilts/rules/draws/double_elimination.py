"""Two losses and out. The once-beaten ride in a bracket of their own, whose winner meets the unbeaten knight."""

from collections.abc import Sequence
from functools import lru_cache

from tilts.rules.draws import bracket
from tilts.rules.draws.bracket import Feed, Slot
from tilts.rules.draws.terms import Draw, Forecast, Plan, knockout_rounds

WHY_A_SECOND_FINAL = "The unbeaten finalist lost the first final. Both have now lost once, so this bout decides."


def _title(number: int, to_come: int) -> str:
    return f"Winners' round {number}" if to_come else "Winners' final"


def _losers_round(number: int, feeds: Sequence[Feed]) -> list[Slot]:
    last = len(feeds) == 2 and number % 2 == 0
    title = "Losers' final" if last else f"Losers' round {number}"
    return bracket.lay_round(f"L{number}", "losers", number + 1, title, feeds)


def _dropped(slots: Sequence[Slot], number: int) -> list[Feed]:
    """A round's losers, each round sent to a different quarter of the losers' bracket to put off rematches."""
    last = len(slots) - 1
    flip = (last, last // 2, len(slots) // 2, 0)[(number - 2) % 4]
    return [slots[place ^ flip].loser for place in range(len(slots))]


@lru_cache(maxsize=64)
def _slots(seats: tuple[bool, ...]) -> tuple[Slot, ...]:
    main = bracket.main_rounds(seats, _title)
    slots = list(main[0])
    beaten = [slot.loser for slot in main[0]]
    for number, winners in enumerate(main[1:], 2):
        thinning = _losers_round(2 * number - 3, beaten)
        meetings = zip(_dropped(winners, number), (slot.winner for slot in thinning), strict=True)
        joining = _losers_round(2 * number - 2, [feed for pair in meetings for feed in pair])
        slots += thinning + winners + joining
        beaten = [slot.winner for slot in joining]
    return (*slots, *bracket.lay_round("F1", "final", 2 * len(main), "Final", [main[-1][0].winner, *beaten]))


def _deciding(final: Slot) -> Slot:
    (slot,) = bracket.lay_round("F2", "final", final.blank.round + 1, "Deciding final", [final.loser, final.winner])
    return slot._replace(blank=slot.blank._replace(note=WHY_A_SECOND_FINAL))


def plan(draw: Draw) -> Plan:
    slots = _slots(draw.seats)
    known = bracket.seeds(draw)
    pairings = bracket.fill(draw, slots, known)
    before, final = slots[-2:]
    unbeaten = known.get(final.first)
    if unbeaten is not None and known.get(final.loser) == unbeaten:
        final = _deciding(final)
        pairings += bracket.fill(draw, [final], known)
    return Plan(
        tuple(pairings),
        finished=final.winner in known,
        champion=known.get(final.winner),
        runner_up=known.get(final.loser),
        third=known.get(before.loser) if before.blank.section == "losers" else None,
        rounds=final.blank.round,
    )


def forecast(field: int) -> Forecast:
    return Forecast(2 * field - 2, 2 * field - 1, 2 * knockout_rounds(field))
