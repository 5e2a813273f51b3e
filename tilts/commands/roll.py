"""What a host does to the knights of their roll: merging, parting, retiring and deleting."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pydantic import Field

from tilts.access import links
from tilts.access.actors import Actor, Role
from tilts.fields.entries import Bearing
from tilts.fields.values import Flag, Id, Values
from tilts.models import Claim, Jouster, Kind, LastingKnight, Phase, Tourney
from tilts.models.discord import DiscordPing
from tilts.models.night import load
from tilts.models.roll import KnightState, roll_of
from tilts.refusals import Illegal, Invalid, Missing, Stale, Unconfirmed
from tilts.rules import arms
from tilts.rules.names import folded

from . import admission, naming, roll_keeping, virtues
from .act import Act
from .catalogue import Answer, Confirmation, command
from .hosts import require_account
from .locks import writing

FORGOTTEN = "Forgotten knight"


class Merging(Values):
    knight: Id = Field(description="The knight whose nights and titles become this one's.")


class Parting(Values):
    knight: Id = Field("", description="A knight who was merged into this one, to be restored.")
    entries: list[Id] = Field([], max_length=1000, description="Or the entries that were somebody else's.")


class Retirement(Values):
    retired: Flag = True


class Counting(Values):
    counts: Flag = True


class _Change:
    """To a roll, and to any number of its tourneys."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.host_id = require_account(actor)
        self.acts: dict[str, Act] = {}

    def knight(self, knight_id: str) -> LastingKnight:
        return find(self.host_id, knight_id, lock=True)

    def act(self, code: str) -> Act:
        if code not in self.acts:
            self.acts[code] = Act(load(code, lock=True), self.actor)
        return self.acts[code]

    def edit(self, entries: Iterable[Jouster]) -> Iterator[tuple[Act, Jouster]]:
        for entry in sorted(entries, key=lambda each: each.tourney_id):
            act = self.act(entry.tourney_id)
            if entry.id in act.night.jousters:
                yield act, act.edit(act.night.jousters[entry.id])

    def move(self, entries: Iterable[Jouster], knight: LastingKnight) -> None:
        for _, entry in self.edit(entries):
            entry.knight_id = knight.id


@contextmanager
def _changing(actor: Actor) -> Iterator[_Change]:
    change = _Change(actor)
    with writing():
        yield change
        changed = [act for act in change.acts.values() if act.save()]
    for act in changed:
        act.publish()


def find(host_id: int, knight_id: str, *, lock: bool = False) -> LastingKnight:
    roll = roll_of(host_id).select_for_update(no_key=True) if lock else roll_of(host_id)
    knight = roll.filter(id=knight_id).first() if knight_id.isalnum() else None
    if knight is None:
        raise Missing("There is no such knight on your roll.", field="knight")
    return knight


def _entries(knight: LastingKnight) -> list[Jouster]:
    return list(Jouster.objects.filter(knight=knight).order_by("tourney__created_at"))


def merge(actor: Actor, knight_id: str, params: Merging) -> Answer:
    with _changing(actor) as change:
        kept = change.knight(knight_id)
        other = change.knight(params.knight)
        if kept == other:
            raise Illegal("A knight cannot be merged with themself.", field="knight")
        entries = _entries(other)
        codes = {each.tourney_id for each in entries} & {each.tourney_id for each in _entries(kept)}
        if shared := Tourney.objects.filter(code__in=codes).first():
            both = f"{kept.label} and {other.label} were both entered in {shared.name}"
            raise Illegal(f"{both}, so they cannot be one knight.", field="knight")
        borne = virtues.borne_by(kept.id, other.id)
        change.move(entries, kept)
        kept.ended_links |= other.ended_links
        kept.outlives_entries = kept.outlives_entries or other.outlives_entries
        kept.particulars = other.particulars | kept.particulars
        if other.state == KnightState.ACTIVE:
            kept.state = KnightState.ACTIVE
        kept.save()
        other.state = KnightState.MERGED
        other.merged_into = kept
        other.brought = [each.id for each in entries]
        other.save()
    virtues.sync_virtues(borne)
    return {"id": kept.id}


def part(actor: Actor, knight_id: str, params: Parting) -> Answer:
    """Gives the `id` of the knight who is parted from this one. Each link goes with its entry."""
    if bool(params.knight) == bool(params.entries):
        raise Invalid("Choose the nights that were somebody else's, or a knight to restore.", field="entries")
    with _changing(actor) as change:
        kept = change.knight(knight_id)
        other = _restored(kept, params.knight) if params.knight else _split_off(kept, params.entries)
        borne = virtues.borne_by(kept.id)
        moved = set(other.brought)
        change.move([each for each in _entries(kept) if each.id in moved], other)
        other.ended_links = kept.ended_links
        other.brought = []
        other.save()
        if params.entries:
            _look_as_last_seen(kept, but=moved)
    virtues.sync_virtues(borne)
    return {"id": other.id}


def _restored(kept: LastingKnight, knight_id: str) -> LastingKnight:
    other = LastingKnight.objects.filter(id=knight_id, merged_into=kept).first()
    if other is None:
        raise Stale(f"That knight is not merged into {kept.label}.", field="knight")
    other.state = KnightState.ACTIVE
    other.merged_into = None
    return other


def _split_off(kept: LastingKnight, entry_ids: list[str]) -> LastingKnight:
    entries = _entries(kept)
    theirs = [each for each in entries if each.id in entry_ids]
    if len(theirs) < len(set(entry_ids)):
        raise Stale(f"Not all of those nights are {kept.label}'s.", field="entries")
    if len(theirs) == len(entries) and not kept.outlives_entries:
        raise Illegal(f"Leave {kept.label} at least one night.", field="entries")
    other = roll_keeping.knight_like(theirs[-1], kept.host_id)
    other.brought = [each.id for each in theirs]
    return other


def _look_as_last_seen(knight: LastingKnight, but: set[str]) -> None:
    """Or they would keep the arms and words of the stranger who has been parted from them."""
    for entry in _entries(knight):
        if entry.id not in but:
            knight.take_on(roll_keeping.likeness_of(entry))
    knight.save()


def retire(actor: Actor, knight_id: str, params: Retirement) -> Answer:
    with _changing(actor) as change:
        knight = change.knight(knight_id)
        knight.state = KnightState.RETIRED if params.retired else KnightState.ACTIVE
        knight.save()
    return {"ok": True}


def link(actor: Actor, knight_id: str) -> Answer:
    badge = links.of_knight(find(require_account(actor), knight_id))
    return {"id": knight_id, **badge.key_and_link}


def relink(actor: Actor, knight_id: str) -> Answer:
    with _changing(actor) as change:
        roll_keeping.end_links(change.knight(knight_id).id)
    return link(actor, knight_id)


def delete(actor: Actor, knight_id: str, params: Confirmation) -> Answer:
    with _changing(actor) as change:
        knight = change.knight(knight_id)
        entries = _entries(knight)
        if not params.confirm:
            nights = f"Their name, arms and words are wiped from every tourney that they entered ({len(entries)})."
            raise Unconfirmed([nights, "Their links end. Results stay, under no name.", "This cannot be undone."])
        for act, entry in change.edit(entries):
            if act.tourney.phase == Phase.PAGEANT:
                admission.remove(act, entry)
            else:
                _wipe(act, entry)
        for claim in Claim.objects.filter(place="knight", row_id=knight.id):
            act = change.act(claim.tourney_id)
            act.drop(act.night.rows(Claim)[claim.id])
        LastingKnight.objects.filter(merged_into=knight).delete()
        nameless = LastingKnight(id=knight.id, host_id=knight.host_id, state=KnightState.DELETED)
        nameless.take_on({"name": FORGOTTEN, "arms": arms.generate(FORGOTTEN, set()).code})
        nameless.save(force_update=True)
    return {"ok": True}


def _wipe(act: Act, entry: Jouster) -> None:
    others = [each for each in act.night.jousters.values() if each.id != entry.id]
    side = entry.house if act.night.format.between_houses else ""  # a war's draw is made of it
    for name, blank in Bearing().model_dump(mode="json").items():
        setattr(entry, name, blank)
    entry.name = FORGOTTEN
    taken = {folded(each.name) for each in others}
    while folded(entry.name) in taken:
        entry.name = f"{FORGOTTEN} {act.chance.randrange(2, 10_000)}"
    entry.house = side
    entry.arms = arms.generate(entry.name, {each.arms for each in others}).code
    entry.notes = ""
    entry.origin = ""
    DiscordPing.objects.filter(jouster_id=entry.id).delete()
    entry.generation += 1
    naming.retell(act, {entry.id: entry.name})


@command(Role.OWNER)
def count(act: Act, params: Counting) -> None:
    """Says whether this tourney's titles and results go on the knights' records. An imported copy's do not."""
    if act.tourney.kind != Kind.TOURNEY:
        raise Illegal("A single bout goes on no record.")
    act.tourney.is_copy = not params.counts
