"""Pickers, their picks and the knights' fans, into an archive and out of it."""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import Count, Model

from tilts.commands import pick_scores
from tilts.commands.act import Act
from tilts.lulls import unhurried
from tilts.models import Bout, BoutState, Phase
from tilts.models.night import Night
from tilts.models.picks import FAN_LIMIT, Fan, Pick, Picker
from tilts.rules.names import folded
from tilts.rules.sides import Side

from . import schema
from .knight_numbers import Fields, Numbers
from .pieces import ROWS_AT_ONCE

MOST_PICKS = 2_000_000


def export_pickers(night: Night, numbers: Numbers, bout_ids: list[str]) -> Iterator[Fields]:
    """`bout_ids` are in the archive's order."""
    void = {bout_id: place for place, bout_id in enumerate(bout_ids, 1) if bout_id not in night.bouts}
    set_aside: dict[str, list[tuple[int, int]]] = defaultdict(list)
    picked: dict[tuple[str, Side], list[int]] = defaultdict(list)
    picks = Pick.objects.filter(bout__tourney_id=night.code).values_list("picker_id", "bout_id", "jouster_id")
    for picker_id, bout_id, jouster_id in unhurried(picks.iterator(ROWS_AT_ONCE)):
        bout = night.bouts.get(bout_id)
        side = bout.side_of(jouster_id) if bout else None
        if bout and side is not None:
            picked[picker_id, side].append(bout.number)
        elif bout_id in void and jouster_id in numbers:
            set_aside[picker_id].append((void[bout_id], numbers[jouster_id]))
    for picker in Picker.objects.filter(tourney_id=night.code).order_by("number").iterator(ROWS_AT_ONCE):
        fields: Fields = {
            "name": picker.name,
            "jouster": numbers.get(picker.jouster_id),
            "state": picker.state,
            "for_a": sorted(picked[picker.id, Side.A]),
            "for_b": sorted(picked[picker.id, Side.B]),
        }
        if picker.id in set_aside:
            fields["set_aside"] = sorted(set_aside[picker.id])
        yield fields


def export_fans(night: Night, numbers: Numbers) -> list[tuple[int, int]]:
    fans = Fan.objects.filter(tourney_id=night.code).values_list("jouster_id").annotate(Count("id"))
    return sorted((numbers[knight], count) for knight, count in fans if knight in numbers)


def _sides(picker: schema.Picker) -> dict[int, Side]:
    """By the bouts' numbers."""
    return dict.fromkeys(picker.for_a, Side.A) | dict.fromkeys(picker.for_b, Side.B)


class UnsavedPicks:
    def __init__(self, archive: schema.Archive, night: Night, bouts_in_order: list[Bout]) -> None:
        """`bouts_in_order` are as the archive lists them."""
        self._archive = archive
        self._code = night.code
        self._knights = {each.number: each.id for each in night.jousters.values()}
        self._bouts = {each.number: each for each in night.bouts.values() if all(each.knights)}
        self._void = {place: bout.id for place, bout in enumerate(bouts_in_order, 1) if bout.state == BoutState.VOID}
        self._awards = {number: pick_scores.award(bout) for number, bout in self._bouts.items()}
        self._check_totals()
        self.pickers = [self._picker(each, number) for number, each in enumerate(unhurried(archive.pickers), 1)]

    def _check_totals(self) -> None:
        pickers = self._archive.pickers
        riders = [each.jouster for each in pickers if each.jouster]
        fans = dict(self._archive.fans)
        all_known = self._knights.keys() >= {*riders, *fans}
        if not all_known or len(riders) > len(set(riders)) or sum(fans.values()) > FAN_LIMIT:
            raise schema.not_imported("Its pickers or its fans do not fit its knights.")
        if sum(len(each.for_a) + len(each.for_b) + len(each.set_aside) for each in pickers) > MOST_PICKS:
            raise schema.not_imported(f"It has more than {MOST_PICKS:,} picks.")

    def _picker(self, archived: schema.Picker, number: int) -> Picker:
        sides = _sides(archived)
        set_aside_fits = all(place in self._void and knight in self._knights for place, knight in archived.set_aside)
        if not (self._bouts.keys() >= sides.keys() and set_aside_fits):
            raise schema.not_imported(f"Picker {number} has a pick in a bout that is not in it.")
        picker = Picker(number=number, name=archived.name, name_folded=folded(archived.name), state=archived.state)
        picker.tourney_id = self._code
        picker.jouster_id = self._knights[archived.jouster] if archived.jouster else ""
        for bout_number, side in sides.items():
            winner, points = self._awards[bout_number] or ("", 0)
            if self._bouts[bout_number].knights[side] == winner:
                picker.points += points
        return picker

    def in_order(self) -> Iterator[Model]:
        """Made as they are needed, since there may be millions."""
        yield from self.pickers
        for picker, archived in zip(self.pickers, self._archive.pickers, strict=True):
            for number, side in _sides(archived).items():
                bout = self._bouts[number]
                yield Pick(bout_id=bout.id, picker_id=picker.id, jouster_id=bout.knights[side] or "")
            for place, number in dict(archived.set_aside).items():
                yield Pick(bout_id=self._void[place], picker_id=picker.id, jouster_id=self._knights[number])
        for number, count in dict(self._archive.fans).items():
            for who in range(count):
                yield Fan(tourney_id=self._code, jouster_id=self._knights[number], who=str(who))

    def sum_up(self, act: Act) -> None:
        """Once they are stored."""
        if self.pickers:
            pick_scores.sync_leaders(act)
        if act.tourney.phase == Phase.DONE:
            pick_scores.sync_favourite(act)
