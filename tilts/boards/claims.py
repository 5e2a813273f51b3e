"""Those who ask for their seat, token or desk back, as staff see them."""

from typing import NamedTuple

from tilts.models import Claim, ClaimState
from tilts.models.night import Night

from .regions import Region

SHOWN = 12


class Asking(NamedTuple):
    id: str
    place: str
    name: str
    words: str
    connected: bool  # somebody has that seat open just now


class Waiting(NamedTuple):
    claims: tuple[Asking, ...]
    more: int


def _name(night: Night, claim: Claim) -> str:
    if claim.row_id in night.jousters:
        return night.label(claim.row_id)
    if claim.row_id in night.favours:
        return night.favours[claim.row_id].giver
    return "the herald" if claim.place == "herald" else claim.name


def waiting(night: Night, present: frozenset[str], *, host: bool) -> list[Asking]:
    asked = [each for each in night.rows(Claim).values() if each.state == ClaimState.ASKED]
    theirs = [each for each in asked if host or each.place == "jouster"]
    found = (Asking(each.id, each.place, _name(night, each), each.words, each.row_id in present) for each in theirs)
    return [each for each in found if each.name]


def requests(night: Night, present: frozenset[str], *, host: bool) -> Region:
    found = waiting(night, present, host=host)
    return Region("claims", "claims.requests", Waiting(tuple(found[:SHOWN]), len(found[SHOWN:])))
