"""The herald's desk: the crowd's cards with the controls beside them, and who is holding things up."""

from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Phase, Status
from tilts.models.night import Night
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import Tilt

from . import brackets, cards, crowd, prose, script
from .knights import Blazon, blazons, public_entries
from .regions import Region
from .steps import Action, next_step, order

QUEUE_SHOWN = 8


class Hand(NamedTuple):
    """One knight of a live bout, from the desk's side."""

    knight: Blazon
    contact: str
    awaited: bool
    ploys: tuple[Ploy, ...]  # that the herald may enter for them


class Controls(NamedTuple):
    bout: str
    number: int  # of the pass
    hands: tuple[Hand, ...]
    question: str
    answers: tuple[Action, ...]
    tools: tuple[Action, ...]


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
    whispered = bout.sealed[side] and bout.hands[-1][side] == "herald" and not all(bout.sealed)
    may_enter = reached != "computer" and (whispered or not bout.sealed[side])
    return Hand(knight, reached, not bout.sealed[side], game.ploys_open(side) if may_enter else ())


def _question(night: Night, bout: Bout) -> tuple[str, list[Action]]:
    game, advance = bout.position, order("bouts.advance", id=bout.id, step=bout.step)
    if not isinstance(game, Tilt):
        unready = [night.rider(bout, side) for side in SIDES if not (bout.ready[side] or bout.engaged)]
        if absent := [knight.name for knight in unready if knight.phoneless]:
            advice = f"{' and '.join(absent)} cannot type here. Hold the bout in chat, then rule its result."
            return advice, [Action("Judge the log", href=f"/t/{night.code}/judge/")]
        if all(bout.ready) and not bout.engaged and night.options.judge == "herald":
            word = "Call JOUST" if bout.setup["game"] == "joust" else "Call them on"
            return "Both are ready.", [Action(word, order("bouts.engage", id=bout.id, exchange=bout.exchange))]
    elif game.offer and (knight := night.rider(bout, game.offer.die.side)).phoneless:
        answers = (("Spend the favour", True), ("Keep it", False))
        actions = [Action(label, order("bouts.reroll", id=bout.id, step=bout.step, spend=to)) for label, to in answers]
        return f"Ask {knight.name}: “{prose.stake(game)}”", actions
    elif game.die:
        asked = f"{night.rider(bout, game.die.side).name} rolls {prose.purpose(game.die)}, needing {game.die.needs}."
        faces = [Action(str(face), f"{advance}&face={face}") for face in range(1, 7)]
        return asked, faces if night.options.dice == "table" else [Action("Roll the die", advance)]
    elif all(bout.sealed):
        return "Both ploys are sealed.", [Action("Reveal the ploys", advance)]
    return "", []


def _tools(night: Night, bout: Bout) -> list[Action]:
    tools = []
    if bout.paused_at:
        tools.append(Action("Resume", order("bouts.resume", id=bout.id)))
    elif cards.clock(bout):
        tools += [Action("Pause", order("bouts.pause", id=bout.id)), Action("+30 s", order("bouts.extend", id=bout.id))]
    if bout.engaged:
        tools.append(Action("Replay exchange", order("bouts.undo", id=bout.id, step=bout.step)))
    if not isinstance(bout.position, Tilt) and bout.position.tally.points:
        tools.append(Action("Void last point", order("bouts.void", id=bout.id, step=bout.step)))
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


def queue(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        ready, named = night.in_state(BoutState.READY), blazons(night)
        rows = tuple(
            (
                bout.id,
                bout.title,
                cards.bout_href(night, bout),
                tuple((named[bout.knights[side]], contact(night.rider(bout, side), present)) for side in SIDES),
            )
            for bout in ready[:QUEUE_SHOWN]
        )
        return Region("queue", "desk.queue", (rows, len(ready) - len(rows)))

    return night.remember("queue", (night.draw_stamp, present), build)


def attendance(night: Night, jouster: Jouster, present: frozenset[str]) -> Attendance:
    actions, pageant = [], night.tourney.phase == Phase.PAGEANT
    standing = "" if jouster.status == Status.ENTERED else Status(jouster.status).label
    if pageant and night.options.check_in and jouster.status in (Status.ENTERED, Status.RESERVE):
        if jouster.checked_in:
            standing = standing or "Checked in"
        else:
            actions.append(Action("Check in", order("jousters.check-in", id=jouster.id)))
    if pageant and jouster.status == Status.ENTERED and not night.tourney.signups_open:
        actions.append(Action("Present", order("tourneys.parade", jouster=jouster.id)))
    href = f"/t/{night.code}/knights/{jouster.id}/"
    return Attendance(blazons(night)[jouster.id], contact(jouster, present), standing, tuple(actions), href)


def _muster(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        entries = public_entries(night)
        rows = [Region(f"muster-{j.number}", "desk.attendance", attendance(night, j, present)) for j in entries]
        return Region("muster", "desk.muster", len(rows), rows)

    return night.remember("muster", (night.cast_stamp, present), build)


def unanswered_offers(night: Night) -> Region:
    """Favours offered to knights who have no phone to answer on."""

    def build() -> Region:
        offered = [each for each in night.favours.values() if each.state == FavourState.OFFERED]
        bearers = [(each, night.jousters[each.bearer_id or ""]) for each in offered]
        view = tuple((f.id, f.giver, f.description, j.name) for f, j in bearers if j.phoneless or j.computer)
        return Region("offers", "desk.offers", view)

    return night.remember("unanswered", night.cast_stamp, build)


def board(night: Night, present: frozenset[str], *, host: bool) -> list[Region]:
    return [
        lists(night, present),
        script.script(night),
        crowd.banner(night),
        next_step(night, host=host),
        queue(night, present),
        unanswered_offers(night),
        brackets.draw(night),
        _muster(night, present),
        crowd.notices(night),
    ]
