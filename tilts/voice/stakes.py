"""What hangs on a bout and what led to it. None of this changes as later bouts are ridden."""

from collections import Counter, defaultdict
from operator import attrgetter
from typing import NamedTuple

from tilts.models import Bout, Kind
from tilts.models.bout import EARNED, MELEE, By
from tilts.models.night import Night
from tilts.rules.draws import Pairing, Series
from tilts.rules.sides import SIDES, Pair, Side, put


class War(NamedTuple):
    wins: Counter[str]  # by house
    before: dict[str, Pair[int]]  # by bout: the wins of each side's house before it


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


def _series_pairing(night: Night, bout: Bout) -> Pairing | None:
    """Most tourneys have no series, and need not list their draw to find that out."""
    return night.pairing(bout) if night.options.best_of > 1 else None


def series_of(night: Night, bout: Bout) -> Series | None:
    """With the wins by the bout's sides, which a toss may have put in the other order from the pairing's seats."""
    pairing = _series_pairing(night, bout)
    if pairing is None or pairing.series is None:
        return None
    if tuple(bout.seats) == pairing.seats:
        return pairing.series
    return pairing.series._replace(wins=pairing.series.wins[::-1])


def series_before(night: Night, bout: Bout) -> Series | None:
    """Without this bout's own result."""
    series = series_of(night, bout)
    won = bout.side_of(bout.winner_id)
    if series is None or won is None or bout.by == By.WALKOVER:  # a walkover is not in the score
        return series
    return series._replace(wins=put(series.wins, won, series.wins[won] - 1))


def series_after(night: Night, bout: Bout) -> Series | None:
    """As it stood when this bout ended. One that was ridden again ended after later ones, so they count too."""
    series = series_of(night, bout)
    if series is None:
        return None
    wins = series.wins
    for later in same_series(night, bout)[series.bout :]:
        won = later.side_of(later.winner_id)
        if won is not None and later.by != By.WALKOVER and later.ended < bout.ended:
            side = SIDES[bout.seats.index(later.seats[won])]
            wins = put(wins, side, wins[side] + 1)
    return series._replace(wins=wins)


def same_series(night: Night, bout: Bout) -> list[Bout]:
    """Its bouts in order, this one among them. Empty if it is in none."""

    def by_meeting() -> dict[tuple[str, int, int], list[str]]:
        stored = night.by_key()
        ids = defaultdict(list)
        for each in night.plan().pairings:
            if each.series and each.key in stored:
                ids[each.section, each.round, each.place].append(stored[each.key].id)
        return ids

    pairing = _series_pairing(night, bout)
    if pairing is None or pairing.series is None:
        return []
    meetings = night.remember("series", night.draw_stamp, by_meeting)
    return [night.bouts[each] for each in meetings[pairing.section, pairing.round, pairing.place]]


def houses_of(night: Night, bout: Bout) -> Pair[str]:
    """In a war. They go by the seats, so that a house keeps the wins of a knight whom a reserve has replaced."""
    a, b = (night.draw().houses[seat] for seat in bout.seats)
    return a, b


def war(night: Night) -> War:
    def build() -> War:
        wins: Counter[str] = Counter()
        before = {}
        in_the_war = (bout for bout in night.bouts.values() if bout.section == "main")
        for bout in sorted(in_the_war, key=attrgetter("round")):
            houses = houses_of(night, bout)
            before[bout.id] = wins[houses[Side.A]], wins[houses[Side.B]]
            won = bout.side_of(bout.winner_id)
            if won is not None:
                wins[houses[won]] += 1
        return War(wins, before)

    return night.remember("war wins", night.draw_stamp, build)


def war_wins(night: Night, bout: Bout) -> Pair[int] | None:
    """The wins of each side's house before this bout. None if it is no part of a war."""
    return war(night).before.get(bout.id) if night.format.between_houses else None


def war_wins_after(night: Night, bout: Bout) -> Pair[int] | None:
    wins = war_wins(night, bout)
    won = bout.side_of(bout.winner_id)
    if wins is None or won is None:
        return wins
    return put(wins, won, wins[won] + 1)


def stamp(night: Night, bout: Bout) -> object:
    """Changes with anything that the bout's call and result are told from, which other bouts' results seldom do."""
    bouts_behind = () if bout.ended else tuple(len(night.finished().of(knight)) for knight in bout.knights)
    return night.history_stamp, bout.ended, bouts_behind, series_before(night, bout)
