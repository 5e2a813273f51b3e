"""Pickers, their picks and the knights' fans, into an archive and out of it."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import Count

from tilts.commands import pick_scores
from tilts.commands.act import Act
from tilts.models import Phase
from tilts.models.night import Night
from tilts.models.picks import FAN_LIMIT, Fan, Pick, Picker
from tilts.rules.names import folded

from . import form
from .knight_numbers import Fields

MOST_PICKS = 2_000_000


def written(night: Night, numbers: Mapping[str, int]) -> Fields:
    picked: dict[tuple[str, int], list[int]] = defaultdict(list)
    picks = Pick.objects.filter(bout__tourney_id=night.code).values_list("picker_id", "bout_id", "jouster_id")
    for picker_id, bout_id, jouster_id in picks:
        bout = night.bouts.get(bout_id)
        if bout and (side := bout.side_of(jouster_id)) is not None:
            picked[picker_id, side].append(bout.number)
    pickers = [
        {
            "name": each.name,
            "jouster": numbers.get(each.jouster_id),
            "state": each.state,
            "for_a": sorted(picked[each.id, 0]),
            "for_b": sorted(picked[each.id, 1]),
        }
        for each in Picker.objects.filter(tourney_id=night.code).order_by("number")
    ]
    fans = Fan.objects.filter(tourney_id=night.code).values_list("jouster_id").annotate(Count("id"))
    return {"pickers": pickers, "fans": sorted([numbers[knight], count] for knight, count in fans if knight in numbers)}


class UnsavedPicks:
    def __init__(self, archive: form.Archive, night: Night) -> None:
        knights = {each.number: each.id for each in night.jousters.values()}
        bouts = {each.number: each for each in night.bouts.values() if all(each.knights)}
        riders = [each.jouster for each in archive.pickers if each.jouster]
        fans = dict(archive.fans)
        if len(riders) > len({*riders}) or not knights.keys() >= {*riders, *fans} or sum(fans.values()) > FAN_LIMIT:
            raise form.not_imported("Its pickers or its fans do not fit its knights.")
        if sum(len(each.for_a) + len(each.for_b) for each in archive.pickers) > MOST_PICKS:
            raise form.not_imported(f"It has more than {MOST_PICKS:,} picks.")
        awards = {number: pick_scores.award(bout) for number, bout in bouts.items()}
        self.fans = [Fan(jouster_id=knights[each], who=str(n)) for each, count in fans.items() for n in range(count)]
        self.pickers: list[Picker] = []
        self.picks: list[Pick] = []
        for number, each in enumerate(archive.pickers, 1):
            picker = Picker(number=number, name=each.name, name_folded=folded(each.name), state=each.state)
            picker.jouster_id = knights.get(each.jouster or 0, "")
            sides = dict.fromkeys(each.for_a, 0) | dict.fromkeys(each.for_b, 1)
            if not bouts.keys() >= sides.keys():
                raise form.not_imported(f"Picker {number} has a pick in a bout that is not in it.")
            for bout_number, side in sides.items():
                chosen = bouts[bout_number].knights[side] or ""
                winner, points = awards[bout_number] or ("", 0)
                picker.points += points if chosen == winner else 0
                self.picks.append(Pick(bout_id=bouts[bout_number].id, picker_id=picker.id, jouster_id=chosen))
            self.pickers.append(picker)

    def add_to(self, act: Act) -> None:
        for picker in self.pickers:
            picker.tourney_id = act.tourney.code
        for fan in self.fans:
            fan.tourney_id = act.tourney.code
        Picker.objects.bulk_create(self.pickers, batch_size=1000)
        Pick.objects.bulk_create(self.picks, batch_size=1000)
        Fan.objects.bulk_create(self.fans, batch_size=1000)
        if self.pickers:
            pick_scores.sync_leaders(act)
        if act.tourney.phase == Phase.DONE:
            pick_scores.sync_favourite(act)
