"""A way back to one's place from a new address, a second device or another browser."""

from itertools import product
from typing import Literal

from django.core import signing
from pydantic import Field

from tilts.access import links, rates
from tilts.access.actors import Role
from tilts.access.keys import Badge
from tilts.fields.entries import NewEntry
from tilts.fields.values import Id, Values, Words
from tilts.models import Claim, ClaimState, Jouster, Kind, LastingKnight
from tilts.models.bout import replaced
from tilts.models.night import Night
from tilts.models.picks import Picker
from tilts.models.roll import KnightState, roll_of
from tilts.refusals import Illegal, Missing, Stale
from tilts.rules.knights import ENTRY_LIMIT
from tilts.rules.names import folded

from . import live_bouts, registry, roll_keeping, strangers, tokens
from .act import Act
from .catalogue import Answer, command

_COLOURS = ["red", "blue", "green", "gold", "black", "white", "silver", "purple", "amber", "grey", "russet", "scarlet"]
_BEASTS = [
    "lion",
    "boar",
    "stag",
    "wolf",
    "swan",
    "hawk",
    "bear",
    "otter",
    "raven",
    "hare",
    "owl",
    "fox",
    "dragon",
    "heron",
    "badger",
    "hound",
]
_THINGS = ["at dawn", "at dusk", "in snow", "in rain", "by night", "at sea"]
_WORDS = [" ".join(each) for each in product(_COLOURS, _BEASTS, _THINGS)]


class Claimant(Values):
    place: Literal["jouster", "giver", "herald", "knight", "spectator"] = Field(
        "jouster", description="`knight` is one of the host's roll, entered here or not. A `spectator` has made picks."
    )
    jouster: Id = Field("", description="The knight's id, in place of their name.")
    name: Words = Field("", description="The knight's, the giver's or the spectator's.")
    house: Words = Field("", description="Needed only between namesakes.")
    ticket: str = Field("", max_length=100, description="Of an earlier request, which this one replaces.")


class Decision(Values):
    claim: Id


class Decisions(Values):
    claims: list[Id] = Field(max_length=ENTRY_LIMIT, description="Their ids.")


def _signer() -> signing.Signer:
    return signing.Signer(sep=".", salt="tiltyard.claim")


def _entered(night: Night, params: Claimant) -> Jouster:
    people = [each for each in night.jousters.values() if not each.computer]
    found = [each for each in people if each.id == params.jouster or folded(each.name) == folded(params.name)]
    if len(found) > 1:
        found = [each for each in found if folded(each.house) == folded(params.house)]
    if len(found) != 1:
        raise Illegal("Choose your knight from those who are entered.", field="jouster")
    return found[0]


def _of_the_roll(night: Night, params: Claimant) -> LastingKnight:
    """The roll is not public, so it is asked for by name. Of true namesakes, the host can merge or rename one."""
    roll = roll_of(night.tourney.host_id)
    everyone = roll.values_list("id", "name", "house", "state", named=True)
    named = [each for each in everyone if folded(each.name) == folded(params.name)]
    if len(named) > 1:
        named = [each for each in named if folded(each.house) == folded(params.house)] or named
    if len(named) > 1:
        named = [each for each in named if each.state == KnightState.ACTIVE] or named
    if len(named) > 1:
        entered = {each.knight_id for each in night.jousters.values()}
        named = [each for each in named if each.id not in entered] or named
    if not named or night.tourney.kind != Kind.TOURNEY:
        raise Illegal("This host has no knight of that name. Spell it as you did last time.", field="name")
    if len(named) > 1:
        raise Illegal("Several knights have that name. Give your house, or ask the host for your link.", field="house")
    return roll.get(id=named[0].id)


def _spectator(night: Night, params: Claimant) -> Picker:
    found = Picker.objects.filter(tourney_id=night.code, jouster_id="", name_folded=folded(params.name)).first()
    if found is None:
        raise Illegal("No spectator has that name. A knight's points come back with their seat.", field="name")
    return found


def _wanted(night: Night, params: Claimant) -> Claim:
    if params.place == "herald":
        return Claim(place="herald")
    if params.place == "giver":
        favour = tokens.of_giver(night, params.name)
        if favour is None:
            raise Illegal("Nobody of that name has a token, or has asked for one.", field="name")
        return Claim(place="giver", row_id=favour.id)
    if params.place == "spectator":
        picker = _spectator(night, params)
        return Claim(place="spectator", row_id=picker.id, name=picker.name)
    is_entered = any(folded(each.name) == folded(params.name) for each in night.jousters.values())
    names_an_absentee = params.name and not (params.jouster or is_entered)
    if params.place == "jouster" and not names_an_absentee:
        return Claim(place="jouster", row_id=_entered(night, params).id)
    knight = _of_the_roll(night, params)
    if entry := registry.entry_of(night, knight.id):
        return Claim(place="jouster", row_id=entry.id)
    if knight.state == KnightState.RETIRED:
        raise Illegal("That knight has retired. Ask the host to bring them back.", field="name")
    return Claim(place="knight", row_id=knight.id, name=knight.label)


def of_ticket(night: Night, ticket: str) -> Claim | None:
    try:
        return night.rows(Claim).get(_signer().unsign(ticket))
    except signing.BadSignature:
        return None


@command(Role.ANYONE)
def claim(act: Act, params: Claimant) -> Answer:
    """Asks staff for one's place back. Gives the `words` to tell them, and a `ticket` to ask after it."""
    rates.JOINS.spend(act.party.actor.address, act.tourney.code)
    if act.tourney.kind == Kind.PRACTICE:
        raise Illegal("A practice bout cannot be taken up again. Start another.")
    wanted = _wanted(act.night, params)
    earlier = of_ticket(act.night, params.ticket)
    asked = [each for each in act.night.waiting_claims() if each is not earlier]
    # Spectators queue apart, so that a crowd of them cannot keep a knight from their seat.
    queue = [each for each in asked if each.is_spectators == wanted.is_spectators]
    strangers.require_share(act, queue, "requests waiting")
    if len(queue) >= ENTRY_LIMIT:
        raise Illegal("Too many requests are waiting. Ask the host for your private link instead.")
    answered = [each for each in act.night.rows(Claim).values() if each.state != ClaimState.ASKED]
    for old in answered[:-ENTRY_LIMIT]:
        act.drop(old)
    if earlier and earlier.state == ClaimState.ASKED:
        act.drop(earlier)
    in_use = {each.words for each in asked}
    wanted.words = act.chance.choice([each for each in _WORDS if each not in in_use])
    wanted.origin = strangers.origin(act)
    act.add(wanted)
    return {"words": wanted.words, "ticket": _signer().sign(wanted.id)}


def _present_link(night: Night, found: Claim) -> Badge | None:
    if found.place == "herald":
        return links.of_herald(night.tourney)
    if found.place == "knight":
        knight = roll_of(night.tourney.host_id).filter(id=found.row_id).first()
        return links.of_knight(knight) if knight else None
    if found.is_spectators:
        picker = Picker.objects.filter(tourney_id=night.code, id=found.row_id).first()
        return links.of_spectator(picker) if picker else None
    if found.row_id in night.jousters:
        return links.of_jouster(night.jousters[found.row_id])
    return links.of_giver(night.favours[found.row_id]) if found.row_id in night.favours else None


def outcome(night: Night, ticket: str) -> Answer:
    """What the asker may know. A granted one has the `key`, until that is replaced in its turn."""
    try:
        found = night.rows(Claim).get(_signer().unsign(ticket))
    except signing.BadSignature:
        raise Missing("There is no such request.") from None
    badge = _present_link(night, found) if found else None
    if found is None or badge is None:
        return {"state": ClaimState.REFUSED, "words": ""}
    if found.state != ClaimState.GRANTED:
        return {"state": found.state, "words": found.words}
    if not found.is_spectators and badge.generation != str(found.generation):
        return {"state": ClaimState.REFUSED, "words": found.words}
    return {"state": found.state, "words": found.words, **badge.key_and_link}


def _asked(act: Act, claim_id: str) -> Claim:
    found = act.night.rows(Claim).get(claim_id)
    if found is None or found.state != ClaimState.ASKED:
        raise Stale("That request has been answered already.")
    if found.place != "jouster":
        act.party.require(Role.HOST)
    return act.edit(found)


def _unseal(act: Act, jouster: Jouster) -> None:
    """Or a herald could read a sealed ploy by moving its seat to themself."""
    bout = act.night.live_bout(jouster.id)
    if bout and bout.sealed[bout.side(jouster.id)]:
        bout = act.edit(bout)
        bout.sealed = replaced(bout.sealed, bout.side(jouster.id), "")
        live_bouts.sync_timers(act, bout)


def _make_it_a_seat(act: Act, found: Claim) -> None:
    """A co-host can give a knight's seat for tonight, but not the knight."""
    entry = registry.entry_of(act.night, found.row_id)
    found.place = "jouster"
    found.row_id = entry.id if entry else registry.enter(act, NewEntry(knight=found.row_id, late=True))["id"]


@command(Role.STAFF)
def grant_claim(act: Act, params: Decision) -> None:
    """Moves the place to the asker, and ends its old link, unless a spectator's. The herald can move only a seat."""
    found = _asked(act, params.claim)
    if _present_link(act.night, found) is None:
        raise Stale("What they ask for is no longer there. Refuse the request.")
    keeps_the_roll = act.party.roles & Role.OWNER
    if found.place == "knight" and not keeps_the_roll:
        _make_it_a_seat(act, found)
    if found.place == "herald":
        act.tourney.herald_generation += 1
        found.generation = act.tourney.herald_generation
    elif found.place == "knight":
        roll_keeping.end_links(found.row_id)
        found.generation = LastingKnight.objects.get(id=found.row_id).generation
    elif not found.is_spectators:
        row = act.edit(act.night.jousters.get(found.row_id) or act.night.favours[found.row_id])
        row.generation += 1
        found.generation = row.generation
        if isinstance(row, Jouster):
            _unseal(act, row)
            if row.knight_id and not keeps_the_roll:
                # Or other staff could move a seat to themselves, and ride as its knight in the host's other tourneys.
                roll_keeping.end_links(row.knight_id, also=row)
    found.state = ClaimState.GRANTED


@command(Role.STAFF)
def grant_claims(act: Act, params: Decisions) -> None:
    """Grants those that are still waiting, as when the site's address has changed, unless a rival waits too."""
    chosen = [each for each in act.night.waiting_claims() if each.id in params.claims]
    if not chosen:
        raise Stale("Those requests have been answered already.")
    if len({each.row_id for each in chosen}) < len(chosen):
        raise Illegal("Two of those ask for the same place. Answer them one by one.", field="claims")
    # A rival may have asked while staff were reading the question.
    contested = {each.row_id for each in act.night.waiting_claims() if each.id not in params.claims}
    plain = [each for each in chosen if each.row_id not in contested]
    if not plain:
        raise Stale("Somebody else has asked for the same place. Answer them one by one.")
    for found in plain:
        grant_claim(act, Decision(claim=found.id))


@command(Role.STAFF)
def refuse_claim(act: Act, params: Decision) -> None:
    """Tells the asker no."""
    _asked(act, params.claim).state = ClaimState.REFUSED


@command(Role.STAFF)
def refuse_claims(act: Act) -> None:
    """Refuses every such request that is waiting."""
    for found in act.night.waiting_claims():
        act.drop(found)
