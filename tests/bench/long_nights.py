"""Fills the data folder with a tourney at each limit, ridden up to its last rounds, and prints their codes and keys.

A round at a time in one change, since tens of thousands of ploys through a server would take many minutes.
"""

import json
import random

import django

django.setup()

from django.contrib.auth.models import User  # noqa: E402

from tilts.access import links  # noqa: E402
from tilts.access.actors import Actor  # noqa: E402
from tilts.commands import act as acts  # noqa: E402
from tilts.commands import draw, favours, live_bouts, progress, registry  # noqa: E402
from tilts.commands.games import tilt  # noqa: E402
from tilts.fields.entries import Entry  # noqa: E402
from tilts.models import BoutState, Tourney  # noqa: E402
from tilts.models.favour import FAVOUR_LIMIT  # noqa: E402
from tilts.rules.knights import Ploy  # noqa: E402
from tilts.rules.sides import SIDES  # noqa: E402

# The format, its knights, and how many times every ready bout is ridden.
NIGHTS = [
    ("round_robin", 64, 59),
    ("swiss", 256, 6),
    ("knockout", 256, 1),
    ("double_elimination", 256, 3),
    ("pools", 256, 2),
    ("war", 256, 180),
]
PLOYS = [Ploy.SHIELD, Ploy.HELM, Ploy.SWIPE, Ploy.DODGE]


def ride_out(act, bout):
    live_bouts.go_live(act, bout)
    while bout.state == BoutState.LIVE:
        for side in SIDES:
            tilt.seal(bout, side, act.chance.choice(PLOYS), bout.position.number)
        live_bouts.sync_bout(act, bout)


def long_night(host, format, size, rounds):
    actor = Actor(host.pk, host.username)
    houses = 2 if format == "war" else 9
    field = [
        Entry(name=f"Knight number {n}", house=f"House {n % houses}", body=3 + n % 3, handling=2 + n % 4)
        for n in range(size)
    ]
    with acts.founding(Tourney(host=host, name=format), actor) as act:
        act.set_options(format=format, melee="none")
        registry.enrol(act, field)
        for number in range(FAVOUR_LIMIT - 50 if format == "knockout" else 0):
            favours.sell(act, favours.Request(giver=f"Giver {number}"))
        draw.start(act, draw.Seeding(seeding="entry"))
    code = act.tourney.code
    for _ in range(rounds):
        with acts.acting(code, actor) as act:
            for bout in act.night.in_state(BoutState.READY):
                ride_out(act, act.edit(bout))
            progress.sync_draw(act)
    return {"code": code, "keys": {each.id: links.of_jouster(each).key for each in act.night.jousters.values()}}


if __name__ == "__main__":
    acts.chance = random.Random(1)
    owner = User.objects.earliest("pk")
    print(json.dumps({format: long_night(owner, format, size, rounds) for format, size, rounds in NIGHTS}))
