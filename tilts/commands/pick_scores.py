"""Closes a bout's picks and scores them, as part of whatever act began it, decided it or corrected it."""

from typing import TYPE_CHECKING

from django.db.models import Count, F

from tilts.models import Bout, BoutState, Kind, Phase, Status
from tilts.models.bout import EARNED, MELEE, blank_bout
from tilts.models.picks import Fan, Leaderboard, NameState, Pick, Picker
from tilts.rules import picks

if TYPE_CHECKING:
    from .act import Act

LEADERS = 10


def award(bout: Bout) -> tuple[str, int] | None:
    """Whose pickers score, and how much."""
    winner = bout.winner_id or ""
    if bout.state != BoutState.DONE or bout.by not in EARNED or not bout.picks.get(winner):
        return None
    return winner, picks.worth(bout.picks, winner)


def _pay(bout: Bout, sign: int) -> None:
    if won := award(bout):
        winner, points = won
        right = Pick.objects.filter(bout_id=bout.id, jouster_id=winner).values("picker_id")
        Picker.objects.filter(id__in=right).update(points=F("points") + sign * points)


def _tally(act: "Act", bout: Bout) -> dict[str, int]:
    counts: dict[str, int] = {}
    if act.night.leaderboard:
        counts = dict(Pick.objects.filter(bout_id=bout.id).values_list("jouster_id").annotate(Count("id")))
    return {knight: counts.get(knight, 0) for knight in bout.knights if knight}


def _clear(bout: Bout) -> bool:
    """Whether it had any picks. A void Melee's stay with it, uncounted, since its champion may be reinstated."""
    made = Pick.objects.filter(bout_id=bout.id)
    had_any = made.exists()
    if not (bout.key == MELEE and bout.state == BoutState.VOID):
        made.delete()
    return had_any


def _settle_bout(act: "Act", was: Bout, bout: Bout) -> bool:
    """Whether anybody's points changed, or their pick was cleared."""
    has_other_knights = None not in was.knights and {*was.knights} != {*bout.knights}
    cleared = False
    if has_other_knights:
        bout.picks = {}
        if act.night.leaderboard:
            _pay(was, -1)
            cleared = _clear(bout)
    if not bout.picks and (bout.moves or bout.engaged or bout.by in EARNED):
        bout.picks = _tally(act, bout)
    if award(was) == award(bout):
        return cleared
    if not has_other_knights:
        _pay(was, -1)
    _pay(bout, +1)
    return True


def take_over(act: "Act", melee: Bout, void_id: str) -> None:
    """Gives a Melee that this act has restored the picks of the void one, and scores them."""
    if act.night.leaderboard and Pick.objects.filter(bout_id=void_id).update(bout_id=melee.id):
        _settle_bout(act, blank_bout(), melee)
        sync_leaders(act).scorings += 1


def settle(act: "Act") -> None:
    if act.tourney.kind != Kind.TOURNEY:
        return
    known = act.before.bouts
    scored = [_settle_bout(act, known[bout.id], bout) for bout in act.touched(Bout) if bout.id in known]
    if any(scored):
        sync_leaders(act).scorings += 1
    if act.tourney.phase == Phase.DONE and (act.before.tourney.phase != Phase.DONE or act.touched(Bout)):
        sync_favourite(act)


def leaderboard(act: "Act") -> Leaderboard:
    """The act's own copy."""
    board = act.night.leaderboard
    return act.edit(board) if board else act.add(Leaderboard())


def sync_leaders(act: "Act") -> Leaderboard:
    scorers = Picker.objects.filter(tourney_id=act.tourney.code, points__gt=0).exclude(state=NameState.STRUCK)
    best = scorers.order_by("-points", "number").values("id", "number", "jouster_id", "name", "state", "points")
    board = leaderboard(act)
    board.leaders = list(best[:LEADERS])
    board.level_at_top = scorers.filter(points=board.leaders[0]["points"]).count() if board.leaders else 0
    return board


def sync_favourite(act: "Act") -> None:
    """The knight whom the most people cheered, and among equals picked. If that leaves several, there is none."""
    code = act.tourney.code
    fans = dict(Fan.objects.filter(tourney_id=code).values_list("jouster_id").annotate(Count("id")))
    if not (fans or act.night.leaderboard):
        return
    riders = [each.id for each in act.night.having(Status.ENTERED, Status.WITHDRAWN, Status.HOST_CHAMPION)]
    most = max((fans.get(rider, 0) for rider in riders), default=0)
    people = {rider: most for rider in riders if fans.get(rider, 0) == most}
    if len(people) > 1:
        theirs = Pick.objects.filter(bout_id__in=list(act.night.bouts), jouster_id__in=people)
        people = dict(theirs.values_list("jouster_id").annotate(Count("picker_id", distinct=True)))
    best = [rider for rider, count in people.items() if count and count == max(people.values())]
    board = leaderboard(act)
    board.favourite = best[0] if len(best) == 1 else ""
    board.fans = most or people.get(board.favourite, 0)
