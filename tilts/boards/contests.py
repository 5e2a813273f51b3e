"""The larger contest that a bout is part of: a series, or a war."""

from typing import NamedTuple

from tilts.models import Bout, By, Phase
from tilts.models.night import Night
from tilts.rules.draws import Group, Series
from tilts.voice import stakes

from .knights import Nameplate, nameplates
from .regions import Region


class Warrior(NamedTuple):
    knight: Nameplate
    wins: int
    is_out: bool
    has_left: bool
    is_up: bool  # riding now, or next

    @property
    def state(self) -> str:
        if self.is_out:
            return "out"
        return "up" if self.is_up else ""


class Army(NamedTuple):
    house: str
    wins: int
    standing: int  # how many are not out
    has_won: bool
    knights: tuple[Warrior, ...]


def _army(night: Night, group: Group) -> Army:
    knights = []
    next_up = min(group.going_on, default=None) if night.tourney.phase == Phase.TILT else None
    for row in group.standings:
        entry = night.jousters[night.tourney.seats[row.seat]]
        is_out = entry.gone or row.seat not in group.going_on
        is_up = row.seat == next_up and not group.has_won
        knights.append(Warrior(nameplates(night)[entry.id], row.wins, is_out, entry.gone, is_up))
    house = night.draw().houses[group.standings[0].seat]
    return Army(
        house=house,
        wins=stakes.war(night).wins[house],
        standing=sum(not each.is_out for each in knights),
        has_won=group.has_won,
        knights=tuple(knights),
    )


def armies(night: Night) -> tuple[Army, ...]:
    """The two houses of a war. In any other format there are none."""
    groups = night.groups() if night.format.between_houses else ()
    return night.remember("armies", night.draw_stamp, lambda: tuple(_army(night, group) for group in groups))


def winning_house(night: Night) -> str:
    return next((army.house for army in armies(night) if army.has_won), "")


def war(night: Night) -> Region:
    sides = [Region(f"army-{number}", "draw.army", army) for number, army in enumerate(armies(night))]
    return Region("war", "draw.war", bool(sides), sides)


def _series_score(night: Night, bout: Bout, series: Series) -> str:
    which = f"Bout {series.bout}, best of {series.best_of}"
    if bout.winner_id and bout.by == By.WALKOVER:
        return f"{which}: {night.label(bout.winner_id)} wins the series by walkover"
    if bout.by and not bout.winner_id:
        return f"{which}: neither wins the series"
    low, high = sorted(series.wins)
    if high == 0:
        return which
    if high == low:
        return f"{which}: level at {high}–{low}"
    leader = night.tourney.seats[bout.seats[series.leader]]
    verb = "wins the series" if series.is_won else "leads"
    return f"{which}: {night.label(leader)} {verb} {high}–{low}"


def running_score(night: Night, bout: Bout) -> str:
    """Of the series or the war, as it stood after this bout, for wherever the bout is shown."""
    if wins := stakes.war_wins_after(night, bout):
        a, b = wins
        a_house, b_house = stakes.houses_of(night, bout)
        return f"{a_house} {a}–{b} {b_house}"
    series = stakes.series_after(night, bout)
    return _series_score(night, bout, series) if series else ""


def in_reserve(night: Night) -> list[Nameplate]:
    """Of each house at war, the knight who rides if the one who is up loses."""
    waiting = ([each for each in army.knights if not each.is_out and not each.is_up] for army in armies(night))
    return [line_up[0].knight for line_up in waiting if line_up]
