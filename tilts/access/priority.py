"""Who goes first when there is not room, or time, for everyone. It never decides what anyone may do."""

from enum import IntEnum

from tilts.models import Kind, Phase, Status
from tilts.models.night import Night

from .actors import Party, Role


class Priority(IntEnum):
    """Anyone can get a key by signing up, asking for a token or practising, so a key alone counts for nothing."""

    STRANGER = 0
    ENTERED = 1  # before the draw, when a script may have made the entry
    SEATED = 2  # in a draw that a host has made
    STAFF = 3


def priority_of(night: Night, party: Party) -> Priority:
    if night.tourney.kind == Kind.PRACTICE:
        return Priority.STRANGER
    if party.roles & Role.STAFF:
        return Priority.STAFF
    if party.jouster is None or party.jouster.status not in (Status.ENTERED, Status.HOST_CHAMPION):
        return Priority.STRANGER
    return Priority.ENTERED if night.tourney.phase == Phase.PAGEANT else Priority.SEATED
