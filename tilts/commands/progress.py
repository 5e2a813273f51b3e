"""Brings the stored bouts into line with the draw, after any result or correction."""

from tilts.models import Bout, BoutState, By, Phase
from tilts.models.bout import MELEE
from tilts.rules import draws
from tilts.rules.draws import Format, Pairing, Plan

from . import bouts
from .act import Act


def move_on(act: Act, bout: Bout) -> None:
    """After anything that a player did."""
    bouts.proceed(act, bout)
    if bout.state == BoutState.DONE:
        settle(act)


def settle(act: Act, *, corrected: bool = False) -> None:
    if act.tourney.phase == Phase.PAGEANT:
        return
    if corrected and act.night.options.format is Format.SWISS:
        stale = draws.stale_keys(act.night.draw())
        for bout in [bout for bout in act.night.bouts.values() if bout.key in stale]:
            strike_out(act, bout)
    while _follow(act, plan := act.night.plan()):
        pass
    _crown(act, plan)
    _arrange_melee(act, plan)
    _fill_lists(act)


def strike_out(act: Act, bout: Bout) -> None:
    _undo(act, bout)
    act.void(bout)


def _undo(act: Act, bout: Bout) -> Bout:
    bout = act.edit(bout)
    if bouts.was_contested(bout):
        how = "is stopped" if bout.state == BoutState.LIVE else "loses its result"
        spenders = [act.night.label(knight) for knight, spent in zip(bout.knights, bout.spent, strict=True) if spent]
        refund = f" The re-roll comes back to {' and '.join(spenders)}." if spenders else ""
        act.undone.append(f"{bouts.versus(act.night, bout)} {how}.{refund}")
    bouts.wipe(act, bout)
    return bout


def _follow(act: Act, plan: Plan) -> bool:
    """Whether a result was given or taken away, which changes the plan."""
    stored = {bout.key: bout for bout in act.night.bouts.values() if bout.key != MELEE}
    keeps_byes = act.night.options.format is Format.SWISS
    again = False
    for pairing in plan.pairings:
        if pairing.bye and not keeps_byes:
            continue
        bout = stored.pop(pairing.key, None) or act.add(
            Bout(key=pairing.key, section=pairing.section, round=pairing.round, title=pairing.title)
        )
        awaits_opponent = None in pairing.seats and not (pairing.ready or pairing.bye)
        if bout.state != BoutState.DONE or not _same(bout.seats, pairing.seats) or awaits_opponent:
            again |= _seat(act, bout, pairing)
    for bout in stored.values():
        again |= bout.state == BoutState.DONE
        strike_out(act, bout)
    return again


def _same(these: list[int | None], those: tuple[int | None, int | None]) -> bool:
    return tuple(these) in (those, those[::-1])


def _seat(act: Act, bout: Bout, pairing: Pairing) -> bool:
    holders, was_done = act.tourney.seats, bout.state == BoutState.DONE
    seats = bout.seats if _same(bout.seats, pairing.seats) else list(pairing.seats)
    knights = tuple(None if seat is None else holders[seat] for seat in seats)
    if was_done or (seats, knights) != (bout.seats, bout.knights):
        bout = _undo(act, bout)
        bout.seats, (bout.a_id, bout.b_id) = seats, knights
    staying = [knight for knight in knights if knight and not act.night.jousters[knight].gone]
    if len(staying) < 2 and (pairing.ready or pairing.bye or None not in knights):
        bouts.finish(act, act.edit(bout), next(iter(staying), None), By.BYE if pairing.bye else By.WALKOVER)
        return True
    state = BoutState.READY if pairing.ready else BoutState.WAITING
    if bout.state not in (state, BoutState.LIVE):
        act.edit(bout).state = state
    return was_done


def _crown(act: Act, plan: Plan) -> None:
    tourney = act.tourney
    champion, runner_up = (None if seat is None else tourney.seats[seat] for seat in (plan.champion, plan.runner_up))
    if champion != tourney.champion_id:
        if tourney.champion_id:
            act.undone.append(f"{act.night.label(tourney.champion_id)} is no longer champion.")
        tourney.virtue, tourney.runner_up_fights = "", False
    tourney.champion_id, tourney.runner_up_id = champion, runner_up
    tourney.tie_breaks = tourney.tie_breaks[: plan.tie_breaks_used]


def _arrange_melee(act: Act, plan: Plan) -> None:
    night, tourney, melee = act.night, act.tourney, act.night.melee
    challenger, defender = night.challenger, night.host_champion
    due = plan.finished and challenger is not None and night.options.melee != "none"
    pair = {challenger.id, defender.id} if due and challenger and defender else None
    if melee and ({*melee.knights} != pair or (melee.state != BoutState.DONE and challenger and challenger.gone)):
        strike_out(act, melee)
        melee = None
    if melee is None and pair and challenger and defender and not challenger.gone:
        last = max((bout.round for bout in night.bouts.values()), default=0)
        melee = Bout(key=MELEE, section=MELEE, round=last + 1, title="Melee", seats=[None, None])
        melee.a_id, melee.b_id = challenger.id, defender.id
        act.add(melee)
    if melee and melee.state == BoutState.WAITING:
        act.edit(melee).state = BoutState.READY
    fought = melee is not None and melee.state == BoutState.DONE
    tourney.phase = Phase.TILT if not plan.finished else Phase.MELEE if due and not fought else Phase.DONE


def _fill_lists(act: Act) -> None:
    night = act.night
    free = night.options.auto_lists - len(night.in_state(BoutState.LIVE))
    busy = bouts.riding(night)
    for bout in night.in_state(BoutState.READY):
        if free > 0 and not bouts.hindrance(night, bout, busy):
            bouts.begin(act, act.edit(bout))
            busy |= {*bout.knights}
            free -= 1
