"""Who is in the field: approval, check-in, reserves, and those who leave."""

from tilts.access.actors import Role
from tilts.models import BoutState, Jouster, Phase, Status
from tilts.models.values import Flag, Id, Values
from tilts.refusals import Illegal, Stale
from tilts.rules import draws

from .act import Act
from .catalogue import command
from .corrections import Correction, Reason, conclude
from .favours import hand_back
from .progress import settle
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
    hand_back(act, jouster, "Its knight left the tourney.")
    if act.tourney.presenting_id == jouster.id:
        act.tourney.presenting_id = None
    act.drop(jouster)
    fill_places(act)


def _send_off(act: Act, jouster: Jouster, status: Status) -> None:
    if jouster.status == Status.HOST_CHAMPION:
        raise Illegal("The Champion of the Host is not in the draw. Name another, or forfeit the Melee.")
    if jouster.status == Status.PENDING:
        raise Illegal(f"{jouster.name} has not been approved yet. The host can remove the entry.")
    if jouster.status == status:
        raise Stale(f"{jouster.name} has already left the tourney.")
    jouster.status = status
    jouster.left_late = status == Status.WITHDRAWN and act.tourney.phase in (Phase.MELEE, Phase.DONE)
    hand_back(act, jouster, f"{jouster.name} left the tourney.")
    fill_places(act)


def _depart(act: Act, jouster: Jouster, status: Status, why: str) -> None:
    _send_off(act, jouster, status)
    act.announce(f"{jouster.name} {'withdrew' if status == Status.WITHDRAWN else 'was disqualified'}.", why)
    settle(act)


@command(Role.STAFF)
def withdraw(act: Act, jouster: Jouster, order: Reason) -> None:
    """Their open and later bouts become walkovers. Earlier results stand."""
    _depart(act, jouster, Status.WITHDRAWN, order.why)


@command(Role.STAFF)
def disqualify(act: Act, jouster: Jouster, order: Reason) -> None:
    """As a withdrawal, but recorded as a disqualification."""
    _depart(act, jouster, Status.DISQUALIFIED, order.why)


@command(Role.JOUSTER)
def leave(act: Act, jouster: Jouster) -> None:
    """Withdraws oneself."""
    if jouster.gone:
        raise Stale("You have already left the tourney.")
    _depart(act, jouster, Status.WITHDRAWN, "")


@command(Role.STAFF)
def reinstate(act: Act, jouster: Jouster, order: Correction) -> None:
    """Takes back a withdrawal or disqualification. Walkovers already given stand until each is undone."""
    if not jouster.gone:
        raise Stale(f"{jouster.name} has not left the tourney.")
    _let_in(act, jouster)
    conclude(act, order, f"{jouster.name} was reinstated.")


def _require_reserve(act: Act, jouster: Jouster | None) -> Jouster:
    if act.tourney.phase != Phase.TILT:
        raise Illegal("A reserve can be put in only while the Tilt is being ridden.")
    if jouster is None or jouster.status != Status.RESERVE:
        raise Illegal("Choose someone from the reserve list.", field="reserve")
    reserve = act.edit(jouster)
    reserve.status = Status.ENTERED
    return reserve


@command(Role.STAFF)
def replace(act: Act, jouster: Jouster, order: Replacement) -> None:
    """A reserve takes this knight's place in the draw. Results so far stand."""
    reserve = _require_reserve(act, act.night.jousters.get(order.reserve))
    unfinished = [bout for bout in act.night.bouts.values() if bout.state != BoutState.DONE]
    is_table = act.night.options.format in (draws.Format.ROUND_ROBIN, draws.Format.SWISS)
    if jouster.id not in act.tourney.seats or not (is_table or any(jouster.id in b.knights for b in unfinished)):
        raise Illegal(f"{jouster.name} has no bout left to ride. Undo the walkover or result that put them out first.")
    if not jouster.gone:
        _send_off(act, jouster, Status.WITHDRAWN)
    act.tourney.seats = [reserve.id if holder == jouster.id else holder for holder in act.tourney.seats]
    conclude(act, order, f"{reserve.name} took the place of {jouster.name}.")


@command(Role.STAFF)
def seat(act: Act, jouster: Jouster, order: Correction) -> None:
    """A reserve or late arrival takes a bye's place."""
    _require_reserve(act, jouster)
    free = draws.free_seat(act.night.draw())
    if free is None:
        raise Illegal("No bye is left to take. They can still replace a knight who has not ridden.")
    seats = act.tourney.seats + [None] * (free + 1 - len(act.tourney.seats))
    seats[free] = jouster.id
    act.tourney.seats = seats
    conclude(act, order, f"{jouster.name} arrived late and joined the draw.")
