"""Random commands, corrections included, never leave a tourney unsound or stuck.

TILTYARD_TEST_NIGHTS=600 tries that many longer nights in place of one for each game and format.
"""

import os
import random
from itertools import product
from urllib.parse import parse_qsl

import pytest

from tests.commands import invariants
from tests.commands.mischief import SETTINGS, Mischief, as_knight
from tilts import commands
from tilts.access import rates
from tilts.access.actors import Actor, Party, Role
from tilts.boards import screens
from tilts.boards.next_action import Action
from tilts.boards.regions import Region
from tilts.files import archives
from tilts.models.night import load
from tilts.refusals import Refusal
from tilts.rules.draws import Format
from tilts.rules.games import Game
from tilts.rules.joust import Joust
from tilts.rules.tilt import Tilt

KINDS = list(product(Game, Format))
NIGHTS = int(os.environ.get("TILTYARD_TEST_NIGHTS", len(KINDS)))
# Before the night is first finished, and after.
STEPS = (150, 50) if len(KINDS) < NIGHTS else (60, 15)
HOUSES = ("Orkney", "Wales")
# What is pressed to get a night over with, the most urgent first.
ONWARD = [
    "bouts.resume",
    "bouts.reroll",
    "bouts.advance",
    "bouts.engage",
    "bouts.call",
    "bouts.result",
    "tourneys.break-tie",
    "tourneys.melee",
    "tourneys.approve-all",
    "jousters.approve",
    "jousters.check-in",
    "tourneys.start",
    "tourneys.signups",
]


def buttons(shown):
    if isinstance(shown, Action):
        yield shown.do.partition("?")[::2]
    elif isinstance(shown, Region):
        yield from buttons((shown.view, *shown.children))
    elif isinstance(shown, tuple | list):
        for part in shown:
            yield from buttons(part)


class Walk:
    def __init__(self, code, host, clock, chance):
        self.code, self.host, self.clock, self.chance = code, host, clock, chance
        self.mischief, self.history, self.ever_devout = Mischief(chance, host), [invariants.afresh(code)], set()
        self.stored, self.shown = invariants.contents(self.history[0]), {}

    def step(self):
        before, name, fields = load(self.code), "", {}
        if self.chance.random() < 0.03:
            self.chance.choice([self.clock.wait] * 4 + [self.clock.sleep])(self.chance.choice([1, 4, 21]))
        else:
            name, *_, fields = order = self.mischief.command(before)
            try:
                commands.run(*order)
            except Refusal:
                assert invariants.contents(load(self.code)) == self.stored, name
                return
            print(name, order[3], fields)  # shown if the test fails
        if not fields.get("confirm"):
            self._check_that_nothing_went_unasked(before, name)
        self.check()

    def _check_that_nothing_went_unasked(self, before, name):
        """Only a confirmed command puts a result at stake, and only one that is at stake may go later."""
        night, agreed_to = load(self.code), invariants.at_stake(before)
        assert invariants.at_stake(night) <= agreed_to
        if name not in ("bouts.undo", "bouts.void"):
            earned = {key: result for key, result in invariants.results(before).items() if _is_earned(*result)}
            assert {key for key, _ in earned.items() - invariants.results(night).items()} <= agreed_to

    def check(self):
        night, since = load(self.code), self.history[-1].tourney.version
        if night.tourney.version == since:
            return
        fresh, older = invariants.afresh(self.code), self.chance.choice(self.history)
        self.stored = invariants.contents(fresh)
        assert invariants.contents(night) == self.stored
        assert invariants.contents(invariants.brought_up_to_date(older)) == self.stored
        self.history.append(fresh)
        self.ever_devout |= {each.id for each in night.jousters.values() if each.virtue == "devotion"}
        invariants.check_screens(night, fresh, self.host, self.shown)
        invariants.check_knights(night)
        invariants.check_cries(night)
        invariants.check_tokens(night, self.ever_devout)
        invariants.check_logs(night, since)
        invariants.check_picks(night)

    def finish(self):
        for _ in range(3000):
            night = load(self.code)
            if night.tourney.phase == "done":
                return
            rates.limiter("").storage.reset()
            if not (self._play(night) or self._press(night) or self._sign_up(night)):
                assert any(bout.wake for bout in night.bouts.values()), "Nothing is offered, and no clock runs."
                self.clock.wait(2.5)
        pytest.fail("The tourney goes on for ever.")

    def _play(self, night):
        for bout in night.in_state("live"):
            for side, knight in enumerate(map(night.jousters.get, bout.knights)):
                if not knight.computer and (move := self._move(bout, side)):
                    return commands.run(move[0], as_knight(knight), self.code, bout.id, move[1])
        return None

    def _move(self, bout, side):
        game = bout.position
        if isinstance(game, Tilt):
            if game.offer and game.offer.die.side == side:
                return "bouts.reroll", {"spend": True}
            ploy = self.chance.choice(game.ploys_open(side))
            return None if game.mid_pass or bout.sealed[side] else ("bouts.ploy", {"pass": game.number, "ploy": ploy})
        if bout.engaged:
            text = "oops" if isinstance(game, Joust) or game.turn == side else None
        else:
            text = "SALUTE" if isinstance(game, Joust) and bout.salutes[side] < 3 else not bout.ready[side] and "READY"
        return text and ("bouts.line", {"exchange": bout.exchange, "text": text})

    def _press(self, night):
        party = Party(self.host, Role.OWNER)
        offered = [*buttons([screens.board(name, night, party) for name in ("host", "desk")])]
        for name in ONWARD:
            if queries := [query for do, query in offered if do == name and "=false" not in query]:
                fields = dict(parse_qsl(self.chance.choice(queries)))
                try:
                    return commands.run(name, self.host, self.code, fields.pop("id", ""), fields)
                except Refusal as refusal:
                    return self._do_as_told(night, str(refusal))
        return None

    def _do_as_told(self, night, refusal):
        """The few things that a button may ask for first."""
        if "pool" in refusal:
            return commands.run("tourneys.settings", self.host, self.code, fields={"pools": None, "advance": None})
        assert "Body and Handling" in refusal or "a war" in refusal.lower()
        drawn = [jouster.id for jouster in night.drawn_now()]
        for jouster in night.jousters.values():
            mended = {"body": 3, "handling": 3}
            if "a war" in refusal.lower():
                mended = {
                    "name": f"Soldier {jouster.number}",
                    "house": "Wales" if jouster.id in drawn[::2] else "Orkney",
                }
            commands.run("jousters.edit", self.host, self.code, jouster.id, mended)
        return True

    def _sign_up(self, night):
        fields = {"name": f"Latecomer {len(night.jousters)}", "body": 3, "handling": 3}
        return night.tourney.phase == "pageant" and commands.run("tourneys.join", Actor(), self.code, fields=fields)


def _is_earned(winner, by):
    return by not in ("bye", "walkover")


@pytest.mark.parametrize("seed", range(NIGHTS), ids=lambda seed: "-".join([*KINDS[seed % len(KINDS)], str(seed)]))
def test_any_night_stays_sound_and_can_be_finished(host, dice, clock, seed):
    chance, (game, format) = random.Random(seed), KINDS[seed % len(KINDS)]
    dice.seed(seed)
    owner = Actor(host.user.pk, host.user.username)
    mischief = Mischief(chance, owner)
    series = {"best_of": chance.choice([1, 3]), "best_of_from": "start"} if format in ("knockout", "pools") else {}
    night = host.tourney(game=game, format=format, **series, **mischief.settings(len(SETTINGS)))
    for number in range(chance.randint(2, 9 if format == "pools" else 6)):
        knight = night.enter(**mischief.entry() | {"name": f"Knight {number}", "house": HOUSES[number % 2]})
        host.post(f"/jousters/{knight}/check-in")
        if number < 3:
            night.favour(knight, f"Lady {number}")
    walk = Walk(night.code, owner, clock, chance)
    for steps in STEPS:
        for _ in range(steps):
            walk.step()
        copy = archives.import_archive(owner, archives.export(load(night.code)))
        host.post(f"/tourneys/{copy['code']}/delete", confirm=True)
        walk.finish()
        walk.check()
