"""The life of one bout, whatever its game: moved on, finished, cut back, wiped."""

from typing import Any

from pydantic import Field

from tilts import wording
from tilts.fields.values import Count, Values
from tilts.models import Bout, BoutState, By
from tilts.models.bout import MELEE, blanks, zeros
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.refusals import Illegal, Stale
from tilts.rules import games
from tilts.rules.games import GAMES
from tilts.rules.sides import SIDES, Side
from tilts.voice.stakes import series_of

from .act import Act


class Step(Values):
    step: Count | None = Field(None, description="The bout's `step`, to do nothing if it has moved on.")


def _number_in_series(night: Night, bout: Bout) -> int:
    series = series_of(night, bout)
    return series.bout if series else 0


def versus(night: Night, bout: Bout) -> str:
    names = [wording.name_of(night, knight) for knight in bout.knights]
    return wording.billing(names, bout.title, _number_in_series(night, bout))


def happened(act: Act, what: What, bout: Bout, *others: str | None, number: int = 0) -> Happening:
    drawn_in = act.before if bout.id in act.before.bouts else act.night  # this act may have taken it from the draw
    return Happening(what, (*bout.knights, *others), bout.round_name, number, _number_in_series(drawn_in, bout))


def _require_not_over(bout: Bout, if_done: str) -> None:
    if bout.state == BoutState.STRUCK:
        raise Stale("The tourney was ended before that bout was finished.")
    if bout.state == BoutState.DONE:
        raise Stale(if_done)


def require_live(bout: Bout) -> None:
    _require_not_over(bout, "That bout is over.")
    if bout.state != BoutState.LIVE:
        raise Illegal("That bout has not been called yet.")


def require_open(bout: Bout, if_done: str = "That bout already has a result. It can be reversed or undone.") -> None:
    """Ready or live."""
    _require_not_over(bout, if_done)
    if bout.state == BoutState.WAITING:
        raise Illegal("That bout is waiting for an earlier one to finish.")


def require_step(bout: Bout, step: int | None) -> None:
    """Two people who press the same button name the same step, and only the first is obeyed."""
    if step is not None and step != bout.step:
        raise Stale("The bout has moved on since that was pressed, so nothing was done.")


def own_side(act: Act, bout: Bout) -> Side:
    """In a command that only the bout's own knights may give."""
    assert act.party.jouster is not None
    return bout.side(act.party.jouster.id)


def side_named(bout: Bout, name: str, field: str) -> Side:
    for side in SIDES:
        if name in (bout.knights[side], side.letter):
            return side
    raise Illegal("That knight is not in this bout.", field=field)


def hindrance(night: Night, bout: Bout, busy: frozenset[str | None]) -> str:
    """Why a ready bout cannot be called, or ""."""
    game = night.game_of(bout)
    if game is None:
        return "This Melee is fought elsewhere: record who won it."
    for knight in (night.rider(bout, side) for side in SIDES):
        if knight.id in busy:
            return f"{knight.name} is in another bout just now."
        if GAMES[game].needs_stats and night.knight(knight) is None:
            return f"{knight.name} has no Body and Handling yet. The host can add them to the entry."
    return ""


def awaits_call(night: Night, bout: Bout) -> bool:
    """Busy lists leave a bout whose call was undone, and a typed Melee for which a person may be warming up."""
    if bout.paused_at is not None:
        return True
    is_typed_melee = bout.key == MELEE and night.is_typed(bout)
    return is_typed_melee and not all(night.rider(bout, side).computer for side in SIDES)


def swap_sides(bout: Bout) -> None:
    bout.a_id, bout.b_id = bout.b_id, bout.a_id
    bout.seats = bout.seats[::-1]


def begin(act: Act, bout: Bout, setup: dict[str, Any]) -> None:
    bout.setup = setup
    bout.state = BoutState.LIVE
    act.log(bout, "begin", setup=setup, knights=list(bout.knights))


def play(act: Act, bout: Bout, move: Any) -> None:
    bout.play(move)
    act.log(bout, "moves", moves=[move])
    _count_rerolls(bout)


def _count_rerolls(bout: Bout) -> None:
    bout.spent = list(games.of(bout.setup).rerolls_spent(bout.position))


def finish(act: Act, bout: Bout, winner: str | None, by: By, why: str = "") -> None:
    bout.state = BoutState.DONE
    bout.winner_id = winner
    bout.by = by.value
    bout.ended = bout.ended or act.tourney.version  # a reversal leaves it where it was in the order of riding
    bout.score = list(bout.outcome.score) if bout.setup else zeros()
    _stand_down(bout)
    act.log(bout, "result", winner=winner, by=by.value, score=bout.score, why=why)


def _forget_result(bout: Bout) -> None:
    bout.winner_id = None
    bout.by = ""
    bout.score = zeros()
    bout.ended = 0


def reopen(act: Act, bout: Bout, why: str) -> None:
    bout.state = BoutState.LIVE if bout.setup else BoutState.READY
    _forget_result(bout)
    act.log(bout, "reopen", why=why)


def cut_back(act: Act, bout: Bout, keep: int, why: str) -> None:
    bout.moves = bout.moves[:keep]
    bout.hands = bout.hands[: len(games.starts(bout.setup, bout.moves))]
    _count_rerolls(bout)
    bout.sealed = blanks()
    _halt(bout)  # its pause stays: whoever stopped the clock to put things right starts it again
    act.log(bout, "undo", keep=keep, why=why)


def tell_knights(bout: Bout, what: str, why: str) -> None:
    """Their phones say what vanished, until the next move."""
    bout.taken_back = {"what": what, "why": why}


def strike(bout: Bout) -> None:
    """Its play, its sealed ploys and its pause are kept, in case the ending is taken back."""
    _halt(bout)
    bout.state = BoutState.STRUCK


def wipe(act: Act, bout: Bout, why: str = "") -> None:
    """Back to before the call. The log keeps what happened."""
    if bout.setup or bout.state == BoutState.DONE:
        act.log(bout, "reset", why=why)
    bout.state = BoutState.WAITING
    _forget_result(bout)
    bout.setup = {}
    bout.moves = []
    bout.hands = []
    bout.spent = zeros()
    bout.salutes = zeros()
    _stand_down(bout)


def disengage(bout: Bout) -> None:
    bout.engaged = False
    bout.ready = zeros()
    bout.exchange += 1


def _halt(bout: Bout) -> None:
    bout.timers = {}
    bout.wake = None
    if bout.engaged or any(bout.ready):
        disengage(bout)


def _stand_down(bout: Bout) -> None:
    _halt(bout)
    bout.sealed = blanks()
    bout.paused_at = None
    bout.taken_back = {}
