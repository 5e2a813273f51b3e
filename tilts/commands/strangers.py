"""What one visitor may leave waiting for the host. An address may be a whole hall, so its share is a hall's."""

from collections.abc import Iterable

from django.utils.crypto import salted_hmac

from tilts.access import rates
from tilts.access.actors import Role
from tilts.models import Claim, Favour, Jouster
from tilts.refusals import Illegal

from .act import Act

MOST_FROM_ONE_ADDRESS = 300


def origin(act: Act) -> str:
    """The same for all who share an address, without keeping the address. Empty for a host."""
    if act.party.roles & Role.HOST:
        return ""
    household = rates.household(act.party.actor.address)
    return salted_hmac("tiltyard.origin", f"{act.tourney.code} {household}", algorithm="sha256").hexdigest()[:16]


def require_share(act: Act, rows: Iterable[Jouster | Favour | Claim], what: str) -> None:
    here = origin(act)
    if here and sum(row.origin == here for row in rows) >= MOST_FROM_ONE_ADDRESS:
        raise Illegal(f"There are already {MOST_FROM_ONE_ADDRESS} {what} from your network. Ask the host.")
