"""Where a knight stands between bouts, and what they are to do next."""

from datetime import datetime
from typing import NamedTuple

from tilts.models import Bout, BoutState, Jouster, Kind, Notice, Phase, Status
from tilts.models.happenings import Happening, What
from tilts.models.night import Night
from tilts.rules.draws import Qualifier, pools

from . import contests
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


class CheckIn(NamedTuple):
    done: bool
    is_open: bool
    opens_at: datetime | None


class OwnPanel(NamedTuple):
    portrait: Portrait
    prospect: Prospect | None  # None while riding
    check_in: CheckIn | None  # None when it does not concern this knight
    choose_virtue: bool
    virtue: str


def _everyones_bouts(night: Night) -> dict[str | None, OwnBouts]:
    def build() -> dict[str | None, OwnBouts]:
        found: dict[str | None, OwnBouts] = {}
        for bout in sorted(night.in_state(BoutState.DONE), key=lambda bout: bout.ended):
            if all(bout.knights):
                found |= dict.fromkeys(bout.knights, OwnBouts(last=bout.id))
        for state in (BoutState.LIVE, BoutState.READY, BoutState.WAITING):
            for ahead, bout in enumerate(night.in_state(state)):
                for knight in bout.knights:
                    own = found.get(knight, OwnBouts())
                    if not own.coming:
                        found[knight] = OwnBouts(bout.id, own.last, ahead)
        return found

    return night.remember("own bouts", night.draw_stamp, build)


def own_bouts(night: Night, jouster_id: str) -> OwnBouts:
    return _everyones_bouts(night).get(jouster_id, OwnBouts())


def _before_the_draw(night: Night, jouster: Jouster) -> Prospect:
    if jouster.id == night.tourney.presenting_id:
        return Prospect("You are being presented", "The crowd is looking at your arms.", urgent=True)
    if night.options.check_in and night.tourney.check_in_open and not jouster.checked_in:
        return Prospect("Check in to be drawn", "Only knights who have checked in ride tonight.")
    return Prospect("You are entered", "Keep this page open. It will say whom you meet once the draw is made.")


def _opponent_to_come(night: Night, bout: Bout) -> str:
    sources = next((pairing.sources for pairing in night.plan().pairings if pairing.key == bout.key), ())
    source = next(filter(None, sources), None)
    if isinstance(source, Qualifier):
        return f"Your opponent comes from pool {pools.letter(source.pool)}."
    if source is None:
        return "Your opponent is not yet known."
    feeder = next(each for each in night.bouts.values() if each.key == source.key)
    pair = " v ".join(map(night.label, feeder.knights)) if all(feeder.knights) else f"bout {feeder.number}"
    return f"You meet the {'winner' if source.winner else 'loser'} of {pair}."


def _meeting(night: Night, jouster: Jouster, bout: Bout, ahead: int) -> Prospect:
    opponent_id = next(knight for knight in bout.knights if knight != jouster.id)
    opponent = nameplates(night).get(opponent_id)
    contest = contests.running_score(night, bout)
    score = f"{contest}. " if contest else ""
    if opponent is None:
        return Prospect(bout.title, _opponent_to_come(night, bout))
    if bout.state == BoutState.WAITING:
        return Prospect(bout.title, "You ride when their present bout is done.", opponent)
    if ahead < max(1, night.options.auto_lists):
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


def _prospect(night: Night, jouster: Jouster, own: OwnBouts) -> Prospect:
    tourney = night.tourney
    if own.coming and not jouster.gone:
        return _meeting(night, jouster, night.bouts[own.coming], own.ahead)
    if tourney.kind != Kind.TOURNEY:
        return Prospect("You win the bout" if jouster.id == tourney.champion_id else "The bout is over")
    if jouster.id == tourney.champion_id:
        return Prospect("You are the champion", "The Melee is still to come." if tourney.phase == Phase.MELEE else "")
    if jouster.gone:
        return _departure(night, jouster)
    if tourney.phase == Phase.DONE:
        headline = "The host ended the tourney early" if tourney.ended_early else "The tourney is over"
        return Prospect(headline, "Thank you for coming.")
    if jouster.status == Status.PENDING:
        return Prospect("Awaiting approval", "The host will let you in shortly. Keep this page open.")
    if jouster.status == Status.RESERVE:
        return _in_reserve(night, jouster)
    if jouster.status == Status.HOST_CHAMPION:
        return Prospect("You are the Champion of the Host", "You meet the winner of the Tilt in the Melee.")
    if tourney.phase == Phase.PAGEANT:
        return _before_the_draw(night, jouster)
    if night.format.between_houses and jouster.id in night.still_riding():
        return Prospect(f"You wait in line for {jouster.house}", "You ride when those ahead of you are out.")
    if jouster.id in night.still_riding() or (night.format.is_table and tourney.phase == Phase.TILT):
        return Prospect("Rest a while", "Other bouts must finish before anything more is known.")
    return Prospect("Your riding is done", "Well fought. Stay and watch the rest.")


def _check_in(night: Night, jouster: Jouster) -> CheckIn | None:
    is_waiting = jouster.status in (Status.PENDING, Status.ENTERED, Status.RESERVE)
    if not (night.options.check_in and is_waiting and night.tourney.phase == Phase.PAGEANT):
        return None
    return CheckIn(jouster.checked_in, bool(night.tourney.check_in_open), night.check_in_opens_at())


def own_panel(night: Night, jouster: Jouster, own: OwnBouts, *, riding: bool) -> Region:
    tourney = night.tourney
    crowned = jouster.id == tourney.champion_id and tourney.kind == Kind.TOURNEY and night.options.virtues
    view = OwnPanel(
        portrait=portrait(night, jouster),
        prospect=None if riding else _prospect(night, jouster, own),
        check_in=_check_in(night, jouster),
        choose_virtue=crowned and not tourney.virtue and not riding,
        virtue=tourney.virtue if crowned and not riding else "",
    )
    return Region("standing", "rider.standing", view)
