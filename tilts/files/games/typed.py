"""What the typed games share in files: lines, what each line did, and a way to find a bout in a chat log."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar

from tilts.fields.values import Words
from tilts.files.chat.terms import Message
from tilts.files.sheet_values import ListOfTwo, SheetPart, checked, one_of
from tilts.lulls import unhurried
from tilts.rules import games
from tilts.rules.games import Setup
from tilts.rules.sides import BY_LETTER, Pair
from tilts.rules.typed import JUDGE, Line, Point, Tally, TypedState, exchanges

from .shape import GameFiles, Sheet

T = TypeVar("T", bound=TypedState)

_SPEAKERS = (*BY_LETTER, JUDGE)
_Line: TypeAlias = ListOfTwo[tuple[Annotated[str, one_of(_SPEAKERS)], str]]


class Lines(SheetPart):
    lines: list[Any]


class Effect(StrEnum):
    IGNORED = "ignored"
    COUNTED = "counted"
    POINT = "point"


class Remark(NamedTuple):
    line: int  # in the file
    who: str  # "a", "b" or JUDGE
    text: str
    effect: Effect
    point: Point | None
    why: str  # the point's reason, in words
    score: Pair[int]  # after this line


class TypedFiles(GameFiles[T]):
    move_type = tuple[Literal["a", "b", "judge"], Words]
    move_is = "a speaker and their line"

    @abstractmethod
    def likely_judges(self, messages: list[Message], fighters: Pair[str], named: str) -> list[str]:
        """The likeliest is first, and "" stands for nobody."""

    def side_a(self, messages: list[Message], fighters: Pair[str]) -> str:
        return fighters[0]

    @abstractmethod
    def own_part(self, messages: list[Message], fighters: Pair[str], judge: str, start: T) -> list[Message]:
        """The messages that belong to this bout. The first of `fighters` is side a."""

    def notes(self, remarks: list[Remark]) -> Iterable[str]:
        """What may surprise whoever pasted a log."""
        return ()

    def read_play(self, setup: dict[str, Any], sheet: dict[str, Any]) -> Sheet:
        given = checked(Lines, sheet, "A score sheet").lines
        lines = [_line(line, f"{number} of 'lines'") for number, line in enumerate(given, 1)]
        return Sheet(setup, lines, games.replay(setup, lines))

    def verdict(self, state: T) -> dict[str, Any]:
        return verdict_of(state.tally)

    def story(self, sheet: Sheet, names: Pair[str], seed: int) -> Iterable[str]:
        remarks = remark_on(sheet.setup, list(enumerate(sheet.moves, 1)))
        return tell_lines(remarks, names, "The judge", sheet.state.tally)

    def is_own_move(self, move: Any) -> bool:
        return isinstance(move, list) and move[0] in _SPEAKERS

    def may_be_engaged(self, state: T) -> bool:
        return True


def _line(raw: object, place: str) -> Line:
    labels = {0: f"The speaker in entry {place}", 1: f"What is said in entry {place}"}
    return checked(_Line, raw, f"Entry {place}", labels)  # type: ignore[arg-type]


def verdict_of(tally: Tally) -> dict[str, Any]:
    return {
        "winner": None if tally.winner is None else tally.winner.letter,
        "score": list(tally.score),
        "points": [[point.side.letter, point.reason] for point in tally.points],
    }


def remark_on(setup: Setup, numbered: list[tuple[int, Line]]) -> Iterator[Remark]:
    """What each line did."""
    start = games.begin(setup)
    reasons = games.of(setup).reasons
    found = exchanges(start, (line for _, line in unhurried(numbered)))
    counted = {place for exchange in found for place in exchange.places}
    scoring = {exchange.places[-1]: exchange.point for exchange in found}
    tally = start.tally
    for place, (number, (who, text)) in enumerate(unhurried(numbered)):
        effect = Effect.COUNTED if place in counted else Effect.IGNORED
        if point := scoring.get(place):
            effect = Effect.POINT
            tally = tally.award(*point)
        yield Remark(number, who, text, effect, point, reasons[point.reason] if point else "", tally.score)


def tell_lines(remarks: Iterable[Remark], names: Pair[str], judge: str, tally: Tally) -> Iterator[str]:
    for remark in remarks:
        speaker = judge if remark.who == JUDGE else names[BY_LETTER[remark.who]]
        said = f"{remark.line:>5}  {speaker}: {remark.text}"
        yield f"{said}  (ignored)" if remark.effect is Effect.IGNORED else said
        if point := remark.point:
            a, b = remark.score
            yield f"       Point to {names[point.side]}: {remark.why}. {a}–{b}."
    a, b = tally.score
    if tally.winner is None:
        yield f"The bout is unfinished: {names[0]} {a}, {names[1]} {b}."
    else:
        yield f"{names[tally.winner]} wins, {max(a, b)}–{min(a, b)}."
