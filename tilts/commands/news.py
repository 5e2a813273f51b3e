"""Writes a cry for whatever an act shows the crowd, so that no command need remember to."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from tilts.models import Bout, BoutState, By, Cry, CryKind, Kind, Notice, Phase
from tilts.models.bout import blank_bout
from tilts.models.happenings import What
from tilts.rules import games
from tilts.rules.games.shape import Beat

if TYPE_CHECKING:
    from .act import Act

# The result's own cry gives the reason for these.
_RULINGS = (What.AWARDED, What.FORFEITED, What.BOTH_FORFEITED)


def record(act: "Act") -> None:
    """In the order in which it is best heard: a cause before what follows from it."""
    if act.tourney.kind == Kind.PRACTICE:
        return
    # The bout whose result made room for others comes before their calls.
    touched = sorted(act.touched(Bout), key=lambda bout: bout.state != BoutState.DONE)
    bouts = [(act.before.bouts.get(bout.id) or blank_bout(), bout) for bout in touched]
    _note_undoings(act, bouts)
    notices = [each for each in act.touched(Notice) if each.id not in act.before.rows(Notice)]
    reason = "".join(each.why for each in notices if _first(each) in _RULINGS)
    _record_opening(act)
    for notice in notices:
        if _first(notice) not in (*_RULINGS, What.RENAMED):
            act.add(Cry(kind=CryKind.NOTICE, subject=notice.id))
    for was, bout in bouts:
        _record_bout(act, was, bout, reason)
    if any(was.state != bout.state for was, bout in bouts):
        _record_lull(act)
    _record_honours(act)


def _first(notice: Notice) -> str:
    return str(notice.happenings[0]["what"])


def _beats(bout: Bout) -> Sequence[Beat]:
    return games.of(bout.setup).beats(bout.position) if bout.moves else ()


def _goes_on(was: Bout, bout: Bout) -> bool:
    """Whether its call still stands."""
    return bool(was.setup and bout.setup) and was.knights == bout.knights


def _standing_beats(was: Bout, bout: Bout) -> Sequence[Beat]:
    """Those that had been shown, and still stand."""
    if not _goes_on(was, bout):
        return ()
    standing = []
    for old, new in zip(_beats(was), _beats(bout), strict=False):
        if old != new:
            break
        standing.append(old)
    return standing


def _result(bout: Bout) -> object:
    """None if it has none worth crying."""
    is_decided = bout.state == BoutState.DONE and all(bout.knights)
    return (bout.knights, bout.winner_id, bout.by) if is_decided else None


def _undo(act: "Act", kind: CryKind) -> None:
    for cry in act.night.rows(Cry).values():
        if cry.kind == kind:
            act.edit(cry).undone = True


class _Loss(NamedTuple):
    """What a correction took from one bout."""

    kinds: set[str]
    beats: set[tuple[int, int]]

    def takes(self, cry: Cry) -> bool:
        return not cry.undone and (cry.kind in self.kinds or (cry.play, cry.end - 1) in self.beats)


def _loss(was: Bout, bout: Bout) -> _Loss:
    lost_beats = _beats(was)[len(_standing_beats(was, bout)) :]
    kinds: set[str] = set()
    if was.setup and not _goes_on(was, bout):
        kinds.add(CryKind.CALL)
    if _result(was) and _result(was) != _result(bout):
        kinds.add(CryKind.RESULT)
    if bout.state == BoutState.VOID:
        kinds.add(CryKind.ROUND)
    return _Loss(kinds, {(beat.play, beat.place) for beat in lost_beats})


def _note_undoings(act: "Act", bouts: list[tuple[Bout, Bout]]) -> None:
    losses = {bout.id: _loss(was, bout) for was, bout in bouts}
    if not any(loss.kinds or loss.beats for loss in losses.values()):
        return
    for cry in act.night.rows(Cry).values():
        if cry.subject in losses and losses[cry.subject].takes(cry):
            cry = act.edit(cry)
            cry.undone = True
            cry.keep(act.before.bouts[cry.subject])


def _record_opening(act: "Act") -> None:
    was = act.before.tourney
    tourney = act.tourney
    if tourney.kind != Kind.TOURNEY:
        return
    if act.is_first:
        act.add(Cry(kind=CryKind.WELCOME))
    presented = tourney.presenting_id
    if presented and presented != was.presenting_id:
        paraded = (cry.knights for cry in act.night.rows(Cry).values() if cry.kind == CryKind.PARADE)
        if [presented] not in paraded:
            act.add(Cry(kind=CryKind.PARADE, knights=[presented]))
    if tourney.is_drawn and not was.is_drawn:
        act.add(Cry(kind=CryKind.DRAW))
    elif was.is_drawn and not tourney.is_drawn:
        _undo(act, CryKind.DRAW)


def _last_round_cried(act: "Act") -> int:
    """The draw opens the first."""
    for cry in reversed(act.night.rows(Cry).values()):
        if cry.kind == CryKind.DRAW:
            break
        if cry.kind == CryKind.ROUND and not cry.undone:
            return act.night.bouts[cry.subject].round
    return 1


def _open_round(act: "Act", bout: Bout) -> None:
    """A round of one meeting needs no more than its call. The bouts of a series are one meeting."""
    if bout.round <= _last_round_cried(act):
        return
    in_round = (other for other in act.night.bouts.values() if other.round == bout.round and other.section != "third")
    if len({frozenset(other.seats) for other in in_round}) > 1:
        act.add(Cry(kind=CryKind.ROUND, subject=bout.id))


def _record_lull(act: "Act") -> None:
    """A round is cried as soon as the lists are clear for it, or else with its first call."""
    ready = act.night.in_state(BoutState.READY)
    if ready and not act.night.in_state(BoutState.LIVE):
        _open_round(act, min(ready, key=attrgetter("round")))


def _record_bout(act: "Act", was: Bout, bout: Bout, reason: str) -> None:
    about = {"subject": bout.id, "knights": list(bout.knights)}
    if bout.setup and not _goes_on(was, bout):
        _open_round(act, bout)
        act.add(Cry(kind=CryKind.CALL, **about))
    fresh = _beats(bout)[len(_standing_beats(was, bout)) :]
    for play, group in groupby(fresh, key=attrgetter("play")):
        beats = list(group)
        last = beats[-1]
        act.add(
            Cry(kind=CryKind.PLAY, stage=play, start=beats[0].place, end=last.place + 1, closes=last.closes, **about)
        )
    if _result(bout) and _result(bout) != _result(was):
        act.add(Cry(kind=CryKind.RESULT, why=reason if bout.by != By.WALKOVER else "", **about))


def _record_honours(act: "Act") -> None:
    was = act.before.tourney
    tourney = act.tourney
    was_over = was.phase == Phase.DONE
    is_over = tourney.phase == Phase.DONE
    if tourney.kind != Kind.TOURNEY or (was_over and is_over and was.champion_id == tourney.champion_id):
        return
    if was_over:
        _undo(act, CryKind.HONOURS)
    if is_over:
        act.add(Cry(kind=CryKind.HONOURS, knights=[tourney.champion_id] if tourney.champion_id else []))
