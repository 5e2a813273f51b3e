"""The crowd's cheers. They change nothing in the tourney, so they are counted outside its versions."""

from collections.abc import Mapping

from django.db.models import F

from tilts import notify
from tilts.models import Jouster

from .act import writing


def totals(code: str) -> dict[str, int]:
    return dict(Jouster.objects.filter(tourney_id=code, cheers__gt=0).values_list("id", "cheers"))


def count(code: str, cheers: Mapping[str, int]) -> None:
    knights = Jouster.objects.filter(tourney_id=code)
    with writing():
        for jouster_id, times in sorted(cheers.items()):
            knights.filter(id=jouster_id).update(cheers=F("cheers") + times)
        now = dict(knights.filter(id__in=cheers).values_list("id", "cheers"))
    notify.tell(code, {"type": "cheers", "totals": now})
