"""What hangs on a bout and what led to it. None of this changes as later bouts are ridden."""

from collections import Counter
from operator import attrgetter

from tilts.models import Bout, Kind
from tilts.models.bout import EARNED, MELEE, By
from tilts.models.night import Night
from tilts.rules.draws import Pairing
from tilts.rules.sides import SIDES, Pair, Side


def title(night: Night, bout: Bout) -> str:
    """A single bout is drawn as a final, but nobody thinks of it as one."""
    tourney = night.tourney
    if tourney.kind == Kind.PRACTICE:
        return tourney.name
    return "A friendly bout" if tourney.kind == Kind.FRIENDLY else bout.title


def _final(night: Night) -> Pairing | None:
    """The last meeting that a bracket is sure to have."""
    if night.tourney.kind != Kind.TOURNEY or not night.format.trees:
        return None
    for_the_title = [each for each in night.plan().pairings if each.section in ("main", "final")]
    return max((each for each in for_the_title if each.note != "second_final"), key=attrgetter("round"), default=None)


def occasion(night: Night, bout: Bout) -> str:
    """The name of its phrase in the chapter of calls."""
    if bout.key == MELEE:
        return "melee"
    if bout.section in ("third", "pool", "ride_off", "losers"):
        return bout.section
    final = night.remember("final", night.draw_stamp, lambda: _final(night))
    if final is None or bout.section != final.section:
        return "ordinary"
    if bout.round > final.round:
        return "second_final"
    return {final.round: "final", final.round - 1: "semi_final"}.get(bout.round, "ordinary")


def earlier_bouts(night: Night, bout: Bout, jouster_id: str | None) -> list[Bout]:
    """Those that this knight had fought before this one, in order."""
    fought = (each for each in night.finished().of(jouster_id) if each.by in EARNED and each.winner_id)
    return [each for each in fought if not bout.ended or each.ended < bout.ended]


def series_wins(night: Night, bout: Bout) -> tuple[int, Pair[int]] | None:
    """How many bouts its series is the best of, and each side's wins before it."""
    pairing = night.pairing(bout) if night.options.best_of > 1 else None
    if pairing is None or pairing.series is None:
        return None
    wins = pairing.series.wins if tuple(bout.seats) == pairing.seats else pairing.series.wins[::-1]
    won = None if bout.by == By.WALKOVER else bout.side_of(bout.winner_id)  # a walkover is not in the score
    a, b = (wins[side] - int(side is won) for side in SIDES)
    return pairing.series.best_of, (a, b)


def houses_of(night: Night, bout: Bout) -> Pair[str]:
    """In a war. They go by the seats, so that a house keeps the wins of a knight whom a reserve has replaced."""
    a, b = (night.draw().houses[seat] for seat in bout.seats)
    return a, b


def war_wins(night: Night, bout: Bout) -> Pair[int] | None:
    """The wins of each side's house before this bout."""

    def running() -> dict[str, Pair[int]]:
        wins: Counter[str] = Counter()
        before = {}
        in_the_war = (each for each in night.bouts.values() if each.section == "main")
        for each in sorted(in_the_war, key=attrgetter("round")):
            houses = houses_of(night, each)
            before[each.id] = wins[houses[Side.A]], wins[houses[Side.B]]
            if (won := each.side_of(each.winner_id)) is not None:
                wins[houses[won]] += 1
        return before

    return night.remember("war wins", night.draw_stamp, running).get(bout.id) if night.format.between_houses else None


def stamp(night: Night, bout: Bout) -> object:
    """Changes with anything that the bout's call and result are told from, which other bouts' results seldom do."""
    bouts_behind = () if bout.ended else tuple(len(night.finished().of(knight)) for knight in bout.knights)
    return night.history_stamp, bout.ended, bouts_behind, series_wins(night, bout)
