"""What a knight who is out sees of grudge matches: their own challenge, and those made to them."""

from collections import defaultdict
from typing import NamedTuple

from tilts.models import Grudge, GrudgeState
from tilts.models.night import Night
from tilts.paths import url

from .knights import Nameplate, nameplates
from .regions import Region

SHOWN = 3


class Challenge(NamedTuple):
    rival: Nameplate
    state: str
    is_own: bool  # this knight made it


class Grudges(NamedTuple):
    knight: str
    challenges: tuple[Challenge, ...]
    choose_at: str  # the page that lists rivals, if a challenge can be made now


def _by_knight(night: Night) -> dict[str, list[Grudge]]:
    """The latest first."""

    def build() -> dict[str, list[Grudge]]:
        found = defaultdict(list)
        for grudge in sorted(night.rows(Grudge).values(), key=lambda each: -each.version):
            for knight in grudge.knights:
                found[knight].append(grudge)
        return found

    return night.remember("grudges", night.stamp("Grudge"), build)


def challenges(night: Night, jouster_id: str) -> list[Challenge]:
    """Those that stand; or, with none, the last, if this knight has yet to learn what became of it."""
    theirs = _by_knight(night).get(jouster_id, [])
    told = [grudge for grudge in theirs if grudge.is_open]
    if theirs and not told:
        last = theirs[0]
        was_declined = last.state == GrudgeState.DECLINED and last.challenger_id == jouster_id
        has_just_yielded = last.state == GrudgeState.YIELDED and last.version >= night.draw_stamp
        told = [last] if was_declined or has_just_yielded else []
    named = nameplates(night)
    found = []
    for grudge in told:
        is_own = grudge.challenger_id == jouster_id
        rival = named.get(grudge.rival_id if is_own else grudge.challenger_id)
        if rival:
            found.append(Challenge(rival, grudge.state, is_own))
    return found


def rivals(night: Night, jouster_id: str) -> list[Nameplate]:
    free = night.free_for_grudges()
    if jouster_id not in free:
        return []
    return [nameplates(night)[knight] for knight in night.jousters if knight in free and knight != jouster_id]


def panel(night: Night, jouster_id: str) -> Region:
    shown = tuple(challenges(night, jouster_id)[:SHOWN])
    free = night.free_for_grudges()
    is_taken_up = any(each.state in (GrudgeState.ASKED, GrudgeState.ACCEPTED) for each in shown)
    may_challenge = jouster_id in free and len(free) > 1 and not is_taken_up
    view = Grudges(jouster_id, shown, url("grudge", night.code) if may_challenge else "")
    return Region("grudges", "rider.grudges", view)
