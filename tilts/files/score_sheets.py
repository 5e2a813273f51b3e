"""Score sheets: checked, turned into a setup and moves, and judged."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from tilts.refusals import Illegal, Invalid, Refusal
from tilts.rules import games
from tilts.rules.dice import FACES
from tilts.rules.games import Game
from tilts.rules.knights import PASSES, SAVES, STATS, Knight, Ploy, TiltRules, Virtue
from tilts.rules.names import tidy
from tilts.rules.sides import BY_LETTER
from tilts.rules.tilt import KEEP, SPEND, Move, Tilt
from tilts.rules.typed import JUDGE, TARGETS, Line

from .text import MEGABYTE, as_text, check_size, quoted

SHEETS_SIZE = 64 * MEGABYTE
DICE_IN_A_PASS = 500  # only tied roll-offs can make a pass long

_KNIGHT_KEYS = ("name", "body", "handling", "armour_save", "token", "virtue", "wounds", "rerolls")
_SPEAKERS = (*BY_LETTER, JUDGE)
_INDENTED = re.compile(r"\s*[\[{][ \t]*\n[ \t]")
_AFTER_INDENTED = re.compile(r"(?<=\n\})\n")


class Sheet(NamedTuple):
    setup: dict[str, Any]
    moves: list[Any]
    state: Any


def read_sheets(data: bytes) -> Iterator[Sheet | Refusal]:
    """Each sheet in a file, or why it is illegal. A fault of the whole file is raised."""
    check_size(data, SHEETS_SIZE, "file of score sheets")
    text = as_text(data)
    if not text.strip():
        raise Invalid("The file holds no score sheets.")
    return (raw if isinstance(raw, Refusal) else _attempt(place, raw) for place, raw in _values(text))


def read_sheet(raw: object) -> Sheet:
    sheet = _object(raw, "A score sheet")
    setup = read_setup(sheet)
    state = games.begin(setup)
    if not isinstance(state, Tilt):
        lines = [_line(line, number) for number, line in enumerate(_list(sheet.get("lines"), "'lines'"), 1)]
        return Sheet(setup, lines, games.replay(setup, lines))
    moves: list[Move] = []
    for number, ridden in enumerate(_list(sheet.get("passes"), "'passes'"), 1):
        with _within(f"Pass {number}"):
            state = _ride(state, _object(ridden, "A pass"), moves)
    return Sheet(setup, moves, state)


def read_setup(raw: object) -> dict[str, Any]:
    """The game, its rules and, for a tilt, its knights. Defaults are left for `games.begin` to supply."""
    sheet = _object(raw, "A score sheet")
    game = _choice(sheet.get("game"), tuple(Game), "The game")
    rules = {} if sheet.get("rules") is None else _object(sheet["rules"], "'rules'")
    _only(rules, TiltRules._fields if game == Game.TILT else ("points",), f"a rule of the game '{game}'")
    setup: dict[str, Any] = {"game": game, "rules": {name: _rule(name, value) for name, value in rules.items()}}
    if game == Game.TILT:
        for letter in BY_LETTER:
            entry = _object(sheet.get(letter), f"Knight {letter}")
            with _within(f"Knight {letter}"):
                setup[letter] = _knight(entry)
    return setup


def verdict(state: Any) -> dict[str, Any]:
    outcome = games.GAMES[Game.TILT if isinstance(state, Tilt) else Game.JOUST].result(state)
    winner, score = None if outcome.winner is None else outcome.winner.letter, list(outcome.score)
    if isinstance(state, Tilt):
        wounds = [rider.wounds for rider in state.riders]
        return {"winner": winner, "by": state.by and state.by.value, "lances": score, "wounds": wounds}
    return {"winner": winner, "score": score, "points": [[side.letter, why] for side, why in state.tally.points]}


def _values(text: str) -> Iterator[tuple[str, object]]:
    """Each JSON value, or a refusal, with where it was found: the file is one document, or else a run of them."""
    whole = _parse(text, 1)
    if isinstance(whole, list) and any(isinstance(each, dict) for each in whole):
        yield from ((f"Sheet {number}", raw) for number, raw in enumerate(whole, 1))
    elif not isinstance(whole, Refusal):
        yield "Sheet 1", whole
    else:
        line = 1
        for part in _AFTER_INDENTED.split(text) if _INDENTED.match(text) else text.split("\n"):
            if part.strip():
                # Files joined end to end keep their byte-order marks.
                yield f"Line {line}", _parse(part.removeprefix("\ufeff"), line)
            line += part.count("\n") + 1


def _parse(text: str, line: int) -> object:
    try:
        return _JSON.decode(text)
    except json.JSONDecodeError as error:
        fault = error.msg.removesuffix(" at")
        return Invalid(f"Line {line + error.lineno - 1}: This is not JSON ({fault} at column {error.colno}).")
    except RecursionError:
        return Invalid(f"Line {line}: The JSON is nested too deeply.")
    except ValueError:
        return Invalid(f"Line {line}: A number has too many digits.")
    except Invalid as refusal:
        return Invalid(f"Line {line}: {refusal}")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found: dict[str, object] = {}
    for key, value in pairs:
        if key in found:
            raise Invalid(f"The key {quoted(key)} is given twice.")
        found[key] = value
    return found


_JSON = json.JSONDecoder(object_pairs_hook=_without_repeats)


def _attempt(place: str, raw: object) -> Sheet | Refusal:
    try:
        with _within(place):
            return read_sheet(raw)
    except Refusal as refusal:
        return refusal


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise type(refusal)(f"{place}: {refusal}") from None


def _rule(name: str, value: object) -> object:
    what = f"The rule '{name}'"
    if name == "lance_breaks_on":
        return _choice(value, ("hit", "wound"), what)
    if name in ("passes", "points"):
        return _number(value, PASSES if name == "passes" else TARGETS, what)
    return _flag(value, what)


def _knight(raw: dict[str, Any]) -> dict[str, Any]:
    _only(raw, _KNIGHT_KEYS, "a key of a knight")
    entry = dict(raw)
    body, handling = (_number(raw.get(stat), STATS, f"'{stat}'") for stat in ("body", "handling"))
    if raw.get("name") is not None:
        entry["name"] = _name(raw["name"])
    if raw.get("virtue") is not None:
        entry["virtue"] = _choice(raw["virtue"], tuple(Virtue), "The virtue")
    knight = Knight(body, handling, virtue=Virtue(entry["virtue"]) if entry.get("virtue") else None)
    rerolls = knight.favour_rerolls if _flag(raw.get("token", False), "'token'") else 0
    for key, allowed in (("armour_save", SAVES), ("wounds", range(1, body + 1))):
        if key in raw:
            _number(raw[key], allowed, f"'{key}'")
    _number(raw.get("rerolls", 0), range(rerolls + 1), "'rerolls'" if rerolls else "Without a token, 'rerolls'")
    return entry


def _name(value: object) -> str:
    if not isinstance(value, str):
        raise _expected("'name'", "text", value)
    try:
        return tidy(value)
    except ValueError as error:
        raise Invalid(f"'name': {error}") from None


def _ride(tilt: Tilt, ridden: dict[str, Any], moves: list[Move]) -> Tilt:
    """Plays one pass and adds it to `moves`. A sheet does not record a re-roll declined, but the log does."""

    def play(move: Move) -> None:
        nonlocal tilt
        tilt = tilt.play(move)
        moves.append(move)

    a, b = (_choice(ploy, tuple(Ploy), "A ploy") for ploy in _pair(ridden.get("ploys"), "'ploys'", "a's and b's"))
    dice = _list(ridden.get("dice", []), "'dice'")
    if len(dice) > DICE_IN_A_PASS:
        raise Invalid(f"A pass may hold {DICE_IN_A_PASS} dice at most.")
    play((a, b))
    for place, die in enumerate(dice, 1):
        if isinstance(die, str) and die.strip().lower() == SPEND:
            if tilt.offer is None:
                raise Illegal(f"The token at place {place} in 'dice' follows no die that its bearer can re-roll.")
            play(SPEND)
            continue
        face = _number(die, FACES, "A die")
        if tilt.offer is not None:
            play(KEEP)
        if tilt.die is None:
            raise Illegal(f"The dice from place {place} on are left over: the pass has ended.")
        play(face)
    if tilt.offer is not None:
        play(KEEP)
    if tilt.die is not None:
        purpose = "roll-off" if tilt.die.is_roll_off else tilt.die.purpose
        raise Illegal(f"Knight {tilt.die.side.letter}'s {purpose} die is missing.")
    return tilt


def _line(raw: object, number: int) -> Line:
    what = f"entry {number} of 'lines'"
    who, text = _pair(raw, what.capitalize(), "who and text")
    if not isinstance(text, str):
        raise _expected(f"What is said in {what}", "text", text)
    return _choice(who, _SPEAKERS, f"The speaker in {what}"), text


def _object(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise _expected(what, "a JSON object", value)
    return value


def _list(value: object, what: str) -> list[object]:
    if not isinstance(value, list):
        raise _expected(what, "a list", value)
    return value


def _pair(value: object, what: str, of: str) -> tuple[object, object]:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise _expected(what, f"a list of two ({of})", value)
    return value[0], value[1]


def _number(value: object, allowed: range, what: str) -> int:
    if type(value) is not int or value not in allowed:
        span = f"a whole number from {allowed[0]} to {allowed[-1]}"
        raise _expected(what, span if len(allowed) > 1 else str(allowed[0]), value)
    return value


def _flag(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise _expected(what, "true or false", value)
    return value


def _choice(value: object, allowed: Collection[str], what: str) -> str:
    if not isinstance(value, str) or (word := value.strip().lower()) not in allowed:
        raise _expected(what, f"one of {', '.join(allowed)}", value)
    return word


def _only(raw: dict[str, Any], allowed: Collection[str], what: str) -> None:
    for key in raw:
        if key not in allowed:
            raise Invalid(f"{quoted(key)} is not {what} (known: {', '.join(allowed)}).")


def _expected(what: str, wanted: str, value: object) -> Invalid:
    if value is None:
        return Invalid(f"{what} is missing; it must be {wanted}.")
    if isinstance(value, str):
        shown = f"the text {quoted(value)}"
    elif isinstance(value, list | dict):
        shown = f"a list of {len(value)}" if isinstance(value, list) else "an object"
    else:
        shown = "so large a number" if isinstance(value, int) and abs(value) > 10**12 else json.dumps(value)
    return Invalid(f"{what} must be {wanted}, not {shown}.")
