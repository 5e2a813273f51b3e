"""Where a knight stands between bouts, and what they are to do next."""

from datetime import datetime
from typing import NamedTuple

from tilts.models import Bout, BoutState, Jouster, Kind, Notice, Phase, Status
from tilts.models.bout import MELEE
from tilts.models.happenings import Happening, What
from tilts.models.melee import waits_only_for
from tilts.models.night import Night
from tilts.rules.draws import Qualifier, pools
from tilts.rules.games import GAMES

from . import brackets, contests
from .knights import Nameplate, Portrait, nameplates, portrait
from .regions import Region


class OwnBouts(NamedTuple):
    """One knight's bouts, by id."""

    coming: str | None = None
    last: str | None = None
    ahead: int = 0  # ready bouts before theirs


class Prospect(NamedTuple):
    """What a knight who is not riding is told."""

    headline: str
    detail: str = ""
    opponent: Nameplate | None = None
    urgent: bool = False
    is_glory: bool = False


class CheckIn(NamedTuple):
    done: bool
    is_open: bool
    opens_at: datetime | None


class WarmUp(NamedTuple):
    game: str
    tapping: bool
    may_begin: bool


class OwnPanel(NamedTuple):
    portrait: Portrait
    prospect: Prospect | None  # None while riding
    awaits_call: bool
    check_in: CheckIn | None  # None when it does not concern this knight
    warm_up: WarmUp | None
    choose_virtue: bool
    virtue: str


def _bouts_to_come(night: Night) -> dict[str | None, OwnBouts]:
    def build() -> dict[str | None, OwnBouts]:
        found: dict[str | None, OwnBouts] = {}
        for state in (BoutState.LIVE, BoutState.READY, BoutState.WAITING):
            for ahead, bout in enumerate(night.in_state(state)):
                for knight in bout.knights:
                    if knight not in found:
                        found[knight] = OwnBouts(coming=bout.id, ahead=ahead)
        return found

    return night.remember("own bouts", night.draw_stamp, build)


def own_bouts(night: Night, jouster_id: str) -> OwnBouts:
    met = (bout.id for bout in reversed(night.finished().of(jouster_id)) if all(bout.knights))
    return _bouts_to_come(night).get(jouster_id, OwnBouts())._replace(last=next(met, None))


def is_next(night: Night, ahead: int) -> bool:
    """For a ready bout with that many before it."""
    return ahead < max(1, night.options.auto_lists)


def _before_the_draw(night: Night, jouster: Jouster) -> Prospect:
    if jouster.id == night.tourney.presenting_id:
        return Prospect("You are being presented", "The crowd is looking at your arms.", urgent=True)
    if night.options.check_in and night.tourney.check_in_open and not jouster.checked_in:
        return Prospect("Check in to be drawn", "Only knights who have checked in ride tonight.", urgent=True)
    return Prospect("You are entered", "Keep this page open. It will say whom you meet once the draw is made.")


def _opponent_to_come(night: Night, bout: Bout) -> str:
    pairing = night.pairing(bout)
    source = next(filter(None, pairing.sources), None) if pairing else None
    if isinstance(source, Qualifier):
        return f"Your opponent comes from pool {pools.letter(source.pool)}."
    if source is None:
        return "Your opponent is not yet known."
    feeder = brackets.bouts_by_key(night)[source.key]
    pair = " v ".join(map(night.label, feeder.knights)) if all(feeder.knights) else f"bout {feeder.number}"
    return f"You meet the {'winner' if source.winner else 'loser'} of {pair}."


def _meeting(night: Night, jouster: Jouster, bout: Bout, ahead: int) -> Prospect:
    opponent_id = next(knight for knight in bout.knights if knight != jouster.id)
    opponent = nameplates(night).get(opponent_id)
    contest = contests.running_score(night, bout)
    score = f"{contest}. " if contest else ""
    if bout.section == "losers":
        score += "You are not out: that takes another defeat. "
    if opponent is None:
        return Prospect(bout.title, score + _opponent_to_come(night, bout))
    if bout.state == BoutState.WAITING:
        return Prospect(bout.title, f"{score}You ride when their present bout is done.", opponent)
    if is_next(night, ahead):
        return Prospect(
            f"{bout.title}: you are next", f"{score}Stay close: you are about to be called.", opponent, urgent=True
        )
    return Prospect(
        bout.title, f"{score}{ahead} {'bout is' if ahead == 1 else 'bouts are'} to be called first.", opponent
    )


def _in_reserve(night: Night, jouster: Jouster) -> Prospect:
    line = [reserve.id for reserve in night.reserves()]
    place = f"You are number {line.index(jouster.id) + 1} of {len(line)}."
    return Prospect("You are on the reserve list", f"{place} This page will say if a place opens.")


def _replacements(night: Night) -> dict[str | None, str | None]:
    """For each knight whose place was given away, who was given it."""
    stored = [each for notice in night.rows(Notice).values() for each in notice.happenings]
    pairs = [each.knights for each in map(Happening.read, stored) if each.what is What.REPLACED]
    return {knight: reserve for reserve, knight in pairs}


def _departure(night: Night, jouster: Jouster) -> Prospect:
    is_over = night.tourney.phase == Phase.DONE
    advice = "" if is_over else "If that is a mistake, ask the herald to reinstate you."
    if jouster.status == Status.DISQUALIFIED:
        return Prospect("You were disqualified", advice)
    reserve = _replacements(night).get(jouster.id)
    if reserve in night.jousters and jouster.id not in night.tourney.seats:
        return Prospect(f"{night.label(reserve)} has taken your place", "If that is a mistake, tell the herald.")
    return Prospect("You have withdrawn", advice)


def _melee_result(night: Night, jouster: Jouster) -> str:
    """For either of its fighters, once it is over."""
    melee = night.melee
    if melee is None or melee.state != BoutState.DONE or jouster.id not in melee.knights:
        return ""
    opponent = night.label(next(knight for knight in melee.knights if knight != jouster.id))
    if melee.winner_id is None:
        return "Nobody won the Melee"
    return (
        f"You won the Melee against {opponent}"
        if melee.winner_id == jouster.id
        else f"You lost the Melee to {opponent}"
    )


def _war_result(night: Night, jouster: Jouster) -> str:
    victors = next((army for army in contests.armies(night) if army.has_won), None)
    if victors is None:
        return ""
    is_own = any(each.knight.id == jouster.id for each in victors.knights)
    return f"Your house, {victors.house}, has won the war. " if is_own else f"{victors.house} has won the war. "


def _crowned(night: Night, jouster: Jouster, coming: Bout | None) -> Prospect:
    glory = Prospect("You are the champion", _war_result(night, jouster), is_glory=True)
    if coming:
        opponent = nameplates(night)[next(knight for knight in coming.knights if knight != jouster.id)]
        when = "when you are ready" if waits_only_for(night, jouster.id) else "at the herald's call"
        detail = f"{glory.detail}The Melee is next, {when}."
        return glory._replace(detail=detail, opponent=opponent, urgent=True)
    if result := _melee_result(night, jouster):
        has_won = night.melee is not None and night.melee.winner_id == jouster.id
        return glory._replace(detail=f"{glory.detail}{result}{'!' if has_won else ', but the title is still yours.'}")
    if night.has_melee and night.tourney.phase != Phase.DONE:
        return glory._replace(detail=f"{glory.detail}The Melee is still to come.")
    return glory


def _at_the_end(night: Night, jouster: Jouster) -> Prospect:
    tourney = night.tourney
    if result := _melee_result(night, jouster):
        return Prospect(result, is_glory=night.melee is not None and night.melee.winner_id == jouster.id)
    headline = "The host ended the tourney early" if tourney.ended_early else "The tourney is over"
    place = "You are the runner-up. " if jouster.id == tourney.runner_up_id else ""
    return Prospect(headline, f"{_war_result(night, jouster)}{place}Thank you for coming.")


def _between_bouts(night: Night, jouster: Jouster) -> Prospect:
    """For a knight of the draw who has no bout listed."""
    if jouster.id in night.knights_out():
        how = "You are the runner-up" if jouster.id == night.tourney.runner_up_id else "You are out"
        return Prospect("Your riding is done", f"{_war_result(night, jouster)}{how}. Well fought.")
    if night.tourney.phase == Phase.MELEE:
        return Prospect("You fight the Melee", "You meet the Champion of the Host, who is still to be named.")
    if night.format.between_houses:
        return Prospect(f"You wait in line for {jouster.house}", "You ride when those ahead of you are out.")
    return Prospect("Rest a while", "You are not out. Other bouts must finish before anything more is known.")


def _after_a_single_bout(night: Night, jouster: Jouster) -> Prospect:
    winner = night.tourney.champion_id
    if winner == jouster.id:
        return Prospect("You win the bout", is_glory=True)
    return Prospect("The bout is over", f"{night.label(winner)} has won it." if winner else "")


def _prospect(night: Night, jouster: Jouster, own: OwnBouts) -> Prospect:
    tourney = night.tourney
    is_champion = jouster.id == tourney.champion_id
    coming = night.bouts[own.coming] if own.coming and not jouster.gone else None
    if coming and not (is_champion and coming.key == MELEE):
        return _meeting(night, jouster, coming, own.ahead)
    if tourney.kind != Kind.TOURNEY:
        return _after_a_single_bout(night, jouster)
    if is_champion:
        return _crowned(night, jouster, coming)
    if jouster.gone:
        return _departure(night, jouster)
    if tourney.phase == Phase.DONE:
        return _at_the_end(night, jouster)
    if jouster.status == Status.PENDING:
        return Prospect("Awaiting approval", "The host will let you in shortly. Keep this page open.")
    if jouster.status == Status.RESERVE:
        return _in_reserve(night, jouster)
    if jouster.status == Status.HOST_CHAMPION:
        return Prospect("You are the Champion of the Host", "You meet the winner of the Tilt in the Melee.")
    if tourney.phase == Phase.PAGEANT:
        return _before_the_draw(night, jouster)
    if jouster.id not in tourney.seats:
        return Prospect("You are not in the draw", "If that is a mistake, tell the herald.")
    return _between_bouts(night, jouster)


def _warm_up(night: Night, jouster: Jouster) -> WarmUp | None:
    """A typed Melee may be a game that its fighters have never played."""
    options = night.options
    is_typed = options.melee_game is not None and GAMES[options.melee_game].is_typed
    is_to_come = night.has_melee and night.tourney.phase != Phase.DONE
    if not (is_typed and is_to_come) or jouster.gone:
        return None
    is_fighter = jouster.status == Status.HOST_CHAMPION or jouster == night.challenger
    return WarmUp(options.melee, options.tapping, waits_only_for(night, jouster.id)) if is_fighter else None


def _check_in(night: Night, jouster: Jouster) -> CheckIn | None:
    is_waiting = jouster.status in (Status.PENDING, Status.ENTERED, Status.RESERVE)
    if not (night.options.check_in and is_waiting and night.tourney.phase == Phase.PAGEANT):
        return None
    return CheckIn(jouster.checked_in, bool(night.tourney.check_in_open), night.check_in_opens_at())


def _awaits_call(night: Night, jouster: Jouster) -> bool:
    is_under_way = night.tourney.kind == Kind.TOURNEY and night.tourney.phase != Phase.DONE
    is_finished = jouster.gone or jouster.id in night.knights_out()
    return is_under_way and not is_finished and not waits_only_for(night, jouster.id)


def own_panel(night: Night, jouster: Jouster, own: OwnBouts, *, riding: bool) -> Region:
    tourney = night.tourney
    crowned = jouster.id == tourney.champion_id and tourney.kind == Kind.TOURNEY and night.options.virtues
    view = OwnPanel(
        portrait=portrait(night, jouster),
        prospect=None if riding else _prospect(night, jouster, own),
        awaits_call=not riding and _awaits_call(night, jouster),
        check_in=_check_in(night, jouster),
        warm_up=None if riding else _warm_up(night, jouster),
        choose_virtue=crowned and not tourney.virtue and not riding,
        virtue=tourney.virtue if crowned and not riding else "",
    )
    return Region("standing", "rider.standing", view)
