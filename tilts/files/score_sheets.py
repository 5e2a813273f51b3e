"""Score sheets: checked, turned into a setup and moves, and judged."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any

from tilts.fields.house_rules import HouseRules
from tilts.refusals import Invalid, Refusal
from tilts.rules.games import GAMES, Game

from .games import GAME_FILES, files_of
from .games.shape import Sheet
from .sheet_values import SheetPart, checked, in_lower_case, one_of, within
from .text import MEGABYTE, as_text, check_size, quoted

SHEETS_SIZE = 64 * MEGABYTE

_INDENTED = re.compile(r"\s*[\[{][ \t]*\n[ \t]")
_AFTER_INDENTED = re.compile(r"(?<=\n\})\n")


class Heading(SheetPart):
    game: Annotated[Game, one_of(tuple(Game))]
    rules: dict[str, Any] | None = None


def read_sheets(data: bytes) -> Iterator[Sheet | Refusal]:
    """Each sheet in a file, or why it is illegal. A fault of the whole file is raised."""
    check_size(data, SHEETS_SIZE, "file of score sheets")
    text = as_text(data)
    if not text.strip():
        raise Invalid("The file holds no score sheets.")
    return (raw if isinstance(raw, Refusal) else _attempt(place, raw) for place, raw in _values(text))


def read_sheet(raw: Any) -> Sheet:
    setup = read_setup(raw)
    return files_of(setup).read_play(setup, raw)


def read_setup(raw: Any) -> dict[str, Any]:
    """The game, its rules and what it needs of the knights. Defaults are left for `games.begin` to supply."""
    heading = checked(Heading, raw, "A score sheet", {"game": "The game"})
    rules = _rules(heading.game, heading.rules) if heading.rules else {}
    return {"game": heading.game, "rules": rules, **GAME_FILES[heading.game].read_knights(raw)}


def verdict(state: Any) -> dict[str, Any]:
    (files,) = (each for each in GAME_FILES.values() if isinstance(state, each.state_type))
    return files.verdict(state)


def _rules(game: Game, given: dict[str, Any]) -> dict[str, Any]:
    known = GAMES[game].rule_names
    for name, value in given.items():
        if name not in known:
            raise Invalid(f"{quoted(name)} is not a rule of the game '{game}' (known: {', '.join(known)}).")
        if value is None:
            raise Invalid(f"The rule '{name}' has no value.")
    rules = {name: in_lower_case(value) for name, value in given.items()}
    checked(HouseRules, rules, "'rules'", {name: f"The rule '{name}'" for name in rules})
    return rules


def _values(text: str) -> Iterator[tuple[str, object]]:
    """Each JSON value, or a refusal, with where it was found: the file is one document, or else a run of them."""
    whole = _parse(text, 1)
    if isinstance(whole, list) and any(isinstance(each, dict) for each in whole):
        yield from ((f"Sheet {number}", raw) for number, raw in enumerate(whole, 1))
    elif not isinstance(whole, Refusal):
        yield "Sheet 1", whole
    else:
        line = 1
        parts = _AFTER_INDENTED.split(text) if _INDENTED.match(text) else text.split("\n")
        for part in parts:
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
        with within(place):
            return read_sheet(raw)
    except Refusal as refusal:
        return refusal
