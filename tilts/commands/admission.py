"""Who has a place before the draw: approval, check-in and the reserve list."""

import time
from datetime import UTC, datetime

from pydantic import Field

from tilts.access.actors import Actor, Role
from tilts.fields.values import Flag, Id, Values
from tilts.models import Jouster, Phase, Status, Tourney
from tilts.models.night.snapshot import CHECK_IN_LEAD
from tilts.refusals import Illegal, Stale

from . import naming, tokens
from .act import Act, acting
from .catalogue import command
from .registry import has_room


class Presence(Values):
    present: Flag = True


class Opening(Values):
    open: Flag


class Approval(Values):
    seen: int | None = Field(None, description="The registry's `version` when you looked. Later words are left.")


class Clearance(Values):
    like: Id = Field("", description="An entry's id, to delete the sign-ups like it from its address.")


def share_places(act: Act) -> None:
    """Before the draw, free places go to the first reserves, and if there are too few the last in line give way."""
    if act.tourney.phase != Phase.PAGEANT:
        return
    night = act.night
    entered = night.in_line(night.having(Status.ENTERED))
    for jouster in entered[night.place_count :]:
        act.edit(jouster).status = Status.RESERVE
    free = max(0, night.place_count - len(entered))
    for reserve in night.reserves()[:free]:
        act.edit(reserve).status = Status.ENTERED
    presented = night.jousters.get(act.tourney.presenting_id or "")
    if presented is None or presented.status != Status.ENTERED:
        act.tourney.presenting_id = None


def let_in(act: Act, jouster: Jouster) -> None:
    jouster.status = Status.ENTERED if has_room(act) or jouster.id in act.tourney.seats else Status.RESERVE


def _was_seen(act: Act, jouster: Jouster, params: Approval) -> bool:
    return params.seen is None or act.before.jousters[jouster.id].version <= params.seen


@command(Role.HOST)
def approve(act: Act, jouster: Jouster, params: Approval) -> None:
    """Accepts a sign-up."""
    if jouster.status != Status.PENDING:
        raise Stale(f"{jouster.name} is not waiting for approval.")
    if not _was_seen(act, jouster, params):
        raise Stale("That entry has just been changed. Read it again before you approve it.")
    let_in(act, jouster)


@command(Role.HOST)
def approve_all(act: Act, params: Approval) -> None:
    """Accepts every sign-up that is waiting."""
    for jouster in act.night.having(Status.PENDING):
        if _was_seen(act, jouster, params):
            let_in(act, act.edit(jouster))


@command(Role.HOST, "check-in")
def open_check_in(act: Act, params: Opening) -> None:
    """Opens or closes check-in, whatever the time."""
    if not act.night.options.check_in:
        raise Illegal("This tourney has no check-in. Switch it on in the settings first.")
    act.tourney.check_in_open = params.open


def open_check_ins_that_are_due() -> None:
    """Storing it is what makes every phone offer the button."""
    soon = datetime.fromtimestamp(time.time(), UTC) + CHECK_IN_LEAD
    due = Tourney.objects.filter(phase=Phase.PAGEANT, check_in_open=None, starts_at__lte=soon, chosen__check_in=True)
    for code in due.values_list("code", flat=True):
        with acting(code, Actor()) as act:
            if act.night.check_in_is_open(act.now):
                act.tourney.check_in_open = True


@command(Role.JOUSTER | Role.STAFF)
def check_in(act: Act, jouster: Jouster, params: Presence) -> None:
    """Marks a knight as here tonight, or takes the mark off. Staff can do so before check-in opens."""
    is_scheduled = act.tourney.starts_at or act.tourney.check_in_open is not None
    too_early = act.night.options.check_in and is_scheduled and not act.night.check_in_is_open(act.now)
    if params.present and too_early and not act.party.roles & Role.STAFF:
        raise Illegal("Check-in is not open. Your page will offer it when it is.")
    jouster.checked_in = params.present


def _drawn(act: Act) -> set[str | None]:
    return {*act.tourney.seats, *(knight for bout in act.night.bouts.values() for knight in bout.knights)}


def _delete(act: Act, jousters: list[Jouster]) -> None:
    for jouster in jousters:
        tokens.hand_back(act, jouster)
        act.drop(jouster)
    naming.retell(act, {jouster.id: "A knight" for jouster in jousters})
    share_places(act)


@command(Role.HOST)
def remove(act: Act, jouster: Jouster) -> None:
    """Deletes an entry that is not in the draw."""
    if jouster.id in _drawn(act):
        raise Illegal(f"{jouster.name} is in the draw. Rename, withdraw or disqualify them instead.")
    _delete(act, [jouster])


@command(Role.HOST)
def refuse_all(act: Act, params: Clearance) -> None:
    """Deletes every sign-up that is waiting for approval, or all that came from one address."""
    if not params.like:
        _delete(act, act.night.having(Status.PENDING))
        return
    example = act.night.jousters.get(params.like)
    if example is None or not example.origin:
        raise Stale("That entry is gone, or was made by a host.", field="like")
    drawn = _drawn(act)
    everyone = act.night.having(Status.PENDING) if example.status == Status.PENDING else act.night.jousters.values()
    _delete(act, [each for each in everyone if each.origin == example.origin and each.id not in drawn])
