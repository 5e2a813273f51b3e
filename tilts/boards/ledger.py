"""Favour tokens, as the host's ledger has them and as one giver sees their own."""

from collections import Counter
from datetime import datetime
from typing import NamedTuple

from tilts import wording
from tilts.models import Favour, FavourState, Phase, Status
from tilts.models.favour import PAID
from tilts.models.night import Night
from tilts.paths import url

from .knights import Nameplate, nameplates
from .regions import Region

REQUESTS_SHOWN = 40


class Token(NamedTuple):
    id: str
    giver: str
    state: str
    label: str
    price: int
    currency: str
    sold_at: datetime | None
    description: str
    bearer: Nameplate | None
    used: bool  # a re-roll was taken, so it can no longer be cancelled
    spent: bool  # and none is left
    returned: str
    over: bool  # the tourney is
    sold_out: bool  # while it was asked for


class Purse(NamedTuple):
    currency: str
    takings: int  # a token that was voided with no refund was still paid for
    refunded: int


class Totals(NamedTuple):
    sold: int
    voided: int
    left: int | None
    purses: tuple[Purse, ...]  # the present currency's first


class Requests(NamedTuple):
    waiting: int
    more: int  # than are listed


class LedgerRow(NamedTuple):
    href: str
    token: Token


def token(night: Night, favour: Favour) -> Token:
    used = favour.state == FavourState.WORN and night.rerolls_spent(favour.bearer_id) > 0
    spent = used and not night.rerolls_left(night.jousters[favour.bearer_id or ""])
    label = FavourState(favour.state).label
    if used:
        label = "Spent" if spent else "One re-roll left"
    if favour.state == FavourState.VOID and not favour.sold_at:
        label = "Refused, never paid"
    return Token(
        id=favour.id,
        giver=favour.giver,
        state=favour.state,
        label=label,
        price=favour.price,
        currency=favour.currency,
        sold_at=favour.sold_at,
        description=favour.description,
        bearer=nameplates(night).get(favour.bearer_id),
        used=used,
        spent=spent,
        returned=wording.why_returned(night, favour),
        over=night.tourney.phase == Phase.DONE,
        sold_out=favour.state == FavourState.ASKED and night.tokens_left() == 0,
    )


def totals(night: Night) -> Totals:
    sales = [favour for favour in night.favours.values() if favour.sold_at]
    takings: Counter[str] = Counter()
    refunded: Counter[str] = Counter()
    for favour in sales:
        if favour.state == FavourState.REFUNDED:
            refunded[favour.currency] += favour.price
        else:
            takings[favour.currency] += favour.price
    currencies = dict.fromkeys([night.options.currency, *(favour.currency for favour in sales if favour.price)])
    return Totals(
        sold=sum(favour.state in PAID for favour in sales),
        voided=sum(favour.state == FavourState.VOID for favour in sales),
        left=night.tokens_left(),
        purses=tuple(Purse(each, takings[each], refunded[each]) for each in currencies),
    )


def requests(night: Night) -> Region:
    def build() -> Region:
        asked = [favour for favour in night.favours.values() if favour.state == FavourState.ASKED]
        rows = [
            Region(f"request-{each.number}", "favours.request", token(night, each)) for each in asked[:REQUESTS_SHOWN]
        ]
        return Region("requests", "favours.requests", Requests(len(asked), len(asked) - len(rows)), rows)

    return night.remember("requests", night.entries_stamp, build)


def _ledger_row(night: Night, favour: Favour) -> Region:
    view = LedgerRow(url("token", night.code, favour.id), token(night, favour))
    return Region(f"line-{favour.number}", "favours.ledger_row", view)


def board(night: Night) -> list[Region]:
    def build() -> list[Region]:
        granted = [favour for favour in night.favours.values() if favour.state != FavourState.ASKED]
        rows = [_ledger_row(night, favour) for favour in reversed(granted)]
        return [requests(night), Region("ledger", "favours.ledger", totals(night), rows)]

    return night.remember("ledger", night.rerolls_stamp, build)


def unfavoured(night: Night) -> Region:
    def build() -> Region:
        field = night.having(Status.ENTERED, Status.HOST_CHAMPION)
        riding = [jouster for jouster in field if jouster.id in night.still_riding()]
        view = tuple(nameplates(night)[jouster.id] for jouster in riding if not night.worn_by(jouster.id))
        return Region("unfavoured", "favours.unfavoured", view)

    return night.remember("unfavoured", night.draw_stamp, build)


def givers_board(night: Night, favour: Favour) -> list[Region]:
    def build() -> list[Region]:
        return [Region("token", "favours.token", token(night, favour)), unfavoured(night)]

    return night.remember(("giver", favour.id), night.draw_stamp, build)
