"""The crowd's cheers. They change nothing in the tourney, so they are counted outside its versions."""

from collections.abc import Iterable, Mapping

from django.db.models import F

from tilts import notify
from tilts.models import Jouster
from tilts.models.picks import FAN_LIMIT, Fan

from .locks import writing


def totals(code: str) -> dict[str, int]:
    return dict(Jouster.objects.filter(tourney_id=code, cheers__gt=0).values_list("id", "cheers"))


def count(code: str, cheers: Mapping[str, int], fans: Iterable[tuple[str, str]] = ()) -> None:
    """`fans` are a knight, and something that tells who cheered them from everyone else."""
    knights = Jouster.objects.filter(tourney_id=code)
    with writing():
        for jouster_id, times in sorted(cheers.items()):
            knights.filter(id=jouster_id).update(cheers=F("cheers") + times)
        now = dict(knights.filter(id__in=cheers).values_list("id", "cheers"))
        new = [Fan(tourney_id=code, jouster_id=knight, who=who) for knight, who in fans if knight in now]
        if new:
            room = max(0, FAN_LIMIT - Fan.objects.filter(tourney_id=code).count())
            Fan.objects.bulk_create(new[:room], ignore_conflicts=True)
    notify.tell(code, {"type": "cheers", "totals": now})
