"""Where a tourney is posted on Discord, and who is pinged. `tilts.discord` does the posting, in the background."""

import re

from django.db.models import F
from pydantic import Field

from tilts.access.actors import Actor, Role
from tilts.fields.values import Values
from tilts.models import Jouster, Kind
from tilts.models.discord import DiscordChannel, DiscordPing, UsualWebhook, Webhook, pings_of
from tilts.models.tourney import Posting
from tilts.refusals import Illegal, Invalid

from .act import Act, acting
from .catalogue import command

_SNOWFLAKE = "[1-9][0-9]{16,19}"
_ADDRESS = re.compile(
    r"https://(?:(?:ptb|canary)\.)?discord(?:app)?\.com/api(?:/v[0-9]{1,2})?/webhooks"
    rf"/(?P<webhook_id>{_SNOWFLAKE})/(?P<token>[A-Za-z0-9_-]{{1,200}})/?"
    rf"(?:\?(?:wait=true&?)?(?:thread_id=(?P<thread_id>{_SNOWFLAKE}))?(?:&wait=true)?)?"
)


class WebhookChoice(Values):
    webhook: str | None = Field(max_length=500, repr=False, description="As Discord copies it, or null to stop.")


class PingChoice(Values):
    discord_id: str | None = Field(max_length=100, description="Their user id, or null not to be pinged.")


def _read_address(text: str) -> dict[str, str]:
    """Only its id and token are kept, so nothing that is pasted can choose the computer that is called."""
    found = _ADDRESS.fullmatch(text.strip())
    if found is None:
        advice = "In Discord press “Copy Webhook URL”, and paste all of it. It begins https://discord.com/api/webhooks/"
        raise Invalid(f"That is not the address of a Discord webhook. {advice}", field="webhook")
    return found.groupdict(default="")


def _address_of(webhook: Webhook) -> dict[str, str]:
    return {"webhook_id": webhook.webhook_id, "token": webhook.token, "thread_id": webhook.thread_id}


def _start(act: Act, address: dict[str, str]) -> None:
    """The same webhook carries on where it stopped. Another is told the night from its beginning."""
    ours = DiscordChannel.objects.filter(tourney_id=act.tourney.code)
    ours.exclude(webhook_id=address["webhook_id"], thread_id=address["thread_id"]).delete()
    ours.update_or_create(tourney_id=act.tourney.code, defaults=address)
    act.tourney.discord = Posting.ON


def _stop(act: Act) -> None:
    ours = DiscordChannel.objects.filter(tourney_id=act.tourney.code)
    UsualWebhook.objects.filter(host_id=act.party.actor.host_id or 0, webhook_id__in=ours.values("webhook_id")).delete()
    ours.update(token="")
    act.tourney.discord = Posting.OFF


def start_as_usual(act: Act) -> None:
    """For a new tourney."""
    usual = UsualWebhook.objects.filter(host_id=act.tourney.host_id).first()
    if usual:
        _start(act, _address_of(usual))


def give_up(channel: DiscordChannel) -> None:
    """Discord says that the webhook is gone. The host may have pasted another meanwhile."""
    with acting(channel.tourney_id, Actor()) as act:
        UsualWebhook.objects.filter(**_address_of(channel)).delete()
        if DiscordChannel.objects.filter(pk=channel.pk, token=channel.token).update(token=""):
            act.tourney.discord = Posting.GONE


@command(Role.HOST, "discord")
def choose_webhook(act: Act, params: WebhookChoice) -> None:
    """Posts this tourney and your later ones to a Discord channel, beginning with a test message. Null stops it."""
    if params.webhook is None:
        _stop(act)
        return
    if act.tourney.kind == Kind.PRACTICE:
        raise Illegal("A practice bout is not posted to Discord.")
    address = _read_address(params.webhook)
    _start(act, address)
    UsualWebhook.objects.update_or_create(host_id=act.party.actor.host_id, defaults=address)
    DiscordChannel.objects.filter(tourney_id=act.tourney.code).update(
        test_messages=F("test_messages") + 1, settled_at=None
    )


@command(Role.JOUSTER | Role.HOST, "discord")
def choose_ping(act: Act, jouster: Jouster, params: PingChoice) -> None:
    """Has this Discord user pinged whenever the knight is called, on any night. The id is shown to nobody else."""
    user_id = (params.discord_id or "").strip().removeprefix("<@").removesuffix(">")
    if user_id and not re.fullmatch(_SNOWFLAKE, user_id):
        advice = "It is not your name: in Discord, use “Copy User ID”."
        raise Invalid(f"A Discord id is a number of 17 to 20 digits. {advice}", field="discord_id")
    pings_of(jouster).delete()
    if user_id:
        DiscordPing.objects.create(jouster_id=jouster.id, user_id=user_id)
