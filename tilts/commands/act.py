"""One change to one tourney: decided on a private copy under the tourney's lock, then saved all at once."""

import random
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Any, TypeVar

from django.db.models import Model

from tilts import notify, wording
from tilts.access.actors import Actor, Role, party_to
from tilts.models import Bout, BoutState, Jouster, LogEntry, Notice, Part, Tourney, statements
from tilts.models.happenings import Happening, SetPhrase, What
from tilts.models.night import DROPPED, PARTS, RESULTS, REVISED, SETTINGS, SPENT, Night, hold, lineage
from tilts.models.phrasebook import phrases_of
from tilts.models.shared_rows import private_copy, share
from tilts.models.statements import Statement
from tilts.rules.draws import Plan
from tilts.voice import turns

from . import news, pick_scores, rivalries, roll_keeping
from .events import committed
from .locks import locking, writing, writing_late

P = TypeVar("P", bound=Part)

HAPPENINGS_IN_A_NOTICE = 11  # a warning lists them all

chance: random.Random = random.SystemRandom()
_BOUT_STAMPS = {"spent": SPENT} | dict.fromkeys(("state", "a_id", "b_id", "seats", "winner_id", "by"), RESULTS)


class Act:
    def __init__(self, before: Night, actor: Actor) -> None:
        self.before = before
        self.night = before.fork()
        self.tourney = self.night.tourney
        self.tourney.version += 1
        self.party = party_to(before, actor)
        self.now = time.time()
        self.chance = chance
        self.undone: list[Happening] = []  # play that this act wipes out, until the crowd has been told
        self.plan: Plan | None = None  # the one that the bouts were last brought into line with
        self.is_first = False  # it founds the tourney
        self.is_news = True  # not so an import, which brings its own cries
        self._stored = before  # the rows as the database has them
        self._touched: dict[str, Part] = {}
        self._dropped: list[Part] = []
        self._entries: list[LogEntry] = []

    @property
    def author(self) -> str:
        if self.party.roles & Role.HOST:
            return self.party.actor.host_name
        if self.party.roles & Role.HERALD:
            return SetPhrase.HERALD
        return SetPhrase.KNIGHT if self.party.jouster else SetPhrase.SOFTWARE

    def take_up(self, staged: Night) -> None:
        """Rows that are new to everybody else, but need no saving."""
        self._stored = staged
        for kind in PARTS:
            share(*staged.rows(kind).values())
            self.night.rows(kind).update(staged.rows(kind))

    def edit(self, row: P) -> P:
        """This act's own copy of the row, free to change."""
        rows = self.night.rows(type(row))
        if row.id not in self._touched:
            self._touched[row.id] = rows[row.id] = private_copy(row)
            if self._had_finished(row):
                self.night.forked_from = None
        return rows[row.id]

    def _had_finished(self, row: Part) -> bool:
        was = self._stored.bouts.get(row.id)
        return was is not None and was.state == BoutState.DONE

    def touched(self, kind: type[P]) -> list[P]:
        return [row for row in self._touched.values() if isinstance(row, kind)]

    def add(self, row: P) -> P:
        rows = self.night.rows(type(row))
        row.tourney_id = self.tourney.code
        row.number = next(reversed(rows.values())).number + 1 if rows else 1
        self._touched[row.id] = rows[row.id] = row
        return row

    def drop(self, row: Part) -> None:
        del self.night.rows(type(row))[row.id]
        self._touched.pop(row.id, None)
        self._dropped.append(row)

    def void(self, bout: Bout) -> None:
        bout = self.edit(bout)
        bout.state = BoutState.VOID
        bout.a_id = bout.b_id = None
        del self.night.bouts[bout.id]

    def log(self, bout: Bout, kind: str, **data: Any) -> None:
        last = self._entries[-1] if self._entries else None
        if last and last.bout_id == bout.id and last.kind == kind == "moves":
            last.data["moves"] += data["moves"]
        else:
            bout.step += 1
            self._entries.append(LogEntry(bout_id=bout.id, sequence=bout.step, kind=kind, data=data, by=self.author))

    def announce(self, *happenings: Happening, why: str = "", by: str = "") -> None:
        """Tells the crowd."""
        told = list(happenings[:HAPPENINGS_IN_A_NOTICE])
        untold = len(happenings) - len(told)
        if untold:
            told.append(Happening(What.AND_MORE, number=untold))
        self.add(Notice(happenings=[each.stored() for each in told], by=by or self.author, why=why))

    def in_words(self, happenings: Iterable[Happening]) -> list[str]:
        return [wording.told(self.night, each) for each in happenings]

    def set_options(self, **changes: Any) -> None:
        self.night.options = self.night.options.changed(changes)
        self.tourney.chosen = self.night.options.model_dump(mode="json")

    def save(self) -> bool:
        """Whether there was anything to save."""
        tourney = self.tourney
        if self.is_news:
            if self.is_first:
                tourney.phrases = phrases_of(tourney.host_id)
            self._deal_wordings()
            news.record(self)
        roll_keeping.sync_roll(self.before, self.night, self.touched(Jouster))
        stamped = self._stamp()
        if stamped:
            tourney.stamps = lineage.stamps_after(tourney, stamped)
            statements.run(self._writes())
            self._delete_rows()
        if Jouster.__name__ in stamped:
            roll_keeping.after_change(self.before, self.night)
        return bool(stamped)

    def _deal_wordings(self) -> None:
        bouts = [bout for bout in self.touched(Bout) if bout.state != BoutState.VOID]
        if bouts:
            # Nothing more will change, so this night, unlike the fork, can remember what it works out.
            decided = self.before.foreseen(self.night, lineage.stamps_after(self.tourney, self._stamp()))
            if self.plan:
                decided.plan(self.plan)
            turns.deal(self.before, decided, bouts)
            self.tourney.turns = decided.tourney.turns

    def _changes_to(self, row: Part) -> dict[str, Any]:
        return _changes(self._stored.rows(type(row)).get(row.id), row)

    def _stamp(self) -> set[str]:
        """Gives each changed row this version, and says which of the tourney's stamps are to have it too."""
        stamped = {stamp for row in self._dropped for stamp in (type(row).__name__, DROPPED)}
        if self.is_first or _changes(self.before.tourney, self.tourney).keys() - {"version", "turns"}:
            stamped.add(SETTINGS)
        for row in self._touched.values():
            if changes := self._changes_to(row):
                row.version = self.tourney.version
                stamped.add(type(row).__name__)
                if isinstance(row, Bout):
                    stamped.update(stamp for name, stamp in _BOUT_STAMPS.items() if name in changes)
                if self._had_finished(row):
                    stamped.add(REVISED)
        return stamped

    def _writes(self) -> Iterator[Statement]:
        new_rows: dict[type[Part], list[Part]] = {kind: [] for kind in PARTS}
        updates = []
        for row in self._touched.values():
            if row.id not in self._stored.rows(type(row)):
                new_rows[type(row)].append(row)
            elif changes := self._changes_to(row):
                updates.append((type(row), changes, row.id))
        # Thousands of cries can be marked at once, all alike.
        for (kind, changes), alike in groupby(updates, key=lambda update: update[:2]):
            yield from statements.updates(kind, [row_id for _, _, row_id in alike], changes)
        yield from statements.inserts(chain(*new_rows.values(), self._entries))
        yield from statements.updates(Tourney, [self.tourney.code], _changes(self.before.tourney, self.tourney))

    def _delete_rows(self) -> None:
        for kind in PARTS:
            dropped = [row.id for row in self._dropped if isinstance(row, kind)]
            if dropped:
                kind._default_manager.filter(id__in=dropped).delete()

    def publish(self) -> None:
        share(self.tourney, *self._touched.values())
        night = self.before.succeeded_by(self.night)
        if self.plan:
            night.plan(self.plan)
        hold(night)
        notify.changed(self.tourney.code, self.tourney.version)
        committed.send_robust(Act, before=self.before, after=night)


def _changes(was: Model | None, now: Model) -> dict[str, Any]:
    values = vars(now)
    names = (field.attname for field in now._meta.concrete_fields)
    if was is None:
        return {name: values[name] for name in names}
    old = vars(was)
    return {name: values[name] for name in names if old[name] is not values[name] and old[name] != values[name]}


@contextmanager
def acting(code: str, actor: Actor) -> Iterator[Act]:
    with locking(code) as night:
        act = Act(night, actor)
        yield act
        if act.undone:  # a bout ridden again can make the rest of its series needless
            act.announce(*act.undone, by=SetPhrase.SOFTWARE)
        pick_scores.settle(act)
        rivalries.note(act)
        changed = act.save()
    if changed:
        act.publish()


@contextmanager
def founding(tourney: Tourney, actor: Actor, *, staged: Night | None = None) -> Iterator[Act]:
    """The first act of a new tourney, saved together with it, unless its rows are already `staged` in limbo."""
    with writing_late() if staged else writing():
        act = Act(Night.blank(tourney), actor)
        act.is_first = True
        if staged:
            act.take_up(staged)
        else:
            Tourney.objects.bulk_create([tourney])
        yield act
        changed = act.save()
    if changed:
        act.publish()
