"""Swordplay in files. In a chat log: who leads, who calls TIME, and where each round begins."""

from tilts.files.chat.terms import Message, is_move, meant
from tilts.files.text import quoted
from tilts.refusals import Invalid
from tilts.rules import joust, swordplay
from tilts.rules.games import Game
from tilts.rules.sides import Pair, Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.typed import JUDGE, plain

from .typed import TypedFiles

_LINES = tuple(map(plain, swordplay.LINES))
_CHARGE, _UNSEAT = _LINES[:2]
_CEREMONY = ("ready", "nay", "salute")
_LOOK_AHEAD = 50  # lines


class SwordplayFiles(TypedFiles[Swordplay]):
    state_type = Swordplay

    def likely_judges(self, messages: list[Message], fighters: Pair[str], named: str) -> list[str]:
        """Whoever calls the bout or calls TIME, unless the fighters fight on through every one of their calls."""
        if named:
            return [named]
        starters = []
        timers = []
        for place, message in enumerate(messages):
            if message.speaker in fighters:
                continue
            if message.text in (joust.CALL, "READY?"):
                starters.append(message.speaker)
            elif message.text == swordplay.TIME:
                coming = [phrase for _, phrase in _coming(messages, place, fighters)[:2]]
                if not coming or _CHARGE in coming:  # the slow fighter's line may still arrive first
                    timers.append(message.speaker)
        return list(dict.fromkeys([*starters, *timers])) or [""]

    def side_a(self, messages: list[Message], fighters: Pair[str]) -> str:
        """Whoever charges first, unless they only charged too soon, and echo the other's charge."""
        for place, message in enumerate(messages):
            if message.speaker in fighters and _could_open(message.text):
                coming = _coming(messages, place, fighters)
                phrases = [phrase for _, phrase in coming[:4]]
                if len(phrases) > 1 and _CHARGE not in phrases[:2]:
                    why = f"Line {message.line} is in the middle of a round. Paste from the first 'Charges Opponent'."
                    raise Invalid(why, field="log")
                return coming[3][0] if phrases == [_CHARGE, _CHARGE, _CHARGE, _UNSEAT] else message.speaker
        return fighters[0]

    def own_part(self, messages: list[Message], fighters: Pair[str], judge: str, start: Swordplay) -> list[Message]:
        """The lines of the three, less what is said between rounds. The first of `fighters` leads."""
        roles = {judge: JUDGE, fighters[0]: Side.A.letter, fighters[1]: Side.B.letter}
        theirs = [message for message in messages if message.speaker in roles]
        game = start
        kept = []
        for place, message in enumerate(theirs):
            between_rounds = not game.spoken and game.tally.winner is None
            if between_rounds and message.speaker in fighters and not _is_play(theirs, place, fighters, game):
                continue
            kept.append(message)
            game = game.play((roles[message.speaker], message.text))
        return kept


def _could_open(text: str) -> bool:
    """A flourish such as "draws sword" is near enough to a phrase, but opens nothing."""
    phrase = meant(text, _LINES)
    return phrase == _CHARGE or bool(phrase and is_move(text, Game.SWORDPLAY))


def _is_play(messages: list[Message], place: int, fighters: Pair[str], game: Swordplay) -> bool:
    """Whether a fighter's line, before a round has opened, is a move. What the two do next shows it."""
    message = messages[place]
    due = fighters[game.turn]
    phrase = meant(message.text, _LINES)
    if message.speaker != due:
        early = message.speaker
        if phrase and _coming(messages, place, fighters)[:3] == [(early, _CHARGE), (due, _CHARGE), (early, _UNSEAT)]:
            why = f"On line {message.line}, {quoted(early)} leads a round that {quoted(due)} should lead."
            raise Invalid(f"{why} A line may be missing, or the round must be fought again.", field="log")
        return bool(phrase)
    if phrase == _CHARGE:
        return True
    if message.text.casefold().startswith(_CEREMONY) or not (phrase or game.tally.points):
        return False
    coming = _coming(messages, place + 1, fighters)
    if coming:
        return coming[0] != (due, _CHARGE)  # after a wrong line, it would be the other's turn to lead
    if not phrase:
        why = f"Line {message.line}, {quoted(message.text)}, may be talk or a wrong line."
        raise Invalid(f"{why} Delete it if it is talk, or paste what followed.", field="log")
    return True


def _coming(messages: list[Message], place: int, fighters: Pair[str]) -> list[tuple[str, str]]:
    """The fighters' next few phrases from this place on, each with its speaker."""
    found = []
    for message in messages[place : place + _LOOK_AHEAD]:
        if message.speaker in fighters and (phrase := meant(message.text, _LINES)):
            found.append((message.speaker, phrase))
        if len(found) == 4:
            break
    return found
