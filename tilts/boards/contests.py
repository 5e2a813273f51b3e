"""The larger contest that a bout is part of: a series, or a war."""

from typing import NamedTuple

from tilts.models import Bout
from tilts.models.night import Night
from tilts.rules.draws import Group

from .knights import Nameplate, nameplates
from .regions import Region


class Warrior(NamedTuple):
    knight: Nameplate
    wins: int
    is_out: bool
    is_up: bool  # riding now, or next


class Army(NamedTuple):
    house: str
    wins: int
    standing: int  # how many are not out
    has_won: bool
    knights: tuple[Warrior, ...]


def _army(night: Night, group: Group) -> Army:
    knights = []
    next_up = min(group.going_on, default=None)
    for row in group.standings:
        knight = nameplates(night)[night.tourney.seats[row.seat]]
        is_up = row.seat == next_up and not group.has_won
        knights.append(Warrior(knight, row.wins, is_out=row.seat not in group.going_on, is_up=is_up))
    house = night.jousters[knights[0].knight.id].house
    return Army(house, sum(each.wins for each in knights), len(group.going_on), group.has_won, tuple(knights))


def armies(night: Night) -> tuple[Army, ...]:
    """The two houses of a war. In any other format there are none."""
    groups = night.groups() if night.format.between_houses else ()
    return night.remember("armies", night.draw_stamp, lambda: tuple(_army(night, group) for group in groups))


def winning_house(night: Night) -> str:
    return next((army.house for army in armies(night) if army.has_won), "")


def war(night: Night) -> Region:
    sides = [Region(f"army-{number}", "draw.army", army) for number, army in enumerate(armies(night))]
    return Region("war", "draw.war", bool(sides), sides)


def _series_score(night: Night, bout: Bout) -> str:
    pairing = night.pairing(bout)
    if pairing is None or pairing.series is None:
        return ""
    best_of, number, wins = pairing.series
    stage = f"Bout {number}, best of {best_of}"
    if not any(wins):
        return stage
    if wins[0] == wins[1]:
        return f"{stage}: level at {wins[0]}–{wins[1]}"
    leader = pairing.seats[wins.index(max(wins))]
    assert leader is not None
    verb = "wins the series" if max(wins) > best_of // 2 else "leads"
    return f"{stage}: {night.label(night.tourney.seats[leader])} {verb} {max(wins)}–{min(wins)}"


def _war_scores(night: Night) -> dict[str, str]:
    """As it stood after each bout, by the bout's key."""
    first, second = armies(night)
    of_first = {each.knight.id for each in first.knights}
    wins = [0, 0]
    scores = {}
    for bout in sorted(filter(night.pairing, night.bouts.values()), key=lambda bout: bout.round):
        if bout.winner_id:
            wins[0 if bout.winner_id in of_first else 1] += 1
        scores[bout.key] = f"{first.house} {wins[0]}–{wins[1]} {second.house}"
    return scores


def running_score(night: Night, bout: Bout) -> str:
    """Of the series or the war, in a few words, for wherever the bout is shown."""
    if night.format.between_houses and armies(night):
        return night.remember("war scores", night.draw_stamp, lambda: _war_scores(night)).get(bout.key, "")
    return _series_score(night, bout) if night.options.best_of > 1 else ""


def in_reserve(night: Night) -> list[Nameplate]:
    """Of each house at war, the knight who rides if the one who is up loses."""
    waiting = ([each for each in army.knights if not each.is_out and not each.is_up] for army in armies(night))
    return [line_up[0].knight for line_up in waiting if line_up]


def same_series(night: Night, bout: Bout) -> list[Bout]:
    """Its bouts in order, this one among them. Empty if it is in none."""
    pairing = night.pairing(bout)
    if pairing is None or pairing.series is None:
        return []
    meeting = pairing.section, pairing.round, pairing.place
    keys = {each.key for each in night.plan().pairings if (each.section, each.round, each.place) == meeting}
    return sorted((each for each in night.bouts.values() if each.key in keys), key=lambda each: each.key)
