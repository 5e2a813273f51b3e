"""Putting a bout right. Each correction is a new entry in its log, and a notice that the crowd can read."""

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.values import Flag, Id, Sentence, Values
from tilts.models import Bout, BoutState, By, Phase
from tilts.models.bout import FOUGHT, replaced
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.refusals import Illegal, Unconfirmed
from tilts.rules.games import starts
from tilts.rules.sides import SIDES, Side
from tilts.voice.stakes import same_series

from . import bouts, live_bouts, tokens
from .act import Act
from .bouts import Step
from .catalogue import command
from .games import referee_of, typed
from .progress import pair_afresh, sync_after_result, sync_draw, take_back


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


def finish_correction(act: Act, params: Correction, *happenings: Happening, warn: str = "") -> None:
    """Lets a correction run its course. If that wipes out later play and nobody has agreed, nothing is saved."""
    sync_draw(act)
    followed = [*act.undone, *_change_of_title(act)]
    at_stake = _put_at_stake(act)
    if (warn or act.undone or at_stake) and not params.confirm:
        consequences = act.in_words([*at_stake, *followed])
        raise Unconfirmed([warn, *consequences] if warn else consequences)
    _hand_back_from_leavers(act)
    act.announce(*happenings, *followed, why=params.why)
    act.undone = []


def _put_at_stake(act: Act) -> list[Happening]:
    """A bout of a series that is opened again may, by its new result, make later ones needless."""
    were_done = act.before.finished().by_id
    reopened = [bout for bout in act.night.unfinished() if bout.id in were_done]
    return [bouts.happened(act, What.AT_STAKE, bout) for bout in reopened if _series_has_gone_on(act.night, bout)]


def _series_has_gone_on(night: Night, bout: Bout) -> bool:
    return any(each.was_contested and each.key > bout.key for each in same_series(night, bout))


def _change_of_title(act: Act) -> list[Happening]:
    """Who has it now, if somebody lost it."""
    was = act.before.tourney.champion_id
    now = act.tourney.champion_id
    return [Happening(What.CROWNED, (now,))] if was and now and was != now else []


def _hand_back_from_leavers(act: Act) -> None:
    """Their favour may have been spent in a bout that no longer stands."""
    if act.tourney.phase == Phase.DONE:
        return
    bearers = {favour.bearer_id for favour in act.night.favours.values()}
    for jouster in act.night.jousters.values():
        if jouster.gone and jouster.id in bearers:
            tokens.hand_back(act, jouster)


def refuse_if_ended(act: Act) -> None:
    if act.tourney.ended_early:
        raise Illegal("The tourney was ended early. The host must take the ending back first, from the dashboard.")


@command(Role.STAFF)
def result(act: Act, bout: Bout, params: Ruling) -> None:
    """Rules the winner of a ready or live bout, or records a Melee that was held elsewhere."""
    bouts.require_open(bout)
    winner = bout.knights[bouts.side_named(bout, params.winner, "winner")]
    bouts.finish(act, bout, winner, By.RULING if act.night.game_of(bout) else By.ELSEWHERE, params.why)
    act.announce(bouts.happened(act, What.AWARDED, bout, winner), why=params.why)
    sync_after_result(act)


@command(Role.STAFF)
def forfeit(act: Act, bout: Bout, params: Forfeit) -> None:
    """One knight, or both, forfeits a ready or live bout."""
    bouts.require_open(bout)
    if params.loser == "both":
        bouts.finish(act, bout, None, By.FORFEIT, params.why)
        act.announce(bouts.happened(act, What.BOTH_FORFEITED, bout), why=params.why)
    else:
        side = bouts.side_named(bout, params.loser, "loser")
        bouts.finish(act, bout, bout.knights[side.other], By.FORFEIT, params.why)
        act.announce(bouts.happened(act, What.FORFEITED, bout, bout.knights[side]), why=params.why)
    sync_after_result(act)


@command(Role.STAFF)
def reverse(act: Act, bout: Bout, params: Undoing) -> None:
    """Gives a finished bout to its loser. It always warns first."""
    refuse_if_ended(act)
    bouts.require_step(bout, params.step)
    won = bout.side_of(bout.winner_id)
    if won is None or None in bout.knights:
        raise Illegal("Only a bout with a winner and a loser can be reversed.")
    if bout.by == By.WALKOVER:
        _require_present(act, bout, won.other)
    winner = bout.knights[won.other]
    bouts.finish(act, bout, winner, By.RULING, params.why)
    pair_afresh(act, bout)
    warning = f"{act.night.label(winner)} wins {bouts.versus(act.night, bout)} instead."
    sync_draw(act)
    if act.tourney.champion_id and not act.before.tourney.champion_id:
        warning += f" That makes {act.night.label(act.tourney.champion_id)} champion."
    finish_correction(act, params, bouts.happened(act, What.REVERSED, bout, winner), warn=warning)


def _require_present(act: Act, bout: Bout, side: Side) -> None:
    if act.night.rider(bout, side).gone:
        raise Illegal(f"{act.night.label(bout.knights[side])} has left the tourney. Reinstate them first.")


def _reopen(act: Act, bout: Bout, why: str) -> None:
    if None in bout.knights:
        raise Illegal("Nobody was met in that bout, so there is nothing to undo.")
    for side in SIDES:
        _require_present(act, bout, side)
    bouts.reopen(act, bout, why)


def undoes(bout: Bout) -> What:
    """What `undo` would take back."""
    if bout.state == BoutState.DONE and bout.by not in FOUGHT:
        return What.RESULT_UNDONE
    if bout.engaged:
        return What.OPEN_EXCHANGE_UNDONE
    if bout.entered_by_staff():
        return What.PLOY_UNDONE
    if not bout.setup or not starts(bout.setup, bout.moves):
        return What.CALL_UNDONE
    return referee_of(bout).undoing


@command(Role.STAFF)
def undo(act: Act, bout: Bout, params: Undoing) -> None:
    """Takes back the last thing: a ruling or forfeit, a ploy that staff entered, a pass or exchange, or the call."""
    refuse_if_ended(act)
    bouts.require_step(bout, params.step)
    if bout.state not in (BoutState.LIVE, BoutState.DONE):
        raise Illegal("Nothing has happened in that bout yet.")
    what = undoes(bout)
    if bout.state == BoutState.DONE:
        _reopen(act, bout, params.why)
    if what is What.CALL_UNDONE:
        bouts.wipe(act, bout, params.why)
        bout.paused_at = act.now if act.night.options.auto_lists else None  # or it would be called again at once
    elif what is What.OPEN_EXCHANGE_UNDONE:
        typed.break_off(act, bout, params.why)
    elif what is What.PLOY_UNDONE:
        _unseal(act, bout, params.why)
    elif what is What.RESULT_UNDONE:
        bouts.tell_knights(bout, "result", params.why)
        is_won_already = bout.setup and bout.outcome.winner is not None
        if is_won_already:  # only its reversal is undone, so it keeps its place in the order of riding
            bout.ended = act.before.bouts[bout.id].ended
    else:
        bouts.cut_back(act, bout, starts(bout.setup, bout.moves)[-1], params.why)
        bouts.tell_knights(bout, referee_of(bout).play_name, params.why)
    resume_play(act, [bout])
    finish_correction(act, params, bouts.happened(act, what, bout))


def _unseal(act: Act, bout: Bout, why: str) -> None:
    for side in bout.entered_by_staff():
        bout.sealed = replaced(bout.sealed, side, "")
        bout.hands = [*bout.hands[:-1], replaced(bout.hands[-1], side, "")]
    act.log(bout, "undo", keep=len(bout.moves), why=why)
    bouts.tell_knights(bout, "ploy", why)


@command(Role.STAFF)
def void(act: Act, bout: Bout, params: Undoing) -> None:
    """Strikes out the last point of a typed game, with anything typed since."""
    refuse_if_ended(act)
    bouts.require_step(bout, params.step)
    if bout.by == By.POINTS:
        _reopen(act, bout, params.why)
    points = len(typed.tally(bout).points)
    if not points:
        raise Illegal("No point has been scored yet.")
    bouts.cut_back(act, bout, starts(bout.setup, bout.moves)[points - 1], params.why)
    bouts.tell_knights(bout, "point", params.why)
    resume_play(act, [bout])
    finish_correction(act, params, bouts.happened(act, What.POINT_VOIDED, bout, number=points))


def _rivals(act: Act, bout: Bout) -> list[Bout]:
    """The other live bouts that need one of this live bout's knights."""
    if bout.state != BoutState.LIVE:
        return []
    live = act.night.in_state(BoutState.LIVE)
    return [other for other in live if other is not bout and {*other.knights} & {*bout.knights}]


def resume_play(act: Act, corrected: list[Bout]) -> None:
    """Lets play go on from bouts that were cut back or opened again. The earliest comes first."""
    for bout in corrected:
        if bout.state == BoutState.LIVE:
            live_bouts.sync_bout(act, bout)
        for other in _rivals(act, bout):
            if not other.moves:
                take_back(act, other)
    if corrected and act.before.bouts[corrected[0].id].state == BoutState.DONE:
        pair_afresh(act, corrected[0])
    sync_draw(act)
    for bout in corrected:
        if rivals := _rivals(act, bout):
            raise Illegal(f"Let {bouts.versus(act.night, rivals[0])} finish first: nobody can ride two bouts at once.")
