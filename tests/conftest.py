import random

import pytest
from hypothesis import settings

from tests.guild import Api
from tilts.access import rates
from tilts.access.actors import Actor
from tilts.commands import act, hosts

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")


class LoadedDice(random.Random):
    """Rolls the faces that it is given, and after those seeded ones."""

    def __init__(self):
        super().__init__(1)
        self.faces = []

    def load(self, *faces):
        self.faces = list(faces)

    def randint(self, least, most):
        return self.faces.pop(0) if self.faces else super().randint(least, most)


@pytest.fixture
def dice(monkeypatch):
    monkeypatch.setattr(act, "chance", loaded := LoadedDice())
    return loaded


@pytest.fixture
def make_host(db, dice):
    """Gives the API with a new host's key. Its `user` is their account."""
    rates.limiter("").storage.reset()

    def make(name):
        user = hosts.add_host(name)
        api = Api(hosts.new_key(Actor(user.pk), hosts.KeyLabel())["key"])
        api.user = user
        return api

    return make


@pytest.fixture
def host(make_host):
    return make_host("Morgan")
