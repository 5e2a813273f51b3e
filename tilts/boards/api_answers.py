"""What the API tells. Like every board, each answer is built from the fields that its reader may see."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from tilts import wording
from tilts.access.actors import Party
from tilts.fields.options import Options
from tilts.models import Bout, BoutState, By, Jouster, LogEntry, Notice
from tilts.models.night import Night
from tilts.models.night.setups import setup_of
from tilts.rules import games
from tilts.rules.draws import Group
from tilts.rules.sides import SIDES
from tilts.voice import stakes

from . import brackets, contests, crowd, knights
from .clock import clock
from .games import board_of


class Schema(BaseModel):
    # Each subclass is one of the API's schemas, and its name is public.
    model_config = ConfigDict(defer_build=True, serialize_by_alias=True, validate_by_name=True)


class FavourFacts(Schema):
    description: str
    giver: str
    rerolls: int


class JousterFacts(Schema):
    id: str
    knight: str | None = Field(description="The lasting knight's id. Null for a computer, and in a single bout.")
    name: str
    title: str
    house: str
    dedication: str
    short_name: str = Field(description="Empty if it is left to be guessed.")
    pronouns: str
    entrance: str
    salute: str
    victory: str
    defeat: str
    arms: str
    body: int | None
    handling: int | None
    armour_save: int
    virtue: str | None
    status: str
    checked_in: bool
    favour: FavourFacts | None


class SeriesFacts(Schema):
    best_of: int
    bout: int = Field(description="Which bout of the series this is, from 1.")
    wins: list[int] = Field(description="Of this bout's `a` and `b`, with this bout if it is done.")


class BoutSummary(Schema):
    id: str
    number: int
    section: str
    round: int
    title: str
    state: Literal["waiting", "ready", "live", "done", "struck"]
    a: str | None
    b: str | None
    winner: str | None
    by: str | None
    score: list[int] = Field(description="Once it is done. Until then it is 0 to 0, and `sheet` has the play.")
    pool: int | None
    series: SeriesFacts | None


class DieFacts(Schema):
    side: str
    purpose: str
    needs: str


_LEFT_TO_THE_GAME = {"pass": None, "die": None, "offer": None, "stake": "", "turn": None}


class BoutFacts(BoutSummary):
    tourney: str
    game: str | None
    step: int = Field(description="Rises with each entry in the bout's log.")
    open_pass: int | None = Field(alias="pass")
    sealed: list[bool]
    my_ploy: str | None
    die: DieFacts | None = Field(description="The die that waits for the herald.")
    offer: DieFacts | None = Field(description="The failed die that its owner may roll again.")
    stake: str
    exchange: int = Field(description="To be sent with a typed line.")
    engaged: bool
    ready: list[bool]
    turn: str | None
    deadline: float | None = Field(description="Seconds since 1970.")
    paused: bool
    sheet: dict[str, Any] | None


class StandingFacts(Schema):
    jouster: str
    rank: int
    wins: int
    losses: int
    byes: int
    margin: list[int]
    why: str
    gone: bool = Field(description="They have withdrawn, and keep their place.")


class GroupFacts(Schema):
    standings: list[StandingFacts] = Field(description="A pool's table, or a house's line-up in riding order.")
    going_on: list[str] = Field(description="Who are through from the pool, or still standing in the war.")


class HouseFacts(Schema):
    name: str
    knights: int
    wins: int


class NoticeFacts(Schema):
    text: str
    by: str
    why: str
    at: datetime


class TourneyFacts(Schema):
    code: str
    name: str
    kind: str
    phase: Literal["pageant", "tilt", "melee", "done"]
    format: str
    game: str
    melee: str
    rules: dict[str, Any]
    settings: Options
    listed: bool
    starts_at: datetime | None
    signups_open: bool
    check_in_open: bool
    ended_early: bool
    presenting: str | None
    champion: str | None
    runner_up: str | None
    melee_victor: str | None
    virtue: str | None
    tied: list[str]
    host_champion: JousterFacts | None
    jousters: list[JousterFacts]
    reserves: list[str] = Field(description="In the order in which they get a place.")
    seeds: list[str | None]
    bouts: list[BoutSummary]
    standings: list[StandingFacts]
    groups: list[GroupFacts]
    houses: list[HouseFacts]
    winning_house: str | None
    notices: list[NoticeFacts]


class LogEntryFacts(Schema):
    sequence: int
    kind: str
    data: dict[str, Any]
    by: str
    at: datetime


class LogFacts(Schema):
    entries: list[LogEntryFacts]


def _copied(row: object, kind: type[Schema], *but: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in kind.model_fields if name not in but}


def of_jouster(night: Night, jouster: Jouster) -> JousterFacts:
    favour = knights.worn_favour(night, jouster)
    body, handling = night.stats(jouster)
    return JousterFacts(
        **_copied(jouster, JousterFacts, "knight", "body", "handling", "virtue", "favour"),
        body=body,
        handling=handling,
        knight=jouster.knight_id,
        virtue=night.virtue_of(jouster),
        favour=FavourFacts(**favour._asdict()) if favour else None,
    )


def _summary(night: Night, bout: Bout) -> dict[str, Any]:
    pairing = night.pairing(bout)
    series = stakes.series_of(night, bout)
    derived = {
        "a": bout.a_id,
        "b": bout.b_id,
        "winner": bout.winner_id,
        "by": bout.by or None,
        "pool": pairing.pool if pairing else None,
        "series": SeriesFacts(**series._asdict()) if series else None,
    }
    return _copied(bout, BoutSummary, *derived) | derived


def _group(night: Night, group: Group) -> GroupFacts:
    seats = night.tourney.seats
    standings = [
        StandingFacts(
            **_copied(row, StandingFacts, "jouster", "gone"),
            jouster=seats[row.seat],
            gone=night.jousters[seats[row.seat]].gone,
        )
        for row in group.standings
    ]
    return GroupFacts(standings=standings, going_on=[seats[seat] for seat in sorted(group.going_on)])


def of_bout(night: Night, bout: Bout, party: Party) -> BoutFacts:
    game_fields: dict[str, Any] = dict(_LEFT_TO_THE_GAME)
    if bout.state == BoutState.LIVE:
        game_fields |= board_of(bout).api_fields(bout)
    own = bout.side_of(party.jouster.id) if party.jouster else None
    countdown = clock(bout)
    return BoutFacts(
        **_summary(night, bout),
        **game_fields,
        tourney=night.code,
        game=night.game_of(bout),
        step=bout.step,
        sealed=[bool(bout.sealed[side]) for side in SIDES],
        my_ploy=None if own is None else bout.sealed[own] or None,
        exchange=bout.exchange,
        engaged=bout.engaged,
        ready=[bool(each) for each in bout.ready],
        deadline=countdown.until if countdown and not bout.paused_at else None,
        paused=bout.paused_at is not None,
        sheet=sheet(night, bout),
    )


def sheet(night: Night, bout: Bout) -> dict[str, Any] | None:
    """For a bout that has not been called, the blank sheet that it would begin with."""
    setup = bout.setup or setup_of(night, bout)
    return games.sheet(setup, bout.moves) if setup else None


def _of_log_entry(entry: LogEntry) -> LogEntryFacts:
    data = entry.data
    if "why" in data:
        data = data | {"why": wording.spelt_out(data["why"])}
    return LogEntryFacts(**_copied(entry, LogEntryFacts, "data", "by"), data=data, by=wording.spelt_out(entry.by))


def log(bout: Bout) -> LogFacts:
    entries = LogEntry.objects.filter(bout_id=bout.id).order_by("sequence")
    return LogFacts(entries=[_of_log_entry(entry) for entry in entries])


def _of_notice(night: Night, notice: Notice) -> NoticeFacts:
    return NoticeFacts(**crowd.shown_notice(night, notice)._asdict(), at=notice.at)


def of_tourney(night: Night) -> TourneyFacts:
    tourney = night.tourney
    options = night.options
    defender = night.host_champion
    listed = [bout for bout in night.bouts.values() if bout.by != By.BYE and bout.state != BoutState.STRUCK]
    table = brackets.standings(night)
    return TourneyFacts(
        **{name: getattr(tourney, name) for name in ("code", "name", "kind", "phase", "listed", "starts_at")},
        format=options.format,
        game=options.game,
        melee=options.melee,
        rules=options.rules.of(options.game),
        settings=options.model_copy(update={"approval": night.needs_approval}),
        check_in_open=options.check_in and bool(tourney.check_in_open),
        ended_early=tourney.ended_early,
        reserves=[reserve.id for reserve in night.reserves()],
        signups_open=tourney.signups_open,
        presenting=tourney.presenting_id,
        champion=tourney.champion_id,
        runner_up=tourney.runner_up_id,
        melee_victor=night.melee.winner_id if night.melee else None,
        virtue=tourney.virtue or None,
        tied=night.tied(),
        host_champion=of_jouster(night, defender) if defender else None,
        jousters=[of_jouster(night, each) for each in night.public_entries() if each is not defender],
        seeds=tourney.seats,
        bouts=[BoutSummary(**_summary(night, bout)) for bout in listed],
        standings=[StandingFacts(**_copied(row, StandingFacts, "jouster"), jouster=row.knight.id) for row in table],
        groups=[_group(night, group) for group in night.groups()],
        winning_house=contests.winning_house(night) or None,
        houses=[HouseFacts(**house._asdict()) for house in brackets.houses(night)],
        notices=[_of_notice(night, notice) for notice in night.rows(Notice).values()],
    )
