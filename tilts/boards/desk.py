"""The herald's desk: the crowd's cards with the controls beside them, and who is holding things up."""

from enum import StrEnum
from typing import NamedTuple

from tilts.models import Bout, BoutState, FavourState, Jouster, Phase, Status
from tilts.models.night import Night
from tilts.paths import url
from tilts.rules.knights import Ploy
from tilts.rules.sides import SIDES, Side

from . import brackets, cards, claims, contests, crowd, herald_lines, knights
from .clock import clock
from .games import board_of
from .games.shape import Question
from .knights import Nameplate, nameplates
from .next_action import Action, Advice, command, what_next
from .regions import Region

QUEUE_SHOWN = 8


class Contact(StrEnum):
    """How a knight can be reached. Each value is a CSS class."""

    CONNECTED = "connected"
    AWAY = "away"
    NO_PHONE = "no-phone"
    COMPUTER = "computer"


class Contestant(NamedTuple):
    """One knight of a live bout, from the desk's side."""

    knight: Nameplate
    contact: Contact
    awaited: bool
    ploys: tuple[Ploy, ...]  # that the herald may enter for them
    whispered: bool  # staff entered their sealed ploy


class Controls(NamedTuple):
    bout: str
    tools: tuple[Action, ...]
    open_pass: int = 0
    contestants: tuple[Contestant, ...] = ()
    question: Question = Question()


class QueuedKnight(NamedTuple):
    knight: Nameplate
    contact: Contact


class QueuedBout(NamedTuple):
    bout: str
    href: str
    knights: tuple[QueuedKnight, ...]
    held: bool  # its call was undone, so it is not called by itself
    contest: str  # the score of its series or war


class Queue(NamedTuple):
    bouts: tuple[QueuedBout, ...]
    more: int


class UnansweredOffer(NamedTuple):
    token: str
    giver: str
    description: str
    knight: str


class Attendance(NamedTuple):
    knight: Nameplate
    contact: Contact
    status: str
    actions: tuple[Action, ...]
    href: str


def contact(jouster: Jouster, present: frozenset[str]) -> Contact:
    if jouster.computer:
        return Contact.COMPUTER
    if jouster.phoneless:
        return Contact.NO_PHONE
    return Contact.CONNECTED if jouster.id in present else Contact.AWAY


def _contestant(night: Night, bout: Bout, side: Side, reached: Contact) -> Contestant:
    game = board_of(bout)
    return Contestant(
        knight=nameplates(night)[bout.knights[side]],
        contact=reached,
        awaited=game.is_awaited(bout, side),
        ploys=() if reached is Contact.COMPUTER else game.ploys_to_enter(bout, side),
        whispered=side in bout.entered_by_staff(),
    )


def _tools(bout: Bout) -> list[Action]:
    tools = []
    if bout.paused_at:
        tools.append(Action("Resume", command("bouts.resume", id=bout.id)))
    elif clock(bout):
        tools.append(Action("Pause", command("bouts.pause", id=bout.id)))
    if clock(bout):
        tools.append(Action("+30 s", command("bouts.extend", id=bout.id)))
    return tools + board_of(bout).tools(bout)


def _controls(night: Night, bout: Bout, present: frozenset[str]) -> Region:
    reached = tuple(contact(night.rider(bout, side), present) for side in SIDES)

    def build() -> Region:
        amend = Action("Put right…", href=f"{url('bout', night.code, bout.id)}#amend")
        if bout.state != BoutState.LIVE:
            view = Controls(bout.id, tools=(amend,))
        else:
            game = board_of(bout)
            view = Controls(
                bout.id,
                tools=(*_tools(bout), amend),
                open_pass=game.open_pass(bout),
                contestants=tuple(_contestant(night, bout, side, reached[side]) for side in SIDES),
                question=game.question(night, bout),
            )
        return Region(f"controls-{bout.number}", "desk.controls", view)

    return night.remember(("controls", bout.id), (bout.version, night.entries_stamp, reached), build)


def _card(night: Night, bout: Bout, present: frozenset[str]) -> Region:
    plain = cards.card(night, bout)

    def build() -> Region:
        return cards.with_controls(plain, _controls(night, bout, present))

    return night.remember(("desk card", bout.id), (plain, present), build)


def lists(night: Night, present: frozenset[str]) -> Region:
    return Region("lists", "cards.lists", None, [_card(night, bout, present) for bout in cards.on_show(night)])


def _queued(night: Night, bout: Bout, present: frozenset[str]) -> QueuedBout:
    riders = (night.rider(bout, side) for side in SIDES)
    waiting = tuple(QueuedKnight(nameplates(night)[rider.id], contact(rider, present)) for rider in riders)
    href = url("bout", night.code, bout.id)
    contest = contests.running_score(night, bout)
    return QueuedBout(bout.id, href, waiting, held=bout.paused_at is not None, contest=contest)


def queue(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        ready = night.in_state(BoutState.READY)
        rows = tuple(_queued(night, bout, present) for bout in ready[:QUEUE_SHOWN])
        return Region("queue", "desk.queue", Queue(rows, len(ready) - len(rows)))

    return night.remember("queue", (night.draw_stamp, present), build)


def reserves_last(night: Night) -> list[Jouster]:
    """The public entries, with the reserves last and in their own order."""
    return [each for each in night.public_entries() if each.status != Status.RESERVE] + night.reserves()


def attendance(night: Night, jouster: Jouster, present: frozenset[str]) -> Attendance:
    actions = []
    pageant = night.tourney.phase == Phase.PAGEANT
    status = knights.status_label(night, jouster)
    expected = jouster.status == Status.RESERVE or (pageant and jouster.status == Status.ENTERED)
    if night.options.check_in and expected and night.tourney.phase != Phase.DONE:
        if jouster.checked_in:
            status = f"{status}, checked in" if status else "Checked in"
            actions.append(Action("Undo check-in", command("jousters.check-in", id=jouster.id, present=False)))
        else:
            actions.append(Action("Check in", command("jousters.check-in", id=jouster.id)))
    if pageant and jouster.status == Status.ENTERED and not night.tourney.signups_open:
        actions.append(Action("Present", command("tourneys.parade", jouster=jouster.id)))
    href = url("knight", night.code, jouster.id)
    return Attendance(nameplates(night)[jouster.id], contact(jouster, present), status, tuple(actions), href)


def _attendance_list(night: Night, present: frozenset[str]) -> Region:
    def build() -> Region:
        rows = [
            Region(f"muster-{each.number}", "desk.attendance", attendance(night, each, present))
            for each in reserves_last(night)
        ]
        return Region("muster", "desk.attendance_list", len(rows), rows)

    return night.remember("muster", (night.entries_stamp, present), build)


def unanswered_offers(night: Night) -> Region:
    """Favours offered to knights who have no phone to answer on."""

    def build() -> Region:
        offered = [each for each in night.favours.values() if each.state == FavourState.OFFERED]
        offers = []
        for favour in offered:
            knight = night.jousters[favour.bearer_id or ""]
            if not knight.has_own_phone:
                offers.append(UnansweredOffer(favour.id, favour.giver, favour.description, night.label(knight.id)))
        return Region("offers", "desk.offers", tuple(offers))

    return night.remember("unanswered", night.entries_stamp, build)


def _what_next(night: Night, *, host: bool) -> Region:
    """In mid-bout the herald's business is that bout, so calling another is left to the queue."""

    def build() -> Region:
        usual = what_next(night, host=host)
        live = night.in_state(BoutState.LIVE)
        ready = night.in_state(BoutState.READY)
        if not (live and ready):
            return usual
        riding = " v ".join(knights.names(night, live[0]))
        headline = f"{riding} is under way" if len(live) == 1 else f"{len(live)} bouts under way"
        coming = " v ".join(knights.names(night, ready[0]))
        return Region(usual.id, usual.macro, Advice(headline, f"Next: {coming}."))

    return night.remember(("desk step", host), night.draw_stamp, build)


def board(night: Night, present: frozenset[str], *, host: bool) -> list[Region]:
    return [
        lists(night, present),
        herald_lines.script(night),
        herald_lines.lectern(night),
        crowd.banner(night),
        _what_next(night, host=host),
        queue(night, present),
        claims.requests(night, present, host=host),
        unanswered_offers(night),
        brackets.draw(night),
        _attendance_list(night, present),
        crowd.notices(night),
    ]
