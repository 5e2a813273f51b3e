"""The larger contest that a bout is part of: a series, or a war."""

from collections import Counter
from typing import NamedTuple

from tilts.models import Bout, By, Phase
from tilts.models.night import Night
from tilts.rules.draws import Group

from .knights import Nameplate, nameplates
from .regions import Region


class Warrior(NamedTuple):
    knight: Nameplate
    wins: int
    is_out: bool
    has_left: bool
    is_up: bool  # riding now, or next


class Army(NamedTuple):
    house: str
    wins: int
    standing: int  # how many are not out
    has_won: bool
    knights: tuple[Warrior, ...]


def _war_bouts(night: Night) -> list[Bout]:
    return sorted((bout for bout in night.bouts.values() if bout.section == "main"), key=lambda bout: bout.round)


def _winning_seat(bout: Bout) -> int | None:
    """A house is scored by its seats, so that it keeps the wins of a knight whom a reserve has replaced."""
    won = bout.side_of(bout.winner_id)
    return None if won is None else bout.seats[won]


def _army(night: Night, group: Group) -> Army:
    knights = []
    next_up = min(group.going_on, default=None) if night.tourney.phase == Phase.TILT else None
    for row in group.standings:
        entry = night.jousters[night.tourney.seats[row.seat]]
        is_out = entry.gone or row.seat not in group.going_on
        is_up = row.seat == next_up and not group.has_won
        knights.append(Warrior(nameplates(night)[entry.id], row.wins, is_out, entry.gone, is_up))
    by_seat = Counter(map(_winning_seat, _war_bouts(night)))
    return Army(
        house=night.jousters[knights[0].knight.id].house,
        wins=sum(by_seat[row.seat] for row in group.standings),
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


def _series_score(night: Night, bout: Bout) -> str:
    pairing = night.pairing(bout)
    if pairing is None or pairing.series is None:
        return ""
    best_of, number, wins = pairing.series
    stage = f"Bout {number}, best of {best_of}"
    if bout.winner_id and bout.by == By.WALKOVER:
        return f"{stage}: {night.label(bout.winner_id)} wins the series by walkover"
    if bout.by and not bout.winner_id:
        return f"{stage}: neither wins the series"
    if not any(wins):
        return stage
    if wins[0] == wins[1]:
        return f"{stage}: level at {wins[0]}–{wins[1]}"
    leader = pairing.seats[wins.index(max(wins))]
    assert leader is not None
    verb = "wins the series" if max(wins) > best_of // 2 else "leads"
    return f"{stage}: {night.label(night.tourney.seats[leader])} {verb} {max(wins)}–{min(wins)}"


def _war_scores(night: Night) -> dict[str, str]:
    """As it stood after each bout, by the bout's key. Each house is on its own knight's side."""
    first, second = armies(night)
    of_first = {row.seat for row in night.groups()[0].standings}
    wins = [0, 0]
    scores = {}
    for bout in _war_bouts(night):
        if bout.winner_id:
            wins[0 if _winning_seat(bout) in of_first else 1] += 1
        if bout.seats[0] in of_first:
            scores[bout.key] = f"{first.house} {wins[0]}–{wins[1]} {second.house}"
        else:  # a toss has changed their sides
            scores[bout.key] = f"{second.house} {wins[1]}–{wins[0]} {first.house}"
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
