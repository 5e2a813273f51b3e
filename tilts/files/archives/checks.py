"""Whether an imported tourney is one that play could have led to, which every board and command takes for granted."""

from collections.abc import Collection, Hashable, Mapping

from tilts.access.actors import Actor
from tilts.commands.act import Act
from tilts.commands.progress import sync_draw
from tilts.files.games import files_of
from tilts.lulls import unhurried
from tilts.models import Bout, BoutState, By, FavourState, Kind, Phase, Status
from tilts.models.bout import FOUGHT, MELEE
from tilts.models.favour import BORNE, CANCELLED, PAID
from tilts.models.night import Night
from tilts.refusals import Illegal
from tilts.rules.draws.terms import Pairing, knockout_rounds
from tilts.rules.names import folded

from .schema import not_imported

_SEATED = (Status.ENTERED, Status.WITHDRAWN, Status.DISQUALIFIED)
_SET_BY_THE_DRAW = ("state", "seats", "knights", "step")
_WRONG_BOUTS = "The bouts are not those that the draw calls for."
_WRONG_HONOURS = "The phase or the honours do not follow from the results."


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise not_imported(otherwise)


def _distinct(values: Collection[Hashable]) -> bool:
    return len(set(values)) == len(values)


def check_void(bout: Bout) -> None:
    left = any(bout.knights) or bout.setup or bout.moves or bout.hands or bout.by or bout.winner_id
    _require(not left, f"Bout {bout.number} is void, so it can keep nothing but its log.")


def check_rows(night: Night) -> None:
    _check_registry(night)
    _check_ledger(night)
    _check_seats(night)
    bouts = night.bouts.values()
    _require(_distinct([bout.number for bout in bouts]), "Two bouts have the same number.")
    _require(_distinct([bout.key for bout in bouts]), "Two bouts have the same place in the draw.")
    for bout in unhurried(bouts):
        _check_knights(night, bout)
        _check_result(bout)
        _check_play(night, bout)


def _check_registry(night: Night) -> None:
    names = [(folded(jouster.name), folded(jouster.house)) for jouster in night.jousters.values()]
    _require(_distinct(names), "Two knights have the same name and house.")
    _require(len(night.having(Status.HOST_CHAMPION)) < 2, "There is more than one Champion of the Host.")


def _check_ledger(night: Night) -> None:
    favours = night.favours.values()
    givers = [favour.giver_folded for favour in favours if favour.state not in CANCELLED]
    _require(_distinct(givers), "A giver has two tokens.")
    wearers = [favour.bearer_id for favour in favours if favour.state == FavourState.WORN]
    _require(_distinct(wearers), "A knight wears two favours.")
    for favour in favours:
        given = favour.state in BORNE
        _require(favour.sold_at or favour.state not in PAID, f"Token {favour.number} was never sold.")
        _require(given == bool(favour.bearer_id), f"Token {favour.number} must have a bearer just if it is given.")


def _check_seats(night: Night) -> None:
    tourney = night.tourney
    seats = tourney.seats
    holders = [holder for holder in tourney.seats if holder]
    _require(tourney.champion_id or not (tourney.virtue or tourney.runner_up_fights), "There is no champion to honour.")
    _require(tourney.kind == Kind.TOURNEY or len(seats) == 2, "A friendly is between two knights.")
    _require(tourney.phase == Phase.DONE or not (tourney.ending or tourney.places), "It has an end, yet goes on.")
    _require(tourney.ending or not night.in_state(BoutState.STRUCK), "A bout is struck out, yet the tourney went on.")
    if tourney.phase == Phase.PAGEANT or (tourney.ending and not seats):
        drawn = (seats, night.bouts, tourney.places, tourney.tie_breaks, tourney.champion_id, tourney.runner_up_id)
        _require(not any(drawn), "The Pageant has not ended, yet there is a draw.")
        return
    _require(not tourney.presenting_id, "The Pageant has ended, yet a knight is being presented.")
    _require(len(holders) > 1 and _distinct(holders), "The draw needs two knights or more, each in one seat.")
    _require(all(night.jousters[holder].status in _SEATED for holder in holders), "A seat's knight is not entered.")
    filled = len(seats) if night.format.is_table else 2 ** knockout_rounds(len(seats)) // 2 + 1
    _require(all(seats[:filled]), "A seat is empty that cannot be a bye.")


def _check_knights(night: Night, bout: Bout) -> None:
    seats = night.tourney.seats
    known = [knight for knight in bout.knights if knight]
    taken = [seat for seat in bout.seats if seat is not None]
    _require(_distinct(known) and _distinct(taken), f"In bout {bout.number} a knight meets themself.")
    _require(all(seat < len(seats) and seats[seat] for seat in taken), f"Bout {bout.number} names an empty seat.")
    if bout.key == MELEE:
        seated = len(known) == 2 and not taken
    else:
        seated = [seat is None for seat in bout.seats] == [knight is None for knight in bout.knights]
    _require(seated and (known or not night.format.pairs_by_results), f"Bout {bout.number} lacks a knight.")
    if bout.state not in (BoutState.DONE, BoutState.STRUCK) and len(known) == 2:
        gone = any(night.jousters[knight].gone for knight in known)
        _require(not gone, f"Bout {bout.number} waits for a knight who has left.")


def _check_result(bout: Bout) -> None:
    """The result is not compared with the moves: it stays as it was given, whatever the rules have since become."""
    if bout.state != BoutState.DONE:
        _require(not (bout.by or bout.winner_id or bout.ended), f"Bout {bout.number} has a result, but has not ended.")
        return
    _require(bout.by, f"Bout {bout.number} has ended with no result.")
    _require(bout.winner_id in (None, *bout.knights), f"The winner of bout {bout.number} was not in it.")
    if bout.by in FOUGHT:
        possible = bout.setup and bout.winner_id and bout.by in files_of(bout.setup).won_by
    else:
        possible = bout.by == By.WALKOVER or (bout.by == By.BYE) != all(bout.knights)
    _require(possible, f"Bout {bout.number} cannot have been won {By(bout.by).label}.")


def _check_play(night: Night, bout: Bout) -> None:
    live = bout.state == BoutState.LIVE or (bout.state == BoutState.STRUCK and bool(bout.setup))
    if not bout.setup:
        begun = live or bout.moves or bout.hands or bout.engaged or any(bout.spent)
        _require(not begun, f"Bout {bout.number} has play, but was never called.")
        return
    _require(all(bout.knights) and (live or bout.by), f"Bout {bout.number} cannot have been called yet.")
    game = bout.setup["game"]
    _require(bout.key == MELEE or game == night.options.game, f"Bout {bout.number} is of another game.")
    files = files_of(bout.setup)
    _require(all(map(files.is_own_move, bout.moves)), f"Bout {bout.number} has a move of another game.")
    _require(not files.has_too_many(bout.moves), f"Bout {bout.number} has too many moves.")
    try:
        position = bout.position
    except Illegal as refusal:
        raise not_imported(f"Bout {bout.number} has an illegal move. {refusal}") from None
    _require(bout.outcome.winner is None or not live, f"Bout {bout.number} is won, but has no result.")
    has_hands = len(bout.hands) == files.sealed_rounds(position)
    _require(has_hands, f"Bout {bout.number} must have one pair of hands for each pass.")
    if bout.engaged:
        _require(live and files.may_be_engaged(position), f"Bout {bout.number} has no exchange to be engaged in.")


def _outline(night: Night) -> tuple[object, ...]:
    tourney = night.tourney
    return tourney.phase, tourney.champion_id, tourney.runner_up_id, tourney.tie_breaks


def check_draw(night: Night, *, by_older_rules: bool) -> None:
    if not night.tourney.is_drawn:
        return
    objection = night.format.objection(night.draw())
    _require(not objection, objection)
    # Asked first, since filling in the missing bouts could set off thousands of walkovers.
    pairings = {pairing.key: pairing for pairing in night.plan().pairings}
    due = [pairing for pairing in pairings.values() if not pairing.bye]
    if by_older_rules:  # its ride-offs may differ
        due = [pairing for pairing in due if pairing.section != "ride_off"]
    _require({pairing.key for pairing in due} <= {bout.key for bout in night.bouts.values()}, _WRONG_BOUTS)
    for bout in night.bouts.values():
        if bout.key in pairings:
            _require(bout.section == pairings[bout.key].section, _does_not_follow(bout))
        else:
            _require(bout.section == (MELEE if bout.key == MELEE else "ride_off"), _WRONG_BOUTS)
    if night.tourney.phase == Phase.DONE:
        _check_finished(night, pairings)
    else:
        _check_unfinished(night, by_older_rules=by_older_rules)


def _check_finished(night: Night, pairings: Mapping[str, Pairing]) -> None:
    """Its places and honours are not judged again, but they must agree with each other."""
    tourney = night.tourney
    for bout in night.bouts.values():
        _require(bout.state in (BoutState.DONE, BoutState.STRUCK), _WRONG_HONOURS)
        if bout.key != MELEE and bout.section != "ride_off":
            _require({*bout.seats} == {*pairings[bout.key].seats}, _does_not_follow(bout))
    seats = [row.seat for row in night.standings()]
    seated = all(seat < len(tourney.seats) and tourney.seats[seat] for seat in seats)
    _require(seated and _distinct(seats), "A place is given to an empty seat, or twice.")
    ranks = {tourney.seats[row.seat]: row.rank for row in night.standings()}
    stayers = {holder for holder in tourney.seats if holder and not night.jousters[holder].gone}
    _require(stayers <= ranks.keys(), "A knight in the draw has no place.")
    for honoured in (tourney.champion_id, tourney.runner_up_id):
        if honoured:
            stayers.discard(honoured)
            _require(honoured in ranks and all(ranks[each] > ranks[honoured] for each in stayers), _WRONG_HONOURS)
    anyone_left = any(night.jousters[holder].gone for holder in tourney.seats if holder)
    _require(tourney.champion_id or tourney.ending or anyone_left or night.plan().champion is None, _WRONG_HONOURS)


def _does_not_follow(bout: Bout) -> str:
    return f"Bout {bout.number} does not follow from the draw and the results before it."


def _check_unfinished(night: Night, *, by_older_rules: bool) -> None:
    """Every command ends by settling the draw, so settling it again must change nothing."""
    trial = Act(night, Actor())
    trial.set_options(auto_lists=0)
    sync_draw(trial)
    # Release 0.1 had other rules for knights who left, so what follows the last round may be due to change.
    may_change = by_older_rules and any(jouster.gone for jouster in night.jousters.values())
    passed_over = ("ride_off", MELEE) if may_change else ()
    was = {bout.id: bout for bout in night.bouts.values() if bout.section not in passed_over}
    settled = {bout.id: bout for bout in trial.night.bouts.values() if bout.section not in passed_over}
    _require(was.keys() == settled.keys(), _WRONG_BOUTS)
    for bout in was.values():
        same = all(getattr(bout, name) == getattr(settled[bout.id], name) for name in _SET_BY_THE_DRAW)
        _require(same, _does_not_follow(bout))
    _require(may_change or _outline(trial.night) == _outline(night), _WRONG_HONOURS)
