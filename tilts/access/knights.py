"""Which lasting knight a key proves: the knight's own link does, and so does the link to any of their entries."""

from tilts.models import Jouster, LastingKnight
from tilts.models.roll import KnightState

from . import links
from .keys import Badge, Holder


def proved_by(badge: Badge | None) -> LastingKnight | None:
    knight = None
    if badge and badge.holder is Holder.KNIGHT:
        knight = _by_own_link(badge)
    elif badge and badge.holder is Holder.JOUSTER:
        knight = _by_entry(badge)
    return knight if knight and knight.state != KnightState.DELETED else None


def _by_own_link(badge: Badge) -> LastingKnight | None:
    knight = LastingKnight.objects.filter(id=badge.id).first()
    return knight.as_merged() if knight and links.of_knight(knight) == badge else None


def _by_entry(badge: Badge) -> LastingKnight | None:
    entry = Jouster.objects.select_related("knight").filter(id=badge.id).first()
    if entry is None or entry.knight is None or links.of_jouster(entry) != badge:
        return None
    return None if entry.knight.ended_links.get(entry.id) == entry.generation else entry.knight
