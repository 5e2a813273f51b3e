"""Riding a tilt: ploys, re-rolls, and the dice that wait for the herald."""

from typing import Annotated

from pydantic import Field

from tilts.access.actors import Role
from tilts.models import Bout
from tilts.models.bout import blanks, replaced
from tilts.models.happenings import Happening, What
from tilts.models.values import Between, Count, Flag, Id, Values
from tilts.refusals import Illegal, Invalid, Stale
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side
from tilts.rules.tilt import KEEP, SPEND, Tilt

from . import bouts
from .act import Act
from .catalogue import command
from .progress import move_on


class Choice(Values):
    number: Count = Field(alias="pass", description="The open pass, so that a late ploy is refused.")
    ploy: Ploy


class Whisper(Choice):
    jouster: Id


class Step(Values):
    step: Count | None = Field(None, description="The bout's `step`, to do nothing if it has moved on.")


class Reroll(Step):
    spend: Flag


class Beat(Step):
    face: Annotated[int, Between(1, 6)] | None = Field(None, description="With table dice, what was rolled.")


def _tilt(bout: Bout) -> Tilt:
    bouts.require_live(bout)
    if not isinstance(bout.position, Tilt):
        raise Illegal("That bout is a typed game, not a tilt.")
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


@command(Role.JOUSTER)
def ploy(act: Act, bout: Bout, order: Choice) -> None:
    """Seals a ploy, or replaces one's own until the other is in."""
    side = bouts.own_side(act, bout)
    assert side is not None
    seal(bout, side, order.ploy, order.number)
    move_on(act, bout)


def _rides(act: Act, bout: Bout, side: Side) -> bool:
    return bouts.own_side(act, bout) is side or act.night.rider(bout, side).staff in act.party.posts


@command(Role.STAFF)
def whisper(act: Act, bout: Bout, order: Whisper) -> None:
    """Seals a ploy for a knight who gave it to the herald."""
    side, tilt = bouts.side_named(bout, order.jouster, "jouster"), _tilt(bout)
    if bout.sealed[side] and not bout.hands[tilt.number - 1][side]:
        raise Illegal(f"{act.night.rider(bout, side).name} has already sealed a ploy.")
    if _rides(act, bout, side.other) and not _rides(act, bout, side) and not bout.sealed[side.other]:
        raise Illegal("You are riding in this tilt: seal your own ploy before you enter your opponent's.")
    seal(bout, side, order.ploy, order.number, "herald")
    move_on(act, bout)


@command(Role.JOUSTER | Role.STAFF)
def reroll(act: Act, bout: Bout, order: Reroll) -> None:
    """Answers the offer of a favour's re-roll. Staff may answer for a knight who has no phone."""
    offer = _tilt(bout).offer
    bouts.require_step(bout, order.step)
    if offer is None:
        raise Stale("No re-roll is on offer now.")
    knight = act.night.rider(bout, offer.die.side)
    if bouts.own_side(act, bout) is not offer.die.side:
        act.party.require(Role.STAFF)
        if not knight.phoneless:
            raise Illegal(f"That is for {knight.name} to answer, on their own phone.")
        if order.spend:
            act.announce(Happening(What.FAVOUR_SPENT_FOR_THEM, (knight.id,)))
    bouts.play(act, bout, SPEND if order.spend else KEEP)
    move_on(act, bout)


@command(Role.STAFF)
def advance(act: Act, bout: Bout, order: Beat) -> None:
    """At the herald's pace, reveals the ploys or rolls the next die. With table dice, takes the next die's face."""
    tilt, table = _tilt(bout), act.night.options.dice == "table"
    bouts.require_step(bout, order.step)
    if order.face and not (table and tilt.die):
        raise Illegal("No table die is asked for now.", field="face")
    if all(bout.sealed):
        bouts.reveal(act, bout)
    elif tilt.die is None:
        raise Stale("The tilt is waiting for a knight, not for the herald.")
    elif not table:
        bouts.roll(act, bout)
    elif order.face:
        bouts.play(act, bout, order.face)
    else:
        raise Invalid("Say what the die showed, from 1 to 6.", field="face")
    move_on(act, bout)
