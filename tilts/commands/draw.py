"""From the Pageant to the Tilt: sign-ups, the parade, the draw, and ties for first."""

from typing import Literal

from pydantic import Field

from tilts.access.actors import Role
from tilts.models import Kind, Phase, Status
from tilts.models.options import FIELD_LIMIT
from tilts.models.values import Flag, Id, Values
from tilts.refusals import Illegal, Invalid, Stale
from tilts.rules.games import Game

from .act import Act
from .admission import fill_places
from .catalogue import command
from .corrections import Correction, conclude
from .progress import settle, strike_out


class SignUps(Values):
    open: Flag


class Presentation(Values):
    jouster: Id = Field("", description="Who is presented now; empty to end the parade.")


class Seeding(Values):
    seeding: Literal["random", "entry", "hand"] = "random"
    order: list[Id] = Field([], max_length=FIELD_LIMIT, description="For `hand`: every knight's id, top seed first.")


class TieBreak(Values):
    by: Literal["ride_off", "lots"]


@command(Role.HOST)
def signups(act: Act, order: SignUps) -> None:
    """Opens or closes sign-ups. After the draw, those who sign up join the reserves."""
    act.tourney.signups_open = order.open


@command(Role.STAFF)
def parade(act: Act, order: Presentation) -> None:
    """Presents one knight to the crowd."""
    if act.tourney.phase != Phase.PAGEANT:
        raise Stale("The Pageant is over.")
    if order.jouster and order.jouster not in {jouster.id for jouster in act.night.having(Status.ENTERED)}:
        raise Illegal("That knight is not in the field.", field="jouster")
    act.tourney.presenting_id = order.jouster or None


def _field(act: Act) -> list[str]:
    night = act.night
    field = night.drawn_now()
    chosen = {jouster.id for jouster in field}
    for jouster in night.having(Status.ENTERED, Status.RESERVE):
        act.edit(jouster).status = Status.ENTERED if jouster.id in chosen else Status.RESERVE
    if len(field) < 2:
        raise Illegal(f"A draw needs at least two knights{' who have checked in' * night.options.check_in}.")
    if night.options.game is Game.TILT and (bare := [j.name for j in field if night.knight(j) is None]):
        raise Illegal(f"The tilt needs Body and Handling, and these have none: {', '.join(bare)}.")
    return [jouster.id for jouster in field]


@command(Role.HOST)
def start(act: Act, order: Seeding) -> None:
    """Ends the Pageant and draws the bouts."""
    tourney = act.tourney
    if tourney.phase != Phase.PAGEANT:
        raise Stale("The draw has already been made.")
    seats = _field(act)
    if order.seeding == "random":
        act.chance.shuffle(seats)
    elif order.seeding == "hand":
        if sorted(order.order) != sorted(seats):
            raise Invalid("The order must name every knight in the field once. Has the field changed?", field="order")
        seats = order.order
    tourney.seats, tourney.phase, tourney.signups_open, tourney.presenting_id = seats, Phase.TILT, False, None
    settle(act)


@command(Role.HOST)
def undraw(act: Act, order: Correction) -> None:
    """Throws the draw away and goes back to the Pageant."""
    tourney = act.tourney
    if tourney.phase == Phase.PAGEANT or tourney.kind != Kind.TOURNEY:
        raise Stale("There is no draw to take back.")
    for bout in list(act.night.bouts.values()):
        strike_out(act, bout)
    tourney.phase, tourney.seats, tourney.tie_breaks = Phase.PAGEANT, [], []
    tourney.champion_id, tourney.runner_up_id, tourney.virtue, tourney.runner_up_fights = None, None, "", False
    fill_places(act)
    conclude(act, order, "The draw was taken back.", warn="The draw is thrown away.")


@command(Role.HOST)
def break_tie(act: Act, order: TieBreak) -> None:
    """Settles a tie for first by a ride-off or by drawing lots."""
    tied = list(act.night.plan().tied) if act.tourney.phase == Phase.TILT else []
    if not tied:
        raise Stale("There is no tie to break.")
    present = [seat for seat in tied if not act.night.jousters[act.tourney.seats[seat]].gone]
    lot = act.chance.choice(present or tied) if order.by == "lots" else None
    act.tourney.tie_breaks = [*act.tourney.tie_breaks, [tied, lot]]
    names = {seat: act.night.label(act.tourney.seats[seat]) for seat in tied}
    outcome = "They ride off for it." if lot is None else f"Lots were drawn, and fell to {names[lot]}."
    act.announce(f"Level for first: {', '.join(names.values())}. {outcome}")
    settle(act)
