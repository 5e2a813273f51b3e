"""Brings the stored bouts into line with the draw, after any result or correction."""

from collections.abc import Sequence
from itertools import zip_longest
from operator import attrgetter

from tilts.models import Bout, BoutState, By, Jouster, Phase
from tilts.models.bout import MELEE
from tilts.models.happenings import Happening, What
from tilts.models.tourney import EarlyEnding
from tilts.rules import draws
from tilts.rules.draws import Pairing, Plan

from . import bouts, live_bouts, tokens
from .act import Act

_REPEATS = {"rematch": What.REMATCH, "second_bye": What.SECOND_BYE}


def sync_after_move(act: Act, bout: Bout) -> None:
    """After anything that a player did."""
    live_bouts.sync_bout(act, bout)
    if bout.state == BoutState.DONE:
        sync_after_result(act)


def sync_after_result(act: Act) -> None:
    """When a ready or live bout has ended, and nothing else has changed."""
    sync_draw(act, in_line=act.before.plan().pairings)


def sync_tourney(act: Act) -> None:
    """After a change to the settings, an entry or a favour, which may start or stop a clock or end an offer."""
    if act.tourney.phase == Phase.DONE:
        return  # only a correction changes a tourney that is over
    for bout in act.night.in_state(BoutState.LIVE):
        live_bouts.sync_bout(act, act.edit(bout))
    sync_draw(act)


def sync_draw(act: Act, *, in_line: Sequence[Pairing] = ()) -> None:
    """Pairings that were `in_line` need no looking at: ordinary play changes only a few, however large the draw."""
    tourney = act.tourney
    if not tourney.is_drawn:
        return
    tourney.places = []
    if tourney.ended_early:
        _crown_leader(act)
    else:
        _follow_the_draw(act, in_line)
    if tourney.phase == Phase.DONE:
        tourney.places = [row.stored() for row in draws.standings(act.night.draw())]
    tokens.withdraw_idle_offers(act)


def _follow_the_draw(act: Act, in_line: Sequence[Pairing]) -> None:
    plan = act.night.plan()
    while _follow(act, plan, in_line):
        plan = act.night.plan()
        in_line = ()
    act.plan = plan
    _crown(act, plan.champion, plan.runner_up)
    _void_idle_tie_breaks(act, plan)
    _arrange_melee(act, plan)
    _fill_lists(act)


def _void_idle_tie_breaks(act: Act, plan: Plan) -> None:
    """The others keep their numbers, which their ride-offs are stored under."""
    kept = act.tourney.tie_breaks[: max(plan.tie_breaks_used, default=0)]
    act.tourney.tie_breaks = [
        tie_break if number in plan.tie_breaks_used else [[], None] for number, tie_break in enumerate(kept, 1)
    ]


def _crown_leader(act: Act) -> None:
    if act.tourney.ending != EarlyEnding.LEADER_CROWNED:
        _crown(act, None, None)
    elif act.night.format.is_table:
        _crown(act, draws.leader(act.night.draw()), None)
    else:
        plan = act.night.plan()
        _crown(act, plan.champion, plan.runner_up)


def pair_afresh(act: Act, changed: Bout) -> None:
    """Swiss rounds that followed from a changed result go, unless one of their bouts has begun or they are the same."""
    if not act.night.format.pairs_by_results:
        return
    draw = act.night.draw()
    unridden = draws.stale_keys(draw)
    stale = {bout.key: bout for bout in act.night.bouts.values() if bout.key in unridden and bout.round > changed.round}
    fresh = draws.plan(draw._replace(met={key: met for key, met in draw.met.items() if key not in stale}))
    pairs = {
        frozenset(pairing.seats) for pairing in fresh.pairings if pairing.key in stale or pairing.key not in draw.met
    }
    if stale and pairs != {frozenset(bout.seats) for bout in stale.values()}:
        rounds = dict.fromkeys(bout.round_name for bout in stale.values())
        act.undone += [Happening(What.PAIRED_AFRESH, stage=name) for name in rounds]
        for bout in stale.values():
            strike_out(act, bout)


def strike_out(act: Act, bout: Bout) -> None:
    take_back(act, bout)
    act.void(bout)


def take_back(act: Act, bout: Bout) -> Bout:
    """Wipes a bout, and notes for the warning whatever was played in it."""
    bout = act.edit(bout)
    if bout.was_contested:
        act.undone.append(bouts.happened(act, What.STOPPED if bout.state == BoutState.LIVE else What.RESULT_LOST, bout))
        for knight, spent in zip(bout.knights, bout.spent, strict=True):
            if spent:
                act.undone.append(Happening(What.REROLL_RETURNED, (knight,)))
    bouts.wipe(act, bout)
    return bout


def _follow(act: Act, plan: Plan, in_line: Sequence[Pairing]) -> bool:
    """Whether a result was given, or play was taken away, which changes the plan."""
    stored = act.night.by_key()
    stored.pop(MELEE, None)
    keeps_byes = act.night.format.pairs_by_results
    again = False
    for pairing, was in zip_longest(plan.pairings, in_line[: len(plan.pairings)]):
        if pairing.bye and not keeps_byes:
            continue
        known = stored.pop(pairing.key, None)
        if known and pairing == was:
            continue
        bout = known or act.add(
            Bout(key=pairing.key, section=pairing.section, round=pairing.round, round_name=pairing.round_name)
        )
        awaits_opponent = None in pairing.seats and not (pairing.ready or pairing.bye)
        if bout.state != BoutState.DONE or not _same(bout.seats, pairing.seats) or awaits_opponent:
            again |= _seat(act, bout, pairing)
        if not known and pairing.note in _REPEATS:
            act.announce(bouts.happened(act, _REPEATS[pairing.note], bout))
    for bout in sorted(stored.values(), key=attrgetter("number")):
        again |= bout.state in (BoutState.LIVE, BoutState.DONE)
        strike_out(act, bout)
    return again


def _same(these: list[int | None], those: tuple[int | None, int | None]) -> bool:
    return tuple(these) in (those, those[::-1])


def _seat(act: Act, bout: Bout, pairing: Pairing) -> bool:
    holders = act.tourney.seats
    was = bout.state
    seats = bout.seats if _same(bout.seats, pairing.seats) else list(pairing.seats)
    knights = tuple(None if seat is None else holders[seat] for seat in seats)
    if was == BoutState.DONE or (seats, knights) != (bout.seats, bout.knights):
        bout = take_back(act, bout)
        bout.seats = seats
        bout.a_id, bout.b_id = knights
    staying = [knight for knight in knights if knight and not act.night.jousters[knight].gone]
    if len(staying) < 2 and (pairing.ready or pairing.bye or None not in knights):
        bouts.finish(act, act.edit(bout), next(iter(staying), None), By.BYE if pairing.bye else By.WALKOVER)
        return True
    state = BoutState.READY if pairing.ready else BoutState.WAITING
    if bout.state not in (state, BoutState.LIVE):
        act.edit(bout).state = state
    return was in (BoutState.LIVE, BoutState.DONE) and bout.state != BoutState.LIVE


def _crown(act: Act, first: int | None, second: int | None) -> None:
    tourney = act.tourney
    champion = None if first is None else tourney.seats[first]
    runner_up = None if second is None else tourney.seats[second]
    if champion != tourney.champion_id:
        if tourney.champion_id:
            act.undone.append(Happening(What.TITLE_LOST, (tourney.champion_id,)))
        tourney.virtue = ""
    melee = act.night.melee
    melee_has_begun = melee is not None and bool(melee.setup or melee.by)
    champion_can_fight = champion is not None and not act.night.jousters[champion].gone and not melee_has_begun
    if champion_can_fight or champion != tourney.champion_id or runner_up != tourney.runner_up_id:
        tourney.runner_up_fights = False
    tourney.champion_id = champion
    tourney.runner_up_id = runner_up


def _arrange_melee(act: Act, plan: Plan) -> None:
    night = act.night
    challenger = night.challenger if plan.finished and night.has_melee else None
    defender = night.host_champion
    melee = night.melee
    if melee and not (challenger and defender and {*melee.knights} == {challenger.id, defender.id}):
        strike_out(act, melee)
    if challenger and defender:
        _meet_in_melee(act, challenger, defender)
    fought = night.melee is not None and night.melee.state == BoutState.DONE
    if not plan.finished:
        act.tourney.phase = Phase.TILT
    elif challenger and not fought:
        act.tourney.phase = Phase.MELEE
    else:
        act.tourney.phase = Phase.DONE


def _meet_in_melee(act: Act, challenger: Jouster, defender: Jouster) -> None:
    melee = act.night.melee
    if challenger.gone:
        # Until a blow has been struck, the host may still send the runner-up instead.
        if melee and melee.state == BoutState.LIVE and melee.moves:
            bouts.finish(act, act.edit(melee), defender.id, By.WALKOVER)
        elif melee and melee.state != BoutState.DONE:
            strike_out(act, melee)
    elif melee is None:
        last = max(bout.round for bout in act.night.bouts.values())
        melee = act.add(Bout(key=MELEE, section=MELEE, round=last + 1, round_name=MELEE, seats=[None, None]))
        melee.a_id = challenger.id
        melee.b_id = defender.id
        melee.state = BoutState.READY
    elif melee.state == BoutState.WAITING:
        act.edit(melee).state = BoutState.READY


def _fill_lists(act: Act) -> None:
    night = act.night
    if not night.options.auto_lists:
        return
    free = night.options.auto_lists - len(night.in_state(BoutState.LIVE))
    busy = night.in_live_bouts()
    for bout in night.in_state(BoutState.READY):
        if free > 0 and not bouts.awaits_call(night, bout) and not bouts.hindrance(night, bout, busy):
            live_bouts.go_live(act, act.edit(bout))
            busy |= {*bout.knights}
            free -= 1
