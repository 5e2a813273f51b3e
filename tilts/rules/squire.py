"""The computer squire: a sparring partner about as good as a fair typist. It sees only what the crowd sees."""

from random import Random

from . import joust, swordplay
from .joust import Joust
from .knights import Ploy
from .sides import Side
from .swordplay import Swordplay
from .tilt import Tilt

# Seconds, before each move is stretched or shortened by chance.
_PONDER = 2.0
_REACT = 0.5
_RECALL = 0.5  # finding the line, in swordplay
_KEY = 0.26  # about 45 words a minute
_KEY_BY_HEART = 0.1  # the opening of swordplay, which is no contest
_TAP_WORD = 0.75
_TAP_LINE = 1.9
_UNEVENNESS = 0.2

# How often a line goes wrong.
_TYPO = 0.03
_RASH = 0.22  # an attack when a defence was wanted
_FORGETFUL = 0.1  # free to repeat a move a third time, or to advance into an attack
_MUDDLED = 0.03  # the answer to some other attack

_SHORT_OF_TIME = 10  # blows into a round of swordplay, after which only brief lines will do
_BRIEF = 3


def choose_ploy(tilt: Tilt, side: Side, chance: Random) -> Ploy:
    """Guards a lead, chases a deficit, and goes for the helm of a knight who is ready to fall."""
    own, other = tilt.riders[side], tilt.riders[side.other]
    lead, last = own.lances - other.lances, tilt.number >= tilt.rules.passes
    weights = {
        Ploy.SHIELD: 4 if own.wounds == 1 or not own.recovery else 2,
        Ploy.HELM: 6 if other.wounds == 1 or not other.recovery else 3,
        Ploy.CREST: 1 if lead > 0 else 8 if last and lead < 0 else 2,
        Ploy.SWIPE: 4,
        Ploy.DODGE: (10 if last else 2) if lead > 0 else 0 if last else 0.5,
    }
    ploys = tilt.ploys_open(side)
    return chance.choices(ploys, [weights[ploy] for ploy in ploys])[0]


def ploy_delay(chance: Random) -> float:
    return _uneven(_PONDER, chance)


def joust_delay(chance: Random, *, tapping: bool) -> float:
    keying = _TAP_WORD if tapping else _KEY * len(chance.choice(joust.WORDS))
    return _uneven(_REACT + keying, chance)


def swordplay_delay(state: Swordplay, chance: Random, *, tapping: bool) -> float:
    """It may overrun the clock."""
    key = _KEY_BY_HEART if state.opening else _KEY
    keying = _TAP_LINE if tapping else _RECALL + key * len(chance.choice(_in_mind(state)))
    return _uneven(_REACT + keying, chance)


def _uneven(seconds: float, chance: Random) -> float:
    return seconds * chance.lognormvariate(0, _UNEVENNESS)


def joust_line(state: Joust, side: Side, chance: Random, *, tapping: bool) -> str:
    riders = state.riders or (joust.Rider(), joust.Rider())
    own, other = riders[side], riders[side.other]
    words: tuple[str, ...] = joust.STANCES
    if own.stance:
        words = joust.DEFENCES if other.unanswered and chance.random() >= _RASH else joust.ATTACKS
    safe = [word for word in words if not joust.fault(word, own, other)]
    word = chance.choice(safe if safe and chance.random() >= _FORGETFUL else words)
    return word if tapping else _as_typed(word, chance)


def _in_mind(state: Swordplay) -> tuple[str, ...]:
    if state.spoken < 2 * len(swordplay.OPENING) + _SHORT_OF_TIME:
        return state.right_lines
    return tuple(sorted(state.right_lines, key=len)[: 1 if state.attack else _BRIEF])


def swordplay_line(state: Swordplay, chance: Random, *, tapping: bool) -> str:
    muddled = state.attack is not None and chance.random() < _MUDDLED
    line = chance.choice(swordplay.REPLIES if muddled else _in_mind(state))
    return line if tapping or state.opening else _as_typed(line, chance)


def _as_typed(line: str, chance: Random) -> str:
    """Now and then, with two neighbouring keys struck in the wrong order."""
    if chance.random() >= _TYPO:
        return line
    at = chance.randrange(len(line) - 1)
    return line[:at] + line[at + 1] + line[at] + line[at + 2 :]
