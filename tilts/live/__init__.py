"""The door for websockets, and the background work that keeps a tourney moving."""

import asyncio
import gc
import logging
import threading
import time
from collections.abc import Awaitable, Callable
from typing import NoReturn

from tilts import discord, notify
from tilts.boards import odds
from tilts.commands import admission, limbo, timeouts, tourneys
from tilts.lulls import give_way
from tilts.refusals import Refusal
from tilts.workers import run_quick, run_slow

from . import hub

logger = logging.getLogger(__name__)
TICK_SECONDS = 0.4  # shorter than any timer, so that each is seen before it is due
PARTIAL_COLLECTIONS = 20
_running: list[asyncio.Task[NoReturn]] = []


def start() -> None:
    """Call it on the server's loop, as often as is handy."""
    if _running:
        return
    notify.attach(asyncio.get_running_loop())
    jobs = _Clock().tick, _sweep_hubs, _sweep_leftovers, _open_check_ins, _tend_discord, _collect_garbage
    _running.extend(asyncio.create_task(_for_ever(job)) for job in jobs)
    threading.Thread(target=_compute_odds, name="odds", daemon=True).start()


async def _for_ever(job: Callable[[], Awaitable[float]]) -> NoReturn:
    """Each job says how long to rest before it runs again."""
    while True:
        rest = 2.0
        try:
            rest = await job()
        except Refusal as refusal:
            logger.warning("%s", refusal)
        except Exception:
            logger.exception("A background job failed, and will be tried again.")
        await asyncio.sleep(rest)


class _Clock:
    restarted = True

    async def tick(self) -> float:
        soonest = await run_quick(lambda: timeouts.tick(restarted=self.restarted))
        self.restarted = False
        return TICK_SECONDS if soonest is None else min(TICK_SECONDS, max(0.005, soonest - time.time()))


async def _collect_garbage() -> float:
    """After a large import a full collection stops every thread for a second, so it waits for an empty house."""
    *_, partial_collections = gc.get_count()
    if partial_collections > PARTIAL_COLLECTIONS and not hub.any_are_open():
        gc.collect()
    return 60


async def _sweep_hubs() -> float:
    await hub.sweep()
    return hub.SWEEP_SECONDS


async def _sweep_leftovers() -> float:
    await run_slow(tourneys.sweep_practices)
    await run_slow(limbo.sweep)
    return 60.0


async def _open_check_ins() -> float:
    await run_quick(admission.open_check_ins_that_are_due)
    return 5.0


async def _tend_discord() -> float:
    await run_quick(discord.tend)
    return 1.0


def _compute_odds() -> NoReturn:
    while True:
        _compute_next_odds()


def _compute_next_odds() -> None:
    try:
        notify.tell(odds.compute_next(give_way), {"type": "redraw"})
    except Exception:
        logger.exception("A bout's odds could not be worked out.")
