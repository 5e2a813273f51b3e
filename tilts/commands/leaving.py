"""Knights who leave or come back, and the reserves who take their places."""

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.values import Flag, Id
from tilts.models import Bout, By, Jouster, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.refusals import Illegal, Stale, Unconfirmed
from tilts.rules import draws
from tilts.rules.names import folded

from . import bouts, restitution, tokens
from .act import Act
from .admission import let_in, share_places
from .catalogue import command
from .corrections import Correction, Reason, finish_correction, refuse_if_ended, resume_play
from .progress import pair_afresh, sync_draw


class Withdrawal(Reason):
    confirm: Flag = Field(True, description="False only lists what would follow.")


class Return(Correction):
    walkovers_stand: Flag = Field(False, description="True leaves the bouts that they gave away as they are.")


class Replacement(Correction):
    reserve: Id


def _send_off(act: Act, jouster: Jouster, status: Status) -> None:
    if jouster.status == Status.HOST_CHAMPION:
        raise Illegal("The Champion of the Host is not in the draw. Name another, or forfeit the Melee.")
    if jouster.status == Status.PENDING:
        raise Illegal(f"{jouster.name} has not been approved yet. The host can remove the entry.")
    if jouster.status in (status, Status.DISQUALIFIED):
        raise Stale(f"{jouster.name} has already left the tourney.")
    jouster.status = status
    if act.tourney.phase != Phase.DONE:
        tokens.hand_back(act, jouster)
    share_places(act)


def _goes_home(act: Act, jouster: Jouster) -> bool:
    """Leaving a tourney that is over changes nothing, unless its title was only handed to them by others' leaving."""
    if act.tourney.phase != Phase.DONE:
        return False
    theirs = [bout for bout in act.night.bouts.values() if jouster.id in bout.knights and bout.was_contested]
    has_earned_it = any(bout.winner_id == jouster.id or bout.key == MELEE for bout in theirs)
    return jouster.id != act.tourney.champion_id or has_earned_it


def _consequences(act: Act, jouster: Jouster) -> list[str]:
    given_away = [
        bouts.happened(act, What.WALKOVER_GIVEN, bout)
        for bout in _walkovers_given(act.night, jouster)
        if bout.ended == act.tourney.version
    ]
    followed = [*given_away, *act.undone]
    if act.tourney.champion_id not in (None, act.before.tourney.champion_id):
        followed.append(Happening(What.CROWNED, (act.tourney.champion_id,)))
    told = [f"{act.night.label(jouster.id)} leaves the tourney.", *act.in_words(followed)]
    if act.tourney.phase == Phase.DONE and act.before.tourney.phase != Phase.DONE:
        told.append("That ends the tourney.")
    return told


@command(Role.STAFF)
def withdraw(act: Act, jouster: Jouster, params: Withdrawal) -> None:
    """Their open and later bouts become walkovers. Earlier results stand, and so does their place in a table."""
    _send_off(act, jouster, Status.WITHDRAWN)
    act.announce(Happening(What.WITHDREW, (jouster.id,)), why=params.why)
    if not _goes_home(act, jouster):
        sync_draw(act)
    if not params.confirm:
        raise Unconfirmed(_consequences(act, jouster))


@command(Role.JOUSTER)
def leave(act: Act, jouster: Jouster) -> None:
    """Withdraws oneself."""
    if jouster.gone:
        raise Stale("You have already left the tourney.")
    withdraw(act, jouster, Withdrawal())


@command(Role.STAFF)
def disqualify(act: Act, jouster: Jouster, params: Correction) -> None:
    """As a withdrawal, but they also lose their place and any title, even after the end."""
    _send_off(act, jouster, Status.DISQUALIFIED)
    sync_draw(act)
    restitution.note_lost_virtue(act)
    finish_correction(act, params, Happening(What.DISQUALIFIED, (jouster.id,)))


def _walkovers_given(night: Night, jouster: Jouster) -> list[Bout]:
    """By a knight who has left, since they last rode."""
    if not jouster.gone:
        return []
    theirs = night.finished().of(jouster.id)
    rode = max((bout.ended for bout in theirs if bout.was_contested), default=0)
    return [bout for bout in theirs if bout.by == By.WALKOVER and bout.winner_id != jouster.id and bout.ended > rode]


def _can_be_ridden_again(night: Night, walkovers: list[Bout]) -> list[Bout]:
    """A round that was paired from a walkover, and has begun, fixes that walkover."""
    if not night.format.pairs_by_results:
        return walkovers
    reached = max((bout.round for bout in night.bouts.values() if bout.was_contested), default=0)
    return [bout for bout in walkovers if bout.round >= reached]


@command(Role.STAFF)
def reinstate(act: Act, jouster: Jouster, params: Return) -> None:
    """Takes back a withdrawal or disqualification, with its walkovers, and any favour, Virtue or Melee that it cost."""
    if not jouster.gone:
        raise Stale(f"{jouster.name} has not left the tourney.")
    night = act.night
    walkovers = []
    if jouster.id in act.tourney.seats and not params.walkovers_stand:
        walkovers = [act.edit(bout) for bout in _can_be_ridden_again(night, _walkovers_given(night, jouster))]
    if walkovers:
        refuse_if_ended(act)
    let_in(act, jouster)
    done = [Happening(What.REINSTATED, (jouster.id,))]
    if tokens.restore(act, jouster):
        done.append(Happening(What.FAVOUR_RESTORED, (jouster.id,)))
    for bout in walkovers:
        done.append(bouts.happened(act, What.WALKOVER_TAKEN_BACK, bout))
        bouts.reopen(act, bout, params.why)
    resume_play(act, walkovers)
    restitution.note_lost_virtue(act)
    done += restitution.make_good(act, jouster)
    # Pairing a round that nobody has begun loses nothing, so it is told but not asked about.
    done += [each for each in act.undone if each.what is What.PAIRED_AFRESH]
    act.undone = [each for each in act.undone if each.what is not What.PAIRED_AFRESH]
    finish_correction(act, params, *done)


def _require_reserve(act: Act, jouster: Jouster | None) -> Jouster:
    refuse_if_ended(act)
    if not act.tourney.is_drawn:
        raise Illegal("The draw has not been made. A reserve gets a place as soon as one is free.")
    if jouster is None or jouster.status != Status.RESERVE:
        raise Illegal("Choose someone from the reserve list.", field="reserve")
    reserve = act.edit(jouster)
    reserve.status = Status.ENTERED
    return reserve


def _has_more_to_ride(night: Night, jouster: Jouster) -> bool:
    is_listed = any(jouster.id in bout.knights for bout in night.unfinished() if bout.key != MELEE)
    return is_listed or night.tourney.seats.index(jouster.id) in night.plan().unlisted


@command(Role.STAFF)
def replace(act: Act, jouster: Jouster, params: Replacement) -> None:
    """A reserve takes this knight's place, and rides any bouts that their leaving gave away. Other results stand."""
    night = act.night
    reserve = _require_reserve(act, night.jousters.get(params.reserve))
    if jouster.id not in act.tourney.seats:
        raise Illegal(f"{jouster.name} has no place in the draw to give up.")
    walkovers = [bout for bout in _walkovers_given(night, jouster) if bout.key != MELEE]
    if not walkovers and not _has_more_to_ride(night, jouster):
        raise Illegal(f"{jouster.name} has no bout left to ride. Undo the result that put them out first.")
    if night.format.between_houses and folded(reserve.house) != folded(jouster.house):
        raise Illegal(f"{reserve.name} does not ride for {jouster.house}.", field="reserve")
    if not jouster.gone:
        _send_off(act, jouster, Status.WITHDRAWN)
    act.tourney.seats = [reserve.id if holder == jouster.id else holder for holder in act.tourney.seats]
    for bout in walkovers:
        act.undone.append(bouts.happened(act, What.WALKOVER_TAKEN_BACK, bout))
        bouts.wipe(act, act.edit(bout), params.why)
    if walkovers:
        pair_afresh(act, walkovers[0])
    finish_correction(act, params, Happening(What.REPLACED, (reserve.id, jouster.id)))


@command(Role.STAFF)
def seat(act: Act, jouster: Jouster, params: Correction) -> None:
    """A reserve or late arrival takes a bye's place."""
    _require_reserve(act, jouster)
    free = draws.free_seat(act.night.draw()) if act.tourney.phase == Phase.TILT else None
    if free is None:
        raise Illegal("No bye is left to take. They can still replace a knight who has not ridden.")
    seats = act.tourney.seats + [None] * (free + 1 - len(act.tourney.seats))
    seats[free] = jouster.id
    act.tourney.seats = seats
    if act.night.format.between_houses and draws.objection(act.night.draw()):
        raise Illegal(f"{jouster.name} rides for neither side. Change their house first.")
    finish_correction(act, params, Happening(What.ARRIVED_LATE, (jouster.id,)))
