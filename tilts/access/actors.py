"""An `Actor` is what a request proves. A `Party` is what that amounts to in one tourney, as it now stands."""

from collections.abc import Mapping
from contextlib import suppress
from enum import Flag, auto
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser, User

from tilts.models import ApiKey, Cohost, Favour, Jouster
from tilts.models.night import Night
from tilts.refusals import Forbidden, Refusal, Unidentified

from . import links
from .keys import API_PREFIX, Badge, Holder, digest, read_badge

HERALD_POST = "herald"
# Each is kept on its tourney's path.
COOKIES = {Holder.JOUSTER: "jouster", Holder.HERALD: "herald", Holder.GIVER: "giver", Holder.SPECTATOR: "spectator"}


class Role(Flag):
    ANYONE = auto()
    PICKER = auto()  # a spectator who has given a name, or any jouster
    GIVER = auto()
    JOUSTER = auto()
    HERALD = auto()
    COHOST = auto()
    OWNER = auto()
    HOST = OWNER | COHOST
    STAFF = HOST | HERALD

    @property
    def wording(self) -> str:
        if Role.ANYONE in self:
            return "anyone"
        names = {
            Role.OWNER: "the host" if Role.COHOST in self else "the host who made the tourney",
            Role.HERALD: "the herald",
            Role.JOUSTER: "the knight concerned",
            Role.GIVER: "the token's giver",
            Role.PICKER: "a jouster, or a spectator who has given a name",
        }
        return " or ".join(name for role, name in names.items() if role in self)


class Actor(NamedTuple):
    host_id: int | None = None
    host_name: str = ""
    badges: tuple[Badge, ...] = ()
    address: str = ""


def from_browser(user: User | AnonymousUser | None, cookies: Mapping[str, str], address: str) -> Actor:
    keys = [cookies.get(name, "") for name in COOKIES.values()]
    badges = tuple(filter(None, map(read_badge, keys)))
    if user is not None and user.is_authenticated:
        return Actor(user.pk, user.username, badges, address)
    return Actor(None, "", badges, address)


def from_key(key: str, address: str) -> Actor:
    if key.startswith(API_PREFIX):
        with suppress(ApiKey.DoesNotExist):
            host_id, name = ApiKey.objects.values_list("host_id", "host__username").get(digest=digest(key))
            return Actor(host_id, name, (), address)
    elif badge := read_badge(key):
        return Actor(None, "", (badge,), address)
    raise Unidentified("That key is not known here. It may have been revoked.")


class Party(NamedTuple):
    actor: Actor
    roles: Role
    jouster: Jouster | None = None
    favour: Favour | None = None
    revoked: bool = False
    spectator: str = ""  # their id as a picker

    @property
    def posts(self) -> tuple[str, ...]:
        """As `Jouster.staff` spells them."""
        posts = {Role.HOST: f"host:{self.actor.host_id}", Role.HERALD: HERALD_POST}
        return tuple(post for role, post in posts.items() if self.roles & role)

    def refusal(self, allowed: Role) -> Refusal:
        if self.revoked:
            return Unidentified("That private link has been replaced. Ask the host for the new one.")
        stranger = self.actor.host_id is None and not self.actor.badges
        kind = Unidentified if stranger else Forbidden
        return kind(f"Only {allowed.wording} can do that.")

    def require(self, allowed: Role) -> None:
        if not self.roles & allowed:
            raise self.refusal(allowed)


def _post_of(night: Night, actor: Actor) -> Role:
    if actor.host_id == night.tourney.host_id:
        return Role.OWNER
    is_cohost = any(cohost.host_id == actor.host_id for cohost in night.rows(Cohost).values())
    return Role.COHOST if is_cohost else Role.ANYONE


def _with_badge(night: Night, party: Party, badge: Badge) -> Party:
    """A badge of some other tourney changes nothing, and one that has been replaced is noted as revoked."""
    if badge.holder is Holder.JOUSTER and badge.id in night.jousters:
        jouster = night.jousters[badge.id]
        current = links.of_jouster(jouster)
        granted = party._replace(jouster=jouster, roles=party.roles | Role.JOUSTER | Role.PICKER)
    elif badge.holder is Holder.GIVER and badge.id in night.favours:
        favour = night.favours[badge.id]
        current = links.of_giver(favour)
        granted = party._replace(favour=favour, roles=party.roles | Role.GIVER)
    elif badge.holder is Holder.HERALD and badge.id == night.code:
        current = links.of_herald(night.tourney)
        granted = party._replace(roles=party.roles | Role.HERALD)
    elif badge.holder is Holder.SPECTATOR and badge.generation == night.code:
        return party._replace(spectator=badge.id, roles=party.roles | Role.PICKER)
    else:
        return party
    return granted if badge == current else party._replace(revoked=True)


def party_to(night: Night, actor: Actor) -> Party:
    party = Party(actor, Role.ANYONE | _post_of(night, actor))
    for badge in actor.badges:
        party = _with_badge(night, party, badge)
    return party
