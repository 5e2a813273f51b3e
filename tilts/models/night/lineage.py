"""A version number names one state of a tourney for ever, even if the database is taken back in time."""

import logging
import secrets
import time
from typing import Any

from django.db import transaction

from tilts.models import revocations
from tilts.models.hosts import Tiding, TidingKind
from tilts.models.tourney import Tourney

from .snapshot import PARTS
from .stamps import DROPPED, RESULTS, SETTINGS, SPENT

logger = logging.getLogger(__name__)
TRAIL = "trail"  # kept among the stamps: a random mark for each of the latest versions, the newest first
TRAIL_LENGTH = 16
_EPOCH = 1_767_225_600  # 2026, which keeps the numbers short


def stamps_after(tourney: Tourney, changed: set[str]) -> dict[str, Any]:
    """For a tourney whose version has just risen by one."""
    trail = [secrets.randbits(30), *tourney.stamps.get(TRAIL, [])][:TRAIL_LENGTH]
    return {**tourney.stamps, **dict.fromkeys(changed, tourney.version), TRAIL: trail}


def has_gone_back(known: Tourney, stored: Tourney) -> bool:
    """Whether what is stored has been reached by some other road than through `known`."""
    if stored.version <= known.version:
        return (stored.version, stored.stamps) != (known.version, known.stamps)
    marks = {_mark(known, known.version), _mark(stored, known.version)}
    return len(marks - {None}) > 1


def has_lost_sight(known: Tourney, stored: Tourney) -> bool:
    """Whether `known` is too far behind for anybody to tell."""
    return stored.version - known.version >= TRAIL_LENGTH


def _mark(tourney: Tourney, version: int) -> int | None:
    """None if the tourney's trail does not reach that version."""
    trail: list[int] = tourney.stamps.get(TRAIL, [])
    steps_back = tourney.version - version
    return trail[steps_back] if 0 <= steps_back < len(trail) else None


def renumber(beyond: int = 0) -> None:
    """Gives every tourney a version that none has had, so that each process and page reads it afresh.

    The number is the clock's, in milliseconds, which rises faster than any tourney's changes can.
    """
    version = max(int((time.time() - _EPOCH) * 1000), beyond + 1)
    parts = (SETTINGS, RESULTS, SPENT, DROPPED, *(kind.__name__ for kind in PARTS))
    with transaction.atomic():
        revived = revocations.enforce()
        Tourney.objects.filter(version__lt=version).update(version=version, stamps=dict.fromkeys(parts, version))
        if revived:
            warn_owner(TidingKind.ENDED_AGAIN, count=revived)


def warn_owner(kind: TidingKind, **details: object) -> None:
    logger.warning("%s", kind.label.format(**details))
    Tiding.objects.filter(tourney=None, kind=kind, details=details).delete()
    Tiding.objects.create(kind=kind, details=details)
