"""A jouster's phone. It is the only board that holds a sealed ploy, and only its owner's."""

from datetime import datetime
from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Kind, Notice, Phase, Status
from tilts.models.bout import SALUTES
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.rules import joust, swordplay
from tilts.rules.joust import Joust
from tilts.rules.knights import Ploy
from tilts.rules.sides import Side
from tilts.rules.swordplay import Swordplay
from tilts.rules.tilt import Tilt

from . import cards, odds, plays, prose
from .knights import Blazon, Portrait, blazons, portrait
from .regions import Region


class Diary(NamedTuple):
    """One knight's bouts, by id."""

    coming: str | None = None
    last: str | None = None
    ahead: int = 0  # ready bouts before theirs


class Prospect(NamedTuple):
    headline: str
    detail: str = ""
    opponent: Blazon | None = None
    urgent: bool = False


class CheckIn(NamedTuple):
    done: bool
    is_open: bool
    opens_at: datetime | None


class Standing(NamedTuple):
    portrait: Portrait
    prospect: Prospect | None  # None while riding
    check_in: CheckIn | None  # None when it does not concern this knight
    choose_virtue: bool
    virtue: str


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


def diaries(night: Night) -> dict[str | None, Diary]:
    def build() -> dict[str | None, Diary]:
        found: dict[str | None, Diary] = {}
        for bout in sorted(night.in_state(BoutState.DONE), key=lambda bout: bout.ended):
            found |= dict.fromkeys(bout.knights if None not in bout.knights else (), Diary(last=bout.id))
        for state in (BoutState.LIVE, BoutState.READY, BoutState.WAITING):
            for ahead, bout in enumerate(night.in_state(state)):
                for knight in bout.knights:
                    if not (diary := found.get(knight, Diary())).coming:
                        found[knight] = Diary(bout.id, diary.last, ahead)
        return found

    return night.remember("diaries", night.draw_stamp, build)


def _before_the_draw(night: Night, jouster: Jouster) -> Prospect:
    if jouster.id == night.tourney.presenting_id:
        return Prospect("You are being presented", "The crowd is looking at your arms.", urgent=True)
    if night.options.check_in and night.tourney.check_in_open and not jouster.checked_in:
        return Prospect("Check in to be drawn", "Only knights who have checked in ride tonight.")
    return Prospect("You are entered", "Keep this page open. It will say whom you meet once the draw is made.")


def _meeting(night: Night, jouster: Jouster, bout: Bout, ahead: int) -> Prospect:
    opponent = blazons(night).get(next(knight for knight in bout.knights if knight != jouster.id))
    if opponent is None:
        sources = next((pairing.sources for pairing in night.plan().pairings if pairing.key == bout.key), ())
        for source in filter(None, sources):
            feeder = next(each for each in night.bouts.values() if each.key == source.key)
            pair = " v ".join(map(night.label, feeder.knights)) if all(feeder.knights) else f"bout {feeder.number}"
            return Prospect(bout.title, f"You meet the {'winner' if source.winner else 'loser'} of {pair}.")
        return Prospect(bout.title, "Your opponent is not yet known.")
    if bout.state == BoutState.WAITING:
        return Prospect(bout.title, "You ride when their present bout is done.", opponent)
    if ahead < max(1, night.options.auto_lists):
        return Prospect(f"{bout.title}: you are next", "Stay by your phone.", opponent, urgent=True)
    return Prospect(bout.title, f"{ahead} {'bout is' if ahead == 1 else 'bouts are'} to be called first.", opponent)


def _in_reserve(night: Night, jouster: Jouster) -> Prospect:
    line = [reserve.id for reserve in night.reserves()]
    place = f"You are number {line.index(jouster.id) + 1} of {len(line)}."
    return Prospect("You are on the reserve list", f"{place} This page will say if a place opens.")


def _replacements(night: Night) -> dict[str | None, str | None]:
    """For each knight whose place was given away, who was given it."""
    stored = [each for notice in night.rows(Notice).values() for each in notice.happenings]
    pairs = [each.knights for each in map(Happening.read, stored) if each.what is What.REPLACED]
    return {knight: reserve for reserve, knight in pairs}


def _departure(night: Night, jouster: Jouster) -> Prospect:
    is_over = night.tourney.phase == Phase.DONE
    advice = "" if is_over else "If that is a mistake, ask the herald to reinstate you."
    if jouster.status == Status.DISQUALIFIED:
        return Prospect("You were disqualified", advice)
    reserve = _replacements(night).get(jouster.id)
    if reserve in night.jousters and jouster.id not in night.tourney.seats:
        return Prospect(f"{night.label(reserve)} has taken your place", "If that is a mistake, tell the herald.")
    return Prospect("You have withdrawn", advice)


def _prospect(night: Night, jouster: Jouster, diary: Diary) -> Prospect:
    tourney = night.tourney
    if diary.coming and not jouster.gone:
        return _meeting(night, jouster, night.bouts[diary.coming], diary.ahead)
    if tourney.kind != Kind.TOURNEY:
        return Prospect("You win the bout" if jouster.id == tourney.champion_id else "The bout is over")
    if jouster.id == tourney.champion_id:
        return Prospect("You are the champion", "The Melee is still to come." if tourney.phase == Phase.MELEE else "")
    if jouster.gone:
        return _departure(night, jouster)
    if tourney.phase == Phase.DONE:
        headline = "The host ended the tourney early" if tourney.ended_early else "The tourney is over"
        return Prospect(headline, "Thank you for coming.")
    if jouster.status == Status.PENDING:
        return Prospect("Awaiting approval", "The host will let you in shortly. Keep this page open.")
    if jouster.status == Status.RESERVE:
        return _in_reserve(night, jouster)
    if jouster.status == Status.HOST_CHAMPION:
        return Prospect("You are the Champion of the Host", "You meet the winner of the Tilt in the Melee.")
    if tourney.phase == Phase.PAGEANT:
        return _before_the_draw(night, jouster)
    if night.format.is_table and tourney.phase == Phase.TILT:
        return Prospect("Rest a while", "Other bouts must finish before anything more is known.")
    return Prospect("Your riding is done", "Well fought. Stay and watch the rest.")


def _check_in(night: Night, jouster: Jouster) -> CheckIn | None:
    is_waiting = jouster.status in (Status.PENDING, Status.ENTERED, Status.RESERVE)
    if not (night.options.check_in and is_waiting and night.tourney.phase == Phase.PAGEANT):
        return None
    return CheckIn(jouster.checked_in, bool(night.tourney.check_in_open), night.check_in_opens_at())


def _standing(night: Night, jouster: Jouster, diary: Diary, *, riding: bool) -> Region:
    tourney, options = night.tourney, night.options
    crowned = jouster.id == tourney.champion_id and tourney.kind == Kind.TOURNEY and options.virtues
    view = Standing(
        portrait=portrait(night, jouster),
        prospect=None if riding else _prospect(night, jouster, diary),
        check_in=_check_in(night, jouster),
        choose_virtue=crowned and not tourney.virtue and not riding,
        virtue=tourney.virtue if crowned and not riding else "",
    )
    return Region("standing", "rider.standing", view)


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
    exchange = plays.latest_exchange(night, bout)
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
            _standing(night, jouster, diary, riding=live is not None),
            _offers(night, jouster),
            odds.by_ploy(night, live, side),
            Region("primer", "rider.primer", learning),
        ]

    versions = tuple(bout.version for bout in shown)
    return night.remember(("rider", jouster.id), (night.draw_stamp, versions, odds.reckoned), build)
