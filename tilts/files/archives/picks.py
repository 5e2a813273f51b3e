"""Pickers, their picks and the knights' fans, into an archive and out of it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from django.db.models import Count, Model

from tilts.commands import pick_scores
from tilts.commands.act import Act
from tilts.lulls import unhurried
from tilts.models import Bout, BoutState, Phase
from tilts.models.night import Night
from tilts.models.picks import FAN_LIMIT, Fan, Pick, Picker
from tilts.rules.names import folded

from . import form
from .knight_numbers import Fields
from .pieces import ROWS_AT_ONCE

MOST_PICKS = 2_000_000


def written(night: Night, numbers: Mapping[str, int], bout_ids: list[str]) -> Fields:
    """`bout_ids` are in the archive's order."""
    void = {bout_id: place for place, bout_id in enumerate(bout_ids, 1) if bout_id not in night.bouts}
    set_aside: dict[str, list[tuple[int, int]]] = defaultdict(list)
    picked: dict[tuple[str, int], list[int]] = defaultdict(list)
    picks = Pick.objects.filter(bout__tourney_id=night.code).values_list("picker_id", "bout_id", "jouster_id")
    for picker_id, bout_id, jouster_id in unhurried(picks.iterator(ROWS_AT_ONCE)):
        bout = night.bouts.get(bout_id)
        if bout and (side := bout.side_of(jouster_id)) is not None:
            picked[picker_id, side].append(bout.number)
        elif bout_id in void and jouster_id in numbers:
            set_aside[picker_id].append((void[bout_id], numbers[jouster_id]))
    pickers = (
        {
            "name": each.name,
            "jouster": numbers.get(each.jouster_id),
            "state": each.state,
            "for_a": sorted(picked[each.id, 0]),
            "for_b": sorted(picked[each.id, 1]),
            **({"set_aside": sorted(set_aside[each.id])} if each.id in set_aside else {}),
        }
        for each in Picker.objects.filter(tourney_id=night.code).order_by("number").iterator(ROWS_AT_ONCE)
    )
    fans = Fan.objects.filter(tourney_id=night.code).values_list("jouster_id").annotate(Count("id"))
    return {"pickers": pickers, "fans": sorted([numbers[knight], count] for knight, count in fans if knight in numbers)}


def _sides(picker: form.Picker) -> dict[int, int]:
    """By the bouts' numbers."""
    return dict.fromkeys(picker.for_a, 0) | dict.fromkeys(picker.for_b, 1)


class UnsavedPicks:
    def __init__(self, archive: form.Archive, night: Night, bouts_as_written: list[Bout]) -> None:
        knights = {each.number: each.id for each in night.jousters.values()}
        bouts = {each.number: each for each in night.bouts.values() if all(each.knights)}
        riders = [each.jouster for each in archive.pickers if each.jouster]
        fans = dict(archive.fans)
        if len(riders) > len({*riders}) or not knights.keys() >= {*riders, *fans} or sum(fans.values()) > FAN_LIMIT:
            raise form.not_imported("Its pickers or its fans do not fit its knights.")
        if sum(len(each.for_a) + len(each.for_b) + len(each.set_aside) for each in archive.pickers) > MOST_PICKS:
            raise form.not_imported(f"It has more than {MOST_PICKS:,} picks.")
        awards = {number: pick_scores.award(bout) for number, bout in bouts.items()}
        self._code = night.code
        self._fans = {knights[each]: count for each, count in fans.items()}
        self.pickers: list[Picker] = []
        self._written = archive.pickers
        self._bouts = bouts
        self._knights = knights
        self._void = {place: bout.id for place, bout in enumerate(bouts_as_written, 1) if bout.state == BoutState.VOID}
        for number, each in enumerate(unhurried(archive.pickers), 1):
            picker = Picker(number=number, name=each.name, name_folded=folded(each.name), state=each.state)
            picker.tourney_id = night.code
            picker.jouster_id = knights.get(each.jouster or 0, "")
            sides = _sides(each)
            set_aside_fits = all(place in self._void and knight in knights for place, knight in each.set_aside)
            if not (bouts.keys() >= sides.keys() and set_aside_fits):
                raise form.not_imported(f"Picker {number} has a pick in a bout that is not in it.")
            for bout_number, side in sides.items():
                chosen = bouts[bout_number].knights[side] or ""
                winner, points = awards[bout_number] or ("", 0)
                picker.points += points if chosen == winner else 0
            self.pickers.append(picker)

    def in_order(self) -> Iterator[Model]:
        """Made as they are needed, since there may be millions."""
        yield from self.pickers
        for picker, written in zip(self.pickers, self._written, strict=True):
            for number, side in _sides(written).items():
                bout = self._bouts[number]
                yield Pick(bout_id=bout.id, picker_id=picker.id, jouster_id=bout.knights[side] or "")
            for place, number in dict(written.set_aside).items():
                yield Pick(bout_id=self._void[place], picker_id=picker.id, jouster_id=self._knights[number])
        for knight, count in self._fans.items():
            for who in range(count):
                yield Fan(tourney_id=self._code, jouster_id=knight, who=str(who))

    def sum_up(self, act: Act) -> None:
        """Once they are stored."""
        if self.pickers:
            pick_scores.sync_leaders(act)
        if act.tourney.phase == Phase.DONE:
            pick_scores.sync_favourite(act)
