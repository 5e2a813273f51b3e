"""A knight of the roll comes back, by a key from an earlier night."""

from pydantic import Field

from tilts.access import knights, links, rates
from tilts.access.actors import Role
from tilts.access.keys import read_badge
from tilts.fields.entries import Enrolment
from tilts.fields.values import Stat, Values, Words
from tilts.models import Jouster, LastingKnight
from tilts.models.roll import earned_virtues
from tilts.refusals import Illegal
from tilts.rules.knights import Virtue

from . import registry, sightings
from .act import Act
from .catalogue import Answer, command


class Comeback(Values):
    key: str = Field(max_length=100, description="The knight's own, or that of any entry of theirs with this host.")
    house: Words = Field("", description="For a war, or to tell namesakes apart.")
    body: Stat | None = Field(None, description="If tonight needs other stats than they have.")
    handling: Stat | None = None
    virtue: Virtue | None = Field(None, description="One that they have earned. The usual is the latest.")


def _new_entry(act: Act, knight: LastingKnight, params: Comeback) -> Jouster:
    if params.virtue and params.virtue not in earned_virtues(knight.id):
        raise Illegal(f"{knight.name} has not earned that Virtue.", field="virtue")
    changes = params.model_dump(exclude={"key"}, exclude_defaults=True)
    # The host has let this knight in before, and looks again only if they have asked to see every sign-up.
    is_vetted = act.night.options.approval is None and params.house in ("", knight.house, *act.night.sides())
    entry = Enrolment(knight=knight.id, **changes)
    return registry.sign_up(act, entry, params.house or knight.house, is_vetted=is_vetted)


@command(Role.ANYONE)
def ride_again(act: Act, params: Comeback) -> Answer:
    """Enters the knight whose `key` this is or, if they are entered already, gives tonight's key."""
    rates.JOINS.spend(act.party.actor.address, act.tourney.code)
    proof = knights.proof_of(read_badge(params.key))
    if proof is None or proof.knight.host_id != act.tourney.host_id:
        raise Illegal("That link is no knight's of this host. It may have been replaced.", field="key")
    if not proof.holds(act.night):
        raise Illegal("A co-host of another tourney knows that link too, so the host must agree that it is you.")
    knight = proof.knight
    entry = registry.entry_of(act.night, knight.id) or _new_entry(act, knight, params)
    if entry.computer:
        raise Illegal(f"The computer rides for {entry.name} tonight. Ask the host for the seat.")
    sightings.note(act.night, proof.shown_to, [links.of_jouster(entry)])  # the asker may be one of them
    return registry.introduction(entry)
