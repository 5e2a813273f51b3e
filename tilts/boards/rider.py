"""A jouster's phone. It is the only board that holds a sealed ploy, and only its owner's."""

from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Phase
from tilts.models.night import Night
from tilts.rules.sides import Side

from . import cards, contests, odds, prospects
from .games import board_of
from .regions import Region


class Offer(NamedTuple):
    token: str
    giver: str
    description: str


class TakenBack(NamedTuple):
    what: str
    why: str
    idle: bool


def _offers(night: Night, jouster: Jouster) -> Region:
    def build() -> dict[str | None, list[Offer]]:
        found: dict[str | None, list[Offer]] = {}
        for each in night.favours.values():
            if each.state == FavourState.OFFERED and night.tourney.phase != Phase.DONE:
                found.setdefault(each.bearer_id, []).append(Offer(each.id, each.giver, each.description))
        return found

    offers = night.remember("offers", night.draw_stamp, build).get(jouster.id, [])
    return Region("offers", "rider.offers", tuple(offers))


def _taken_back(bout: Bout | None) -> TakenBack | None:
    if bout is None or not bout.taken_back:
        return None
    return TakenBack(**bout.taken_back)


def _on_show(live: Bout | None, last: Bout | None) -> list[Bout]:
    """The last bout stays until the next has a move, or one called at once would hide the pass that won it."""
    if live and live.moves:
        return [live]
    return [bout for bout in (live, last) if bout and bout.setup]


def board(night: Night, jouster: Jouster) -> list[Region]:
    own = prospects.own_bouts(night, jouster.id)
    coming = night.bouts.get(own.coming or "")
    live = coming if coming and coming.state == BoutState.LIVE else None
    shown = _on_show(live, night.bouts.get(own.last or ""))

    def build() -> list[Region]:
        side = Side.A
        controls = Region("controls", "rider.idle")
        primer = None
        if live:
            side = live.side_of(jouster.id) or Side.A
            controls = board_of(live).controls(night, live, side)
            primer = board_of(live).primer(night)
        own_cards = [cards.card(night, bout, own=bout.side_of(jouster.id)) for bout in shown]
        return [
            Region("lists", "cards.lists", None, own_cards),
            controls,
            Region("taken-back", "rider.taken_back", _taken_back(coming)),
            prospects.own_panel(night, jouster, own, riding=live is not None),
            _offers(night, jouster),
            contests.war(night),
            odds.by_ploy(night, live, side),
            primer or Region("primer", "rider.no_primer"),
        ]

    versions = tuple(bout.version for bout in shown)
    return night.remember(("rider", jouster.id), (night.draw_stamp, versions, odds.computed), build)
