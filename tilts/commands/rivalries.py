"""Notes on a bout, as it is called, what its knights did on earlier nights, so that the call can tell of it."""

from collections import Counter
from typing import TYPE_CHECKING

from django.db.models import Count

from tilts.models import Bout, BoutState, Kind, Phase
from tilts.models.bout import UNRIDDEN
from tilts.models.night import Night
from tilts.models.roll import counted_tourneys
from tilts.rules.sides import SIDES

if TYPE_CHECKING:
    from .act import Act


def _title_holder(night: Night) -> str | None:
    """Who won the host's tourney before this one."""
    earlier = counted_tourneys().filter(host_id=night.tourney.host_id, created_at__lt=night.tourney.created_at)
    won = earlier.filter(phase=Phase.DONE, champion__isnull=False).order_by("-created_at")
    return won.values_list("champion__knight_id", flat=True).first()


def _wins(night: Night, knights: set[str | None]) -> Counter[tuple[str | None, str | None]]:
    """By winner and loser."""
    among = Bout.objects.filter(a__knight_id__in=knights, b__knight_id__in=knights, tourney__is_copy=False)
    ridden = among.filter(state=BoutState.DONE).exclude(by__in=UNRIDDEN).exclude(tourney_id=night.code)
    wins: Counter[tuple[str | None, str | None]] = Counter()
    results = ridden.values_list("a__knight_id", "b__knight_id", "winner__knight_id")
    for a, b, winner, count in results.annotate(Count("id")):
        wins[winner, b if winner == a else a] += count
    return wins


def note(act: "Act") -> None:
    night = act.night
    was = act.before.bouts
    called = [bout for bout in act.touched(Bout) if bout.setup and not (bout.id in was and was[bout.id].setup)]
    if act.tourney.kind != Kind.TOURNEY or not called:
        return
    pairs = {bout.id: [night.rider(bout, side).knight_id for side in SIDES] for bout in called}
    wins = _wins(night, {knight for pair in pairs.values() for knight in pair if knight})
    holder = _title_holder(night)
    for bout in called:
        a, b = pairs[bout.id]
        bout.past_wins = [wins[a, b], wins[b, a]]
        bout.defender = ""
        if holder and holder in (a, b):
            bout.defender = "a" if holder == a else "b"
