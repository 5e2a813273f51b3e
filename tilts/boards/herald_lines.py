"""What the herald has to say, cut into lines that fit the guild's chat."""

from functools import partial
from typing import NamedTuple

from tilts.models import Bout, BoutState, Phase
from tilts.models.night import Night

from . import cards, crowd, play_by_play, prose
from .games import board_of
from .games.shape import Passage
from .knights import names
from .regions import Region


class Cry(NamedTuple):
    lines: tuple[str, ...]
    dice: str = ""


class Scroll(NamedTuple):
    key: str
    title: str
    cries: tuple[Cry, ...]


def _cry(night: Night, text: str, dice: str = "") -> Cry:
    options = night.options
    lines = prose.chat_lines(text, prose.Chat(options.chat), limit=options.chat_limit, prefix=options.chat_prefix)
    return Cry(tuple(lines), dice)


def of_bout(night: Night, bout: Bout) -> Scroll:
    passages = []
    if bout.setup:
        passages.append(Passage(play_by_play.summons(night, bout)))
        passages += board_of(bout).passages(night, bout)
    passages.append(Passage(play_by_play.victory(night, bout)))
    cries = tuple(_cry(night, text, dice) for text, dice in passages if text)
    a, b = names(night, bout)
    return Scroll(bout.id, f"{play_by_play.title(night, bout)}: {a} v {b}", cries)


def _bouts(night: Night) -> list[Bout]:
    def build() -> list[str]:
        done = [bout for bout in night.in_state(BoutState.DONE) if all(bout.knights)]
        done.sort(key=lambda bout: bout.ended)
        return [bout.id for bout in done[-cards.RECENT :] + night.in_state(BoutState.LIVE)]

    return [night.bouts[bout_id] for bout_id in night.remember("cried", night.draw_stamp, build)]


def scrolls(night: Night) -> list[Scroll]:
    """In the order in which they are to be said."""
    tourney = night.tourney
    found = [
        night.remember(("scroll", bout.id), (bout.version, night.cast_stamp), partial(of_bout, night, bout))
        for bout in _bouts(night)
    ]
    if tourney.presenting_id:
        cry = _cry(night, crowd.presentation(night, tourney.presenting_id))
        found.append(Scroll(tourney.presenting_id, "The parade", (cry,)))
    if tourney.phase == Phase.DONE and (story := crowd.honours(night).story):
        found.append(Scroll(night.code, "The honours", (_cry(night, story),)))
    return found


def _scroll_region(scroll: Scroll) -> Region:
    """Each cry is a region, so that a pass sends only its own lines."""
    key = scroll.key[:8]
    cries = [Region(f"cry-{key}-{place}", "desk.cry", cry) for place, cry in enumerate(scroll.cries)]
    return Region(f"scroll-{key}", "desk.scroll", scroll.title, cries)


def region(night: Night) -> Region:
    return Region("script", "desk.script", None, [_scroll_region(scroll) for scroll in scrolls(night)])
