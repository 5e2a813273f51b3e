"""Who was heard in a chat log, which of them are meant by the names given, and on which channel they fought."""

from collections import Counter, defaultdict
from typing import NamedTuple

from tilts.files.text import quoted
from tilts.lulls import unhurried
from tilts.refusals import Invalid
from tilts.rules.games import Game
from tilts.rules.names import first_spellings, folded
from tilts.rules.sides import Pair
from tilts.rules.typed import JUDGE

from .marked_lines import without_realm, without_signs
from .terms import CALLS, EMOTE, SAY, WHISPER, Message, channel_called, is_move, may_be_a_tag

_LISTED = 20


class Voice(NamedTuple):
    name: str
    lines: int
    moves: int
    calls: int


def spoken_aloud(messages: list[Message]) -> list[Message]:
    """Without whispers and emotes, and with each speaker spelt as they first were."""
    aloud = [message for message in messages if message.channel not in (WHISPER, EMOTE)]
    spelling = first_spellings(message.speaker for message in aloud)
    people = len(set(spelling.values()))
    if len(spelling) > people:
        aloud = [message._replace(speaker=spelling[message.speaker]) for message in aloud]
    if len({(message.speaker, message.channel) for message in aloud}) == people:  # nobody changes channel
        aloud = [message._replace(channel=SAY) if may_be_a_tag(message.channel) else message for message in aloud]
    return aloud


def voices(messages: list[Message]) -> list[Voice]:
    lines = Counter(message.speaker for message in messages)
    moves = Counter(message.speaker for message in unhurried(messages) if is_move(message.text))
    calls = Counter(message.speaker for message in messages if message.text in CALLS)
    return [Voice(name, count, moves[name], calls[name]) for name, count in lines.items()]


def speakers_named(heard: list[Voice], named: dict[str, str]) -> dict[str, str]:
    """The speaker for each role that has a name."""
    speakers = {}
    for role, name in named.items():
        if folded(name):
            others = {folded(other) for other in named.values()} - {folded(name)}
            speakers[role] = _speaker(name, role, heard, others)
        elif role != JUDGE:
            raise Invalid("Each of the two fighters needs a name.", field=role)
    if len(set(speakers.values())) < len(speakers):
        raise Invalid("The two jousters and the judge must be different people.")
    return speakers


def _speaker(name: str, role: str, heard: list[Voice], others: set[str]) -> str:
    keys = {folded(name), folded(without_signs(name))}
    exact = [voice for voice in heard if folded(voice.name) in keys]
    free = [voice for voice in heard if voice not in exact and folded(voice.name) not in others]
    with_realm = [voice for voice in free if folded(without_realm(voice.name)) in keys]
    if exact:  # a namesake matters only if they fight and this one does not
        with_realm = [voice for voice in with_realm if voice.moves and not (exact[0].moves or exact[0].calls)]
    found = [voice.name for voice in (*exact[:1], *with_realm)]
    if not found:
        raise Invalid(f"{quoted(name)} never speaks in this log. {_who_speaks(heard)}", field=role)
    if len(found) > 1:
        raise Invalid(f"{quoted(name)} could be {quoted(found[0])} or {quoted(found[1])}. Add the realm.", field=role)
    return found[0]


def chat_name(knight: str, heard: list[Voice]) -> str:
    """For a form to offer: "Kay-Realm" for Sir Kay, if nobody else comes as close. Otherwise the knight's own name."""
    words = set(folded(knight).split())
    spoken = {voice.name: set(folded(without_realm(voice.name)).split()) for voice in heard if voice.moves}
    close = [name for name, theirs in spoken.items() if theirs and words and (theirs <= words or words <= theirs)]
    is_heard = any(folded(voice.name) == folded(knight) for voice in heard)
    return close[0] if len(close) == 1 and not is_heard else knight


def _who_speaks(heard: list[Voice]) -> str:
    if not heard:
        return "No line has a form that shows its speaker, such as 'Name: TEXT'."
    more = f" and {len(heard) - _LISTED} more" if len(heard) > _LISTED else ""
    return f"Those who do: {', '.join(quoted(voice.name) for voice in heard[:_LISTED])}{more}."


def channel_of(messages: list[Message], game: Game, fighters: Pair[str], named: str) -> str:
    """The bout's own channel: the one named, or else the one where the fighters make their moves."""
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for message in unhurried(messages):
        if message.speaker in fighters:
            moves[message.channel][message.speaker] += is_move(message.text, game)
    if named:
        return _channel_named(named, list(moves))
    called = {message.channel for message in messages if message.text in CALLS and message.speaker not in fighters}

    def likelihood(channel: str) -> tuple[int, bool, int]:
        movers = sum(count > 0 for count in moves[channel].values())
        return movers + (channel in called), channel in called, len(moves[channel])

    best, *others = sorted(moves, key=likelihood, reverse=True)
    for other in others:
        strayed = any(moves[other][fighter] > 1 and not moves[best][fighter] for fighter in fighters)
        if strayed or likelihood(other) == likelihood(best):
            where = f"both {quoted(best)} and {quoted(other)}"
            raise Invalid(f"The fighters type in {where}. Name the bout's channel.", field="channel")
    return best


def _channel_named(named: str, channels: list[str]) -> str:
    for channel in channels:
        if folded(channel) == folded(channel_called(named)):
            return channel
    used = ", ".join(map(quoted, channels[:_LISTED]))
    raise Invalid(f"Neither fighter speaks in {quoted(named)}. They use {used}.", field="channel")
