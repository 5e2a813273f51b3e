"""Putting a bout right. Each correction is a new entry in its log, and a notice that the crowd can read."""

from pydantic import Field

from tilts.access.actors import Role
from tilts.models import Bout, BoutState, By, Phase
from tilts.models.bout import FOUGHT
from tilts.models.values import Flag, Id, Sentence, Values
from tilts.refusals import Illegal, Stale, Unconfirmed
from tilts.rules.games import stages
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import Tilt

from . import bouts, typed
from .act import Act
from .catalogue import command
from .favours import hand_back
from .progress import pair_afresh, settle, take_back
from .tilting import Step

UNDONE_TOLD = 10  # in a notice; the warning lists them all


class Reason(Values):
    why: Sentence = Field("", description="Shown to the crowd.")


class Correction(Reason):
    confirm: Flag = Field(False, description="Without it, whatever would undo later play only lists what it would.")


class Undoing(Correction, Step):
    pass


class Ruling(Reason):
    winner: Id = Field(description="A jouster's id.")


class Forfeit(Reason):
    loser: Id = Field(description="A jouster's id, or `both`.")


def conclude(act: Act, order: Correction, notice: str, *, warn: str = "") -> None:
    """Lets a correction run its course. If that wipes out later play and nobody has agreed, nothing is saved."""
    settle(act)
    if (warn or act.undone) and not order.confirm:
        raise Unconfirmed([warn, *act.undone] if warn else act.undone)
    for favour in list(act.night.favours.values()) if act.tourney.phase != Phase.DONE else ():
        if (bearer := act.night.jousters.get(favour.bearer_id or "")) and bearer.gone:
            hand_back(act, bearer)  # it was spent in a bout that no longer stands
    untold = len(act.undone) - UNDONE_TOLD
    act.announce(" ".join([notice, *act.undone[:UNDONE_TOLD], *[f"And {untold} more."] * (untold > 0)]), order.why)


def _require_open(bout: Bout) -> None:
    if bout.state == BoutState.DONE:
        raise Stale("That bout already has a result. It can be reversed or undone.")
    if bout.state == BoutState.WAITING:
        raise Illegal("That bout is waiting for an earlier one to finish.")


@command(Role.STAFF)
def result(act: Act, bout: Bout, order: Ruling) -> None:
    """Rules the winner of a ready or live bout, or records a Melee that was held elsewhere."""
    _require_open(bout)
    winner = bout.knights[bouts.side_named(bout, order.winner, "winner")]
    bouts.finish(act, bout, winner, By.RULING if act.night.game_of(bout) else By.ELSEWHERE, order.why)
    act.announce(f"{bouts.versus(act.night, bout)} was awarded to {act.night.label(winner)}.", order.why)
    settle(act)


@command(Role.STAFF)
def forfeit(act: Act, bout: Bout, order: Forfeit) -> None:
    """One knight, or both, forfeits a ready or live bout."""
    _require_open(bout)
    side = None if order.loser == "both" else bouts.side_named(bout, order.loser, "loser")
    bouts.finish(act, bout, None if side is None else bout.knights[side.other], By.FORFEIT, order.why)
    who = "Both knights" if side is None else act.night.label(bout.knights[side])
    act.announce(f"{who} forfeited {bouts.versus(act.night, bout)}.", order.why)
    settle(act)


@command(Role.STAFF)
def reverse(act: Act, bout: Bout, order: Undoing) -> None:
    """Gives a finished bout to its loser. It always warns first."""
    bouts.require_step(bout, order.step)
    won = bout.side_of(bout.winner_id)
    if won is None or None in bout.knights:
        raise Illegal("Only a bout with a winner and a loser can be reversed.")
    if bout.by == By.WALKOVER:
        _require_present(act, bout, won.other)
    winner, versus = act.night.label(bout.knights[won.other]), bouts.versus(act.night, bout)
    bouts.finish(act, bout, bout.knights[won.other], By.RULING, order.why)
    pair_afresh(act, bout)
    conclude(act, order, f"{versus} was reversed in favour of {winner}.", warn=f"{winner} wins {versus} instead.")


def _require_present(act: Act, bout: Bout, side: Side) -> None:
    if act.night.rider(bout, side).gone:
        raise Illegal(f"{act.night.label(bout.knights[side])} has left the tourney. Reinstate them first.")


def _reopen(act: Act, bout: Bout, why: str) -> None:
    if None in bout.knights:
        raise Illegal("Nobody was met in that bout, so there is nothing to undo.")
    for side in SIDES:
        _require_present(act, bout, side)
    bouts.reopen(act, bout, why)


def undoes(bout: Bout) -> str:
    """What `undo` would take back."""
    if bout.state == BoutState.DONE and bout.by not in FOUGHT:
        return "result"
    if bout.engaged:
        return "open exchange"
    if not bout.setup or not stages(bout.setup, bout.moves):
        return "call"
    return "last pass" if isinstance(bout.position, Tilt) else "last exchange"


@command(Role.STAFF)
def undo(act: Act, bout: Bout, order: Undoing) -> None:
    """Takes back the last thing: a ruling or forfeit, else the last pass or exchange, else the call."""
    bouts.require_step(bout, order.step)
    if bout.state not in (BoutState.LIVE, BoutState.DONE):
        raise Illegal("Nothing has happened in that bout yet.")
    what = undoes(bout)
    if bout.state == BoutState.DONE:
        _reopen(act, bout, order.why)
    if what == "call":
        bouts.wipe(act, bout, order.why)
        bout.paused_at = act.now if act.night.options.auto_lists else None  # or it would be called again at once
    elif bout.engaged:
        typed.break_off(act, bout, order.why)
    elif what != "result":
        bouts.cut_back(act, bout, stages(bout.setup, bout.moves)[-1], order.why)
    _ride_on(act, bout, order, f"The {what} of {bouts.versus(act.night, bout)} was undone.")


@command(Role.STAFF)
def void(act: Act, bout: Bout, order: Undoing) -> None:
    """Strikes out the last point of a typed game, with anything typed since."""
    bouts.require_step(bout, order.step)
    if bout.by == By.POINTS:
        _reopen(act, bout, order.why)
    points = len(typed.fight(bout).tally.points)
    if not points:
        raise Illegal("No point has been scored yet.")
    bouts.cut_back(act, bout, stages(bout.setup, bout.moves)[points - 1], order.why)
    _ride_on(act, bout, order, f"Point {points} of {bouts.versus(act.night, bout)} was voided.")


def _rivals(act: Act, bout: Bout) -> list[Bout]:
    """The other live bouts that need one of this live bout's knights."""
    live = act.night.in_state(BoutState.LIVE) if bout.state == BoutState.LIVE else []
    return [other for other in live if other is not bout and {*other.knights} & {*bout.knights}]


def _ride_on(act: Act, bout: Bout, order: Correction, notice: str) -> None:
    if bout.state == BoutState.LIVE:
        bouts.proceed(act, bout)
    for other in _rivals(act, bout):
        if not other.moves:
            take_back(act, other)
    if act.before.bouts[bout.id].state == BoutState.DONE:
        pair_afresh(act, bout)
    settle(act)
    for other in _rivals(act, bout):
        raise Illegal(f"Let {bouts.versus(act.night, other)} finish first: nobody can ride two bouts at once.")
    conclude(act, order, notice)
