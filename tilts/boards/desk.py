"""The herald's desk: the crowd's cards with the controls beside them, and who is holding things up."""

from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Phase, Status
from tilts.models.night import Night
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import Tilt

from . import brackets, cards, crowd, herald_lines, knights, prose
from .knights import Blazon, blazons, public_entries
from .next_action import Action, command, next_step
from .regions import Region

QUEUE_SHOWN = 8


class Hand(NamedTuple):
    """One knight of a live bout, from the desk's side."""

    knight: Blazon
    contact: str
    awaited: bool
    ploys: tuple[Ploy, ...]  # that the herald may enter for them
    whispered: bool = False  # staff entered their sealed ploy


class Controls(NamedTuple):
    bout: str
    number: int  # of the pass
    hands: tuple[Hand, ...]
    question: str
    answers: tuple[Action, ...]
    tools: tuple[Action, ...]


class Waiting(NamedTuple):
    knight: Blazon
    contact: str


class Queued(NamedTuple):
    bout: str
    href: str
    knights: tuple[Waiting, ...]
    held: bool  # its call was undone, so it is not called by itself


class Queue(NamedTuple):
    bouts: tuple[Queued, ...]
    more: int


class Unanswered(NamedTuple):
    token: str
    giver: str
    description: str
    knight: str


class Attendance(NamedTuple):
    knight: Blazon
    contact: str
    standing: str
    actions: tuple[Action, ...]
    href: str


def contact(jouster: Jouster, present: frozenset[str]) -> str:
    if jouster.computer or jouster.phoneless:
        return "computer" if jouster.computer else "no phone"
    return "connected" if jouster.id in present else "away"


def _hand(night: Night, bout: Bout, side: Side, reached: str) -> Hand:
    knight, game = blazons(night)[bout.knights[side]], bout.position
    if not isinstance(game, Tilt):
        return Hand(knight, reached, not bout.engaged and not bout.ready[side], ())
    if game.mid_pass:
        return Hand(knight, reached, game.offer is not None and game.offer.die.side is side, ())
    whispered = side in bout.entered_by_staff()
    may_enter = reached != "computer" and not all(bout.sealed) and (whispered or not bout.sealed[side])
    return Hand(knight, reached, not bout.sealed[side], game.ploys_open(side) if may_enter else (), whispered)


def _cannot_type(night: Night, bout: Bout, absent: list[str]) -> tuple[str, list[Action]]:
    who = " and ".join(absent)
    if any(night.rider(bout, side).computer for side in SIDES):
        advice = f"{who} cannot type here, and the computer cannot fight in chat. Rule on it, or undo the call"
        amend = Action("Rule or undo…", href=f"{cards.bout_href(night, bout)}#amend")
        return f"{advice}: the host can then lend them a link, or choose another game.", [amend]
    judge = Action("Judge the log", href=f"/t/{night.code}/judge/?bout={bout.id}")
    return f"{who} cannot type here. Hold the bout in chat, then judge its log.", [judge]


def _question(night: Night, bout: Bout) -> tuple[str, list[Action]]:
    game, advance = bout.position, command("bouts.advance", id=bout.id, step=bout.step)
    if not isinstance(game, Tilt):
        unready = [night.rider(bout, side) for side in SIDES if not (bout.ready[side] or bout.engaged)]
        if absent := [night.label(knight.id) for knight in unready if knight.phoneless]:
            return _cannot_type(night, bout, absent)
        if all(bout.ready) and not bout.engaged and night.options.judge == "herald":
            word = "Call JOUST" if bout.setup["game"] == "joust" else "Call them on"
            return "Both are ready.", [Action(word, command("bouts.engage", id=bout.id, exchange=bout.exchange))]
    elif game.offer and (knight := night.rider(bout, game.offer.die.side)).phoneless:
        answers = (("Spend the favour", True), ("Keep it", False))
        actions = [
            Action(label, command("bouts.reroll", id=bout.id, step=bout.step, spend=to)) for label, to in answers
        ]
        return f"Ask {night.label(knight.id)}: “{prose.stake(game)}”", actions
    elif game.die:
        asked = f"{night.label(bout.knights[game.die.side])} rolls {prose.purpose(game.die)}, needing {game.die.needs}."
        faces = [Action(str(face), f"{advance}&face={face}") for face in range(1, 7)]
        return asked, faces if night.options.dice == "table" else [Action("Roll the die", advance)]
    elif all(bout.sealed):
        return "Both ploys are sealed.", [Action("Reveal the ploys", advance)]
    return "", []


def _tools(night: Night, bout: Bout) -> list[Action]:
    tools = []
    if bout.paused_at:
        tools.append(Action("Resume", command("bouts.resume", id=bout.id)))
    elif cards.clock(bout):
        tools.append(Action("Pause", command("bouts.pause", id=bout.id)))
    if cards.clock(bout):
        tools.append(Action("+30 s", command("bouts.extend", id=bout.id)))
    if bout.entered_by_staff():
        tools.append(Action("Undo the entered ploy", command("bouts.undo", id=bout.id, step=bout.step)))
    if bout.engaged:
        tools.append(Action("Replay exchange", command("bouts.undo", id=bout.id, step=bout.step)))
    if not isinstance(bout.position, Tilt) and bout.position.tally.points:
        tools.append(Action("Void last point", command("bouts.void", id=bout.id, step=bout.step)))
    return tools


def _controls(night: Night, bout: Bout, present: frozenset[str]) -> Region:
    reached = tuple(contact(night.rider(bout, side), present) for side in SIDES)

    def build() -> Region:
        amend = Action("Put right…", href=f"{cards.bout_href(night, bout)}#amend")
        view = Controls(bout.id, 0, (), "", (), (amend,))
        if bout.state == BoutState.LIVE:
            question, answers = _question(night, bout)
            hands = tuple(_hand(night, bout, side, reached[side]) for side in SIDES)
            number = bout.position.number if isinstance(bout.position, Tilt) else 0
            view = Controls(bout.id, number, hands, question, tuple(answers), (*_tools(night, bout), amend))
        return Region(f"controls-{bout.number}", "desk.controls", view)

    return night.remember(("controls", bout.id), (bout.version, night.cast_stamp, reached), build)


def lists(night: Night, present: frozenset[str]) -> Region:
    shown = [cards.card(night, bout, _controls(night, bout, present)) for bout in cards.on_show(night)]
    return Region("lists", "cards.lists", None, shown)


def _queued(night: Night, bout: Bout, present: frozenset[str]) -> Queued:
    riders = (night.rider(bout, side) for side in SIDES)
    waiting = tuple(Waiting(blazons(night)[rider.id], contact(rider, present)) for rider in riders)
    return Queued(bout.id, cards.bout_href(night, bout), waiting, held=bout.paused_at is not None)


def queue(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        ready = night.in_state(BoutState.READY)
        rows = tuple(_queued(night, bout, present) for bout in ready[:QUEUE_SHOWN])
        return Region("queue", "desk.queue", Queue(rows, len(ready) - len(rows)))

    return night.remember("queue", (night.draw_stamp, present), build)


def in_order(night: Night) -> list[Jouster]:
    """The public entries, with the reserves last and in their own order."""
    return [each for each in public_entries(night) if each.status != Status.RESERVE] + night.reserves()


def attendance(night: Night, jouster: Jouster, present: frozenset[str]) -> Attendance:
    actions = []
    pageant = night.tourney.phase == Phase.PAGEANT
    standing = knights.standing(night, jouster)
    expected = jouster.status == Status.RESERVE or (pageant and jouster.status == Status.ENTERED)
    if night.options.check_in and expected and night.tourney.phase != Phase.DONE:
        if jouster.checked_in:
            standing = f"{standing}, checked in" if standing else "Checked in"
            actions.append(Action("Undo check-in", command("jousters.check-in", id=jouster.id, present=False)))
        else:
            actions.append(Action("Check in", command("jousters.check-in", id=jouster.id)))
    if pageant and jouster.status == Status.ENTERED and not night.tourney.signups_open:
        actions.append(Action("Present", command("tourneys.parade", jouster=jouster.id)))
    href = f"/t/{night.code}/knights/{jouster.id}/"
    return Attendance(blazons(night)[jouster.id], contact(jouster, present), standing, tuple(actions), href)


def _muster(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        entries = in_order(night)
        rows = [Region(f"muster-{j.number}", "desk.attendance", attendance(night, j, present)) for j in entries]
        return Region("muster", "desk.muster", len(rows), rows)

    return night.remember("muster", (night.cast_stamp, present), build)


def unanswered_offers(night: Night) -> Region:
    """Favours offered to knights who have no phone to answer on."""

    def build() -> Region:
        offered = [each for each in night.favours.values() if each.state == FavourState.OFFERED]
        bearers = [(each, night.jousters[each.bearer_id or ""]) for each in offered]
        view = tuple(
            Unanswered(favour.id, favour.giver, favour.description, night.label(knight.id))
            for favour, knight in bearers
            if knight.phoneless or knight.computer
        )
        return Region("offers", "desk.offers", view)

    return night.remember("unanswered", night.cast_stamp, build)


def board(night: Night, present: frozenset[str], *, host: bool) -> list[Region]:
    return [
        lists(night, present),
        herald_lines.script(night),
        crowd.banner(night),
        next_step(night, host=host),
        queue(night, present),
        unanswered_offers(night),
        brackets.draw(night),
        _muster(night, present),
        crowd.notices(night),
    ]
