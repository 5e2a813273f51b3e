"""Which lasting knight a key proves: the knight's own link does, and so does the link to any of their entries."""

from tilts.models import Cohost, Jouster, LastingKnight
from tilts.models.hosts import Sighting
from tilts.models.night import Night
from tilts.models.roll import KnightState

from . import links
from .keys import Badge, Holder


def proved_by(badge: Badge | None, at: Night | None = None) -> LastingKnight | None:
    """`at` is the tourney where the key is offered, if there is one."""
    knight = None
    if badge and badge.holder is Holder.KNIGHT:
        knight = _by_own_link(badge)
    elif badge and badge.holder is Holder.JOUSTER:
        knight = _by_entry(badge, at)
    return knight if knight and knight.state != KnightState.DELETED else None


def _by_own_link(badge: Badge) -> LastingKnight | None:
    knight = LastingKnight.objects.filter(id=badge.id).first()
    return knight.as_merged() if knight and links.of_knight(knight) == badge else None


def _by_entry(badge: Badge, at: Night | None) -> LastingKnight | None:
    entry = Jouster.objects.select_related("knight").filter(id=badge.id).first()
    if entry is None or entry.knight is None or links.of_jouster(entry) != badge:
        return None
    is_ended = entry.knight.ended_links.get(entry.id) == entry.generation
    return None if is_ended or _is_known_to_an_outsider(entry, at) else entry.knight


def _is_known_to_an_outsider(entry: Jouster, at: Night | None) -> bool:
    """Or a co-host could enter any knight of the roll, and with that link take their seat in another tourney.

    A knight's first link is let pass, since it may be the only one that the player was ever sent.
    """
    insiders = [each.host_id for each in at.rows(Cohost).values()] if at else []
    seen = Sighting.objects.filter(cohost__tourney_id=entry.tourney_id, row_id=entry.id, generation=entry.generation)
    if not seen.exclude(cohost__host_id__in=insiders).exists():
        return False
    others = Jouster.objects.filter(knight_id=entry.knight_id).exclude(id=entry.id)
    return others.filter(tourney__created_at__lt=entry.tourney.created_at).exists()
