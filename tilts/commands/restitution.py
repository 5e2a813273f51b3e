"""Gives a champion who is reinstated the Virtue and the Melee that their disqualification cost them.

Nothing is set aside for this. The notice of the disqualification names both, and the Melee's log and picks outlive it.
"""

from typing import Any

from tilts.models import Bout, BoutState, By, Jouster, LogEntry, Notice
from tilts.models.bout import MELEE, blanks
from tilts.models.happenings import Happening, What
from tilts.rules import games
from tilts.rules.knights import VIRTUE_EFFECTS
from tilts.rules.sides import Side

from . import bouts, pick_scores
from .act import Act


def note_lost_virtue(act: Act) -> None:
    """Once the draw has followed a change, so that its warning and its notice tell of it."""
    was = act.before.tourney
    if was.virtue and not act.tourney.virtue:
        act.undone.append(Happening(What.VIRTUE_LOST, (was.champion_id,), was.virtue))


def make_good(act: Act, jouster: Jouster) -> list[Happening]:
    """Once the draw has followed their return. Says what they got back."""
    notice = _disqualification(act, jouster)
    if notice is None or act.tourney.champion_id != jouster.id or act.before.tourney.champion_id == jouster.id:
        return []
    restored = []
    melee = act.night.melee
    log = _lost_log(notice)
    for loss in map(Happening.read, notice.happenings):
        if loss.what is What.VIRTUE_LOST and loss.knights == (jouster.id,) and loss.stage in VIRTUE_EFFECTS:
            act.tourney.virtue = loss.stage
            restored.append(loss._replace(what=What.VIRTUE_RESTORED))
        elif loss.what is What.RESULT_LOST and melee and _is_log_of(melee, loss, log):
            _ride_as_before(act, act.edit(melee), log)
            pick_scores.take_over(act, act.edit(melee), log[0].bout_id)
            restored.append(loss._replace(what=What.RESULT_RESTORED))
    return restored


def _disqualification(act: Act, jouster: Jouster) -> Notice | None:
    wanted = Happening(What.DISQUALIFIED, (jouster.id,)).stored()
    return next((each for each in reversed(act.night.rows(Notice).values()) if wanted in each.happenings), None)


def _lost_log(notice: Notice) -> list[LogEntry]:
    """Of the Melee that was wiped as the notice was given: from its last call, up to its result."""
    void = LogEntry.objects.filter(bout__tourney_id=notice.tourney_id, bout__key=MELEE, bout__state=BoutState.VOID)
    wiping = void.filter(kind="reset", at__lte=notice.at).order_by("at", "sequence").last()
    if wiping is None:
        return []
    log: list[LogEntry] = []
    for entry in void.filter(bout_id=wiping.bout_id, sequence__lt=wiping.sequence).order_by("sequence"):
        log.append(entry)
        if entry.kind == "reset":
            log.clear()
    return log


def _is_log_of(melee: Bout, loss: Happening, log: list[LogEntry]) -> bool:
    """An imported log need not be whole or true, since a void bout's is not checked."""
    latest = {entry.kind: entry.data for entry in log}
    knights = {*melee.knights}
    called = latest["begin"]["knights"] if "begin" in latest else knights
    has_result = "result" in latest and latest["result"]["winner"] in {*knights, None}
    return has_result and {*loss.knights} == {*called} == knights


def _standing_moves(log: list[LogEntry]) -> list[Any]:
    moves: list[Any] = []
    for entry in log:
        if entry.kind == "moves":
            moves += entry.data["moves"]
        elif entry.kind == "undo":
            del moves[entry.data["keep"] :]
    return moves


def _ride_as_before(act: Act, melee: Bout, log: list[LogEntry]) -> None:
    latest = {entry.kind: entry.data for entry in log}
    bouts.wipe(act, melee)  # busy lists may have called it already
    if call := latest.get("begin"):
        melee.a_id, melee.b_id = call["knights"]
        bouts.begin(act, melee, call["setup"])
        for move in _standing_moves(log):
            bouts.play(act, melee, move)
        melee.hands = [blanks() for _ in games.of(melee.setup).ploys(melee.moves, Side.A)]
    result = latest["result"]
    bouts.finish(act, melee, result["winner"], By(result["by"]), result["why"])
