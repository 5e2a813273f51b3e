"""Who helps to run a tourney."""

from tilts.access import links
from tilts.access.actors import Role
from tilts.models import Cohost
from tilts.models.values import Id, Values
from tilts.refusals import Stale

from . import hosts
from .act import Act
from .catalogue import Answer, command


class Dismissal(Values):
    cohost: Id


@command(Role.HOST)
def herald(act: Act) -> Answer:
    """Gives the herald's `key` and private link."""
    badge = links.of_herald(act.tourney)
    return {"key": badge.key, "link": badge.path}


@command(Role.HOST)
def relink_herald(act: Act) -> Answer:
    """Revokes the herald's link, and gives a fresh one."""
    act.tourney.herald_generation += 1
    return herald(act)


@command(Role.OWNER)
def invite(act: Act) -> Answer:
    """Gives a link that makes one person a co-host."""
    return hosts.new_invitation(act.tourney.host_id, act.tourney.code)


@command(Role.OWNER)
def dismiss(act: Act, order: Dismissal) -> None:
    """Removes a co-host."""
    cohost = act.night.rows(Cohost).get(order.cohost)
    if cohost is None:
        raise Stale("They are not a co-host.")
    act.drop(cohost)
