"""Judges a typed bout that was fought in chat."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from tilts.refusals import Invalid
from tilts.rules import games, joust, swordplay
from tilts.rules.games import Game, Setup
from tilts.rules.joust import Joust
from tilts.rules.names import folded
from tilts.rules.sides import Pair
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt
from tilts.rules.typed import JUDGE, Line, Point, exchanges

from .chatter import Message, read_messages
from .sheets import read_setup
from .text import MEGABYTE, as_text, check_size, quoted

LOG_SIZE = 5 * MEGABYTE
_LISTED = 20


class Effect(StrEnum):
    IGNORED = "ignored"
    COUNTED = "counted"
    POINT = "point"


class Remark(NamedTuple):
    line: int  # in the log
    who: str  # "a", "b" or JUDGE
    text: str
    effect: Effect
    point: Point | None
    score: Pair[int]  # after this line


class JudgedLog(NamedTuple):
    setup: dict[str, Any]
    lines: list[Line]
    names: Pair[str]  # as the log spells them
    judge: str  # "" if there is none
    state: Joust | Swordplay
    remarks: list[Remark]  # one for each of `lines`


def read_log(data: bytes | str, *, game: Game, a: str, b: str, judge: str = "", points: int | None = None) -> JudgedLog:
    check_size(data, LOG_SIZE, "chat log")
    if game == Game.TILT:
        raise Invalid("A chat log can be judged only as the typed joust or as swordplay.", field="game")
    setup = read_setup({"game": game, "rules": {} if points is None else {"points": points}})
    named = {"a": a, "b": b, JUDGE: judge}
    messages = list(read_messages(as_text(data), {folded(name) for name in named.values()} - {""}))
    cast = _cast(messages, named, needs_judge=game == Game.JOUST)
    roles = {folded(speaker): who for who, speaker in cast.items()}
    spoken = [
        (message.line, (who, message.text)) for message in messages if (who := roles.get(folded(message.speaker)))
    ]
    lines = [line for _, line in spoken]
    state = games.replay(setup, lines)
    assert not isinstance(state, Tilt)
    return JudgedLog(setup, lines, (cast["a"], cast["b"]), cast.get(JUDGE, ""), state, list(remark_on(setup, spoken)))


def remark_on(setup: Setup, numbered: list[tuple[int, Line]]) -> Iterator[Remark]:
    """What each line of a typed game did."""
    start = games.begin(setup)
    assert not isinstance(start, Tilt)
    found = exchanges(start, (line for _, line in numbered))
    counted = {place for exchange in found for place in exchange.places}
    scoring = {exchange.places[-1]: exchange.point for exchange in found}
    tally = start.tally
    for place, (number, (who, text)) in enumerate(numbered):
        effect = Effect.COUNTED if place in counted else Effect.IGNORED
        if point := scoring.get(place):
            effect, tally = Effect.POINT, tally.award(*point)
        yield Remark(number, who, text, effect, point, tally.score)


def _cast(messages: list[Message], named: dict[str, str], *, needs_judge: bool) -> dict[str, str]:
    """The speaker in the log for each role."""
    speakers: dict[str, Message] = {}
    for message in messages:
        speakers.setdefault(folded(message.speaker), message)
    cast = {}
    for who, name in named.items():
        if not folded(name):
            if who != JUDGE:
                raise Invalid(f"Jouster {who} needs a name.", field=who)
        elif speaker := _speaker(name, speakers, who):
            cast[who] = speaker
        elif who != JUDGE or needs_judge:
            raise Invalid(f"{quoted(name)} never speaks in this log. {_who_speaks(speakers.values())}", field=who)
    playing = {folded(speaker) for speaker in cast.values()}
    if len(playing) < len(cast):
        raise Invalid("The two jousters and the judge must be different people.")
    calls = (joust.CALL,) if needs_judge else (joust.CALL, swordplay.TIME)
    callers = [folded(message.speaker) for call in calls for message in messages if message.text == call]
    if not folded(named[JUDGE]) and (caller := next((each for each in callers if each not in playing), "")):
        cast[JUDGE] = speakers[caller].speaker
    if needs_judge and folded(cast.get(JUDGE, "")) not in callers:
        who = quoted(cast[JUDGE]) + " never says" if JUDGE in cast else "No judge says"
        raise Invalid(f"{who} {joust.CALL}, alone and in capitals, so no exchange begins.", field=JUDGE)
    return cast


def _speaker(name: str, speakers: dict[str, Message], who: str) -> str:
    key = folded(name)
    if key in speakers:
        return speakers[key].speaker
    found = [message.speaker for message in speakers.values() if folded(message.short) == key]
    if len(found) > 1:
        raise Invalid(f"{quoted(name)} could be {quoted(found[0])} or {quoted(found[1])}. Add the realm.", field=who)
    return found[0] if found else ""


def _who_speaks(speakers: Iterable[Message]) -> str:
    names = [message.speaker for message in speakers]
    if not names:
        return "No line has a form that shows its speaker, such as 'Name: TEXT'."
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return f"Those who do: {', '.join(map(quoted, names[:_LISTED]))}{more}."
