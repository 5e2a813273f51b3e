"""Calls to Discord, through discord.py. That is slow to import, so this module is imported only when it is needed.

The libraries' errors hold the webhook's address, so none of them leaves this module.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import discord
import requests
from django.conf import settings

from tilts.models.discord import DiscordChannel

from .faults import Gone, MessageDeleted, Rejected, TooFast, Unreachable

PATIENCE_SECONDS = 15
_GONE = (10003, 10015, 50027)  # no such channel, no such webhook, the wrong token
_NO_SUCH_MESSAGE = 10008
_IS_A_FORUM = 220001


class Sent(NamedTuple):
    message_id: str
    forum_thread_id: str = ""  # if it opened one


class _Session(requests.Session):
    """Left alone, discord.py would wait for ever for an answer, and after a fault send again what is out of date."""

    def request(self, *args: Any, **kwargs: Any) -> requests.Response:
        kwargs |= {"timeout": PATIENCE_SECONDS, "allow_redirects": False}
        response = super().request(*args, **kwargs)
        if response.status_code == 429:
            raise TooFast(_retry_after(response))
        if response.status_code >= 500:
            raise Unreachable
        return response


def _retry_after(response: requests.Response) -> float:
    """Discord says it in the body. Cloudflare, in front of Discord, says it only in a header."""
    if response.headers.get("Content-Type", "").startswith("application/json"):
        return float(response.json().get("retry_after", 5))
    return float(response.headers.get("Retry-After", 60))


def _fault(error: discord.HTTPException) -> Exception:
    if error.code in _GONE or error.status == 401:
        return Gone()
    if error.code == _NO_SUCH_MESSAGE:
        return MessageDeleted()
    return Rejected(error.code) if error.code else Unreachable()  # with no code, it was not Discord that answered


@contextmanager
def _webhook(channel: DiscordChannel) -> Iterator[discord.SyncWebhook]:
    discord.http.Route.BASE = f"{settings.DISCORD_API}/v10"
    try:
        with _Session() as session:
            yield discord.SyncWebhook.partial(int(channel.webhook_id), channel.token, session=session)
    except discord.HTTPException as error:
        raise _fault(error) from None
    except (OSError, ValueError, TypeError):  # no answer, or one that is not Discord's
        raise Unreachable from None


def _thread(channel: DiscordChannel) -> dict[str, Any]:
    thread_id = channel.thread_id or channel.forum_thread_id
    return {"thread": discord.Object(thread_id)} if thread_id else {}


def send(channel: DiscordChannel, text: str, *, pings: list[str], picture: bytes | None, topic: str) -> Sent:
    """In a forum, the first message opens a thread named `topic`."""
    users = [discord.Object(user_id) for user_id in pings]
    mentions = discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users)
    content = "\n".join([text, " ".join(f"<@{user_id}>" for user_id in pings)]).strip()

    def attempt(**where: Any) -> discord.SyncWebhookMessage:
        files = [discord.File(io.BytesIO(picture), "champion.png")] if picture else discord.utils.MISSING
        with _webhook(channel) as webhook:
            message: discord.SyncWebhookMessage = webhook.send(
                content, wait=True, allowed_mentions=mentions, files=files, suppress_embeds=True, **where
            )
            return message

    try:
        return Sent(str(attempt(**_thread(channel)).id))
    except Rejected as rejection:
        if rejection.code != _IS_A_FORUM:
            raise
    first = attempt(thread_name=topic[:50])
    return Sent(str(first.id), str(first.channel.id))


def edit(channel: DiscordChannel, message_id: str, text: str, *, drop_picture: bool = False) -> None:
    nobody = discord.AllowedMentions.none()
    attachments = [] if drop_picture else discord.utils.MISSING
    with _webhook(channel) as webhook:
        webhook.edit_message(
            int(message_id), content=text, allowed_mentions=nobody, attachments=attachments, **_thread(channel)
        )
