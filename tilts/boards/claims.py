"""Those who ask for their seat, token or desk back, as staff see them."""

from collections import Counter
from typing import NamedTuple

from tilts.models import Claim
from tilts.models.night import Night

from .regions import Region

SHOWN = 32


class Asking(NamedTuple):
    id: str
    place: str
    name: str
    words: str
    connected: bool  # somebody has that seat open just now
    contested: bool  # another request is for the same place


class Waiting(NamedTuple):
    claims: tuple[Asking, ...]
    more: int
    undisputed: tuple[str, ...]  # the ids of those for a seat that nobody else has open or asks for
    spectators: tuple[Asking, ...]  # apart from the rest, since they are many and hold up no bout


def name_of(night: Night, claim: Claim) -> str:
    if claim.row_id in night.jousters:
        return night.label(claim.row_id)
    if claim.row_id in night.favours:
        return night.favours[claim.row_id].giver
    return "the herald" if claim.place == "herald" else claim.name


def waiting(night: Night, present: frozenset[str], *, host: bool) -> list[Asking]:
    theirs = [each for each in night.waiting_claims() if host or each.place == "jouster"]
    askers = Counter(each.row_id for each in theirs)
    found = (
        Asking(each.id, each.place, name_of(night, each), each.words, each.row_id in present, askers[each.row_id] > 1)
        for each in theirs
    )
    return [each for each in found if each.name]


def requests(night: Night, present: frozenset[str], *, host: bool) -> Region:
    everyone = waiting(night, present, host=host)
    spectators = tuple(each for each in everyone if each.place == "spectator")
    found = [each for each in everyone if each.place != "spectator"]
    shown = tuple(found[:SHOWN])
    seats = [each for each in shown if each.place == "jouster"]
    undisputed = tuple(each.id for each in seats if not (each.connected or each.contested))
    return Region("claims", "claims.requests", Waiting(shown, len(found) - len(shown), undisputed, spectators))
