"""Favour tokens, as the host's ledger has them and as one giver sees their own."""

from datetime import datetime
from typing import NamedTuple

from tilts.models import Favour, FavourState, Status
from tilts.models.favour import PAID
from tilts.models.night import Night

from .knights import Blazon, blazons
from .regions import Region


class Token(NamedTuple):
    id: str
    giver: str
    state: str
    label: str
    price: int
    currency: str
    sold_at: datetime | None
    description: str
    bearer: Blazon | None
    spent: bool
    returned: str


class Totals(NamedTuple):
    sold: int
    takings: int
    refunded: int
    currency: str
    left: int | None


def token(night: Night, favour: Favour) -> Token:
    spent = favour.state == FavourState.WORN and night.rerolls_spent(favour.bearer_id) > 0
    return Token(
        favour.id,
        favour.giver,
        favour.state,
        "Spent" if spent else FavourState(favour.state).label,
        favour.price,
        night.options.currency,
        favour.sold_at,
        favour.description,
        blazons(night).get(favour.bearer_id),
        spent,
        favour.returned,
    )


def totals(night: Night) -> Totals:
    paid = [favour.price for favour in night.favours.values() if favour.state in PAID]
    refunded = sum(favour.price for favour in night.favours.values() if favour.state == FavourState.REFUNDED)
    stock = night.options.stock
    return Totals(len(paid), sum(paid), refunded, night.options.currency, stock and max(0, stock - len(paid)))


def requests(night: Night) -> Region:
    def build() -> Region:
        asked = [favour for favour in night.favours.values() if favour.state == FavourState.ASKED]
        rows = [Region(f"request-{each.number}", "favours.request", token(night, each)) for each in asked]
        return Region("requests", "favours.requests", len(rows), rows)

    return night.remember("requests", night.cast_stamp, build)


def board(night: Night) -> list[Region]:
    def build() -> list[Region]:
        lines = [favour for favour in reversed(night.favours.values()) if favour.state != FavourState.ASKED]
        rows = [Region(f"line-{each.number}", "favours.line", (night.code, token(night, each))) for each in lines]
        return [requests(night), Region("ledger", "favours.ledger", totals(night), rows)]

    return night.remember("ledger", night.purse_stamp, build)


def unfavoured(night: Night) -> Region:
    def build() -> Region:
        riding = night.having(Status.ENTERED, Status.HOST_CHAMPION)
        view = tuple(blazons(night)[jouster.id] for jouster in riding if not night.worn_by(jouster.id))
        return Region("unfavoured", "favours.unfavoured", view)

    return night.remember("unfavoured", night.cast_stamp, build)


def givers_board(night: Night, favour: Favour) -> list[Region]:
    def build() -> list[Region]:
        return [Region("token", "favours.token", token(night, favour)), unfavoured(night)]

    return night.remember(("giver", favour.id), night.purse_stamp, build)
