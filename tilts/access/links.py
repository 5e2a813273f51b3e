"""Whose badge is whose."""

import time

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator

from tilts.models import Favour, Invitation, Jouster, LastingKnight, Tourney
from tilts.models.picks import Picker

from .keys import Badge, Holder

OWNER_LINK_SECONDS = 600


def of_jouster(jouster: Jouster) -> Badge:
    return Badge(Holder.JOUSTER, jouster.id, str(jouster.generation))


def of_device(jouster: Jouster) -> Badge:
    """Proves the entry's knight, and gives no seat. It ends with the entry's link."""
    return Badge(Holder.DEVICE, jouster.id, str(jouster.generation))


def of_knight(knight: LastingKnight) -> Badge:
    return Badge(Holder.KNIGHT, knight.id, str(knight.generation))


def of_herald(tourney: Tourney) -> Badge:
    return Badge(Holder.HERALD, tourney.code, str(tourney.herald_generation))


def of_giver(favour: Favour) -> Badge:
    return Badge(Holder.GIVER, favour.id, str(favour.generation))


def of_spectator(picker: Picker) -> Badge:
    """Pickers are not in a `Night`, so this names its tourney. It is never replaced."""
    return Badge(Holder.SPECTATOR, picker.id, picker.tourney_id)


def of_invitation(invitation: Invitation) -> Badge:
    return Badge(Holder.INVITED, invitation.id)


def of_password(host: User) -> Badge:
    """Good for three days, or until the host next logs in or changes their password."""
    return Badge(Holder.PASSWORD, str(host.pk), default_token_generator.make_token(host))


def of_owner(owner: User) -> Badge:
    """Logs the owner in. No page or call gives it out: only a program that can read the site's secret can make one."""
    return Badge(Holder.OWNER, str(owner.pk), f"{time.time_ns()}-{_last_login(owner)}")


def still_admits(badge: Badge, owner: User) -> bool:
    """An owner's link is good for ten minutes, or until they next log in."""
    made_at, _, last_login = badge.generation.partition("-")
    age = time.time() - int(made_at) / 1e9
    return abs(age) < OWNER_LINK_SECONDS and last_login == _last_login(owner)


def _last_login(host: User) -> str:
    return f"{host.last_login:%Y%m%d%H%M%S%f}" if host.last_login else "never"


def first_host_path() -> str | None:
    return None if User.objects.exists() else Badge(Holder.FIRST_HOST, "").path
