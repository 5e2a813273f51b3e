"""The crowd's screen. The hall and the overlay are the same regions, laid out differently."""

from datetime import datetime
from typing import NamedTuple

from tilts import wording
from tilts.models import BoutState, Kind, Notice, Phase, Status
from tilts.models.happenings import What
from tilts.models.night import RESULTS, Night
from tilts.rules.games import GAME_NAMES

from . import brackets, cards, knights, prose
from .knights import Blazon, Portrait, blazons, portrait
from .regions import Region

NOTICES_SHOWN = 12
NEXT_SHOWN = 3
ARRIVALS_SHOWN = 12


class Banner(NamedTuple):
    code: str
    name: str
    phase: str
    label: str
    starts_at: datetime | None
    joinable: bool
    favours: bool


class Honours(NamedTuple):
    code: str
    champion: Portrait | None
    runner_up: Blazon | None
    melee_victor: Blazon | None
    virtue: str
    story: str
    favours: tuple[Portrait, ...]
    single: bool  # one bout, not a tourney


class Told(NamedTuple):
    text: str
    by: str
    why: str


class Notices(NamedTuple):
    code: str
    any: bool
    more: bool  # than are shown


def banner(night: Night) -> Region:
    tourney, whole = night.tourney, night.tourney.kind == Kind.TOURNEY
    open_now = whole and tourney.phase != Phase.DONE
    view = Banner(
        night.code,
        tourney.name,
        tourney.phase,
        Phase(tourney.phase).label if whole else GAME_NAMES[night.options.game],
        tourney.starts_at if tourney.phase == Phase.PAGEANT else None,
        open_now and tourney.signups_open,
        not night.no_tokens_because(),
    )
    return Region("banner", "crowd.banner", view)


def presentation(night: Night, jouster_id: str) -> str:
    jouster = night.jousters[jouster_id]
    favour = night.worn_by(jouster_id)
    return prose.present(
        jouster.name,
        title=jouster.title,
        house=jouster.house,
        dedication=jouster.dedication,
        virtue=night.virtue_of(jouster),
        favour=favour.description if favour else "",
        giver=favour.giver if favour else "",
        seed=jouster.number,
    )


def honours(night: Night) -> Honours:
    tourney, named = night.tourney, blazons(night)
    champion, runner_up = night.jousters.get(tourney.champion_id or ""), named.get(tourney.runner_up_id)
    victor, favour = named.get(night.melee.winner_id if night.melee else None), night.worn_by(tourney.champion_id)
    single, story = tourney.kind != Kind.TOURNEY, ""
    if champion and not single:
        story = prose.honours(
            tourney.name,
            night.label(champion.id),
            runner_up=runner_up.name if runner_up else "",
            melee_victor=victor.name if victor else "",
            giver=favour.giver if favour else "",
            seed=len(night.bouts),
        )
    borne = tuple(portrait(night, each) for each in night.jousters.values() if night.worn_by(each.id))
    crowned = portrait(night, champion) if champion else None
    return Honours(night.code, crowned, runner_up, victor, tourney.virtue, story, borne, single)


def _ready(night: Night) -> tuple[tuple[str, Blazon, Blazon], ...]:
    named, ready = blazons(night), night.in_state(BoutState.READY)[:NEXT_SHOWN]
    return tuple((bout.title, named[bout.a_id], named[bout.b_id]) for bout in ready)


def spotlight(night: Night) -> Region:
    def build() -> Region:
        tourney = night.tourney
        if tourney.presenting_id:
            view = portrait(night, night.jousters[tourney.presenting_id]), presentation(night, tourney.presenting_id)
            return Region("spotlight", "crowd.parade", view)
        if tourney.phase == Phase.PAGEANT:
            field = night.having(Status.ENTERED)
            arrivals = tuple(jouster.arms for jouster in field[-ARRIVALS_SHOWN:])
            return Region("spotlight", "crowd.gathering", (len(field), tourney.signups_open, arrivals))
        if tourney.phase == Phase.DONE:
            return Region("spotlight", "crowd.honours", honours(night))
        if tourney.phase == Phase.MELEE:
            knights = night.jousters[tourney.champion_id or ""], night.host_champion, night.challenger
            return Region("spotlight", "crowd.melee", tuple(each and blazons(night)[each.id] for each in knights))
        if tied := night.tied():
            return Region("spotlight", "crowd.tie", tuple(blazons(night)[knight] for knight in tied))
        return Region("spotlight", "crowd.lull", None if cards.on_show(night) else next(iter(_ready(night)), None))

    return night.remember("spotlight", night.draw_stamp, build)


def up_next(night: Night) -> Region:
    return night.remember("next", night.draw_stamp, lambda: Region("next", "crowd.up_next", _ready(night)))


def _standing_notices(night: Night) -> list[Notice]:
    """What was said of a draw that was taken back is no news once another is made. The chronicle keeps it."""
    standing: list[Notice] = []
    for notice in night.rows(Notice).values():
        if not any(each["what"] == What.DRAW_TAKEN_BACK for each in notice.happenings):
            standing.append(notice)
        else:
            standing = [] if night.tourney.is_drawn else [notice]
    return standing


def _told(night: Night, notice: Notice) -> Told:
    return Told(wording.notice_text(night, notice), notice.by, notice.why)


def notices(night: Night) -> Region:
    def build() -> Region:
        shown = _standing_notices(night)[-NOTICES_SHOWN:]
        rows = [Region(f"notice-{each.number}", "crowd.notice", _told(night, each)) for each in reversed(shown)]
        view = Notices(night.code, bool(shown), more=len(night.rows(Notice)) > len(shown))
        return Region("notices", "crowd.notices", view, rows)

    return night.remember("notices", (night.stamp("Notice"), night.cast_stamp), build)


def latest_notice(night: Night) -> Region:
    """Stands beside the stage until the next call or result, so that nobody need look for what changed."""

    def build() -> Region:
        fresh = [each for each in _standing_notices(night)[-1:] if each.version >= night.stamp(RESULTS)]
        return Region("latest", "crowd.latest", _told(night, fresh[0]) if fresh else None)

    return night.remember("latest", (night.stamp("Notice"), night.draw_stamp), build)


def board(night: Night) -> list[Region]:
    lists = Region("lists", "cards.lists", None, [cards.card(night, bout) for bout in cards.on_show(night)])
    rest = banner(night), spotlight(night), up_next(night), brackets.draw(night), knights.roll(night), notices(night)
    return [lists, latest_notice(night), *rest]
