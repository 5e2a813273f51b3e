import time

import pytest

from tests.discord.stand_in import WEBHOOK, Discord
from tilts.discord import threads
from tilts.discord.courier import Courier
from tilts.discord.throttle import Throttle
from tilts.models import DiscordChannel


class Poster:
    """What a server's threads do, by a clock that moves only when it is told to."""

    def __init__(self):
        self.now = time.time()
        self.restart()

    def restart(self):
        self.couriers = {}
        self.throttle = Throttle()

    def step(self):
        for channel in DiscordChannel.objects.filter(pk__in=threads.with_news()):
            if channel.pk not in self.couriers:
                self.couriers[channel.pk] = Courier(channel, self.throttle, lambda: self.now)
            self.couriers[channel.pk].step(channel)
        self.now += 0.5

    def run(self, seconds):
        for _ in range(seconds * 2):
            self.step()

    def finish(self):
        for _ in range(1000):
            if not threads.with_news():
                return
            self.step()
        raise AssertionError("The posting never ends.")


@pytest.fixture
def poster():
    return Poster()


@pytest.fixture
def discord(poster, settings):
    with Discord(lambda: poster.now) as stand_in:
        settings.DISCORD_API = stand_in.api
        yield stand_in


@pytest.fixture
def night(host, discord, poster):
    """Four knights, drawn, with all so far posted."""
    night = host.tourney(["Ash", "Birch", "Cedar", "Dogwood"])
    night.do("discord", webhook=WEBHOOK)
    night.do("start", seeding="entry")
    poster.finish()
    return night
