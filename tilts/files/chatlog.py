"""Judges a typed bout that was fought in chat."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from tilts.lulls import unhurried
from tilts.refusals import Invalid
from tilts.rules import games
from tilts.rules.games import GAME_NAMES, Game
from tilts.rules.names import NAME_LENGTH, folded, tidy
from tilts.rules.sides import Pair
from tilts.rules.typed import JUDGE, Line, Tally

from . import score_sheets
from .chat.messages import read_messages
from .chat.speakers import Voice, channel_of, speakers_named, spoken_aloud, voices
from .chat.terms import WARNING, Message, is_move
from .games import CHAT_GAMES
from .games.typed import Effect, Remark, remark_on, verdict_of
from .text import MEGABYTE, as_text, check_size, quoted

LOG_SIZE = 5 * MEGABYTE
_JUDGES_TRIED = 4


class Hearing(NamedTuple):
    """A log before it is judged."""

    messages: list[Message]
    voices: list[Voice]


class JudgedLog(NamedTuple):
    """Side a is whoever led in swordplay, even if they were named second."""

    setup: dict[str, Any]
    lines: list[Line]
    names: Pair[str]  # as the log spells them
    judge: str  # "" if there is none
    tally: Tally
    remarks: list[Remark]  # one for each of `lines`
    swapped: bool = False  # side a was named second
    notes: tuple[str, ...] = ()  # what was left out

    def verdict(self) -> dict[str, Any]:
        """With a and b as they were named."""
        tally = Tally(self.tally.target)
        for side, reason in self.tally.points:
            tally = tally.award(side.other if self.swapped else side, reason)
        return verdict_of(tally)

    def moves(self) -> list[Line]:
        """The lines that counted."""
        paired = zip(self.lines, self.remarks, strict=True)
        return [line for line, remark in paired if remark.effect is not Effect.IGNORED]


def hear(data: bytes | str, *names: str) -> Hearing:
    check_size(data, LOG_SIZE, "chat log")
    messages = spoken_aloud(read_messages(as_text(data), {folded(name) for name in names} - {""}))
    return Hearing(messages, voices(messages))


def read_log(
    data: bytes | str, *, game: Game, a: str, b: str, judge: str = "", points: int | None = None, channel: str = ""
) -> JudgedLog:
    if game not in CHAT_GAMES:
        choices = " or as ".join(GAME_NAMES[each].lower() for each in CHAT_GAMES)
        raise Invalid(f"A chat log can be judged only as {choices}.", field="game")
    setup = score_sheets.read_setup({"game": game, "rules": {} if points is None else {"points": points}})
    everything, heard = hear(data, a, b, judge)
    speakers = speakers_named(heard, {"a": a, "b": b, JUDGE: judge})
    fighters = speakers["a"], speakers["b"]
    channel = channel_of(everything, game, fighters, channel)
    messages = [message for message in everything if _reaches(message, channel, fighters)]
    judges = CHAT_GAMES[game].likely_judges(messages, fighters, speakers.get(JUDGE, ""))
    log, *others = (_judged(setup, messages, fighters, each) for each in judges[:_JUDGES_TRIED])
    if len(judges) > _JUDGES_TRIED or any(other.tally != log.tally for other in others):
        who = " or ".join(map(quoted, judges[:_JUDGES_TRIED]))
        raise Invalid(f"The judge could be {who}, and the score depends on it. Name the judge.", field=JUDGE)
    _require_no_doubt(log, messages)
    return log._replace(notes=tuple(_notes(log, everything, channel)))


def _reaches(message: Message, channel: str, fighters: Pair[str]) -> bool:
    """A raid warning is written across every screen, so a judge may call with one wherever the fight is."""
    return message.channel == channel or (message.channel == WARNING and message.speaker not in fighters)


def _judged(setup: dict[str, Any], messages: list[Message], named: Pair[str], judge: str) -> JudgedLog:
    files = CHAT_GAMES[setup["game"]]
    swapped = files.side_a(messages, named) == named[1]
    fighters = (named[1], named[0]) if swapped else named
    start = games.begin(setup)
    spoken = files.own_part(messages, fighters, judge, start)
    roles = {fighters[0]: "a", fighters[1]: "b", judge: JUDGE}
    numbered = [(message.line, (roles[message.speaker], _storable(message.text))) for message in unhurried(spoken)]
    lines = [line for _, line in numbered]
    remarks = list(remark_on(setup, numbered))
    tally = start.tally
    for point in filter(None, (remark.point for remark in remarks)):
        tally = tally.award(*point)
    return JudgedLog(setup, lines, fighters, judge, tally, remarks, swapped)


def _storable(text: str) -> str:
    """As a bout's log can hold it. It is judged in this form, so that a replay gives the same score."""
    text = " ".join(text.split())
    if not (text.isascii() and text.isprintable()):
        try:
            text = tidy(text[: 4 * NAME_LENGTH])
        except ValueError:
            text = ascii(text[: NAME_LENGTH + 1])[1:-1]
    return text if len(text) <= NAME_LENGTH else text[: NAME_LENGTH - 1] + "…"


def _require_no_doubt(log: JudgedLog, messages: list[Message]) -> None:
    counted = {remark.line for remark in log.remarks if remark.effect is not Effect.IGNORED and remark.who != JUDGE}
    for message in messages:
        if message.doubt and message.line in counted:
            raise Invalid(f"Line {message.line}, {quoted(message.text)}, {message.doubt}.", field="log")


def _notes(log: JudgedLog, everything: list[Message], channel: str) -> Iterator[str]:
    listed = {remark.line for remark in log.remarks}
    speakers = (*log.names, log.judge)
    left_out = [message for message in everything if message.speaker in speakers and message.line not in listed]
    by_channel = Counter(message.channel for message in left_out)
    for where, count in by_channel.most_common(5):
        first = next(message.line for message in left_out if message.channel == where)
        what = "outside the fighting" if where == channel else f"in {quoted(where)}"
        yield f"Left out: {count:,} of their lines {what}, the first at line {first}."
    game = log.setup["game"]
    yield from CHAT_GAMES[game].notes(log.remarks)
    if log.tally.winner is not None:
        won = max(remark.line for remark in log.remarks if remark.point)
        late = [remark.line for remark in log.remarks if remark.line > won and is_move(remark.text, game)]
        if len(late) > 2:
            yield f"The bout is won at line {won}, but moves go on to line {late[-1]}. They do not count."
