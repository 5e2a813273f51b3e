"""What every reader of chat shares: a message, the channels, times of day, and the words of the games."""

import re
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from tilts.rules.games import GAMES, Game
from tilts.rules.typed import plain

SAY = "Say"
WARNING = "Raid Warning"
WHISPER = "Whisper"
EMOTE = "Emote"

# Every repeat is bounded, so that no line costs more than its length.
TIME = r"\d\d?[:.]\d\d(?:[:.]\d\d(?:[.,]\d{1,6})?)?(?:Z|[+-]\d\d?(?::?\d\d)?)?(?:\s?[AaPp]\.?[Mm]\b\.?)?"
DATE = r"(?:\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?\.?|(?:\d\d? )?[A-Z][a-z]{2,8} \d{1,4}(?:,? \d{4})?)"
_STAMP = re.compile(
    rf"(?:\[{DATE}\] ?)?"
    rf"(?:[\[(][^\])]{{0,30}}\d:\d\d[^\])]{{0,20}}[\])]|(?:{DATE}[,T ]{{1,3}})?{TIME}(?=[\s\[]))\s*(?:[-|] )?"
)

# As the English, German and French clients write them, and as add-ons shorten them.
_CHANNELS = {
    SAY: "say, s, yell, y, shout, sagen, schreien, dire, crier, says, yells, shouts, sagt, schreit, ruft, dit, crie",
    "Party": "party, p, party leader, pl, party guide, pg, dungeon guide, group, "
    "gruppe, gruppenanführer, gruppenleiter, groupe, chef de groupe, chef du groupe",
    "Raid": "raid, r, raid leader, rl, schlachtzug, schlachtzugsleiter, chef de raid",
    WARNING: "raid warning, rw, schlachtzugswarnung, avertissement raid, avertissement de raid, alerte raid",
    "Instance": "instance, i, instance leader, il, instanz, instanzanführer, instanzleiter, chef d'instance",
    "Guild": "guild, g, gilde, guilde",
    "Officer": "officer, o, offizier, officier",
    "Zone": "zone",
    WHISPER: "whisper, w, w from, w to, from, to, tell, whispers, flüstert, chuchote, murmure",
    EMOTE: "emote, e",
}
_CHANNEL_BY_LABEL = {label: channel for channel, labels in _CHANNELS.items() for label in labels.split(", ")}

CALLS = frozenset(call for game in GAMES.values() for call in game.calls)
LINES = frozenset(line for game in GAMES.values() for line in game.lines)
_MOVES = {game: frozenset(map(plain, rules.lines)) for game, rules in GAMES.items()}
_ANY_MOVE = frozenset(map(plain, LINES))
_LONGEST_MOVE = 80  # with room for stray spaces
_plain = lru_cache(maxsize=1024)(plain)


class Message(NamedTuple):
    line: int
    speaker: str
    text: str
    channel: str = SAY
    doubt: str = ""  # why it cannot be trusted as a move, and what to do about that


def unstamped(line: str) -> str:
    stamp = _STAMP.match(line)
    return line[stamp.end() :] if stamp else line


def channel_called(label: str) -> str:
    """A channel that is not known keeps its own name."""
    return _CHANNEL_BY_LABEL.get(label.casefold(), label)


def may_be_a_tag(channel: str) -> bool:
    """As in "[KNGT] Kay: SWEEP", where a guild's letters stand in a channel's place."""
    return channel.isalpha() and channel not in (*_CHANNELS, "FC", "Alliance")


def is_move(text: str, game: Game | None = None) -> bool:
    """In any letter case. Until a log's game is known, any game's move will do."""
    return _plain(text[:_LONGEST_MOVE]) in (_MOVES[game] if game else _ANY_MOVE)


def is_of_the_game(text: str) -> bool:
    return text in CALLS or is_move(text)


def meant(text: str, moves: tuple[str, ...]) -> str:
    """The one of `moves`, which are `plain`, that the text is, or is a slip for; "" if it is only talk."""
    typed = _plain(text[:_LONGEST_MOVE])
    return typed if typed in moves else _nearest(typed, moves)


@lru_cache(maxsize=1024)
def _nearest(typed: str, moves: tuple[str, ...]) -> str:
    alike = [move for move in moves if move[:2] == typed[:2] or move[-2:] == typed[-2:]]  # comparing is slow
    return "".join(get_close_matches(typed, alike, n=1, cutoff=0.65))
