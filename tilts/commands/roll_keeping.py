"""Keeps a host's roll in step with the entries, in the same transaction as whatever changed them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet

from tilts.models import Jouster, Kind, LastingKnight, Phase, Status, Tourney, revocations, statements
from tilts.models.night import Night
from tilts.models.roll import CARRIED, NAMING, KnightState


def likeness_of(entry: Jouster) -> dict[str, Any]:
    """A night of typed games asks for no stats, and must not wipe them."""
    return {name: getattr(entry, name) for name in CARRIED if getattr(entry, name) is not None}


def knight_like(entry: Jouster, host_id: int) -> LastingKnight:
    knight = LastingKnight(host_id=host_id)
    knight.take_on(likeness_of(entry))
    return knight


def belongs_on_the_roll(entry: Jouster) -> bool:
    return entry.status != Status.PENDING and not entry.computer


def sync_roll(before: Night, after: Night, entries: list[Jouster]) -> None:
    """`entries` are an act's own copies, not yet saved. Each that needs a knight is given one."""
    if after.tourney.kind != Kind.TOURNEY:
        return
    newcomers = []
    changes = {}
    for entry in entries:
        was = before.jousters.get(entry.id)
        if entry.knight_id is None:
            if belongs_on_the_roll(entry):
                knight = knight_like(entry, after.tourney.host_id)
                newcomers.append(knight)
                entry.knight_id = knight.id
        elif _is_only_a_computer(after, entry):
            entry.knight_id = None
        else:
            if news := _news_for_the_roll(after, was, entry):
                changes[entry.knight_id] = news
            if was and entry.generation > was.generation:
                end_links(entry.knight_id)
    if changes:
        _carry_forward(changes)
    if newcomers:
        statements.run(statements.inserts(newcomers))


def _is_only_a_computer(night: Night, entry: Jouster) -> bool:
    """As against a player for whom the computer has taken over."""
    if not entry.computer or night.tourney.is_drawn:
        return False
    return not Jouster.objects.filter(knight_id=entry.knight_id).exclude(id=entry.id).exists()


def _news_for_the_roll(night: Night, was: Jouster | None, entry: Jouster) -> dict[str, Any]:
    """What has changed in an entry, and is to go with its knight."""
    tourney = night.tourney
    if entry.status == Status.PENDING or tourney.is_copy:
        return {}
    changes = likeness_of(entry)
    if was and was.status != Status.PENDING:
        changes = {name: value for name, value in changes.items() if value != getattr(was, name)}
    if night.format.between_houses:
        changes.pop("house", None)  # it is only the side that they take tonight
    is_history = tourney.phase == Phase.DONE or (was is None and tourney.is_drawn)
    if changes and is_history and _has_ridden_since(entry, tourney):
        return {}
    return changes


def _has_ridden_since(entry: Jouster, tourney: Tourney) -> bool:
    return Jouster.objects.filter(knight_id=entry.knight_id, tourney__created_at__gt=tourney.created_at).exists()


def _carry_forward(changes: dict[str, dict[str, Any]]) -> None:
    """`changes` is by the knights' ids."""
    for knight in LastingKnight.objects.filter(id__in=changes).exclude(state=KnightState.DELETED):
        if not changes[knight.id].items() <= knight.likeness.items():
            knight.take_on(changes[knight.id])
            knight.save(update_fields=[*NAMING, "particulars"])


def end_links(knight_id: str, also: Jouster | None = None) -> None:
    """No link given so far proves the knight any more. A seat in another tourney stays with whoever has it.

    `also` is an entry whose new link, not yet saved, is to give its seat and no more.
    """
    entries = Jouster.objects.filter(knight_id=knight_id)
    ended = dict(entries.values_list("id", "generation"))
    for entry_id, generation in LastingKnight.objects.get(id=knight_id).ended_links.items():
        if entry_id in ended:
            ended[entry_id] = max(ended[entry_id], generation)
    if also:
        ended[also.id] = also.generation
    LastingKnight.objects.filter(id=knight_id).update(ended_links=ended)
    ids = [knight_id]
    while ids:
        knights = LastingKnight.objects.filter(id__in=ids)
        knights.update(generation=F("generation") + 1)
        for knight in knights:
            revocations.record_knights_links(LastingKnight, knight.id, knight.generation, knight.ended_links)
        ids = list(LastingKnight.objects.filter(merged_into__in=ids).values_list("id", flat=True))


def _sweep(knight_ids: Collection[str | None]) -> None:
    """Takes off the roll those of these knights who never rode, and whose last entry has gone."""
    if any(knight_ids):
        has_entry = Exists(Jouster.objects.filter(knight_id=OuterRef("id")))
        unseen = LastingKnight.objects.filter(~has_entry, id__in=knight_ids, outlives_entries=False)
        unseen.exclude(state=KnightState.MERGED).delete()


def after_change(before: Night, after: Night) -> None:
    """Once it is saved."""
    had = {each.knight_id for each in before.jousters.values()}
    _sweep(had - {each.knight_id for each in after.jousters.values()})


def after_deletion(night: Night) -> None:
    """Of a tourney. Those who were in its draw stay on the roll."""
    tourney = night.tourney
    rode = [each.knight_id for each in night.jousters.values() if each.id in tourney.seats]
    LastingKnight.objects.filter(id__in=rode).update(outlives_entries=True)
    _sweep({each.knight_id for each in night.jousters.values()})


def twins_of(tourney: Tourney) -> QuerySet[Tourney]:
    """The same tourney under other codes. An archive keeps the moment of its making, to the microsecond."""
    same = Tourney.objects.filter(host_id=tourney.host_id, kind=Kind.TOURNEY, created_at=tourney.created_at)
    return same.exclude(code=tourney.code)
