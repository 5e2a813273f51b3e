"""Spectators' names and picks. A pick changes nothing in the `Night`, so no screen is sent a frame for it."""

from django.db.models import QuerySet
from pydantic import Field

from tilts.access import links, rates
from tilts.access.actors import Party, Role
from tilts.fields.values import Flag, Id, Name, Values
from tilts.models import Bout, Kind, Phase
from tilts.models.night import Night
from tilts.models.picks import PICKER_LIMIT, NameState, Pick, Picker
from tilts.refusals import Illegal, Missing, NameTaken, Stale, Unidentified
from tilts.rules.names import folded

from . import bouts, pick_scores, strangers
from .act import Act
from .catalogue import Answer, command

MOST_FROM_ONE_ADDRESS = 3000


class Spectator(Values):
    name: Name


class Guess(Values):
    jouster: Id = Field(description="Who will win.")


class NameApproval(Values):
    picker: Id
    name: Name = Field("", description="As you read it, to do nothing if it has changed since.")


class NameStriking(Values):
    picker: Id
    everyone_there: Flag = Field(False, description="Also deletes every other spectator from that address.")


def _pickers(night: Night) -> QuerySet[Picker]:
    return Picker.objects.filter(tourney_id=night.code)


def picker_of(night: Night, party: Party) -> Picker | None:
    """A spectator who goes on to ride keeps the name and the score that they began with."""
    found = _pickers(night).filter(id=party.spectator).first() if party.spectator else None
    if found is None and party.jouster:
        return _pickers(night).filter(jouster_id=party.jouster.id).first()
    return found


def _require_picks(act: Act) -> None:
    if act.tourney.kind != Kind.TOURNEY or not act.night.options.picks:
        raise Illegal("There are no picks at this tourney.")
    if act.tourney.phase == Phase.DONE:
        raise Stale("The tourney is over, so picks are closed.")


def _newcomer(act: Act) -> Picker:
    last = _pickers(act.night).order_by("-number").values_list("number", flat=True).first() or 0
    picker = Picker(tourney_id=act.tourney.code, number=last + 1, origin=strangers.origin(act))
    if last >= MOST_FROM_ONE_ADDRESS:
        if _pickers(act.night).count() >= PICKER_LIMIT:
            raise Illegal(f"The leaderboard is full: it holds {PICKER_LIMIT:,} names.")
        if picker.origin and _pickers(act.night).filter(origin=picker.origin).count() >= MOST_FROM_ONE_ADDRESS:
            raise Illegal(f"There are already {MOST_FROM_ONE_ADDRESS:,} spectators from your network. Ask the host.")
    pick_scores.leaderboard(act)
    return picker


@command(Role.ANYONE)
def spectate(act: Act, params: Spectator) -> Answer:
    """Gives a name for the leaderboard, and gets the `key` to pick with. With that key, it changes the name."""
    rates.SPECTATORS.spend(act.party.actor.address, act.tourney.code)
    _require_picks(act)
    picker = _pickers(act.night).filter(id=act.party.spectator).first() or _newcomer(act)
    if _pickers(act.night).filter(name_folded=folded(params.name)).exclude(id=picker.id).exists():
        raise NameTaken("Somebody here has that name already. Add a word to it.", field="name")
    if params.name != picker.name:
        waits = picker.state != NameState.SHOWN or act.night.needs_approval
        picker.state = NameState.WAITING if waits and not act.party.roles & Role.HOST else NameState.SHOWN
    picker.name = params.name
    picker.name_folded = folded(params.name)
    picker.save(force_insert=picker._state.adding)
    if picker.points:
        pick_scores.sync_leaders(act)
    return {"id": picker.id, "key": links.of_spectator(picker).key, "state": picker.state}


@command(Role.PICKER)
def pick(act: Act, bout: Bout, params: Guess) -> None:
    """Picks the winner of a bout, or changes the pick, until its first ploys are revealed or its first exchange."""
    _require_picks(act)
    knight = act.party.jouster
    if knight and knight.id in bout.knights:
        raise Illegal("You cannot pick in your own bout.")
    if not bout.takes_picks:
        closed = "Picks are closed for that bout."
        raise Stale(closed if all(bout.knights) else "Picks open once both knights are known.")
    chosen = act.night.rider(bout, bouts.side_named(bout, params.jouster, "jouster"))
    picker = picker_of(act.night, act.party)
    if picker is None:
        if knight is None:
            raise Unidentified("The host has taken your name off the leaderboard. Give a name again.", field="name")
        picker = _newcomer(act)
        picker.jouster_id = knight.id
        picker.save(force_insert=True)
    rates.PICKS.spend(picker.id)
    made = Pick(bout_id=bout.id, picker_id=picker.id, jouster_id=chosen.id)
    Pick.objects.bulk_create(
        [made], update_conflicts=True, unique_fields=["bout", "picker"], update_fields=["jouster_id"]
    )


def _named(act: Act, picker_id: str) -> Picker:
    picker = _pickers(act.night).filter(id=picker_id).first()
    if picker is None:
        raise Missing("Nobody on the leaderboard has that id.", field="picker")
    return picker


@command(Role.HOST)
def approve_name(act: Act, params: NameApproval) -> None:
    """Lets a spectator's name be shown, or takes back its striking."""
    picker = _named(act, params.picker)
    if picker.name and params.name not in ("", picker.name):  # a knight has no name but that of their entry
        raise Stale("That name has just been changed. Read it again before you approve it.")
    picker.state = NameState.SHOWN
    picker.save(update_fields=["state"])
    pick_scores.sync_leaders(act)


@command(Role.HOST)
def strike_name(act: Act, params: NameStriking) -> None:
    """Takes a name off the leaderboard. Its owner may offer another, which waits for approval."""
    picker = _named(act, params.picker)
    picker.state = NameState.STRUCK
    picker.save(update_fields=["state"])
    if params.everyone_there and picker.origin:
        _pickers(act.night).filter(origin=picker.origin, jouster_id="").exclude(id=picker.id).delete()
    pick_scores.sync_leaders(act).scorings += 1
