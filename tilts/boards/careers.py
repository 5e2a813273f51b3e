"""A knight's page. It is reached through a tourney or a season, and draws only on what that visitor could open."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import BooleanField, ExpressionWrapper, Q

from tilts.models import Bout, BoutState, By, Jouster, LastingKnight, Status
from tilts.models.bout import FELLED, UNRIDDEN
from tilts.models.night import Night
from tilts.models.roll import KnightState, counted_entries, with_house
from tilts.models.seasons import Season
from tilts.models.tourney import held_at
from tilts.refusals import Missing
from tilts.rules import games
from tilts.rules.draws import FORMATS
from tilts.rules.draws.round_names import title_of
from tilts.rules.sides import Side

RIVALS = 8
NIGHTS = 50
REPLAYS = 20
BOUTS_FOR_PLOYS = 100  # the latest
_HELD_AT = held_at("tourney__")


class Scope(NamedTuple):
    """What a visitor has the code of."""

    host_id: int
    entries: Q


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
    house: str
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


class _Entry(NamedTuple):
    id: str
    code: str
    version: int  # of the tourney
    is_champion: bool
    is_in_scope: bool  # or else it is only listed


class _Meeting(NamedTuple):
    recency: int  # of its night, from 0 for the latest
    ended: int
    bout: str
    own: str  # their entry that night
    other: str
    rival: str | None  # the other's lasting knight
    won: bool
    by: str


def from_tourney(night: Night) -> Scope:
    """A tourney's page links to its season, whose page links to the season's other nights."""
    season = night.options.season
    in_season = Q(tourney__chosen__season=season) if season else Q()
    return Scope(night.tourney.host_id, Q(tourney_id=night.code) | in_season)


def from_season(season: Season) -> Scope:
    return Scope(season.host_id, Q(tourney__chosen__season=season.code))


def of_host(host_id: int) -> Scope:
    return Scope(host_id, Q(tourney__host_id=host_id))


def _entries(scope: Scope, knight_id: str) -> list[_Entry]:
    """Those that this visitor could open, the latest first."""
    approved = counted_entries([knight_id]).exclude(status=Status.PENDING)
    visible = approved.filter(scope.entries | Q(tourney__listed=True))
    in_scope = ExpressionWrapper(scope.entries, BooleanField())
    columns = ("id", "tourney_id", "tourney__version", "tourney__champion_id", in_scope)
    rows = visible.order_by(_HELD_AT.desc()).values_list(*columns)
    return [_Entry(id, code, version, id == champion, is_in_scope) for id, code, version, champion, is_in_scope in rows]


def _meetings(entries: Sequence[_Entry]) -> list[_Meeting]:
    """The latest first, with those that were not ridden."""
    recency = {entry.id: place for place, entry in enumerate(entries)}
    meetings = []
    for own, other in (("a", "b"), ("b", "a")):
        done = Bout.objects.filter(**{f"{own}__in": list(recency)}, state=BoutState.DONE)
        columns = ("ended", "id", f"{own}_id", f"{other}_id", f"{other}__knight_id", "winner_id", "by")
        for ended, bout, entry, opponent, rival, winner, by in done.values_list(*columns):
            meetings.append(_Meeting(recency[entry], ended, bout, entry, opponent, rival, winner == entry, by))
    return sorted(meetings, key=lambda each: (each.recency, -each.ended))


def _rivals(ridden: list[_Meeting]) -> list[Rival]:
    """Each looks as they did when the two last met."""
    met = Counter(each.rival for each in ridden if each.rival)
    beaten = Counter(each.rival for each in ridden if each.won)
    last_entry = {each.rival: each.other for each in reversed(ridden)}
    most_met = [knight for knight, _ in met.most_common(RIVALS)]
    entries = Jouster.objects.filter(id__in=[last_entry[knight] for knight in most_met])
    looks = {knight: look for knight, *look in entries.values_list("knight_id", "name", "house", "arms")}
    return [Rival._make((each, *looks[each], beaten[each], met[each] - beaten[each])) for each in most_met]


def _ploys(ridden: list[_Meeting]) -> dict[str, int]:
    own = {each.bout: each.own for each in ridden[:BOUTS_FOR_PLOYS]}
    ploys = []
    for bout_id, a, setup, moves in Bout.objects.filter(id__in=own).values_list("id", "a_id", "setup", "moves"):
        side = Side.A if a == own[bout_id] else Side.B
        if setup:
            ploys += games.of(setup).ploys(moves, side)
    return dict(Counter(ploys).most_common())


def _outings(entries: Sequence[_Entry], ridden: list[_Meeting]) -> dict[str, Outing]:
    """By the entries' ids."""
    results = Counter((each.own, each.won) for each in ridden)
    found = Jouster.objects.filter(id__in=[each.id for each in entries])
    rows = {id: row for id, *row in found.values_list("id", "tourney__name", _HELD_AT, "tourney__virtue")}
    outings = {}
    for entry in entries:
        name, when, virtue = rows[entry.id]
        earned = virtue if entry.is_champion else ""
        wins = results[entry.id, True]
        losses = results[entry.id, False]
        outings[entry.id] = Outing(entry.code, name, when, entry.is_champion, earned, wins, losses)
    return outings


def _replays(latest: list[_Meeting]) -> list[Replay]:
    bouts = Bout.objects.filter(id__in=[each.bout for each in latest])
    columns = ("id", "tourney_id", "tourney__name", "round_name", "a_id", "a__name", "a__house", "b__name", "b__house")
    rows = {row.id: row for row in bouts.values_list(*columns, named=True)}
    replays = []
    for meeting in latest:
        row = rows[meeting.bout]
        a = with_house(row.a__name, row.a__house)
        b = with_house(row.b__name, row.b__house)
        against = b if row.a_id == meeting.own else a
        how = By(meeting.by).label
        replays.append(
            Replay(row.tourney_id, row.id, row.tourney__name, title_of(row.round_name), against, meeting.won, how)
        )
    return replays


def _own_house(entries: Sequence[_Entry]) -> str:
    """In a war, an entry's house may be only the side that they took."""
    recent = Jouster.objects.filter(id__in=[each.id for each in entries[:NIGHTS]]).order_by(_HELD_AT.desc())
    houses = list(recent.values_list("house", "tourney__chosen__format"))
    wars = [key for key, rules in FORMATS.items() if rules.between_houses]
    earliest, _ = houses[-1]
    return str(next((house for house, format in houses if format not in wars), earliest))


def career(scope: Scope, knight_id: str) -> Career:
    """They look as they did in the latest tourney that this visitor can see."""
    roll = LastingKnight.objects.filter(host_id=scope.host_id).exclude(state=KnightState.DELETED)
    found = roll.filter(id=knight_id).first() if knight_id.isalnum() else None
    entries = _entries(scope, found.as_merged().id) if found else []
    if not any(each.is_in_scope for each in entries):
        raise Missing("There is no such knight here.")
    return _career(tuple(entries))


@lru_cache(maxsize=128)
def _career(entries: tuple[_Entry, ...]) -> Career:
    """All of it comes from these tourneys, so it holds until one of their versions changes."""
    latest = Jouster.objects.get(id=entries[0].id)
    meetings = _meetings(entries)
    ridden = [each for each in meetings if each.by not in UNRIDDEN]
    wins = [each for each in ridden if each.won]
    took_part = {each.own for each in meetings}
    nights = [each for each in entries if each.id in took_part]
    won = [each for each in entries if each.is_champion]
    outings = _outings([*nights[:NIGHTS], *won], ridden)
    titles = [outings[each.id] for each in won]
    return Career(
        knight=latest.knight_id or "",
        name=latest.name,
        title=latest.title,
        house=_own_house(entries),
        arms=latest.arms,
        dedication=latest.dedication,
        titles=titles,
        virtues=list(dict.fromkeys(each.virtue for each in titles if each.virtue)),
        tourneys=len(nights),
        wins=len(wins),
        losses=len(ridden) - len(wins),
        unhorsings=sum(each.by in FELLED for each in wins),
        ploys=_ploys(ridden),
        rivals=_rivals(ridden),
        nights=[outings[each.id] for each in nights[:NIGHTS]],
        replays=_replays(ridden[:REPLAYS]),
    )
