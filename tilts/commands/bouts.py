"""The life of one bout, whatever its game: called, moved on, finished, wiped."""

from typing import Any

from tilts.models import Bout, BoutState, By
from tilts.models.bout import FOUGHT, blanks, zeros
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.refusals import Illegal, Stale
from tilts.rules import games
from tilts.rules.games import Game
from tilts.rules.sides import SIDES, Side
from tilts.rules.tilt import KEEP, Tilt

from . import timers
from .act import Act


def versus(night: Night, bout: Bout) -> str:
    names = [night.label(knight) if knight else "nobody" for knight in bout.knights]
    return f"{names[0]} v {names[1]} ({bout.title})"


def happened(what: What, bout: Bout, *others: str | None, number: int = 0) -> Happening:
    return Happening(what, (*bout.knights, *others), bout.title, number)


def refuse_if_struck(bout: Bout) -> None:
    if bout.state == BoutState.STRUCK:
        raise Stale("The tourney was ended before that bout was finished.")


def require_live(bout: Bout) -> None:
    refuse_if_struck(bout)
    if bout.state == BoutState.DONE:
        raise Stale("That bout is over.")
    if bout.state != BoutState.LIVE:
        raise Illegal("That bout has not been called yet.")


def require_step(bout: Bout, step: int | None) -> None:
    """Two people who press the same button name the same step, and only the first is obeyed."""
    if step is not None and step != bout.step:
        raise Stale("The bout has moved on since that was pressed, so nothing was done.")


def own_side(act: Act, bout: Bout) -> Side | None:
    return bout.side_of(act.party.jouster.id) if act.party.jouster else None


def side_named(bout: Bout, name: str, field: str) -> Side:
    for side in SIDES:
        if name in (bout.knights[side], side.letter):
            return side
    raise Illegal("That knight is not in this bout.", field=field)


def riding(night: Night) -> set[str | None]:
    return {knight for bout in night.in_state(BoutState.LIVE) for knight in bout.knights}


def hindrance(night: Night, bout: Bout, busy: set[str | None]) -> str:
    """Why a ready bout cannot be called, or ""."""
    game = night.game_of(bout)
    if game is None:
        return "This Melee is fought elsewhere: record who won it."
    for knight in (night.rider(bout, side) for side in SIDES):
        if knight.id in busy:
            return f"{knight.name} is in another bout just now."
        if game is Game.TILT and night.knight(knight) is None:
            return f"{knight.name} has no Body and Handling yet. The host can add them to the entry."
    return ""


def begin(act: Act, bout: Bout) -> None:
    if act.night.game_of(bout) is Game.SWORDPLAY and act.chance.randrange(2):  # the toss for who leads
        bout.a_id, bout.b_id, bout.seats = bout.b_id, bout.a_id, bout.seats[::-1]
    bout.setup, bout.state, bout.paused_at = act.night.setup(bout), BoutState.LIVE, None
    act.log(bout, "begin", setup=bout.setup, knights=list(bout.knights))
    proceed(act, bout)


def play(act: Act, bout: Bout, move: Any) -> None:
    bout.play(move)
    act.log(bout, "moves", moves=[move])
    _count_rerolls(bout)


def _count_rerolls(bout: Bout) -> None:
    if isinstance(tilt := bout.position, Tilt):
        first = tilt.passes[0].before if tilt.passes else tilt.riders
        bout.spent = [first[side].rerolls - tilt.riders[side].rerolls for side in SIDES]


def take_favour(act: Act, bout: Bout, side: Side) -> None:
    """Lets a token count from now on. Its sheet reads as if it had been there, and kept, from the first pass."""
    tilt = bout.position
    if not isinstance(tilt, Tilt) or tilt.riders[side].rerolls:
        return
    mounted = {**bout.setup[side.letter], "token": True, "rerolls": act.night.rerolls_left(act.night.rider(bout, side))}
    ridden, bout.moves, bout.setup = bout.moves, [], {**bout.setup, side.letter: mounted}
    for move in ridden:
        bout.play(move)
        if isinstance(tilt := bout.position, Tilt) and tilt.offer and tilt.offer.die.side is side:
            bout.play(KEEP)
    act.log(bout, "reset", why="A favour was taken, so the same ploys and dice are entered again with it.")
    act.log(bout, "begin", setup=bout.setup, knights=list(bout.knights))
    if bout.moves:
        act.log(bout, "moves", moves=list(bout.moves))


def reveal(act: Act, bout: Bout) -> None:
    play(act, bout, bout.sealed)
    bout.sealed = blanks()


def roll(act: Act, bout: Bout) -> None:
    play(act, bout, act.chance.randint(1, 6))


def proceed(act: Act, bout: Bout) -> None:
    """Does all that needs nobody's word, then ends the bout if it is won, or sets its timers."""
    options = act.night.options
    while isinstance(tilt := bout.position, Tilt):
        if tilt.offer and not act.night.rerolls_left(act.night.rider(bout, tilt.offer.die.side)):
            play(act, bout, KEEP)  # since this bout began, the token was voided or spent in another
        elif tilt.die and options.pace == "at_once" and options.dice == "server":
            roll(act, bout)
        elif all(bout.sealed) and options.pace == "at_once":
            reveal(act, bout)
        else:
            break
    winner, by, _ = games.result(bout.position)
    if winner is not None and by:
        finish(act, bout, bout.knights[winner], By(by))
    else:
        timers.wind(act, bout)


def finish(act: Act, bout: Bout, winner: str | None, by: By, why: str = "") -> None:
    bout.state, bout.winner_id, bout.by = BoutState.DONE, winner, by.value
    bout.ended = bout.ended or act.tourney.version  # a reversal leaves it where it was in the order of riding
    bout.score = list(games.result(bout.position).score) if bout.setup else zeros()
    bout.taken_back = {}
    _stand_down(bout)
    act.log(bout, "result", winner=winner, by=by.value, score=bout.score, why=why)


def reopen(act: Act, bout: Bout, why: str) -> None:
    bout.state = BoutState.LIVE if bout.setup else BoutState.READY
    bout.winner_id, bout.by, bout.score, bout.ended = None, "", zeros(), 0
    act.log(bout, "reopen", why=why)


def cut_back(act: Act, bout: Bout, keep: int, why: str) -> None:
    bout.moves = bout.moves[:keep]
    bout.hands = bout.hands[: len(games.stages(bout.setup, bout.moves))]
    _count_rerolls(bout)
    paused_at = bout.paused_at
    _stand_down(bout)
    bout.paused_at = paused_at  # whoever stopped the clock to put things right starts it again
    act.log(bout, "undo", keep=keep, why=why)


def tell_knights(bout: Bout, what: str, why: str, *, idle: bool = False) -> None:
    """Their phones say what vanished, until the next move."""
    bout.taken_back = {"what": what, "why": why, "idle": idle}


def strike(bout: Bout) -> None:
    """Its play is kept, in case the ending is taken back."""
    _stand_down(bout)
    bout.state = BoutState.STRUCK


def wipe(act: Act, bout: Bout, why: str = "") -> None:
    """Back to before the call. The log keeps what happened."""
    if bout.setup or bout.state == BoutState.DONE:
        act.log(bout, "reset", why=why)
    bout.state, bout.winner_id, bout.by, bout.score, bout.ended = BoutState.WAITING, None, "", zeros(), 0
    bout.setup, bout.moves, bout.spent, bout.hands, bout.salutes = {}, [], zeros(), [], zeros()
    bout.taken_back = {}
    _stand_down(bout)


def was_contested(bout: Bout) -> bool:
    return bout.state == BoutState.LIVE or bout.by in (*FOUGHT, By.RULING, By.FORFEIT, By.ELSEWHERE)


def disengage(bout: Bout) -> None:
    bout.engaged, bout.ready, bout.exchange = False, zeros(), bout.exchange + 1


def _stand_down(bout: Bout) -> None:
    bout.sealed, bout.timers, bout.paused_at, bout.wake = blanks(), {}, None, None
    if bout.engaged or any(bout.ready):
        disengage(bout)
