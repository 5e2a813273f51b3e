"""The live screens, and who may have each."""

from collections.abc import Callable
from typing import NamedTuple

from tilts.access.actors import Party, Role
from tilts.models.night import Night
from tilts.notify import presence

from . import crowd, dashboard, desk, ledger, rider
from .regions import Region


class Screen(NamedTuple):
    allowed: Role
    board: Callable[[Night, Party], list[Region]]


def _ride(night: Night, party: Party) -> list[Region]:
    assert party.jouster is not None
    return rider.board(night, party.jouster)


def _favour(night: Night, party: Party) -> list[Region]:
    assert party.favour is not None
    return ledger.givers_board(night, party.favour)


def _desk(night: Night, party: Party) -> list[Region]:
    return desk.board(night, presence.present(night.code), host=bool(party.roles & Role.HOST))


SCREENS = {
    "crowd": Screen(Role.ANYONE, lambda night, _: crowd.board(night)),
    "ride": Screen(Role.JOUSTER, _ride),
    "favour": Screen(Role.GIVER, _favour),
    "desk": Screen(Role.STAFF, _desk),
    "host": Screen(Role.HOST, lambda night, _: dashboard.board(night, presence.present(night.code))),
    "ledger": Screen(Role.HOST, lambda night, _: ledger.board(night)),
}


def board(name: str, night: Night, party: Party) -> list[Region]:
    party.require(SCREENS[name].allowed)
    return SCREENS[name].board(night, party)
