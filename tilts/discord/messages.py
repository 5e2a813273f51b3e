"""What a night's channel should hold, in order. It follows the herald's cries, so it has only what the crowd saw."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from tilts import addresses
from tilts.boards import brackets, contests, cries, play_by_play, seasons
from tilts.boards.games import board_of
from tilts.boards.knights import names
from tilts.files import invitation, pictures, recap
from tilts.files.forum_posts import DIALECTS, Markup, length
from tilts.lulls import give_way
from tilts.models import Bout, BoutState, Cry, CryKind, Kind
from tilts.models.bout import MELEE
from tilts.models.cry import OF_A_BOUT
from tilts.models.discord import DiscordChannel
from tilts.models.night import Night
from tilts.paths import url
from tilts.voice import ceremony, stakes

from .text import ROOM, in_messages

plain = DIALECTS[Markup.MARKDOWN].plain

TEST_MESSAGE = "Hear ye! Tiltyard can post here. The draw, every bout and the honours will follow."
SEASON_ROWS = 15


class Message(NamedTuple):
    key: str  # stays the same while the text changes
    text: str
    is_live: bool = False  # its text will change again soon
    calls: Bout | None = None  # whose jousters it pings
    picture: Callable[[], bytes] | None = None


def _split(key: str, lines: Iterable[str]) -> list[Message]:
    return [Message(f"{key}.{part}", text) for part, text in enumerate(in_messages(lines))]


def _groups(night: Night) -> Iterator[str]:
    """Each pool, or each house of a war, in seeding order."""
    for army in contests.armies(night):
        yield f"**{plain(army.house)}**"
        yield from (f"- {plain(each.knight.name)}" for each in army.knights)
    for pool in brackets.pool_tables(night):
        seeded = sorted((row.knight.id for row in pool.rows), key=night.tourney.seats.index)
        yield f"**Pool {pool.letter}**: {plain(', '.join(map(night.label, seeded)))}"


def _draw(night: Night) -> list[str]:
    """The opening meetings, which no result changes. Later ones are posted as they are called."""
    opening: dict[frozenset[int | None], Bout] = {}
    for bout in night.bouts.values():
        if bout.round == 1 and bout.key != MELEE and all(bout.knights):
            opening.setdefault(frozenset(bout.seats), bout)  # a series is one meeting
    lines = ["## The draw", *_groups(night)]
    for title, bouts in groupby(opening.values(), attrgetter("title")):
        lines.append(f"**{plain(title)}**")
        for bout in bouts:
            a, b = names(night, bout)
            lines.append(f"- {plain(a)} v {plain(b)}")
    if byes := ceremony.first_byes(night):
        lines.append("**With a bye**")
        lines += [f"- {plain(night.label(knight))}" for knight in byes]
    return lines


def _standing(night: Night, bout: Bout, latest: Cry) -> str:
    if latest.kind == CryKind.RESULT:
        return f"**{plain(cries.tell(night, latest).text)}**"
    if bout.state == BoutState.STRUCK:
        return "*The tourney ended before this bout did.*"
    if not bout.moves:
        return ""
    a, b = bout.outcome.score
    return f"*{board_of(bout).unit.capitalize()}s so far: {a}–{b}*"


def _bout(night: Night, bout: Bout, latest: Cry) -> str:
    """A long bout gives up its earliest passes, to stay one message."""
    a, b = names(night, bout)
    heading = f"### {plain(f'{stakes.title(night, bout)}: {a} v {b}')}"
    standing = _standing(night, bout, latest)
    told = [play_by_play.summons(night, bout), *board_of(bout).stories(night, bout)] if bout.setup else []
    room = ROOM - length(f"{heading}\n…\n{standing}")
    kept: list[str] = []
    for passage in map(plain, reversed(told)):
        room -= length(passage) + 1
        if room < 0:
            kept.append("…")
            break
        kept.append(passage)
    return in_messages([heading, *reversed(kept), standing])[0]


def _season_table(night: Night) -> str:
    code = night.options.season
    name, rows = seasons.after_night(code, night.code)
    if not code or not rows:
        return ""
    lines = [f"## {plain(name)}"]
    if site := addresses.public_url():
        lines.append(site + url("season", code))
    for row in rows[:SEASON_ROWS]:
        knight = f"{row.name} ({row.house})" if row.house else row.name
        lines.append(f"**{row.rank}.** {plain(knight)}: {row.points}")  # as a list, Discord would renumber ties
    return in_messages(lines)[0]


# Each gives one message of Discord's Markdown, or "" for none.
AFTER_THE_HONOURS: dict[str, Callable[[Night], str]] = {"recap": recap.written, "season": _season_table}


def _of_bout(night: Night, first: Cry, latest: Cry) -> list[Message]:
    """A bout that is called again gets a new message, since an edit pings nobody."""
    bout = night.bouts[first.subject]
    is_call = first.kind == CryKind.CALL
    key = f"call.{first.id}" if is_call else f"bout.{bout.id}"
    return [Message(key, _bout(night, bout, latest), bout.state == BoutState.LIVE, bout if is_call else None)]


def _of_honours(night: Night, cry: Cry) -> list[Message]:
    lines = ["## The honours", plain(cries.tell(night, cry).text)]
    if site := addresses.public_url():
        lines.append(f"The chronicle: {site}{url('chronicle', night.code)}")
    first, *rest = _split(f"honours.{cry.id}", lines)
    afterwards = [Message(f"{name}.{cry.id}", write(night)) for name, write in AFTER_THE_HONOURS.items()]
    pictured = first._replace(picture=partial(pictures.champion, night))
    return [pictured, *rest, *(each for each in afterwards if each.text)]


def _of_draw(night: Night, cry: Cry) -> list[Message]:
    return _split(f"draw.{cry.id}", _draw(night))


def _of_words(night: Night, cry: Cry) -> list[Message]:
    lead = "**Hear ye!** " if cry.kind == CryKind.NOTICE else ""
    return _split(f"{cry.kind}.{cry.id}", [lead + plain(cries.tell(night, cry).text)])


class Composer:
    """Writes out one night again and again, and keeps what has not changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Hashable, list[Message]]] = {}

    def messages(self, night: Night, channel: DiscordChannel) -> list[Message]:
        opening = [Message(f"letter.{number}.0", TEST_MESSAGE) for number in range(channel.test_messages)]
        if night.tourney.kind == Kind.TOURNEY:
            opening.append(Message("invitation", invitation.for_discord(night, addresses.public_url())))
        return [*opening, *self._story(night)]

    def _story(self, night: Night) -> list[Message]:
        every = night.rows(Cry).values()
        latest = {cry.subject: cry for cry in every if cry.kind in OF_A_BOUT and not cry.undone}
        called = {cry.subject for cry in every if cry.kind == CryKind.CALL and not cry.undone}
        story: list[Message] = []
        for cry in every:
            # A ruling that was since changed keeps its place, which is before the correction.
            is_ruling = cry.kind == CryKind.RESULT and cry.subject not in called
            if cry.undone and not is_ruling:
                continue
            if cry.kind in OF_A_BOUT and cry.subject in latest:
                bout = night.bouts[cry.subject]
                versions = (bout.version, night.entries_stamp, contests.running_score(night, bout))
                story += self._keep(cry, versions, partial(_of_bout, night, cry, latest.pop(cry.subject)))
            elif cry.kind == CryKind.DRAW:
                story += self._keep(cry, night.draw_stamp, partial(_of_draw, night, cry))
            elif cry.kind in (CryKind.PARADE, CryKind.NOTICE):
                story += self._keep(cry, night.entries_stamp, partial(_of_words, night, cry))
            elif cry.kind == CryKind.HONOURS:
                story += _of_honours(night, cry)
        return story

    def _keep(self, cry: Cry, valid_for: Hashable, write: Callable[[], list[Message]]) -> list[Message]:
        kept_for, messages = self._kept.get(cry.id, (None, []))
        if kept_for != valid_for:
            give_way()
            messages = write()
            self._kept[cry.id] = (valid_for, messages)
        return messages
