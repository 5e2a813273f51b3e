"""The host's page for the guild's Discord channel, and the jouster's for being pinged there."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from tilts.access.actors import Role
from tilts.boards import discord
from tilts.models.discord import discord_id_of

from .visits import visit


@require_safe
def channel(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.HOST)
    return here.page("run/discord.html", delivery=discord.delivery(here.night))


@require_safe
def ping(request: HttpRequest, code: str) -> HttpResponse:
    here = visit(request, code, Role.JOUSTER)
    knight = here.party.jouster
    assert knight is not None
    return here.page("ride/discord.html", knight=knight, user_id=discord_id_of(knight))
