"""Brings one channel into line with its night, a call at a time."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from tilts import addresses
from tilts.commands import discord as commands
from tilts.commands.locks import writing
from tilts.models import Jouster, LogEntry
from tilts.models.discord import DiscordChannel, DiscordPost, discord_id_of
from tilts.models.night import load
from tilts.refusals import Unavailable

from .delay import Delay, Snapshot
from .faults import Gone, MessageDeleted, Rejected, TooFast, Unreachable
from .messages import Composer, Message
from .throttle import Throttle

logger = logging.getLogger(__name__)

TAKEN_BACK = "*This was taken back by a correction.*"
LONGEST_REST_SECONDS = 15
CALL_IS_FRESH = timedelta(minutes=1)


class Change(NamedTuple):
    """A message to post, a post to edit or, with no message, a post to take back."""

    message: Message | None
    post: DiscordPost | None

    @property
    def is_news(self) -> bool:
        return not (self.post and self.message and self.message.is_live)


def state_of(version: int, test_messages: int) -> str:
    """Changes with anything that the messages depend on."""
    return f"{version} {test_messages} {addresses.public_url()}"


class Courier:
    """There must be only one for a channel: see `threads`."""

    def __init__(self, channel: DiscordChannel, throttle: Throttle, clock: Callable[[], float] = time.time) -> None:
        self._throttle = throttle
        self._clock = clock
        self._composer = Composer()
        self._delay = Delay()
        self._state = ""
        self._failures = 0
        self._unsaved: DiscordPost | None = None
        # The one that was sent longest ago comes first, so that every list has its turn.
        self._posts = {post.key: post for post in DiscordPost.objects.filter(channel=channel).order_by("pk")}

    def step(self, channel: DiscordChannel) -> bool:
        """Makes at most one call. Gives whether anything is left to do."""
        self._save()
        self._look(channel)
        snapshot = self._delay.shown(self._clock())
        if channel.settled_at and channel.settled == self._state:
            return False
        if snapshot is None:
            return True
        change = self._next(snapshot.messages)
        if change is None:
            if snapshot.state == self._state:
                _note(channel, settled=snapshot.state, settled_at=timezone.now())
        elif self._throttle.allows(self._clock(), is_news=change.is_news):
            self._attempt(channel, change)
        return True

    def _look(self, channel: DiscordChannel) -> None:
        night = load(channel.tourney_id)
        state = state_of(night.tourney.version, channel.test_messages)
        if state != self._state:
            self._delay.add(Snapshot(state, self._composer.messages(night, channel)), night, self._clock())
            self._state = state

    def _next(self, messages: list[Message]) -> Change | None:
        """A result goes before what follows from it, and the passes of live bouts go last."""
        wanted = {message.key: message for message in messages}
        edits = [Change(wanted.get(key), post) for key, post in self._posts.items() if _differs(post, wanted.get(key))]
        results = [edit for edit in edits if edit.is_news]
        unposted = [message for message in messages if message.key not in self._posts]
        if unposted and (not results or _pings(unposted[0])):
            return Change(unposted[0], None)
        return next(iter(results or edits), None)

    def _attempt(self, channel: DiscordChannel, change: Change) -> None:
        try:
            self._run(channel, change)
        except TooFast as limit:
            self._throttle.rest_until(self._clock() + limit.seconds)
        except Unreachable:
            self._failures += 1
            self._throttle.rest_until(self._clock() + min(LONGEST_REST_SECONDS, self._failures))
            if not channel.is_unreachable:
                logger.warning("Discord cannot be reached. Its messages will be posted when it can.")
                _note(channel, is_unreachable=True)
        except Gone:
            commands.give_up(channel)
        else:
            self._failures = 0
            if channel.is_unreachable:
                _note(channel, is_unreachable=False)
        finally:
            self._throttle.count(self._clock())

    def _run(self, channel: DiscordChannel, change: Change) -> None:
        message, post = change
        if message is None:
            assert post is not None
            _edit(channel, post, TAKEN_BACK, drop_picture=True)
            with writing():
                DiscordPost.objects.filter(pk=post.pk).delete()  # so that, if it happens again, it is news again
            del self._posts[post.key]
            return
        if post is None:
            post = _send(channel, message)
        else:
            _edit(channel, post, message.text)
        self._posts.pop(post.key, None)
        self._posts[post.key] = post
        self._unsaved = post
        self._save()

    def _save(self) -> None:
        """Nothing more is sent until the last is on disk, so a kill can repeat only that one."""
        if self._unsaved:
            with writing():
                if DiscordChannel.objects.filter(pk=self._unsaved.channel_id).exists():
                    self._unsaved.save()
            self._unsaved = None


def _differs(post: DiscordPost, message: Message | None) -> bool:
    return message is None or (bool(post.message_id) and post.text != message.text)


def _pings(message: Message) -> list[str]:
    """Nobody is summoned to a bout that ended during an outage."""
    bout = message.calls
    if bout is None:
        return []
    fresh_calls = LogEntry.objects.filter(bout_id=bout.id, kind="begin", at__gt=timezone.now() - CALL_IS_FRESH)
    if not message.is_live and not fresh_calls.exists():
        return []
    called = Jouster.objects.filter(id__in=bout.knights, computer=False)
    return sorted(set(map(discord_id_of, called)) - {""})


def _picture(message: Message) -> bytes | None:
    try:
        return message.picture() if message.picture else None
    except Unavailable:
        return None  # it has been logged, and the words should not wait for it


def _note(channel: DiscordChannel, **changes: object) -> None:
    with writing():
        DiscordChannel.objects.filter(pk=channel.pk).update(**changes)


def _send(channel: DiscordChannel, message: Message) -> DiscordPost:
    from . import client

    post = DiscordPost(channel_id=channel.pk, key=message.key, text=message.text)
    topic = load(channel.tourney_id).tourney.name
    try:
        sent = client.send(channel, message.text, pings=_pings(message), picture=_picture(message), topic=topic)
    except Rejected:
        post.was_refused = True
        return post
    post.message_id = sent.message_id
    if sent.forum_thread_id:
        _note(channel, forum_thread_id=sent.forum_thread_id)
    return post


def _edit(channel: DiscordChannel, post: DiscordPost, text: str, *, drop_picture: bool = False) -> None:
    from . import client

    try:
        if post.message_id:
            client.edit(channel, post.message_id, text, drop_picture=drop_picture)
    except MessageDeleted:
        post.message_id = ""
    except Rejected:
        post.was_refused = True
    post.text = text
