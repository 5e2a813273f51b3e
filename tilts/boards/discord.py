"""How posting to Discord is going, for the host. Nothing here holds the webhook."""

from typing import Literal, NamedTuple

from tilts.models.discord import DiscordChannel, DiscordPost
from tilts.models.night import Night
from tilts.models.tourney import Posting

from .regions import Region


class Delivery(NamedTuple):
    state: Literal["off", "starting", "posting", "unreachable", "gone"]
    posted: int = 0
    refused: int = 0


class Summary(NamedTuple):
    code: str
    posting: str


def delivery(night: Night) -> Delivery:
    if not night.posts_to_discord:
        return Delivery("gone" if night.tourney.discord == Posting.GONE else "off")
    posts = DiscordPost.objects.filter(channel__tourney_id=night.code)
    posted = posts.exclude(message_id="").count()
    refused = posts.filter(was_refused=True).count()
    if DiscordChannel.objects.filter(tourney_id=night.code, is_unreachable=True).exists():
        return Delivery("unreachable", posted, refused)
    return Delivery("posting" if posted else "starting", posted, refused)


def summary(night: Night) -> Region:
    """For the dashboard."""
    return Region("discord", "discord.summary", Summary(night.code, night.tourney.discord))
