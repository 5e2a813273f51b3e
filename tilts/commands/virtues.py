"""An entry bears the Virtue that its knight earned last, and follows when that changes before the night is over."""

from typing import Any, NamedTuple

from django.dispatch import receiver

from tilts.access.actors import Actor
from tilts.models import Jouster, Kind, Phase
from tilts.models.night import Night
from tilts.models.roll import earned_virtues

from .act import acting
from .events import committed
from .progress import sync_tourney


class Bearer(NamedTuple):
    """An entry in an unfinished tourney, with what its knight had earned before some change."""

    code: str
    entry_id: str
    earned: list[str]


def usual(earned: list[str]) -> str:
    return earned[0] if earned else ""


def _open_entries(knight_id: str) -> list[Jouster]:
    entries = Jouster.objects.filter(knight_id=knight_id, tourney__kind=Kind.TOURNEY, tourney__is_copy=False)
    return list(entries.exclude(tourney__phase=Phase.DONE))


def borne_by(*knight_ids: str) -> list[Bearer]:
    return [
        Bearer(entry.tourney_id, entry.id, earned_virtues(knight_id, but=entry.tourney_id))
        for knight_id in knight_ids
        for entry in _open_entries(knight_id)
    ]


def sync_virtues(bearers: list[Bearer]) -> None:
    """A Virtue that was granted by hand, or chosen from among several, stays unless it has been lost."""
    for bearer in bearers:
        with acting(bearer.code, Actor()) as act:
            entry = act.night.jousters.get(bearer.entry_id)
            if entry is None or entry.knight_id is None:
                continue
            earned = earned_virtues(entry.knight_id, but=bearer.code)
            is_lost = entry.virtue in bearer.earned and entry.virtue not in earned
            if is_lost or entry.virtue == usual(bearer.earned):
                act.edit(entry).virtue = usual(earned)
                sync_tourney(act)


def _prize(night: Night) -> tuple[str | None, str]:
    """Which knight has earned which Virtue there."""
    tourney = night.tourney
    champion = night.jousters.get(tourney.champion_id or "")
    if champion is None or not tourney.virtue or tourney.is_copy:
        return None, ""
    return champion.knight_id, tourney.virtue


@receiver(committed)
def _follow_the_title(before: Night, after: Night, **signal: Any) -> None:
    if _prize(before) == _prize(after):
        return
    former_holder, former_virtue = _prize(before)
    holder, _ = _prize(after)
    bearers = []
    for knight_id in filter(None, {former_holder, holder}):
        earned = earned_virtues(knight_id, but=after.code)
        if knight_id == former_holder:
            earned = [former_virtue, *earned]
        entries = [each for each in _open_entries(knight_id) if each.tourney_id != after.code]
        bearers += [Bearer(each.tourney_id, each.id, earned) for each in entries]
    sync_virtues(bearers)
