"""Who is in the field: approval, check-in, reserves, and those who leave."""

from tilts.access.actors import Role
from tilts.models import Bout, BoutState, By, Jouster, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.night import Night
from tilts.models.values import Flag, Id, Values
from tilts.refusals import Illegal, Stale
from tilts.rules import draws

from . import bouts, naming
from .act import Act
from .catalogue import command
from .corrections import Correction, Reason, conclude
from .favours import hand_back
from .progress import pair_afresh, settle
from .registry import has_room


class Presence(Values):
    present: Flag = True


class Replacement(Correction):
    reserve: Id


def fill_places(act: Act) -> None:
    """Before the draw, a free place goes to the reserve who has waited longest."""
    for reserve in act.night.having(Status.RESERVE) if act.tourney.phase == Phase.PAGEANT else ():
        if not has_room(act):
            return
        act.edit(reserve).status = Status.ENTERED


def _let_in(act: Act, jouster: Jouster) -> None:
    entered = act.tourney.phase == Phase.PAGEANT and has_room(act)
    jouster.status = Status.ENTERED if entered or jouster.id in act.tourney.seats else Status.RESERVE


@command(Role.HOST)
def approve(act: Act, jouster: Jouster) -> None:
    """Accepts a sign-up."""
    if jouster.status != Status.PENDING:
        raise Stale(f"{jouster.name} is not waiting for approval.")
    _let_in(act, jouster)


@command(Role.HOST)
def approve_all(act: Act) -> None:
    """Accepts every sign-up that is waiting."""
    for jouster in act.night.having(Status.PENDING):
        _let_in(act, act.edit(jouster))


@command(Role.JOUSTER | Role.STAFF)
def check_in(act: Act, jouster: Jouster, order: Presence) -> None:
    """Marks a knight as here tonight."""
    jouster.checked_in = order.present


@command(Role.HOST)
def remove(act: Act, jouster: Jouster) -> None:
    """Deletes an entry that is not in the draw."""
    night = act.night
    if jouster.id in act.tourney.seats or any(jouster.id in bout.knights for bout in night.bouts.values()):
        raise Illegal(f"{jouster.name} is in the draw. Rename, withdraw or disqualify them instead.")
    hand_back(act, jouster)
    act.drop(jouster)
    naming.retell(act, jouster.id, "A knight")
    _give_up_place(act, jouster)


def _give_up_place(act: Act, jouster: Jouster) -> None:
    if act.tourney.presenting_id == jouster.id:
        act.tourney.presenting_id = None
    fill_places(act)


def _send_off(act: Act, jouster: Jouster, status: Status) -> None:
    if jouster.status == Status.HOST_CHAMPION:
        raise Illegal("The Champion of the Host is not in the draw. Name another, or forfeit the Melee.")
    if jouster.status == Status.PENDING:
        raise Illegal(f"{jouster.name} has not been approved yet. The host can remove the entry.")
    if jouster.status in (status, Status.DISQUALIFIED):
        raise Stale(f"{jouster.name} has already left the tourney.")
    tourney = act.tourney
    table_is_complete = tourney.phase in (Phase.MELEE, Phase.DONE) or bool(tourney.tie_breaks)
    jouster.status, jouster.left_late = status, status == Status.WITHDRAWN and table_is_complete
    if tourney.phase != Phase.DONE:
        hand_back(act, jouster)
    _give_up_place(act, jouster)


@command(Role.STAFF)
def withdraw(act: Act, jouster: Jouster, order: Reason) -> None:
    """Their open and later bouts become walkovers. Earlier results stand."""
    _send_off(act, jouster, Status.WITHDRAWN)
    act.announce(f"{act.night.label(jouster.id)} withdrew.", order.why)
    settle(act)


@command(Role.STAFF)
def disqualify(act: Act, jouster: Jouster, order: Correction) -> None:
    """As a withdrawal, but in a round robin or a Swiss it also costs them any place that they had won."""
    _send_off(act, jouster, Status.DISQUALIFIED)
    conclude(act, order, f"{act.night.label(jouster.id)} was disqualified.")


@command(Role.JOUSTER)
def leave(act: Act, jouster: Jouster) -> None:
    """Withdraws oneself."""
    if jouster.gone:
        raise Stale("You have already left the tourney.")
    withdraw(act, jouster, Reason())


@command(Role.STAFF)
def reinstate(act: Act, jouster: Jouster, order: Correction) -> None:
    """Takes back a withdrawal or disqualification. Walkovers already given stand until each is undone."""
    if not jouster.gone:
        raise Stale(f"{jouster.name} has not left the tourney.")
    _let_in(act, jouster)
    jouster.left_late = False
    conclude(act, order, f"{act.night.label(jouster.id)} was reinstated.")


def _require_reserve(act: Act, jouster: Jouster | None) -> Jouster:
    if act.tourney.phase == Phase.PAGEANT:
        raise Illegal("The draw has not been made. A reserve gets a place as soon as one is free.")
    if jouster is None or jouster.status != Status.RESERVE:
        raise Illegal("Choose someone from the reserve list.", field="reserve")
    reserve = act.edit(jouster)
    reserve.status = Status.ENTERED
    return reserve


def _walkovers_given(night: Night, jouster: Jouster) -> list[Bout]:
    """By a knight who has left, since they last rode."""
    theirs = [bout for bout in night.in_state(BoutState.DONE) if jouster.id in bout.knights and bout.key != MELEE]
    rode = max((bout.ended for bout in theirs if bouts.was_contested(bout)), default=0)
    return [
        bout
        for bout in theirs
        if jouster.gone and bout.by == By.WALKOVER and bout.winner_id != jouster.id and bout.ended > rode
    ]


def _has_more_to_ride(night: Night, jouster: Jouster) -> bool:
    drawn = [bout for bout in night.bouts.values() if bout.key != MELEE]
    rounds_to_come = max(bout.round for bout in drawn) < night.plan().rounds
    return rounds_to_come or any(jouster.id in bout.knights and bout.state != BoutState.DONE for bout in drawn)


@command(Role.STAFF)
def replace(act: Act, jouster: Jouster, order: Replacement) -> None:
    """A reserve takes this knight's place, and rides any bouts that their leaving gave away. Other results stand."""
    night = act.night
    reserve = _require_reserve(act, night.jousters.get(order.reserve))
    if jouster.id not in act.tourney.seats:
        raise Illegal(f"{jouster.name} has no place in the draw to give up.")
    walkovers = _walkovers_given(night, jouster)
    if not walkovers and not _has_more_to_ride(night, jouster):
        raise Illegal(f"{jouster.name} has no bout left to ride. Undo the result that put them out first.")
    if not jouster.gone:
        _send_off(act, jouster, Status.WITHDRAWN)
    act.tourney.seats = [reserve.id if holder == jouster.id else holder for holder in act.tourney.seats]
    for bout in walkovers:
        act.undone.append(f"The walkover in {bouts.versus(night, bout)} is taken back.")
        bouts.wipe(act, act.edit(bout), order.why)
    if walkovers:
        pair_afresh(act, walkovers[0])
    conclude(act, order, f"{night.label(reserve.id)} took the place of {night.label(jouster.id)}.")


@command(Role.STAFF)
def seat(act: Act, jouster: Jouster, order: Correction) -> None:
    """A reserve or late arrival takes a bye's place."""
    _require_reserve(act, jouster)
    free = draws.free_seat(act.night.draw()) if act.tourney.phase == Phase.TILT else None
    if free is None:
        raise Illegal("No bye is left to take. They can still replace a knight who has not ridden.")
    seats = act.tourney.seats + [None] * (free + 1 - len(act.tourney.seats))
    seats[free] = jouster.id
    act.tourney.seats = seats
    conclude(act, order, f"{act.night.label(jouster.id)} arrived late and joined the draw.")
