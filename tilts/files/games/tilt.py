"""The tilt in files: two knights' stats, then the ploys and dice of each pass."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PlainValidator

from tilts.fields.values import Flag, Save, Stat, Values
from tilts.files.sheet_values import ListOfTwo, SheetPart, checked, expected, in_lower_case, one_of, within
from tilts.refusals import Illegal, Invalid
from tilts.rules import games
from tilts.rules.dice import FACES
from tilts.rules.knights import PLATE, Knight, Ploy, Virtue
from tilts.rules.names import tidy
from tilts.rules.sides import BY_LETTER, Pair
from tilts.rules.tilt import KEEP, SPEND, Move, Tilt
from tilts.voice.games.tilt import tell_tilt

from .shape import GameFiles, Sheet

DICE_IN_A_PASS = 500  # only tied roll-offs can make a pass long


def _die_or_token(value: object) -> object:
    if type(value) is int and value in FACES:
        return value
    if in_lower_case(value) == SPEND:
        return SPEND
    raise ValueError(f"must be a whole number from {FACES[0]} to {FACES[-1]}")


_Ploy = Annotated[Ploy, one_of(tuple(Ploy))]


class SheetKnight(Values):
    name: Annotated[str, AfterValidator(tidy)] | None = None  # not a `Name`: it may have a house after it
    body: Stat
    handling: Stat
    armour_save: Save = PLATE
    token: Flag = False
    virtue: Annotated[str, one_of(tuple(Virtue))] | None = None
    wounds: int = 1  # only what a sheet gives is kept, so the rules supply the real defaults of these two
    rerolls: int = 0


class Passes(SheetPart):
    passes: list[Any]


class Pass(SheetPart):
    ploys: ListOfTwo[tuple[_Ploy, _Ploy]]
    dice: list[Annotated[Move, PlainValidator(_die_or_token)]] = Field(default_factory=list, fail_fast=True)


class TiltFiles(GameFiles[Tilt]):
    state_type = Tilt
    move_type = Annotated[int, Field(ge=FACES[0], le=FACES[-1])] | Literal["token", "keep"] | tuple[Ploy, Ploy]
    move_is = "a die, two ploys, 'token', 'keep'"
    won_by = ("unhorsed", "wounds", "lances", "roll_off")

    def read_knights(self, sheet: dict[str, Any]) -> dict[str, Any]:
        return {letter: _knight(sheet.get(letter), f"Knight {letter}") for letter in BY_LETTER}

    def read_play(self, setup: dict[str, Any], sheet: dict[str, Any]) -> Sheet:
        tilt = games.begin(setup)
        moves: list[Move] = []
        for number, ridden in enumerate(checked(Passes, sheet, "A score sheet").passes, 1):
            with within(f"Pass {number}"):
                tilt = _ride(tilt, checked(Pass, ridden, "A pass"), moves)
        return Sheet(setup, moves, tilt)

    def verdict(self, state: Tilt) -> dict[str, Any]:
        return {
            "winner": None if state.winner is None else state.winner.letter,
            "by": state.by and state.by.value,
            "lances": list(state.score),
            "wounds": [rider.wounds for rider in state.riders],
        }

    def story(self, sheet: Sheet, names: Pair[str], seed: int) -> Iterable[str]:
        return tell_tilt(sheet.state, names, seed)

    def is_own_move(self, move: Any) -> bool:
        return not isinstance(move, list) or move[0] in tuple(Ploy)

    def has_too_many(self, moves: Sequence[Any]) -> bool:
        return len(moves) > DICE_IN_A_PASS

    def sealed_rounds(self, state: Tilt) -> int:
        return len(state.passes)


def _knight(raw: object, place: str) -> dict[str, Any]:
    if raw is None:
        raise Invalid(f"{place} is missing.")
    if not isinstance(raw, dict):
        raise expected(place, "a JSON object", raw)
    with within(place):
        given = checked(SheetKnight, raw, "A knight")
        knight = Knight(given.body, given.handling, virtue=Virtue(given.virtue) if given.virtue else None)
        if not 1 <= given.wounds <= given.body:
            raise expected("'wounds'", f"a whole number from 1 to {given.body}", given.wounds)
        if given.rerolls and not given.token:
            raise expected("Without a token, 'rerolls'", "0", given.rerolls)
        if not 0 <= given.rerolls <= knight.favour_rerolls:
            raise expected("'rerolls'", f"a whole number from 0 to {knight.favour_rerolls}", given.rerolls)
    return {key: getattr(given, key) for key in raw}


def _ride(tilt: Tilt, ridden: Pass, moves: list[Move]) -> Tilt:
    """Plays one pass and adds it to `moves`. A sheet does not record a re-roll declined, but the log does."""

    def play(move: Move) -> None:
        nonlocal tilt
        tilt = tilt.play(move)
        moves.append(move)

    if len(ridden.dice) > DICE_IN_A_PASS:
        raise Invalid(f"A pass may hold {DICE_IN_A_PASS} dice at most.")
    play(ridden.ploys)
    for place, die in enumerate(ridden.dice, 1):
        if die == SPEND:
            if tilt.offer is None:
                raise Illegal(f"The token at place {place} in 'dice' follows no die that its bearer can re-roll.")
            play(SPEND)
            continue
        if tilt.offer is not None:
            play(KEEP)
        if tilt.die is None:
            raise Illegal(f"The dice from place {place} on are left over: the pass has ended.")
        play(die)
    if tilt.offer is not None:
        play(KEEP)
    if tilt.die is not None:
        purpose = "roll-off" if tilt.die.is_roll_off else tilt.die.purpose
        raise Illegal(f"Knight {tilt.die.side.letter}'s {purpose} die is missing.")
    return tilt
