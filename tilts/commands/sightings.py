"""Which private links each co-host has been shown, so that removing them need unseat nobody else."""

from collections.abc import Collection, Iterable, Iterator

from tilts.access.actors import Party, Role, party_to
from tilts.access.keys import Badge, Holder, read_badge
from tilts.models import Cohost
from tilts.models.hosts import Sighting
from tilts.models.night import Night

from .act import Act
from .locks import locking


def note(night: Night, host_ids: Collection[int | None], badges: Iterable[Badge]) -> None:
    """Those of these hosts who are its co-hosts know these links."""
    cohosts = [each for each in night.rows(Cohost).values() if each.host_id in host_ids]
    sightings = [
        Sighting(cohost_id=cohost.id, row_id=badge.id, generation=badge.generation)
        for badge in badges
        for cohost in cohosts
    ]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def note_page(night: Night, party: Party, badges: Iterable[Badge]) -> None:
    """Every page that shows a jouster's or a giver's link must call this first."""
    if party.roles & Role.COHOST:
        with locking(night.code) as latest:
            party_to(latest, party.actor).require(Role.HOST)  # they may have been removed a moment ago
            note(latest, [party.actor.host_id], badges)


def note_answer(act: Act, answer: object) -> None:
    if act.party.roles & Role.COHOST:
        note(act.night, [act.party.actor.host_id], _badges_in(answer))


def _badges_in(answer: object) -> Iterator[Badge]:
    if isinstance(answer, dict):
        yield from _badges_in(list(answer.values()))
    elif isinstance(answer, list):
        for part in answer:
            yield from _badges_in(part)
    elif isinstance(answer, str):
        badge = read_badge(answer)
        if badge and badge.holder is not Holder.SPECTATOR:
            yield badge
