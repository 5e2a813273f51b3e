"""From the Pageant to the Tilt: sign-ups, the parade, the draw, and ties for first."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.values import Id, Values
from tilts.models import Kind, Phase, Status, Tourney
from tilts.models.happenings import Happening, What
from tilts.models.night import as_draw
from tilts.refusals import Illegal, Invalid, Stale
from tilts.rules import draws
from tilts.rules.draws.terms import FIELD_LIMIT

from . import seasons
from .act import Act
from .admission import Opening, share_places
from .catalogue import command
from .corrections import Correction, finish_correction
from .progress import strike_out, sync_draw
from .registry import budget_rule, keeps_to_budget


class Presentation(Values):
    jouster: Id = Field("", description="Who is presented now; empty to end the parade.")


class Seeding(Values):
    seeding: Literal["random", "entry", "hand", "season"] = "random"
    order: list[Id] = Field([], max_length=FIELD_LIMIT, description="For `hand`: every knight's id, top seed first.")


class TieBreak(Values):
    by: Literal["ride_off", "lots"]


@command(Role.HOST)
def signups(act: Act, params: Opening) -> None:
    """Opens or closes sign-ups. After the draw, those who sign up join the reserves."""
    act.tourney.signups_open = params.open


@command(Role.STAFF)
def parade(act: Act, params: Presentation) -> None:
    """Presents one knight to the crowd."""
    if act.tourney.phase != Phase.PAGEANT:
        raise Stale("The Pageant is over.")
    if params.jouster and params.jouster not in {jouster.id for jouster in act.night.having(Status.ENTERED)}:
        raise Illegal("That knight is not in the field.", field="jouster")
    act.tourney.presenting_id = params.jouster or None


def _give_places(act: Act, jouster_ids: Collection[str]) -> None:
    """To these, making reserves of the rest."""
    for jouster in act.night.having(Status.ENTERED, Status.RESERVE):
        act.edit(jouster).status = Status.ENTERED if jouster.id in jouster_ids else Status.RESERVE


def _field(act: Act) -> list[str]:
    night = act.night
    field = night.drawn_now()
    _give_places(act, {jouster.id for jouster in field})
    if len(field) < 2:
        who = "knights who have checked in" if night.options.check_in else "knights"
        raise Illegal(f"A draw needs at least two {who}.")
    bare = [jouster.name for jouster in field if night.knight(jouster) is None]
    if night.game.needs_stats and bare:
        raise Illegal(f"The tilt needs Body and Handling, and these have none: {', '.join(bare)}.")
    over_budget = [jouster.name for jouster in field if not keeps_to_budget(night, jouster)]
    if over_budget:
        raise Illegal(f"{budget_rule(night)} Edit these entries: {', '.join(over_budget)}.")
    seats = [jouster.id for jouster in field]
    objection = draws.objection(as_draw.before_any_bout(night, seats, night.options.format))
    if objection:
        raise Illegal(objection, field="format")
    return seats


@command(Role.HOST)
def start(act: Act, params: Seeding) -> None:
    """Ends the Pageant and draws the bouts."""
    tourney = act.tourney
    if tourney.phase != Phase.PAGEANT:
        raise Stale("The draw has already been made.")
    tourney.field_before_draw = [jouster.id for jouster in act.night.having(Status.ENTERED)]
    seats = _field(act)
    if params.seeding == "random":
        act.chance.shuffle(seats)
    elif params.seeding == "season":
        act.chance.shuffle(seats)
        seats = seasons.seeded(act, seats)
    elif params.seeding == "hand":
        if sorted(params.order) != sorted(seats):
            raise Invalid("The order must name every knight in the field once. Has the field changed?", field="order")
        seats = params.order
        tourney.hand_seeding = seats
    tourney.seats = seats
    tourney.phase = Phase.TILT
    tourney.signups_open = False
    tourney.presenting_id = None
    sync_draw(act)


@command(Role.HOST)
def undraw(act: Act, params: Correction) -> None:
    """Throws the draw away and goes back to the Pageant."""
    tourney = act.tourney
    if not tourney.is_drawn or tourney.kind != Kind.TOURNEY:
        raise Stale("There is no draw to take back.")
    for bout in list(act.night.bouts.values()):
        strike_out(act, bout)
    tourney.phase = Phase.PAGEANT
    tourney.seats = []
    tourney.tie_breaks = []
    _forget_honours(tourney)
    if tourney.field_before_draw:  # the draw gave the places of those who had not checked in to others
        _give_places(act, set(tourney.field_before_draw))
    share_places(act)
    finish_correction(act, params, Happening(What.DRAW_TAKEN_BACK), warn="The draw is thrown away.")


def _forget_honours(tourney: Tourney) -> None:
    tourney.champion_id = tourney.runner_up_id = None
    tourney.runner_up_fights = tourney.melee_waived = False
    tourney.virtue = tourney.ending = ""
    tourney.places = []


@command(Role.HOST)
def break_tie(act: Act, params: TieBreak) -> None:
    """Settles a tie for first, or across a pool's cut, by a ride-off or by drawing lots."""
    tied = set(act.night.tied())
    if not tied:
        raise Stale("There is no tie to break.")
    _settle_tie(act, params.by)
    # With two places at stake, lots are drawn again among the rest.
    while params.by == "lots" and act.night.tied() and tied.issuperset(act.night.tied()):
        _settle_tie(act, params.by)


def _settle_tie(act: Act, by: str) -> None:
    plan = act.night.plan()
    level = tuple(act.night.tied())
    lot = act.chance.choice(plan.tied) if by == "lots" else None
    act.tourney.tie_breaks = [*act.tourney.tie_breaks, [list(plan.tied), lot]]
    if lot is None:
        act.announce(Happening(What.POOL_RIDE_OFF if plan.unlisted else What.RIDE_OFF, level))
    else:
        what = What.POOL_LOTS_DRAWN if plan.unlisted else What.LOTS_DRAWN
        act.announce(Happening(what, (*level, act.tourney.seats[lot])))
    sync_draw(act)
