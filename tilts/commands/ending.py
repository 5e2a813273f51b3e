"""Ending a tourney before its last bout, and taking that back."""

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.values import Id
from tilts.models import BoutState, Phase
from tilts.models.happenings import Happening, What
from tilts.models.tourney import EarlyEnding
from tilts.refusals import Illegal, Stale
from tilts.rules import draws

from . import bouts, tokens
from .act import Act
from .catalogue import command
from .corrections import Correction, Reason, finish_correction
from .progress import sync_draw, sync_tourney


class Closing(Correction):
    champion: Id | None = Field(None, description="The sole leader of a round robin or a Swiss, to crown them.")


def _require_leader(act: Act, named: str | None) -> None:
    night = act.night
    if not (act.tourney.is_drawn and night.format.is_table):
        raise Illegal("Only the leader of a round robin or a Swiss can be crowned early.", field="champion")
    seat = draws.leader(night.draw())
    if seat is None:
        raise Illegal("Nobody leads the table alone, so nobody can be crowned.", field="champion")
    if named != act.tourney.seats[seat]:
        raise Illegal(f"Only {night.label(act.tourney.seats[seat])}, who leads, can be crowned.", field="champion")


def waive_melee(act: Act, params: Correction, *, warn: str = "") -> None:
    act.tourney.melee_waived = True
    finish_correction(act, params, Happening(What.ENDED_WITHOUT_MELEE), warn=warn)


@command(Role.HOST)
def end(act: Act, params: Closing) -> None:
    """Ends the tourney now, and strikes out its unfinished bouts. It always warns first."""
    tourney = act.tourney
    if tourney.phase == Phase.DONE:
        raise Stale("The tourney is already over.")
    if tourney.phase == Phase.MELEE:
        if params.champion not in (None, "", tourney.champion_id):
            raise Illegal(f"{act.night.label(tourney.champion_id)} has won the Tilt already.", field="champion")
        waive_melee(act, params, warn=f"It ends now, and {act.night.label(tourney.champion_id)} is champion.")
        return
    unfinished = act.night.unfinished()
    for bout in unfinished:
        bouts.strike(act.edit(bout))
    champion = params.champion or tourney.champion_id  # a final may be over before the bout for third place
    if champion != tourney.champion_id:
        _require_leader(act, champion)
    tourney.ending = EarlyEnding.LEADER_CROWNED if champion else EarlyEnding.UNCROWNED
    tourney.phase = Phase.DONE
    tourney.presenting_id = None
    tokens.withdraw_idle_offers(act)
    followed = [Happening(What.STRUCK_OUT, number=len(unfinished))] if unfinished else []
    followed.append(Happening(What.CROWNED, (champion,)) if champion else Happening(What.NOBODY_CROWNED))
    warning = " ".join(["The tourney ends now.", *act.in_words(followed), "You can take this back."])
    finish_correction(act, params, Happening(What.ENDED_EARLY), *followed, warn=warning)


@command(Role.HOST)
def reopen(act: Act, params: Reason) -> None:
    """Takes back an early ending. Bouts that were under way go on from their last move."""
    tourney = act.tourney
    if not (tourney.ended_early or tourney.melee_waived):
        raise Stale("The tourney was not ended early.")
    tourney.ending = ""
    tourney.melee_waived = False
    tourney.phase = Phase.TILT if tourney.is_drawn else Phase.PAGEANT
    for bout in act.night.in_state(BoutState.STRUCK):
        act.edit(bout).state = BoutState.LIVE if bout.setup else BoutState.WAITING
    act.announce(Happening(What.ENDING_TAKEN_BACK), why=params.why)
    sync_draw(act)  # first, since a knight may have left meanwhile
    sync_tourney(act)
