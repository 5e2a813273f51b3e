"""What the herald has to say, cut into lines that fit the guild's chat."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from tilts.models import Bout, BoutState, Phase
from tilts.models.night import Night
from tilts.rules.tilt import Tilt

from . import cards, crowd, play_by_play, prose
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


def _pauses(bout: Bout) -> list[set[int]]:
    """For each pass, after how many dice it stopped for a re-roll to be offered."""
    found: list[set[int]] = []
    rolled = 0
    for move in bout.moves:
        if isinstance(move, int):
            rolled += 1
        elif isinstance(move, str):
            found[-1].add(rolled)
        else:
            found.append(set())
            rolled = 0
    return found


def _passes(night: Night, bout: Bout, tilt: Tilt) -> Iterator[tuple[str, str]]:
    """A pass is cried in as many pieces as it was shown in, so that a line once copied never changes."""
    by_the_die = night.options.pace == "herald" or night.options.dice == "table"
    names = play_by_play.names(night, bout)
    for index, pauses in enumerate(_pauses(bout)):
        rolls, told = tilt.passes[index].rolls, prose.tell_pass(tilt, index, names, bout.number)
        sentences = [told.reveal, *told.beats, told.close]
        dice = (f"{names[roll.die.side]} {prose.purpose(roll.die)}: {prose.working(roll)}" for roll in rolls)
        workings = ["", *dice, ""]
        cuts = {0, len(sentences), *(count + 1 for count in (range(len(rolls) + 1) if by_the_die else pauses))}
        for start, end in pairwise(sorted(cuts)):
            yield " ".join(filter(None, sentences[start:end])), " · ".join(filter(None, workings[start:end]))


def of_bout(night: Night, bout: Bout) -> Scroll:
    names = play_by_play.names(night, bout)
    pieces = [(play_by_play.summons(night, bout), "")] if bout.setup else []
    if bout.setup and isinstance(tilt := bout.position, Tilt):
        pieces += _passes(night, bout, tilt)
    elif bout.setup:
        pieces += ((exchange.story, "") for exchange in play_by_play.fought(night, bout))
    pieces.append((play_by_play.victory(night, bout), ""))
    cries = tuple(_cry(night, text, dice) for text, dice in pieces if text)
    return Scroll(bout.id, f"{play_by_play.title(night, bout)}: {names[0]} v {names[1]}", cries)


def _bouts(night: Night) -> list[Bout]:
    def build() -> list[str]:
        done = sorted((b for b in night.in_state(BoutState.DONE) if all(b.knights)), key=lambda bout: bout.ended)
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


def _unrolled(scroll: Scroll) -> Region:
    """Each cry is a region, so that a pass sends only its own lines."""
    key = scroll.key[:8]
    cries = [Region(f"cry-{key}-{place}", "desk.cry", cry) for place, cry in enumerate(scroll.cries)]
    return Region(f"scroll-{key}", "desk.scroll", scroll.title, cries)


def script(night: Night) -> Region:
    return Region("script", "desk.script", None, [_unrolled(scroll) for scroll in scrolls(night)])
