"""A knight's page. It is reached through a tourney or a season, and draws only on what that visitor could open."""

from collections import Counter, defaultdict
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from tilts.models import Bout, BoutState, By, Jouster, LastingKnight, Status, Tourney
from tilts.models.bout import UNRIDDEN
from tilts.models.night import Night
from tilts.models.roll import KnightState, counted_tourneys
from tilts.models.seasons import Season
from tilts.refusals import Missing
from tilts.rules import games
from tilts.rules.sides import SIDES

RIVALS = 8
NIGHTS = 50
REPLAYS = 20
BOUTS_FOR_PLOYS = 100  # the latest


class View(NamedTuple):
    """What a visitor has the code of."""

    host_id: int
    tourneys: Q


class Outing(NamedTuple):
    code: str
    tourney: str
    held_at: datetime
    is_champion: bool
    virtue: str
    wins: int
    losses: int


class Rival(NamedTuple):
    knight: str
    name: str
    arms: str
    wins: int  # against them
    losses: int


class Replay(NamedTuple):
    code: str
    bout: str
    tourney: str
    title: str
    against: str
    won: bool
    how: str


class Career(NamedTuple):
    knight: str
    name: str
    title: str
    house: str
    arms: str
    dedication: str
    titles: list[Outing]
    virtues: list[str]
    tourneys: int
    wins: int
    losses: int
    unhorsings: int
    ploys: dict[str, int]  # the favourite first
    rivals: list[Rival]
    nights: list[Outing]  # the latest first
    replays: list[Replay]


class _Meeting(NamedTuple):
    bout: Any
    own: Any  # their entry that night
    other: Any
    won: bool


def from_tourney(night: Night) -> View:
    """A tourney's page links to its season, whose page links to the season's other nights."""
    season = night.options.season
    return View(night.tourney.host_id, Q(code=night.code) | (Q(chosen__season=season) if season else Q()))


def from_season(season: Season) -> View:
    return View(season.host_id, Q(chosen__season=season.code))


def of_host(host_id: int) -> View:
    return View(host_id, Q(host_id=host_id))


def _entries(knight_id: str, tourneys: QuerySet[Tourney]) -> QuerySet[Jouster]:
    theirs = Jouster.objects.filter(knight_id=knight_id).exclude(status=Status.PENDING)
    return theirs.filter(tourney__in=tourneys.filter(code__in=theirs.values("tourney_id")))


def _meetings(entries: list[Any]) -> list[_Meeting]:
    """The latest first."""
    by_id = {entry.id: entry for entry in entries}
    meetings = []
    for own, other in (("a", "b"), ("b", "a")):
        ridden = Bout.objects.filter(**{f"{own}__in": list(by_id)}, state=BoutState.DONE).exclude(by__in=UNRIDDEN)
        columns = ("id", "title", "by", "ended", "winner_id", f"{own}_id")
        others = (f"{other}__knight_id", f"{other}__name", f"{other}__arms")
        for row in ridden.values_list(*columns, *others, named=True):
            *_, entry_id, knight, name, arms = row
            rival = Rival(knight, name, arms, 0, 0)
            meetings.append(_Meeting(row, by_id[entry_id], rival, row.winner_id == entry_id))
    order = {entry.id: place for place, entry in enumerate(entries)}
    return sorted(meetings, key=lambda each: (order[each.own.id], -each.bout.ended))


def _rivals(meetings: list[_Meeting]) -> list[Rival]:
    by_rival = defaultdict(list)
    for meeting in meetings:
        if meeting.other.knight:
            by_rival[meeting.other.knight].append(meeting)
    most_met = sorted(by_rival.values(), key=len, reverse=True)[:RIVALS]
    return [
        met[0].other._replace(wins=sum(each.won for each in met), losses=sum(not each.won for each in met))
        for met in most_met
    ]


def _ploys(meetings: list[_Meeting]) -> dict[str, int]:
    own = {each.bout.id: each.own.id for each in meetings[:BOUTS_FOR_PLOYS]}
    ploys: Counter[str] = Counter()
    for bout_id, a, setup, moves in Bout.objects.filter(id__in=own).values_list("id", "a_id", "setup", "moves"):
        if setup:
            ploys.update(games.of(setup).ploys(moves, SIDES[a != own[bout_id]]))
    return dict(ploys.most_common())


def _held_at(entry: Any) -> datetime:
    moment: datetime = entry.tourney__starts_at or entry.tourney__created_at
    return moment


def _outing(entry: Any, results: Counter[tuple[str, bool]]) -> Outing:
    is_champion = entry.tourney__champion_id == entry.id
    virtue = entry.tourney__virtue if is_champion else ""
    won = results[entry.id, True]
    return Outing(
        entry.tourney_id, entry.tourney__name, _held_at(entry), is_champion, virtue, won, results[entry.id, False]
    )


def _replay(meeting: _Meeting) -> Replay:
    bout, own, other, won = meeting
    return Replay(own.tourney_id, bout.id, own.tourney__name, bout.title, other.name, won, By(bout.by).label)


def career(view: View, knight_id: str) -> Career:
    """They look as they did in the latest tourney that this visitor can see."""
    knight = LastingKnight.objects.filter(id=knight_id if knight_id.isalnum() else "", host_id=view.host_id).first()
    knight = knight and knight.as_merged()
    hosted = counted_tourneys().filter(host_id=view.host_id)
    if not (knight and knight.state != KnightState.DELETED and _entries(knight.id, hosted.filter(view.tourneys))[:1]):
        raise Missing("There is no such knight here.")
    visible = _entries(knight.id, hosted.filter(view.tourneys | Q(listed=True)))
    of_tourney = (f"tourney__{each}" for each in ("name", "starts_at", "created_at", "champion_id", "virtue"))
    columns = ("id", "tourney_id", "name", "title", "house", "arms", "dedication", *of_tourney)
    entries = sorted(visible.values_list(*columns, named=True), key=_held_at, reverse=True)
    meetings = _meetings(entries)
    results = Counter((each.own.id, each.won) for each in meetings)
    nights = [_outing(entry, results) for entry in entries]
    titles = [each for each in nights if each.is_champion]
    wins = [each for each in meetings if each.won]
    latest = entries[0]
    return Career(
        knight=knight.id,
        name=latest.name,
        title=latest.title,
        house=latest.house,
        arms=latest.arms,
        dedication=latest.dedication,
        titles=titles,
        virtues=list(dict.fromkeys(each.virtue for each in titles if each.virtue)),
        tourneys=len(nights),
        wins=len(wins),
        losses=len(meetings) - len(wins),
        unhorsings=sum(each.bout.by in (By.UNHORSED, By.WOUNDS) for each in wins),
        ploys=_ploys(meetings),
        rivals=_rivals(meetings),
        nights=nights[:NIGHTS],
        replays=[_replay(each) for each in meetings[:REPLAYS]],
    )
