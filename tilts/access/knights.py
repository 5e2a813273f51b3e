"""Which lasting knight a key proves: the knight's own link does, and so does the link to any of their entries.

A co-host is trusted with one tourney, so a link that they have been shown is no proof in any other.
"""

from typing import NamedTuple

from django.db.models import Q

from tilts.models import Cohost, Jouster, LastingKnight
from tilts.models.hosts import Sighting
from tilts.models.night import Night
from tilts.models.roll import KnightState

from . import links
from .keys import Badge, Holder


class Proof(NamedTuple):
    knight: LastingKnight
    shown_to: frozenset[int] = frozenset()  # the accounts of the co-hosts who know the key

    def holds(self, at: Night | None = None) -> bool:
        """`at` is the tourney where the key is offered, if there is one."""
        cohosts = at.rows(Cohost).values() if at else ()
        return self.shown_to <= {each.host_id for each in cohosts}


def proof_of(badge: Badge | None) -> Proof | None:
    if badge is None or badge.holder not in (Holder.KNIGHT, Holder.JOUSTER, Holder.DEVICE):
        return None
    proof = _by_own_link(badge) if badge.holder is Holder.KNIGHT else _by_entry(badge)
    return proof if proof and proof.knight.state != KnightState.DELETED else None


def proved_by(badge: Badge | None) -> LastingKnight | None:
    """At every tourney of their host's."""
    proof = proof_of(badge)
    return proof.knight if proof and proof.holds() else None


def to_remember(entry: Jouster) -> Badge:
    """While only the player can have the link, their device gets a key that no co-host will ever be shown."""
    return links.of_jouster(entry) if _shown_to(entry) else links.of_device(entry)


def _by_own_link(badge: Badge) -> Proof | None:
    knight = LastingKnight.objects.filter(id=badge.id).first()
    return Proof(knight.as_merged()) if knight and links.of_knight(knight) == badge else None


def _by_entry(badge: Badge) -> Proof | None:
    entry = Jouster.objects.select_related("knight").filter(id=badge.id).first()
    if entry is None or entry.knight is None or entry.knight.ended_links.get(entry.id) == entry.generation:
        return None
    if badge == links.of_device(entry):
        return Proof(entry.knight)
    return Proof(entry.knight, _shown_to(entry)) if badge == links.of_jouster(entry) else None


def _shown_to(entry: Jouster) -> frozenset[int]:
    sightings = Sighting.objects.filter(row_id=entry.id, generation=entry.generation, cohost__tourney=entry.tourney_id)
    has_seen = Q(may_know_all=True) | Q(id__in=sightings.values("cohost_id"))
    return frozenset(Cohost.objects.filter(has_seen, tourney_id=entry.tourney_id).values_list("host_id", flat=True))
