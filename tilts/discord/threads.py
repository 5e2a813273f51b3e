"""Gives each channel that has news a thread, in just one of the site's processes."""

import logging
import threading
import time
from collections import defaultdict
from datetime import timedelta

from django.db import OperationalError, close_old_connections, connection
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from tilts.commands.locks import writing
from tilts.lulls import give_way
from tilts.models import Notice, Phase
from tilts.models.discord import DiscordChannel
from tilts.models.tourney import new_id
from tilts.refusals import Refusal

from .courier import Courier, state_of
from .throttle import Throttle

logger = logging.getLogger(__name__)

HOLD_SECONDS = 10  # how soon another process takes over from one that was killed
STEP_SECONDS = 0.3
LINGER_SECONDS = 600
FAULT_SECONDS = 30
AFTERMATH = timedelta(days=1)

_this_process = new_id()
_threads: dict[int, threading.Thread] = {}
_throttles: defaultdict[str, Throttle] = defaultdict(Throttle)  # by webhook, which two tourneys may share


def with_news() -> list[int]:
    """Every version leaps at a restart, so a tourney that is long over counts only if it has been corrected."""
    corrected = Exists(Notice.objects.filter(tourney=OuterRef("tourney"), at__gt=OuterRef("settled_at")))
    long_over = Q(tourney__phase=Phase.DONE, settled_at__lt=timezone.now() - AFTERMATH) & ~corrected
    channels = DiscordChannel.objects.exclude(token="").exclude(long_over).annotate(version=F("tourney__version"))
    return [
        each.pk
        for each in channels
        if not each.settled_at or each.settled != state_of(each.version, each.test_messages)
    ]


def hold(channel_id: int, holder: str, now: float) -> bool:
    """Takes the channel, or keeps it, unless another process has it."""
    channel = DiscordChannel.objects.filter(pk=channel_id)
    if channel.filter(holder=holder, held_until__gt=now + HOLD_SECONDS * 0.7).exists():
        return True
    free = channel.filter(Q(holder=holder) | Q(held_until__lt=now))
    if not free.exists():
        return False
    with writing():
        return bool(free.update(holder=holder, held_until=now + HOLD_SECONDS))


def tend() -> None:
    """Call it about once a second."""
    for channel_id in [each for each, thread in _threads.items() if not thread.is_alive()]:
        del _threads[channel_id]
    for channel_id in {*_threads, *with_news()}:
        if channel_id in _threads:
            _keep(channel_id)
        elif hold(channel_id, _this_process, time.time()):
            _threads[channel_id] = threading.Thread(target=_serve, args=[channel_id], name="discord", daemon=True)
            _threads[channel_id].start()


def _keep(channel_id: int) -> None:
    """Once another process has had the channel, our courier's memory is stale, and it must be left to end."""
    if DiscordChannel.objects.filter(pk=channel_id, holder=_this_process).exists():
        hold(channel_id, _this_process, time.time())


def _serve(channel_id: int) -> None:
    try:
        _step_until_idle(channel_id)
    except Exception:
        logger.exception("Posting to Discord failed, and will be tried again.")
        time.sleep(FAULT_SECONDS)
    finally:
        connection.close()


def _step_until_idle(channel_id: int) -> None:
    ours = DiscordChannel.objects.filter(pk=channel_id, holder=_this_process).exclude(token="")
    courier = None
    busy_at = time.monotonic()
    while time.monotonic() - busy_at < LINGER_SECONDS:
        give_way()
        try:
            channel = ours.first()
            if channel is None:
                return
            courier = courier or Courier(channel, _throttles[channel.webhook_id])
            if channel.held_until > time.time() and courier.step(channel):
                busy_at = time.monotonic()
        except (Refusal, OperationalError):
            pass  # the database is locked or away, which every command reports already
        close_old_connections()
        time.sleep(STEP_SECONDS)
