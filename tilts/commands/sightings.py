"""Which private links each co-host has been shown, so that removing them need unseat nobody else."""

from collections.abc import Collection, Iterable, Iterator

from tilts.access.actors import Party, Role
from tilts.access.keys import Badge, Holder, read_badge
from tilts.models import Cohost
from tilts.models.hosts import Sighting
from tilts.models.night import Night

from .act import Act
from .locks import locking


def note_page(night: Night, party: Party, badges: Iterable[Badge]) -> None:
    """Every page that shows a jouster's or a giver's link must call this first."""
    if party.roles & Role.COHOST:
        with locking(night.code) as latest:
            _note(latest, party, badges)


def note_answer(act: Act, answer: object) -> None:
    if act.party.roles & Role.COHOST:
        _note(act.night, act.party, _badges_in(answer))


def note_exchange(night: Night, host_ids: Collection[int], badge: Badge) -> None:
    """Of a link that these co-hosts know for another. Whoever asked for it may be one of them."""
    for cohost in night.rows(Cohost).values():
        if cohost.host_id in host_ids:
            _record(cohost, [badge])


def _note(night: Night, party: Party, badges: Iterable[Badge]) -> None:
    cohost = next((each for each in night.rows(Cohost).values() if each.host_id == party.actor.host_id), None)
    if cohost is None:
        raise party.refusal(Role.HOST)  # removed a moment ago
    _record(cohost, badges)


def _record(cohost: Cohost, badges: Iterable[Badge]) -> None:
    sightings = [Sighting(cohost_id=cohost.id, row_id=each.id, generation=each.generation) for each in badges]
    Sighting.objects.bulk_create(sightings, ignore_conflicts=True)


def _badges_in(answer: object) -> Iterator[Badge]:
    if isinstance(answer, dict):
        yield from _badges_in(list(answer.values()))
    elif isinstance(answer, list):
        for part in answer:
            yield from _badges_in(part)
    elif isinstance(answer, str) and (badge := read_badge(answer)) and badge.holder is not Holder.SPECTATOR:
        yield badge
