"""Favour tokens: sold by the host, offered by a spectator, worn by a knight."""

from django.utils import timezone
from pydantic import Field

from tilts.access import links, rates
from tilts.access.actors import Role
from tilts.fields.values import Id, Name, Values, Words
from tilts.models import Favour, FavourState, Phase, Status
from tilts.models.favour import CANCELLED, FAVOUR_LIMIT, PAID
from tilts.models.happenings import Happening, What
from tilts.refusals import Illegal, NameTaken, Stale
from tilts.rules.names import folded

from . import strangers, tokens
from .act import Act
from .catalogue import Answer, command
from .games import referee_of
from .progress import sync_tourney


class Request(Values):
    giver: Name


class Offer(Values):
    description: Name = Field(description="What the token is: a ribbon, a glove.")
    jouster: Id


class Relabelling(Values):
    giver: Name = ""
    description: Words = ""


def _receipt(favour: Favour) -> Answer:
    return {"id": favour.id, **links.of_giver(favour).key_and_link, "state": favour.state}


def _name_giver(act: Act, favour: Favour, giver: str) -> None:
    other = tokens.of_giver(act.night, giver)
    if other and other is not favour:
        raise NameTaken(f"{other.giver} already has a token, or has asked for one. It is one each.", field="giver")
    favour.giver = giver
    favour.giver_folded = folded(giver)


def _new_token(act: Act, giver: str) -> Favour:
    if act.night.no_tokens_because() == "over":
        raise Illegal("No more tokens are sold at this tourney.")
    _require_stock(act)
    options = act.night.options
    favour = act.add(Favour(price=options.price, currency=options.currency, origin=strangers.origin(act)))
    _name_giver(act, favour, giver)
    return favour


def _require_stock(act: Act) -> None:
    if act.night.tokens_left() == 0:
        raise Illegal("The tokens are sold out.")


def _unpaid(act: Act) -> list[Favour]:
    return [favour for favour in act.night.favours.values() if favour.sold_at is None]


def _make_room_to_ask(act: Act) -> None:
    """Requests are counted apart from sales, and refused ones are forgotten when their room is needed."""
    unpaid = _unpaid(act)
    waiting = [favour for favour in unpaid if favour.state == FavourState.ASKED]
    strangers.require_share(act, waiting, "requests waiting")
    if len(waiting) >= FAVOUR_LIMIT:
        raise Illegal("Too many requests are waiting for the host. Try again later.")
    if len(unpaid) >= FAVOUR_LIMIT:
        for favour in unpaid:
            if favour.state != FavourState.ASKED:
                act.drop(favour)


def _require(favour: Favour, *states: FavourState) -> None:
    if favour.state not in states:
        raise Stale(f"That cannot be done now: the token is {FavourState(favour.state).label.lower()}.")


def _require_not_over(act: Act) -> None:
    if act.tourney.phase == Phase.DONE:
        raise Illegal("The tourney is over, so no more favours are given.")


@command(Role.ANYONE)
def ask(act: Act, params: Request) -> Answer:
    """A spectator asks for a token, and gets the `key` to it."""
    rates.TOKEN_REQUESTS.spend(act.party.actor.address, act.tourney.code)
    if not act.night.options.favours:
        raise Illegal("The host is not taking requests for tokens.")
    if act.party.favour and act.party.favour.state not in CANCELLED:
        raise Illegal("You already have a token, or have asked for one. It is one each.")
    _make_room_to_ask(act)
    return _receipt(_new_token(act, params.giver))


@command(Role.HOST)
def refuse_requests(act: Act) -> None:
    """Deletes every request for a token that has not been paid for."""
    for favour in _unpaid(act):
        act.drop(favour)


@command(Role.HOST, "favours")
def sell(act: Act, params: Request) -> Answer:
    """Records a sale made in the game."""
    favour = _new_token(act, params.giver)
    confirm(act, favour)
    return _receipt(favour)


@command(Role.HOST)
def confirm(act: Act, favour: Favour) -> None:
    """The token that was asked for has been paid for."""
    _require(favour, FavourState.ASKED)
    _require_not_over(act)
    _require_stock(act)
    if len(act.night.favours) - len(_unpaid(act)) >= FAVOUR_LIMIT:
        raise Illegal(f"The ledger is full: it holds at most {FAVOUR_LIMIT:,} sales.")
    favour.state = FavourState.SOLD
    favour.sold_at = timezone.now()


@command(Role.GIVER | Role.HOST)
def offer(act: Act, favour: Favour, params: Offer) -> None:
    """Describes the token and offers it to one knight, in place of any offer not yet answered."""
    _require(favour, FavourState.SOLD, FavourState.OFFERED)
    _require_not_over(act)
    knight = act.night.jousters.get(params.jouster)
    if knight is None or knight.status not in (Status.ENTERED, Status.HOST_CHAMPION):
        raise Illegal("Choose a knight who is riding in this tourney.", field="jouster")
    if knight.id not in act.night.still_riding():
        raise Illegal(f"{knight.name} has no bout left to ride. Choose another knight.", field="jouster")
    if act.night.worn_by(knight.id):
        raise Illegal(f"{knight.name} already wears a favour. Choose another knight.", field="jouster")
    favour.state = FavourState.OFFERED
    favour.bearer_id = knight.id
    favour.description = params.description
    favour.came_back = {}
    favour.returned = ""


@command(Role.JOUSTER | Role.STAFF)
def accept(act: Act, favour: Favour) -> None:
    """The knight takes the favour. Its re-roll counts at once, even in mid-tilt."""
    _require(favour, FavourState.OFFERED)
    _require_not_over(act)
    knight = act.night.jousters[favour.bearer_id or ""]
    favour.state = FavourState.WORN
    tokens.give_back_offers(act, knight, What.TOOK_ANOTHER)
    if bout := act.night.live_bout(knight.id):
        referee_of(bout).take_favour(act, act.edit(bout), bout.side(knight.id))


@command(Role.JOUSTER | Role.STAFF)
def decline(act: Act, favour: Favour) -> None:
    """The token goes back to its giver, who may offer it to another."""
    _require(favour, FavourState.OFFERED)
    tokens.give_back(act, favour, What.DECLINED)


def _cancel(act: Act, favour: Favour, state: FavourState) -> None:
    bearer = favour.bearer_id
    worn = favour.state == FavourState.WORN
    if worn and act.night.rerolls_spent(bearer):
        raise Illegal("That token has been spent on a re-roll, so it stands.")
    favour.state = state
    favour.bearer_id = None
    if worn:
        act.announce(Happening(What.FAVOUR_CANCELLED, (bearer,)))
        sync_tourney(act)


@command(Role.HOST)
def void(act: Act, favour: Favour) -> None:
    """Refuses a request, or cancels an unspent token."""
    _require(favour, FavourState.ASKED, *PAID)
    _cancel(act, favour, FavourState.VOID)


@command(Role.HOST)
def refund(act: Act, favour: Favour) -> None:
    """Records that an unspent or voided token's price was paid back, and cancels it."""
    if not (favour.state == FavourState.VOID and favour.sold_at):
        _require(favour, *PAID)
    _cancel(act, favour, FavourState.REFUNDED)


@command(Role.HOST, edits=True)
def edit(act: Act, favour: Favour, params: Relabelling) -> None:
    """Renames the giver, or rewords the token."""
    _name_giver(act, favour, params.giver or favour.giver)
    favour.description = params.description or favour.description


@command(Role.HOST)
def relink(act: Act, favour: Favour) -> Answer:
    """Gives the giver a fresh key. The old one stops working."""
    favour.generation += 1
    return _receipt(favour)
