"""Favour tokens: sold by the host, offered by a spectator, worn by a knight."""

from django.utils import timezone
from pydantic import Field

from tilts.access import links, rates
from tilts.access.actors import Role
from tilts.models import Favour, FavourState, Jouster, Kind, Phase, Status
from tilts.models.favour import CANCELLED, FAVOUR_LIMIT, PAID
from tilts.models.values import Id, Name, Values, Words
from tilts.refusals import Illegal, Stale
from tilts.rules.names import folded

from . import bouts
from .act import Act
from .catalogue import Answer, command
from .progress import review


class Request(Values):
    giver: Name


class Offer(Values):
    description: Name = Field(description="What the token is: a ribbon, a glove.")
    jouster: Id


class Relabelling(Request):
    description: Words = ""


def _receipt(favour: Favour) -> Answer:
    badge = links.of_giver(favour)
    return {"id": favour.id, "key": badge.key, "link": badge.path, "state": favour.state}


def _name_giver(act: Act, favour: Favour, giver: str) -> None:
    favour.giver, favour.giver_folded = giver, folded(giver)
    for other in act.night.favours.values():
        if other is not favour and other.giver_folded == favour.giver_folded and other.state not in CANCELLED:
            raise Illegal(f"{other.giver} already has a token, or has asked for one. It is one each.", field="giver")


def _open_account(act: Act, giver: str) -> Favour:
    if act.tourney.kind != Kind.TOURNEY or act.tourney.phase == Phase.DONE:
        raise Illegal("No more tokens are sold at this tourney.")
    if len(act.night.favours) >= FAVOUR_LIMIT:
        raise Illegal(f"The ledger is full: it holds at most {FAVOUR_LIMIT:,} lines.")
    _require_stock(act)
    favour = act.add(Favour(price=act.night.options.price))
    _name_giver(act, favour, giver)
    return favour


def _require_stock(act: Act) -> None:
    stock = act.night.options.stock
    if stock is not None and sum(favour.state in PAID for favour in act.night.favours.values()) >= stock:
        raise Illegal("The tokens are sold out.")


def _require(favour: Favour, *states: FavourState) -> None:
    if favour.state not in states:
        raise Stale(f"That cannot be done now: the token is {FavourState(favour.state).label.lower()}.")


def _require_riding(act: Act) -> None:
    if act.tourney.phase == Phase.DONE:
        raise Illegal("The tourney is over, so no more favours are given.")


def _return(favour: Favour, why: str) -> None:
    favour.state, favour.bearer_id, favour.returned = FavourState.SOLD, None, why


def hand_back(
    act: Act, jouster: Jouster, why: str = "Its knight left the tourney.", *, keep: Favour | None = None
) -> None:
    """Tokens offered to this knight go back to their givers, and so does a worn one that is unspent."""
    spent = act.night.rerolls_spent(jouster.id)
    for favour in list(act.night.favours.values()):
        if favour.bearer_id == jouster.id and favour is not keep and not (spent and favour.state == FavourState.WORN):
            _return(act.edit(favour), why)


@command(Role.ANYONE)
def ask(act: Act, order: Request) -> Answer:
    """A spectator asks for a token, and gets the `key` to it."""
    rates.TOKEN_REQUESTS.spend(act.party.actor.address, act.tourney.code)
    if not act.night.options.favours:
        raise Illegal("The host is not taking requests for tokens.")
    if act.party.favour and act.party.favour.state not in CANCELLED:
        raise Illegal("You already have a token, or have asked for one. It is one each.")
    return _receipt(_open_account(act, order.giver))


@command(Role.HOST, "favours")
def sell(act: Act, order: Request) -> Answer:
    """Records a sale made in the game."""
    favour = _open_account(act, order.giver)
    confirm(act, favour)
    return _receipt(favour)


@command(Role.HOST)
def confirm(act: Act, favour: Favour) -> None:
    """The token that was asked for has been paid for."""
    _require(favour, FavourState.ASKED)
    _require_stock(act)
    favour.state, favour.sold_at = FavourState.SOLD, timezone.now()


@command(Role.GIVER | Role.HOST)
def offer(act: Act, favour: Favour, order: Offer) -> None:
    """Describes the token and offers it to one knight, in place of any offer not yet answered."""
    _require(favour, FavourState.SOLD, FavourState.OFFERED)
    _require_riding(act)
    knight = act.night.jousters.get(order.jouster)
    if knight is None or knight.status not in (Status.ENTERED, Status.HOST_CHAMPION):
        raise Illegal("Choose a knight who is riding in this tourney.", field="jouster")
    if act.night.worn_by(knight.id):
        raise Illegal(f"{knight.name} already wears a favour. Choose another knight.", field="jouster")
    favour.state, favour.bearer_id = FavourState.OFFERED, knight.id
    favour.description, favour.returned = order.description, ""


def _answering(act: Act, favour: Favour) -> Jouster:
    _require(favour, FavourState.OFFERED)
    return act.night.jousters[favour.bearer_id or ""]


@command(Role.JOUSTER | Role.STAFF)
def accept(act: Act, favour: Favour) -> None:
    """The knight takes the favour. Its re-roll counts at once, even in mid-tilt."""
    knight = _answering(act, favour)
    _require_riding(act)
    favour.state = FavourState.WORN
    hand_back(act, knight, f"{knight.name} took another's favour.", keep=favour)
    if (bout := act.night.live_bout(knight.id)) and (side := bout.side_of(knight.id)) is not None:
        bouts.take_favour(act, act.edit(bout), side)


@command(Role.JOUSTER | Role.STAFF)
def decline(act: Act, favour: Favour) -> None:
    """The token goes back to its giver, who may offer it to another."""
    _return(favour, f"{_answering(act, favour).name} declined it.")


def _cancel(act: Act, favour: Favour, state: FavourState) -> None:
    bearer, worn = favour.bearer_id, favour.state == FavourState.WORN
    if worn and act.night.rerolls_spent(bearer):
        raise Illegal("That token has been spent on a re-roll, so it stands.")
    favour.state, favour.bearer_id = state, None
    if worn:
        act.announce(f"The favour worn by {act.night.label(bearer)} was taken back.")
        review(act)


@command(Role.HOST)
def void(act: Act, favour: Favour) -> None:
    """Refuses a request, or cancels an unspent token."""
    _require(favour, FavourState.ASKED, *PAID)
    _cancel(act, favour, FavourState.VOID)


@command(Role.HOST)
def refund(act: Act, favour: Favour) -> None:
    """Cancels an unspent token whose price was paid back."""
    _require(favour, *PAID)
    _cancel(act, favour, FavourState.REFUNDED)


@command(Role.HOST)
def edit(act: Act, favour: Favour, order: Relabelling) -> None:
    """Renames the giver, or rewords the token."""
    _name_giver(act, favour, order.giver)
    favour.description = order.description or favour.description


@command(Role.HOST)
def relink(act: Act, favour: Favour) -> Answer:
    """Gives the giver a fresh key. The old one stops working."""
    favour.generation += 1
    return _receipt(favour)
