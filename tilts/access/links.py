"""Whose badge is whose."""

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator

from tilts.models import Favour, Invitation, Jouster, Tourney

from .keys import Badge, Holder


def of_jouster(jouster: Jouster) -> Badge:
    return Badge(Holder.JOUSTER, jouster.id, str(jouster.generation))


def of_herald(tourney: Tourney) -> Badge:
    return Badge(Holder.HERALD, tourney.code, str(tourney.herald_generation))


def of_giver(favour: Favour) -> Badge:
    return Badge(Holder.GIVER, favour.id, str(favour.generation))


def of_invitation(invitation: Invitation) -> Badge:
    return Badge(Holder.INVITED, invitation.id)


def of_password(host: User) -> Badge:
    """Good for three days, or until the host next logs in or changes their password."""
    return Badge(Holder.PASSWORD, str(host.pk), default_token_generator.make_token(host))


def first_host_path() -> str | None:
    return None if User.objects.exists() else Badge(Holder.FIRST_HOST, "").path
