"""The crowd's screen. The hall and the overlay are the same regions, laid out differently."""

from datetime import datetime
from typing import NamedTuple

from tilts import wording
from tilts.models import Bout, BoutState, Kind, Notice, Phase, Status
from tilts.models.happenings import What
from tilts.models.night import RESULTS, Night
from tilts.rules.draws import Qualifier, Source, pools
from tilts.voice import ceremony

from . import brackets, cards, contests, knights, picks, results
from .invitation import invitation
from .knights import Nameplate, Portrait, nameplates, portrait
from .regions import Region

NOTICES_SHOWN = 12
NEXT_SHOWN = 3
ARRIVALS_SHOWN = 12


class Banner(NamedTuple):
    name: str
    phase: str
    label: str
    starts_at: datetime | None
    joinable: bool
    favours: bool


class Honours(NamedTuple):
    code: str
    champion: Portrait | None
    runner_up: Nameplate | None
    melee_victor: Nameplate | None
    virtue: str
    story: str
    favours: tuple[Portrait, ...]
    single: bool  # one bout, not a tourney
    house: str  # that won a war
    of_the_crowd: tuple[picks.Honour, ...]


class Gathering(NamedTuple):
    entered: int
    signups_open: bool
    latest_arms: tuple[str, ...]


class Parade(NamedTuple):
    portrait: Portrait
    story: str


class Meeting(NamedTuple):
    title: str
    places: tuple[brackets.Place, ...]
    contest: str  # the score of its series or its war


class UpNext(NamedTuple):
    any: bool
    what_follows: str  # what can be said while no bout is drawn


class Tie(NamedTuple):
    stake: str
    knights: tuple[Nameplate, ...]


class Melee(NamedTuple):
    champion: Nameplate
    defender: Nameplate | None  # the Champion of the Host
    challenger: Nameplate | None
    house: str  # that won a war
    is_called: bool


class ShownNotice(NamedTuple):
    text: str
    by: str
    why: str


class Notices(NamedTuple):
    code: str
    any: bool
    more: bool  # than are shown


def _stage_reached(night: Night) -> str:
    """A table's rounds look alike, so it says which one this is."""
    phase = Phase(night.tourney.phase)
    if phase != Phase.TILT or not night.format.is_table:
        return phase.label
    due = night.in_state(BoutState.LIVE) or night.in_state(BoutState.READY)
    pairing = night.pairing(due[0]) if due else None
    return f"{phase.label} · {brackets.round_title(night, pairing)}" if pairing else phase.label


def banner(night: Night) -> Region:
    tourney = night.tourney
    is_tourney = tourney.kind == Kind.TOURNEY
    view = Banner(
        name=tourney.name,
        phase=tourney.phase,
        label=_stage_reached(night) if is_tourney else night.game.name,
        starts_at=tourney.starts_at if tourney.phase == Phase.PAGEANT else None,
        joinable=is_tourney and tourney.takes_entries,
        favours=not night.no_tokens_because(),
    )
    return Region("banner", "crowd.banner", view)


def invitation_leaves(night: Night) -> Region:
    stamp = (night.options, night.tourney.starts_at)
    return night.remember("leaves", stamp, lambda: Region("leaves", "crowd.leaves", invitation(night)))


def honours(night: Night) -> Honours:
    tourney = night.tourney
    named = nameplates(night)
    return Honours(
        code=night.code,
        champion=portrait(night, night.jousters[tourney.champion_id]) if tourney.champion_id else None,
        runner_up=named.get(tourney.runner_up_id),
        melee_victor=named.get(night.melee.winner_id) if night.melee else None,
        virtue=tourney.virtue,
        story=ceremony.honours(night),
        favours=tuple(portrait(night, each) for each in night.jousters.values() if night.worn_by(each.id)),
        single=tourney.kind != Kind.TOURNEY,
        house=contests.winning_house(night),
        of_the_crowd=tuple(picks.honours(night)),
    )


def _origin(night: Night, source: Source | Qualifier | None) -> str:
    """By name where it can be, since a hall's bouts show no numbers."""
    by_key = brackets.bouts_by_key(night)
    if isinstance(source, Source) and all(by_key[source.key].knights):
        return " or ".join(knights.names(night, by_key[source.key]))
    return brackets.origin(source, by_key)


def _what_follows(night: Night) -> str:
    if night.tourney.phase != Phase.TILT or not night.plan().unlisted or night.tied():
        return ""
    if not night.format.between_houses:
        return "The next round is paired when this one ends."
    names = " or ".join(knight.name for knight in contests.in_reserve(night))
    return f"The winner stays on, to meet {names}." if names else ""


def _meeting(night: Night, bout: Bout) -> Meeting:
    pairing = night.pairing(bout)
    origins = [_origin(night, source) for source in pairing.sources] if pairing else ["", ""]
    named = map(nameplates(night).get, bout.knights)
    return Meeting(bout.title, tuple(map(brackets.Place, named, origins)), contests.running_score(night, bout))


def _coming(night: Night) -> list[Bout]:
    """Those that are ready, or else those that wait only for other bouts to end."""
    if ready := night.in_state(BoutState.READY):
        return ready[:NEXT_SHOWN]
    waiting = [bout for bout in night.in_state(BoutState.WAITING) if night.pairing(bout)]
    soonest = min((bout.round for bout in waiting), default=0)
    return [bout for bout in waiting if bout.round == soonest][:NEXT_SHOWN]


def _tie(night: Night) -> Tie:
    level = tuple(nameplates(night)[knight] for knight in night.tied())
    for number, group in enumerate(night.groups(), 1):
        if any(row.seat in night.plan().tied for row in group.standings):
            return Tie(f"Level in pool {pools.letter(number)} for a place in the knockout", level)
    return Tie("Level for first", level)


def _melee(night: Night) -> Melee:
    named = nameplates(night)
    return Melee(
        champion=named[night.tourney.champion_id],
        defender=named[night.host_champion.id] if night.host_champion else None,
        challenger=named[night.challenger.id] if night.challenger else None,
        house=contests.winning_house(night),
        is_called=bool(night.in_state(BoutState.LIVE)),
    )


def spotlight(night: Night) -> Region:
    def build() -> Region:
        tourney = night.tourney
        if presented := tourney.presenting_id:
            parade = Parade(portrait(night, night.jousters[presented]), ceremony.presentation(night, presented))
            return Region("spotlight", "crowd.parade", parade)
        if tourney.phase == Phase.PAGEANT:
            field = night.having(Status.ENTERED)
            arrivals = tuple(jouster.arms for jouster in field[-ARRIVALS_SHOWN:])
            return Region("spotlight", "crowd.gathering", Gathering(len(field), tourney.signups_open, arrivals))
        if tourney.phase == Phase.DONE:
            return Region("spotlight", "crowd.honours", honours(night))
        if tourney.phase == Phase.MELEE:
            return Region("spotlight", "crowd.melee", _melee(night))
        if night.tied():
            return Region("spotlight", "crowd.tie", _tie(night))
        ready = night.in_state(BoutState.READY)
        is_lull = ready and not night.in_state(BoutState.LIVE)
        return Region("spotlight", "crowd.lull", _meeting(night, ready[0]) if is_lull else None)

    return night.remember("spotlight", (night.draw_stamp, night.stamp("Leaderboard")), build)


def up_next(night: Night) -> Region:
    def build() -> Region:
        rows = [Region(f"next-{bout.number}", "crowd.meeting", _meeting(night, bout)) for bout in _coming(night)]
        return Region("next", "crowd.up_next", UpNext(bool(rows), "" if rows else _what_follows(night)), rows)

    return night.remember("next", night.draw_stamp, build)


def _current_notices(night: Night) -> list[Notice]:
    """What was said of a draw that was taken back is no news once another is made. The chronicle keeps it."""
    current: list[Notice] = []
    for notice in night.rows(Notice).values():
        if any(each["what"] == What.DRAW_TAKEN_BACK for each in notice.happenings):
            current = [] if night.tourney.is_drawn else [notice]
        else:
            current.append(notice)
    return current


def shown_notice(night: Night, notice: Notice) -> ShownNotice:
    return ShownNotice(wording.notice_text(night, notice), wording.spelt_out(notice.by), notice.why)


def notices(night: Night) -> Region:
    def build() -> Region:
        shown = _current_notices(night)[-NOTICES_SHOWN:]
        shown.reverse()
        rows = [Region(f"notice-{each.number}", "crowd.notice", shown_notice(night, each)) for each in shown]
        view = Notices(night.code, any=bool(shown), more=len(night.rows(Notice)) > len(shown))
        return Region("notices", "crowd.notices", view, rows)

    return night.remember("notices", (night.stamp("Notice"), night.entries_stamp), build)


def latest_notice(night: Night) -> Region:
    """Stands beside the stage until the next call or result, so that nobody need look for what changed."""

    def build() -> Region:
        current = _current_notices(night)
        is_fresh = current and current[-1].version >= night.stamp(RESULTS)
        return Region("latest", "crowd.latest", shown_notice(night, current[-1]) if is_fresh else None)

    return night.remember("latest", (night.stamp("Notice"), night.draw_stamp), build)


def board(night: Night) -> list[Region]:
    return [
        Region("lists", "cards.lists", None, [cards.card(night, bout) for bout in cards.on_show(night)]),
        results.latest(night),
        latest_notice(night),
        banner(night),
        spotlight(night),
        up_next(night),
        *picks.regions(night),
        brackets.draw(night),
        knights.roll(night),
        notices(night),
        invitation_leaves(night),
    ]
