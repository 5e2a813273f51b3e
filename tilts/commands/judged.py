"""Ending a typed bout that was fought somewhere else, with the lines that were typed there."""

from typing import Any

from tilts.access import lookup
from tilts.access.actors import Actor, Role
from tilts.models import Bout, BoutState
from tilts.models.happenings import SetPhrase, What
from tilts.models.night import Night
from tilts.models.night.setups import setup_of
from tilts.refusals import Illegal, Stale, TooLarge
from tilts.rules import games
from tilts.rules.sides import Pair
from tilts.rules.typed import Line

from . import bouts, live_bouts
from .act import Act, acting
from .games.typed import LINE_LIMIT
from .progress import sync_draw


def is_open(night: Night, bout: Bout) -> bool:
    return bout.state in (BoutState.READY, BoutState.LIVE) and night.is_typed(bout)


def open_setup(night: Night, bout: Bout) -> dict[str, Any]:
    """The game and rules by which a log of this bout is judged."""
    bouts.require_open(bout, "That bout already has a result. To judge it again, undo the result first.")
    if not is_open(night, bout):
        raise Illegal("Only a typed game can be ended by a chat log.")
    return bout.setup or setup_of(night, bout)


def end_as_fought(
    actor: Actor, code: str, bout_id: str, setup: dict[str, Any], knights: Pair[str | None], lines: list[Line]
) -> None:
    """`knights` are the a and b of `lines`. A long log is read before the lock is taken, so all is checked again."""
    with acting(code, actor) as act:
        bout = act.edit(lookup.own_row(act.night, Bout, bout_id, act.party, Role.STAFF))
        if open_setup(act.night, bout) != setup or set(bout.knights) != set(knights):
            raise Stale("The bout changed while its log was being read, so nothing was done.")
        _require_a_whole_bout(setup, lines)
        _begin_afresh(act, bout, setup, knights)
        for line in lines:
            bouts.play(act, bout, list(line))
        live_bouts.sync_bout(act, bout)
        act.announce(bouts.happened(act, What.JUDGED_FROM_LOG, bout, bout.winner_id))
        sync_draw(act)


def _require_a_whole_bout(setup: dict[str, Any], lines: list[Line]) -> None:
    if len(lines) > LINE_LIMIT:
        raise TooLarge(f"A bout can keep at most {LINE_LIMIT:,} lines. Rule its result instead.", field="log")
    outcome = games.of(setup).result(games.replay(setup, lines))
    if outcome.winner is None:
        a, b = outcome.score
        raise Illegal(f"Nobody wins in this log: it stops at {a}–{b}. Paste the whole bout.", field="log")


def _begin_afresh(act: Act, bout: Bout, setup: dict[str, Any], knights: Pair[str | None]) -> None:
    """There is no toss: whoever led in chat is side a."""
    if bout.moves or bout.knights != knights:
        bouts.wipe(act, bout, SetPhrase.FOUGHT_IN_CHAT)
    if bout.knights != knights:
        bouts.swap_sides(bout)
    if not bout.setup:
        bouts.begin(act, bout, setup)
