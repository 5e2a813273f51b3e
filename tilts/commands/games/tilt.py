"""Riding a tilt: ploys, re-rolls, and the dice that wait for the herald."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from tilts.access.actors import Role
from tilts.commands import bouts
from tilts.commands.act import Act
from tilts.commands.bouts import Step
from tilts.commands.catalogue import command
from tilts.commands.timers import Wanted
from tilts.fields.values import Between, Count, Flag, Id, Values
from tilts.models import Bout
from tilts.models.bout import Timer, blanks, replaced
from tilts.models.happenings import Happening, SetPhrase, What
from tilts.refusals import Illegal, Invalid, Stale
from tilts.rules import squire
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import KEEP, SPEND, Tilt

from .referee import Referee, clocked_sides, computer_sides


class Choice(Values):
    number: Count = Field(alias="pass", description="The open pass, so that a late ploy is refused.")
    ploy: Ploy


class Whisper(Choice):
    jouster: Id


class Reroll(Step):
    spend: Flag


class Beat(Step):
    face: Annotated[int, Between(1, 6)] | None = Field(None, description="With table dice, what was rolled.")


def _tilt(bout: Bout) -> Tilt:
    bouts.require_live(bout)
    if not isinstance(bout.position, Tilt):
        raise Illegal("That bout is not a tilt.")
    return bout.position


def seal(bout: Bout, side: Side, ploy: Ploy, number: int, hand: str = "") -> None:
    tilt = _tilt(bout)
    if number != tilt.number:
        raise Stale(f"That ploy was for pass {number}, but this is pass {tilt.number}.", field="pass")
    if tilt.mid_pass or all(bout.sealed):
        raise Stale("Both ploys are in, so neither can be changed.")
    if ploy not in tilt.ploys_open(side):
        raise Illegal("Crest can be used only once in a tilt.", field="ploy")
    bout.sealed = replaced(bout.sealed, side, ploy.value)
    hands = [*bout.hands, blanks()][:number]
    bout.hands = [*hands[:-1], replaced(hands[-1], side, hand)]


def _reveal(act: Act, bout: Bout) -> None:
    bouts.play(act, bout, bout.sealed)
    bout.sealed = blanks()


def _roll(act: Act, bout: Bout) -> None:
    bouts.play(act, bout, act.chance.randint(1, 6))


class TiltReferee(Referee):
    def play_on(self, act: Act, bout: Bout) -> None:
        night = act.night
        at_once = night.options.pace == "at_once"
        while True:
            tilt: Tilt = bout.position
            if tilt.offer and not night.rerolls_left(night.rider(bout, tilt.offer.die.side)):
                bouts.play(act, bout, KEEP)  # since this bout began, the token was voided or spent in another
            elif tilt.die and at_once and night.options.dice == "server":
                _roll(act, bout)
            elif all(bout.sealed) and at_once:
                _reveal(act, bout)
            else:
                return

    def timers(self, act: Act, bout: Bout) -> Iterator[Wanted]:
        tilt: Tilt = bout.position
        options = act.night.options
        moment = f"{tilt.number}/{len(tilt.passes[-1].rolls) if tilt.mid_pass else ''}"
        if tilt.offer:
            awaited = [tilt.offer.die.side]
            clock = Wanted(Timer.OFFER, moment, options.reroll_seconds)
        else:
            awaited = [] if tilt.mid_pass else [side for side in SIDES if not bout.sealed[side]]
            clock = Wanted(Timer.TURN, f"{moment}/{options.ploy_seconds}", options.ploy_seconds)
        for side in computer_sides(act, bout):
            if side in awaited:
                yield Wanted(side.letter, moment, squire.ploy_delay(act.chance))
        if any(side in awaited for side in clocked_sides(act, bout)):
            yield clock

    def time_out(self, act: Act, bout: Bout, timer: str) -> None:
        if timer == Timer.OFFER:
            bouts.play(act, bout, KEEP)
            return
        for side in clocked_sides(act, bout):
            if not bout.sealed[side]:
                seal(bout, side, Ploy.SHIELD, bout.position.number, "clock")

    def move_for_computer(self, act: Act, bout: Bout, side: Side) -> None:
        tilt: Tilt = bout.position
        if tilt.offer:
            bouts.play(act, bout, SPEND)
        else:
            seal(bout, side, squire.choose_ploy(tilt, side, act.chance), tilt.number)

    def take_favour(self, act: Act, bout: Bout, side: Side) -> None:
        """Its sheet reads as if the token had been there, and kept, from the first pass."""
        if bout.position.riders[side].rerolls:
            return
        rerolls = act.night.rerolls_left(act.night.rider(bout, side))
        ridden = bout.moves
        bout.moves = []
        favoured = {**bout.setup[side.letter], "token": True, "rerolls": rerolls}
        act.log(bout, "reset", why=SetPhrase.FAVOUR_TAKEN)
        bouts.begin(act, bout, {**bout.setup, side.letter: favoured})
        for move in ridden:
            bout.play(move)
            offer = bout.position.offer
            if offer and offer.die.side is side:
                bout.play(KEEP)
        if bout.moves:
            act.log(bout, "moves", moves=list(bout.moves))


@command(Role.JOUSTER, is_move=True)
def ploy(act: Act, bout: Bout, params: Choice) -> None:
    """Seals a ploy, or replaces one's own until the other is in."""
    seal(bout, bouts.own_side(act, bout), params.ploy, params.number)


def _rides(act: Act, bout: Bout, side: Side) -> bool:
    knight = act.night.rider(bout, side)
    return knight == act.party.jouster or knight.staff in act.party.posts


@command(Role.STAFF, is_move=True)
def whisper(act: Act, bout: Bout, params: Whisper) -> None:
    """Seals a ploy for a knight who gave it to the herald."""
    side = bouts.side_named(bout, params.jouster, "jouster")
    tilt = _tilt(bout)
    if bout.sealed[side] and not bout.hands[tilt.number - 1][side]:
        raise Illegal(f"{act.night.rider(bout, side).name} has already sealed a ploy.")
    if _rides(act, bout, side.other) and not _rides(act, bout, side) and not bout.sealed[side.other]:
        raise Illegal("You are riding in this tilt: seal your own ploy before you enter your opponent's.")
    seal(bout, side, params.ploy, params.number, "herald")


@command(Role.JOUSTER | Role.STAFF, is_move=True)
def reroll(act: Act, bout: Bout, params: Reroll) -> None:
    """Answers the offer of a favour's re-roll. Staff may answer for a knight who has no phone."""
    offer = _tilt(bout).offer
    bouts.require_step(bout, params.step)
    if offer is None:
        raise Stale("No re-roll is on offer now.")
    knight = act.night.rider(bout, offer.die.side)
    if knight != act.party.jouster:
        act.party.require(Role.STAFF)
        if not knight.phoneless:
            raise Illegal(f"That is for {knight.name} to answer, on their own phone.")
        if params.spend:
            act.announce(Happening(What.FAVOUR_SPENT_FOR_THEM, (knight.id,)))
    bouts.play(act, bout, SPEND if params.spend else KEEP)


@command(Role.STAFF, is_move=True)
def advance(act: Act, bout: Bout, params: Beat) -> None:
    """At the herald's pace, reveals the ploys or rolls the next die. With table dice, takes the next die's face."""
    tilt = _tilt(bout)
    table = act.night.options.dice == "table"
    bouts.require_step(bout, params.step)
    if params.face and not (table and tilt.die):
        raise Illegal("No table die is asked for now.", field="face")
    if all(bout.sealed):
        _reveal(act, bout)
    elif tilt.die is None:
        raise Stale("The tilt is waiting for a knight, not for the herald.")
    elif not table:
        _roll(act, bout)
    elif params.face:
        bouts.play(act, bout, params.face)
    else:
        raise Invalid("Say what the die showed, from 1 to 6.", field="face")
