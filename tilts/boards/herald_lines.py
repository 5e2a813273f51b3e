"""The night's cries, cut into lines that fit the guild's chat."""

from itertools import groupby, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from tilts.models import Cry, CryKind
from tilts.models.night import Night, tellings
from tilts.voice import cast, stakes

from . import chat, cries
from .next_action import command
from .regions import Region

WAITING_SHOWN = 40
SAID_SHOWN = 6


class Cut(NamedTuple):
    """A cry, as the herald pastes it."""

    id: str
    kind: CryKind
    bout: str
    title: str
    lines: tuple[chat.Line, ...]
    dice: str
    said: bool
    undone: bool


class Shown(NamedTuple):
    cut: Cut
    heading: str  # empty if it is that of the cry before
    unmark: str  # a command; empty while no line is marked


class Lectern(NamedTuple):
    waiting: int
    more: bool  # than are shown
    room: int
    in_bytes: bool
    prefix: str
    posted: bool  # to Discord, so that nobody need paste


def _names(night: Night) -> set[str]:
    def build() -> set[str]:
        houses = {each.house for each in night.jousters.values()}
        givers = {favour.giver for favour in night.favours.values()}
        return {*cast.spoken_names(night), *map(night.label, night.jousters), *houses, *givers}

    return night.remember("names kept whole", night.entries_stamp, build)


def _lines(night: Night, text: str, bookmark: chat.Bookmark | None = None) -> list[chat.Line]:
    options = night.options
    return chat.cut(
        text,
        chat.Chat(options.chat),
        limit=options.chat_limit,
        prefix=options.chat_prefix,
        names=_names(night),
        bookmark=bookmark,
    )


def _can_stand_alone(night: Night, told: cries.Told, first: chat.Line) -> bool:
    """A ceremony says what matters first, so a brief telling can stop after one line of it."""
    names_all = all(night.jousters[knight].name in first.text for knight in told.knights if knight in night.jousters)
    return told.kind in (CryKind.DRAW, CryKind.HONOURS) and first.text.endswith((".", "!")) and names_all


def _fitted(night: Night, told: cries.Told, bookmark: chat.Bookmark | None) -> list[chat.Line]:
    """A brief telling has the fullest wording that takes no more lines than any other."""
    if night.options.chosen_telling == "full":
        return _lines(night, told.text, bookmark)
    first, *rest = _lines(night, told.text)
    if not rest or _can_stand_alone(night, told, first):
        return [first]
    fewest = min((told.text, *told.shorter), key=lambda text: len(_lines(night, text)))
    return _lines(night, fewest, bookmark)


def _cut(night: Night, cry: Cry) -> Cut:
    telling = night.options.chosen_telling
    told = cries.tell(night, cry, telling)
    bookmark = None
    if cry.bookmark.get("telling") == telling:
        bookmark = chat.Bookmark(cry.bookmark["upto"], cry.bookmark["length"])
    lines = _fitted(night, told, bookmark)
    if told.said:
        lines = [line._replace(said=True) for line in lines]
    return Cut(cry.id, told.kind, told.bout, cries.title(night, cry), tuple(lines), told.dice, told.said, cry.undone)


def cut(night: Night, cry: Cry) -> Cut:
    stamp: object = night.draw_stamp
    if cry.kind == CryKind.PLAY:
        stamp = night.entries_stamp
    elif cry.kind in (CryKind.CALL, CryKind.RESULT) and not cry.undone:
        stamp = stakes.stamp(night, night.bouts[cry.subject])
    return night.remember(("cry", cry.id), (cry.version, stamp), lambda: _cut(night, cry))


def whole_night(night: Night) -> list[Cut]:
    return [cut(night, cry) for cry in tellings.heard(night, night.rows(Cry).values())]


def latest_by_title(night: Night) -> list[tuple[str, list[Cut]]]:
    latest = list(islice(tellings.heard(night, reversed(night.rows(Cry).values())), WAITING_SHOWN))
    cuts = (cut(night, cry) for cry in reversed(latest))
    return [(title, list(group)) for title, group in groupby(cuts, key=attrgetter("title"))]


def _waiting(night: Night) -> list[Cry]:
    """One more than are shown, if there are as many. What was undone before it was said need never be."""

    def find() -> list[Cry]:
        standing = (cry for cry in tellings.waiting(night) if not cry.undone)
        return list(islice(standing, WAITING_SHOWN + 1))

    return night.remember("waiting", (night.stamp("Cry"), night.entries_stamp), find)


def _on_desk(night: Night) -> list[Cut]:
    """The first that wait, and the last that were said."""
    shown = [*islice(tellings.last_said_first(night), SAID_SHOWN), *_waiting(night)[:WAITING_SHOWN]]
    return [cut(night, cry) for cry in sorted(shown, key=attrgetter("number"))]


def _cry_region(before: Cut | None, this: Cut) -> Region:
    heading = "" if before and before.title == this.title else this.title
    unmark = command("tourneys.said", cries=this.id, said=False) if this.lines[0].said else ""
    return Region(f"cry-{this.id}", "desk.cry", Shown(this, heading, unmark))


def script(night: Night) -> Region:
    """Each cry is a region, so that a pass sends only its own lines."""

    def build() -> Region:
        cuts = _on_desk(night)
        rows = [_cry_region(before, this) for before, this in pairwise([None, *cuts]) if this]
        return Region("script", "desk.script", None, rows)

    return night.remember("script", (night.stamp("Cry"), night.draw_stamp), build)


def lectern(night: Night) -> Region:
    options = night.options
    waiting = len(_waiting(night))
    view = Lectern(
        waiting=min(waiting, WAITING_SHOWN),
        more=waiting > WAITING_SHOWN,
        room=options.chat_room,
        in_bytes=options.chat in chat.COUNTS_BYTES,
        prefix=options.chat_prefix,
        posted=night.posts_to_discord,
    )
    return Region("lectern", "desk.lectern", view)
