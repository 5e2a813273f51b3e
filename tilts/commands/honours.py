"""The Melee's arrangements, and the Virtues that champions earn."""

from typing import Literal

from pydantic import Field

from tilts.access.actors import Role
from tilts.fields.entries import Entry
from tilts.fields.values import Values
from tilts.models import BoutState, Jouster, Kind, Phase, Status
from tilts.models.happenings import Happening, What
from tilts.refusals import Illegal, Stale
from tilts.rules.knights import Virtue
from tilts.rules.names import folded

from . import registry, tokens
from .act import Act
from .catalogue import Answer, command
from .corrections import Correction, finish_correction
from .ending import waive_melee
from .progress import sync_tourney


class MeleeChoice(Correction):
    choice: Literal["runner_up", "end"]


class Reward(Values):
    virtue: Virtue | None = Field(description="Null, from a host, lets the champion choose again.")


def _dismiss_champion(act: Act, champion: Jouster) -> None:
    """Their successor takes over the entry, but not its link, its favour or its fight."""
    melee = act.night.melee
    if melee and melee.state in (BoutState.LIVE, BoutState.DONE):
        advice = "To name another, undo the Melee first. To mend a spelling, edit their entry."
        raise Illegal(f"{champion.name} has already met the winner of the Tilt. {advice}", field="name")
    tokens.hand_back(act, champion)
    champion.generation += 1
    champion.knight_id = None


@command(Role.HOST)
def host_champion(act: Act, params: Entry) -> Answer:
    """Names the Champion of the Host, who meets the winner of the Tilt in the Melee. A person gets the `key`."""
    if act.tourney.kind != Kind.TOURNEY:
        raise Illegal("A single bout has no Melee.")
    if named := act.night.host_champion:
        champion = act.edit(named)
        if folded(params.name) != folded(champion.name):
            _dismiss_champion(act, champion)
        champion.computer = params.computer
        registry.amend(act, champion, params)
    else:
        (champion,) = registry.enrol(act, [params], Status.HOST_CHAMPION)
        sync_tourney(act)
    return registry.introduction(champion)


@command(Role.HOST)
def melee(act: Act, params: MeleeChoice) -> None:
    """Sends the runner-up to the Melee for a champion who has left, or ends the tourney without one."""
    night = act.night
    tourney = act.tourney
    if tourney.phase != Phase.MELEE:
        raise Stale("The Melee is not due now.")
    if params.choice == "end":
        waive_melee(act, params)
    elif tourney.runner_up_fights:
        raise Stale("The runner-up has already been sent.")
    elif not night.jousters[tourney.champion_id or ""].gone:
        raise Illegal("The champion is still here. Withdraw them first if they have left.")
    elif tourney.runner_up_id is None or night.jousters[tourney.runner_up_id].gone:
        raise Illegal("There is no runner-up to send. End the tourney here.")
    else:
        tourney.runner_up_fights = True
        finish_correction(act, params, Happening(What.RUNNER_UP_SENT, (tourney.runner_up_id,)))


@command(Role.JOUSTER | Role.HOST)
def virtue(act: Act, jouster: Jouster, params: Reward) -> None:
    """The champion chooses the Virtue that they have earned."""
    if act.tourney.kind != Kind.TOURNEY or not act.night.options.virtues:
        raise Illegal("No Virtue is given at this tourney.")
    if jouster.id != act.tourney.champion_id:
        raise Illegal("Only the champion chooses a Virtue.")
    if act.tourney.virtue and not act.party.roles & Role.HOST:
        raise Stale("You have chosen already. The host can change it.")
    act.tourney.virtue = params.virtue.value if params.virtue else ""
