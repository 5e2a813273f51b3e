"""How posting to Discord is going. The commands that start and stop it have their calls made for them."""

from django.http import HttpRequest, HttpResponse

from tilts.access.actors import Role
from tilts.boards import discord

from .door import answer, route, tourney_for


@route("GET", "/tourneys/{code}/discord")
def delivery(request: HttpRequest, code: str) -> HttpResponse:
    """Whether the tourney is being posted to Discord. The `state` is `off`, `starting`, `posting`, `unreachable` or
    `gone`, with how many messages were `posted` and `refused`. For a host."""
    return answer(discord.delivery(tourney_for(request, code, Role.HOST))._asdict())
