"""From a code or an id, as a stranger gave it, to its tourney."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import TypeVar

from tilts.models import Bout, Part
from tilts.models.night import Night, load
from tilts.models.tourney import CODE_LENGTH
from tilts.refusals import Missing, TooOften

from . import rates
from .actors import Actor, Party, Role, party_to

P = TypeVar("P", bound=Part)


def spelt(code: str) -> str:
    """A code is read out and typed by hand, so case, spaces and hyphens do not matter."""
    return re.sub(r"[^A-Z0-9]", "", code.upper())[: CODE_LENGTH + 1]


def find(code: str, actor: Actor) -> Night:
    """Somebody else's guessing never shuts out those who have a part in the tourney, nor the hall that they are in."""
    code = spelt(code)
    try:
        with rates.looking_up(actor.address, code):
            return load(code)
    except TooOften:
        if not _has_a_part(code, actor):
            raise
    rates.note_tried(actor.address, code)
    return load(code)


def _has_a_part(code: str, actor: Actor) -> bool:
    try:
        return bool(actor.host_id or actor.badges) and party_to(load(code), actor).roles != Role.ANYONE
    except Missing:
        return False


def admit(code: str, actor: Actor) -> str:
    """The code as it is stored, for a command, which will read the tourney itself."""
    code = spelt(code)
    return code if rates.has_tried(actor.address, code) else find(code, actor).code


@lru_cache(maxsize=4096)
def code_of(kind: type[Part], row_id: str) -> str:
    if row_id.isalnum():
        with suppress(kind.DoesNotExist):
            return str(kind._default_manager.values_list("tourney_id", flat=True).get(id=row_id))
    raise no_such(kind)


def row(night: Night, kind: type[P], row_id: str) -> P:
    if row_id not in night.rows(kind):
        raise no_such(kind)
    return night.rows(kind)[row_id]


def own_row(night: Night, kind: type[P], row_id: str, party: Party, allowed: Role) -> P:
    """A jouster has a say only in their own entry, bouts and favour, and a giver only in their own token."""
    party.require(allowed)
    found = row(night, kind, row_id)
    roles = party.roles
    knights = found.knights if isinstance(found, Bout) else (getattr(found, "bearer_id", found.id),)
    if party.jouster and party.jouster.id not in knights:
        roles &= ~Role.JOUSTER
    if party.favour and party.favour.id != found.id:
        roles &= ~Role.GIVER
    party._replace(roles=roles, revoked=False).require(allowed)
    return found


def no_such(kind: type[Part]) -> Missing:
    return Missing(f"There is no such {kind.__name__.lower()}.")
