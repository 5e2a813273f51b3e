"""A jouster's seat. It is the only board that holds a sealed ploy, and only its owner's.

A knight who is not riding watches the lists. Those regions are built once, and shared by every such seat.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Kind, Phase
from tilts.models.happenings import SetPhrase
from tilts.models.night import Night
from tilts.rules.sides import Side

from . import brackets, cards, contests, crowd, grudges, odds, picks, prospects
from .games import board_of
from .regions import Region

LIVE_BOUTS_WATCHED = 4
_NO_PRIMER = Region("primer", "rider.no_primer")
_NO_STANDS = tuple(Region(name, "rider.absent") for name in ("spotlight", "ballots", "leaders"))
_AT_REST = (
    Region("controls", "rider.idle"),
    Region("situation", "rider.situation", ""),
    Region("chances", "rider.chances"),
    _NO_PRIMER,
)


class Offer(NamedTuple):
    token: str
    giver: str
    description: str
    gives_reroll: bool


class TakenBack(NamedTuple):
    what: str
    why: str
    idle: bool


class OwnNews(NamedTuple):
    """What a knight who is not riding sees of their own night."""

    cards: dict[str, Region]  # by bout: their last, if they have fought one
    regions: list[Region]


def _offers(night: Night, jouster: Jouster) -> Region:
    def build() -> dict[str | None, list[Offer]]:
        found: dict[str | None, list[Offer]] = {}
        for each in night.favours.values():
            if each.state == FavourState.OFFERED and night.tourney.phase != Phase.DONE:
                offer = Offer(each.id, each.giver, each.description, night.game.has_rerolls)
                found.setdefault(each.bearer_id, []).append(offer)
        return found

    offers = night.remember("offers", night.draw_stamp, build).get(jouster.id, [])
    return Region("offers", "rider.offers", tuple(offers))


def _taken_back(bout: Bout | None) -> Region:
    view = None
    if bout and bout.taken_back:
        why = bout.taken_back["why"]
        view = TakenBack(bout.taken_back["what"], why, idle=why == SetPhrase.NOBODY_MOVED)
    return Region("taken-back", "rider.taken_back", view)


def _pool(night: Night, jouster: Jouster) -> Region:
    def build() -> dict[str, Region]:
        found: dict[str, Region] = {}
        for pool in brackets.pool_tables(night):
            found |= dict.fromkeys((row.knight.id for row in pool.rows), Region("own-pool", "rider.pool", pool))
        return found

    return night.remember("own pools", night.draw_stamp, build).get(jouster.id) or Region("own-pool", "rider.pool")


def _own_card(night: Night, jouster: Jouster, bout: Bout) -> Region:
    return cards.as_own(cards.card(night, bout), bout.side_of(jouster.id))


def _lists(bout_cards: Iterable[Region]) -> Region:
    return Region("lists", "cards.lists", None, list(bout_cards))


def _always(night: Night, jouster: Jouster, own: prospects.OwnBouts, *, riding: bool) -> list[Region]:
    return [
        _taken_back(night.bouts.get(own.coming or "")),
        prospects.own_panel(night, jouster, own, riding=riding),
        _offers(night, jouster),
        grudges.panel(night, jouster.id),
        _pool(night, jouster),
        night.remember("war for seats", night.draw_stamp, lambda: contests.war(night)),
    ]


def _riding(night: Night, jouster: Jouster, own: prospects.OwnBouts, live: Bout) -> list[Region]:
    """The last bout stays until this one has a move, or one called at once would hide the pass that won it."""
    last = night.bouts.get(own.last or "")
    shown = [live, last] if last and last.setup and not live.moves else [live]

    def build() -> list[Region]:
        side = live.side_of(jouster.id) or Side.A
        return [
            _lists(_own_card(night, jouster, bout) for bout in shown),
            board_of(live).controls(night, live, side),
            Region("situation", "rider.situation", board_of(live).situation(night, live, side)),
            odds.by_ploy(night, live, side),
            board_of(live).primer(night) or _NO_PRIMER,
            *_NO_STANDS,
            *_always(night, jouster, own, riding=True),
        ]

    stamp = (night.draw_stamp, night.stamp("Grudge"), tuple(bout.version for bout in shown), odds.computed)
    return night.remember(("rider", jouster.id), stamp, build)


def _watched_cards(night: Night) -> dict[str, Region]:
    """By bout: the first few that are live, then the latest results."""

    def build() -> dict[str, Region]:
        on_show = cards.on_show(night)
        live = [bout for bout in on_show if bout.state == BoutState.LIVE]
        done = [bout for bout in on_show if bout.state != BoutState.LIVE]
        return {bout.id: cards.card(night, bout) for bout in live[:LIVE_BOUTS_WATCHED] + done}

    return night.remember("watched from seats", (night.tourney.version, odds.computed), build)


def _stands(night: Night) -> list[Region]:
    """What a seat shares with the crowd, apart from the cards."""
    if night.tourney.kind != Kind.TOURNEY:
        return list(_NO_STANDS)
    return night.remember("stands", night.tourney.version, lambda: [crowd.spotlight(night), *picks.regions(night)])


def _own_news(night: Night, jouster: Jouster, own: prospects.OwnBouts) -> OwnNews:
    last = night.bouts.get(own.last or "")
    coming = night.bouts.get(own.coming or "")

    def build() -> OwnNews:
        own_cards = {last.id: _own_card(night, jouster, last)} if last and last.setup else {}
        return OwnNews(own_cards, [*_AT_REST, *_always(night, jouster, own, riding=False)])

    stamp = (night.draw_stamp, night.stamp("Grudge"), last and last.version, coming and coming.version)
    return night.remember(("watcher", jouster.id), stamp, build)


def _watching(night: Night, jouster: Jouster, own: prospects.OwnBouts) -> list[Region]:
    news = _own_news(night, jouster, own)
    watched = _watched_cards(night)
    stands = _stands(night)

    def assemble() -> list[Region]:
        return [_lists((watched | news.cards).values()), *news.regions, *stands]

    # Most moves in a large tourney are in bouts that no seat is shown.
    return night.remember(("watcher's board", jouster.id), (news, watched, stands), assemble)


def result_alone(night: Night, jouster: Jouster) -> list[Region]:
    """For a knight whose bout has just ended. The other bouts and the stands are ten times as long, so they follow."""
    news = _own_news(night, jouster, prospects.own_bouts(night, jouster.id))
    return [_lists(news.cards.values()), *news.regions, *_NO_STANDS]


def board(night: Night, jouster: Jouster) -> list[Region]:
    own = prospects.own_bouts(night, jouster.id)
    coming = night.bouts.get(own.coming or "")
    if coming and coming.state == BoutState.LIVE:
        return _riding(night, jouster, own, coming)
    return _watching(night, jouster, own)
