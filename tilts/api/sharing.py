"""Calls for the site's owner on how it is reached: the link to the internet, and the network for the room's Wi-Fi."""

from typing import Literal

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field

from tilts import addresses, sharing
from tilts.commands import owner
from tilts.fields.values import Values
from tilts.sharing import saved

from .door import actor, answer, parse_body, route


class Sharing(BaseModel):
    state: Literal["off", "opening", "open", "failed"]
    url: str | None = Field(description="Null unless the link works just now.")
    detail: str = Field(description="Progress, a changed address, or what failed and what to try next.")
    by: Literal["cloudflare", "ngrok"] | None


class NetworkChoice(Values):
    adapter: str | None = Field(max_length=300, description="One that `GET /network` lists, or null for the likeliest.")


@route("GET", "/sharing", gives=Sharing)
def link(request: HttpRequest) -> HttpResponse:
    """How the link to the internet stands. For the site's owner."""
    owner.require_owner(actor(request))
    return answer(sharing.status()._asdict())


@route("POST", "/sharing", takes=sharing.LinkChoice, gives=Sharing)
def choose_link(request: HttpRequest) -> HttpResponse:
    """Begins to open the link, or closes it. `GET /sharing` tells how it went. For the site's owner."""
    owner.require_owner(actor(request))
    return answer(sharing.choose(parse_body(request, sharing.LinkChoice))._asdict())


@route("GET", "/network")
def networks(request: HttpRequest) -> HttpResponse:
    """This computer's networks, the likeliest to be the room's Wi-Fi first. For the site's owner."""
    owner.require_owner(actor(request))
    return _networks()


@route("POST", "/network", takes=NetworkChoice)
def choose_network(request: HttpRequest) -> HttpResponse:
    """Chooses the network whose address goes into links while there is no public one. For the site's owner."""
    owner.require_owner(actor(request))
    saved.choose_network(parse_body(request, NetworkChoice).adapter)
    return _networks()


def _networks() -> HttpResponse:
    chosen = addresses.chosen_network()
    listed = [network._asdict() for network in addresses.networks()]
    return answer({"networks": listed, "chosen": chosen.adapter if chosen else None})
