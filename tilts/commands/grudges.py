"""Grudge matches, between two knights who are out. They count for nothing, and give way to the lists."""

import time
from contextlib import suppress
from typing import Any

from django.db import IntegrityError
from django.dispatch import receiver
from pydantic import Field

from tilts.access import rates
from tilts.access.actors import Actor, Role, party_to
from tilts.fields.entries import Entry
from tilts.fields.values import Id, Values
from tilts.models import Grudge, GrudgeState, Jouster, Kind, Phase, Tourney
from tilts.models.night import Night, load
from tilts.models.tourney import new_code
from tilts.refusals import Illegal, Missing, Stale
from tilts.rules.knights import EQUAL_STAT

from . import registry, tourneys
from .act import Act, acting, founding
from .catalogue import Answer, command
from .events import committed

NAME = "A grudge match"


class Rival(Values):
    rival: Id = Field(description="The other knight's id.")


def _open(night: Night) -> list[Grudge]:
    return [grudge for grudge in night.rows(Grudge).values() if grudge.is_open]


def _accepted(night: Night, jouster_id: str) -> Grudge | None:
    theirs = [grudge for grudge in _open(night) if jouster_id in grudge.knights]
    return next((grudge for grudge in theirs if grudge.state == GrudgeState.ACCEPTED), None)


def _has_lapsed(grudge: Grudge, now: float) -> bool:
    return grudge.state == GrudgeState.ACCEPTED and now - grudge.accepted_at > tourneys.PRACTICE_LASTS.total_seconds()


def _require_free(act: Act, jouster: Jouster, rival_id: str) -> None:
    night = act.night
    if not night.options.grudge_matches:
        raise Illegal("The host allows no grudge matches.")
    free = night.free_for_grudges()
    if jouster.id not in free:
        raise Illegal("A grudge match is only for knights who are out of the tourney.")
    if rival_id == jouster.id or rival_id not in free:
        raise Illegal("Choose another knight who is out of the tourney.", field="rival")
    _close_stale(act)
    if _accepted(night, jouster.id):
        raise Illegal("You have a grudge match already. Finish it or give it up first.")
    if _accepted(night, rival_id):
        raise Illegal(f"{night.label(rival_id)} is in a grudge match just now.", field="rival")


def _challenge_by(night: Night, jouster_id: str) -> Grudge | None:
    return next((grudge for grudge in night.rows(Grudge).values() if grudge.challenger_id == jouster_id), None)


def _challenge_to_answer(night: Night, jouster: Jouster, rival_id: str) -> Grudge | None:
    grudge = _challenge_by(night, rival_id)
    return grudge if grudge and grudge.rival_id == jouster.id and grudge.state == GrudgeState.ASKED else None


def _agree(act: Act, grudge: Grudge) -> None:
    for other in _open(act.night):
        if other.id != grudge.id and not set(other.knights).isdisjoint(grudge.knights):
            act.edit(other).state = GrudgeState.OVER
    grudge = act.edit(grudge)
    grudge.state = GrudgeState.ACCEPTED
    grudge.match = new_code()
    grudge.accepted_at = act.now


@command(Role.JOUSTER)
def challenge(act: Act, jouster: Jouster, params: Rival) -> None:
    """Challenges a knight to a grudge match, in place of any earlier challenge. Both must be out of the tourney."""
    _require_free(act, jouster, params.rival)
    earlier = _challenge_by(act.night, jouster.id)
    theirs = _challenge_to_answer(act.night, jouster, params.rival)
    if not theirs and earlier and earlier.rival_id == params.rival and earlier.state == GrudgeState.DECLINED:
        raise Illegal(f"{act.night.label(params.rival)} has declined. Challenge someone else.", field="rival")
    rates.PRACTICES.spend(act.party.actor.address)
    if theirs:
        _agree(act, theirs)
        return
    grudge = act.edit(earlier) if earlier else act.add(Grudge(challenger_id=jouster.id))
    grudge.rival_id = params.rival
    grudge.state = GrudgeState.ASKED
    grudge.match = ""


@command(Role.JOUSTER)
def accept_challenge(act: Act, jouster: Jouster, params: Rival) -> None:
    """Agrees to a grudge match. Each of the two then gets their key to it from `POST /tourneys/CODE/grudge`."""
    grudge = _challenge_to_answer(act.night, jouster, params.rival)
    if grudge is None:
        raise Stale("That challenge no longer stands.")
    _require_free(act, jouster, params.rival)
    _agree(act, grudge)


@command(Role.JOUSTER)
def decline_challenge(act: Act, jouster: Jouster, params: Rival) -> None:
    """Declines that knight's challenge, takes back one's own, or gives up the match."""
    grudge = next((each for each in _open(act.night) if {*each.knights} == {jouster.id, params.rival}), None)
    if grudge is None:
        raise Stale("That challenge no longer stands.")
    grudge = act.edit(grudge)
    if grudge.state == GrudgeState.ACCEPTED:
        grudge.state = GrudgeState.YIELDED
    elif grudge.rival_id == jouster.id:
        grudge.state = GrudgeState.DECLINED
    else:
        grudge.state = GrudgeState.OVER


def _close_stale(act: Act) -> None:
    standing = _open(act.night)
    if not standing:
        return
    free = act.night.free_for_grudges()
    for grudge in standing:
        if not free.issuperset(grudge.knights):
            act.edit(grudge).state = GrudgeState.YIELDED
        elif _has_lapsed(grudge, act.now):
            act.edit(grudge).state = GrudgeState.OVER


def sync_grudges(act: Act, *, is_move: bool) -> None:
    """After every command. A move brings nobody back into the lists, so a tourney's ploys pay nothing for this."""
    if not is_move:
        _close_stale(act)
    elif is_match(act.before) and not is_on(load(act.tourney.parent_id or ""), act.tourney.code):
        raise Illegal("This grudge match has been called off. Go back to your seat.")


def is_match(night: Night) -> bool:
    return night.tourney.kind == Kind.PRACTICE and not any(each.computer for each in night.jousters.values())


def is_on(parent: Night, match: str) -> bool:
    return any(grudge.match == match for grudge in _open(parent))


def _entry(night: Night, jouster_id: str) -> Entry:
    jouster = night.jousters[jouster_id]
    body, handling = night.stats(jouster)
    return Entry(
        name=jouster.name,
        house=jouster.house,
        arms=jouster.arms,
        body=body or EQUAL_STAT,
        handling=handling or EQUAL_STAT,
        armour_save=jouster.armour_save,
    )


def _found_match(night: Night, grudge: Grudge) -> None:
    options = night.options
    match = Tourney(code=grudge.match, host_id=night.tourney.host_id, kind=Kind.PRACTICE, parent_id=night.code)
    match.name = NAME
    match.chosen = {"show_odds": options.show_odds, "show_table": options.show_table}
    a, b = (_entry(night, knight) for knight in grudge.knights)
    bout = tourneys.Friendly(game=options.game, tapping=options.tapping, rules=options.rules, a=a, b=b)
    with suppress(IntegrityError), founding(match, Actor()) as act:  # the rival may have come a moment sooner
        tourneys.single_bout(act, bout)


def take_place(actor: Actor, code: str) -> Answer:
    """This knight's key to their match. The first to come sets it up, so that the tourney's lock is not held for it."""
    night = load(code)
    party = party_to(night, actor)
    party.require(Role.JOUSTER)
    assert party.jouster is not None
    grudge = _accepted(night, party.jouster.id)
    if grudge is None or _has_lapsed(grudge, time.time()):
        raise Illegal("You have no grudge match to fight. Challenge someone, or accept a challenge, first.")
    if not Tourney.objects.filter(code=grudge.match).exists():
        _found_match(night, grudge)
    match = load(grudge.match)
    knight = list(match.jousters.values())[grudge.knights.index(party.jouster.id)]
    (bout,) = match.bouts
    return {"code": match.code, "bout": bout, **registry.introduction(knight)}


@receiver(committed)
def _free_the_rivals(before: Night, after: Night, **_: Any) -> None:
    has_just_ended = after.tourney.phase == Phase.DONE and before.tourney.phase != Phase.DONE
    if not (has_just_ended and is_match(after)):
        return
    with suppress(Missing), acting(after.tourney.parent_id or "", Actor()) as act:
        for grudge in _open(act.night):
            if grudge.match == after.code:
                act.edit(grudge).state = GrudgeState.OVER
