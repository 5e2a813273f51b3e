"""A jouster's phone. It is the only board that holds a sealed ploy, and only its owner's."""

from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Phase
from tilts.models.bout import SALUTES
from tilts.models.night import Night
from tilts.rules import joust, swordplay
from tilts.rules.joust import Joust
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt

from . import cards, odds, play_by_play, prose
from .prospects import Diary, diaries, standing
from .regions import Region


class Offer(NamedTuple):
    token: str
    giver: str
    description: str


class TakenBack(NamedTuple):
    what: str
    why: str
    idle: bool


class Reroll(NamedTuple):
    bout: str
    step: int
    stake: str
    clock: cards.Clock | None


class Ploys(NamedTuple):
    bout: str
    number: int
    open: tuple[Ploy, ...]
    chosen: str
    locked: bool
    opponent_sealed: bool
    clock: cards.Clock | None


class Keys(NamedTuple):
    bout: str
    exchange: int
    prompt: str
    urgent: bool
    buttons: tuple[tuple[str, str], ...]  # label, line
    typing: bool
    ready: bool
    engaged: bool
    game: str
    clock: cards.Clock | None


def _offers(night: Night, jouster: Jouster) -> Region:
    def build() -> dict[str | None, list[Offer]]:
        found: dict[str | None, list[Offer]] = {}
        for each in night.favours.values():
            if each.state == FavourState.OFFERED and night.tourney.phase != Phase.DONE:
                found.setdefault(each.bearer_id, []).append(Offer(each.id, each.giver, each.description))
        return found

    offers = night.remember("offers", night.draw_stamp, build).get(jouster.id, [])
    return Region("offers", "rider.offers", tuple(offers))


def _reins(bout: Bout, tilt: Tilt, side: Side) -> Region:
    if tilt.offer and tilt.offer.die.side is side:
        return Region("controls", "rider.reroll", Reroll(bout.id, bout.step, prose.stake(tilt), cards.clock(bout)))
    chosen = tilt.passes[-1].ploys[side] if tilt.mid_pass else bout.sealed[side]
    locked, theirs = tilt.mid_pass or all(bout.sealed), bool(bout.sealed[side.other])
    view = Ploys(bout.id, tilt.number, tilt.ploys_open(side), chosen, locked, theirs, cards.clock(bout))
    return Region("controls", "rider.ploys", view)


def _countered(night: Night, bout: Bout) -> bool:
    exchange = play_by_play.latest_exchange(night, bout)
    said = [swordplay.plain(line.text) for line in exchange.lines if line.counted] if exchange else []
    return any(said[-1:] == [swordplay.plain(counter)] for counter in swordplay.COUNTERS)


def _cue(night: Night, bout: Bout, game: Joust | Swordplay, side: Side) -> tuple[str, bool, tuple[str, ...]]:
    """What to tell the fighter, whether it is their moment, and the lines that they might tap."""
    if isinstance(game, Joust):
        stanced = game.riders is not None and game.riders[side].stance
        return "Attack and defend" if stanced else "JOUST! Take your stance", True, joust.WORDS
    if game.turn is not side:
        return "Your opponent's move", False, ()
    if game.opening:
        return f"{'Lead' if game.attacker is side else 'Repeat'}: {game.right_lines[0]}", True, swordplay.OPENING
    if game.attack is None:
        return "You have the attack", True, tuple(swordplay.ATTACKS)
    ask = "Countered! Answer as" if _countered(night, bout) else "Answer"
    return f"{ask}: {game.attack}", True, swordplay.REPLIES


def _keys(night: Night, bout: Bout, game: Joust | Swordplay, side: Side) -> Region:
    tapping = night.options.tapping
    if bout.engaged:
        prompt, urgent, lines = _cue(night, bout, game, side)
        buttons = tuple((line, line) for line in lines if tapping)
    elif isinstance(game, Joust) and bout.salutes[side] < len(SALUTES):
        prompt, urgent, buttons = "Face off, and salute", False, ((f"Salute {SALUTES[bout.salutes[side]]}", "SALUTE"),)
    else:
        prompt = "The judge asks: READY?" if not bout.ready[side] else "Wait for the call…"
        urgent, buttons = False, (("NAY", "NAY"),) if bout.ready[side] else (("READY", "READY"), ("NAY", "NAY"))
    view = Keys(
        bout=bout.id,
        exchange=bout.exchange,
        prompt=prompt,
        urgent=urgent,
        buttons=buttons,
        typing=not tapping,
        ready=bout.engaged or bool(bout.ready[side]),
        engaged=bout.engaged,
        game=bout.setup["game"],
        clock=cards.clock(bout),
    )
    return Region("controls", "rider.keys", view)


def _taken_back(bout: Bout | None) -> TakenBack | None:
    if bout is None or not bout.taken_back:
        return None
    return TakenBack(**bout.taken_back)


def board(night: Night, jouster: Jouster) -> list[Region]:
    diary = diaries(night).get(jouster.id, Diary())
    coming, last = night.bouts.get(diary.coming or ""), night.bouts.get(diary.last or "")
    live = coming if coming and coming.state == BoutState.LIVE else None
    # The last bout stays until the next has a move, or one called at once would hide the pass that won it.
    shown = [bout for bout in (live, None if live and live.moves else last) if bout and bout.setup]

    def build() -> list[Region]:
        side, controls, learning = Side.A, Region("controls", "rider.idle"), False
        if live:
            side, game = live.side_of(jouster.id) or Side.A, live.position
            controls = _reins(live, game, side) if isinstance(game, Tilt) else _keys(night, live, game, side)
            learning = isinstance(game, Swordplay) and night.options.show_table
        own_cards = [cards.card(night, bout, own=bout.side_of(jouster.id)) for bout in shown]
        return [
            Region("lists", "cards.lists", None, own_cards),
            controls,
            Region("taken-back", "rider.taken_back", _taken_back(coming)),
            standing(night, jouster, diary, riding=live is not None),
            _offers(night, jouster),
            odds.by_ploy(night, live, side),
            Region("primer", "rider.primer", learning),
        ]

    versions = tuple(bout.version for bout in shown)
    return night.remember(("rider", jouster.id), (night.draw_stamp, versions, odds.computed), build)
