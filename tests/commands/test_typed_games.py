import pytest

from tests.commands.lists import herald, log, notices, refused, warning
from tilts.commands.games import typed
from tilts.files.score_sheets import read_sheet, verdict
from tilts.rules.swordplay import OPENING


class Fight:
    def __init__(self, host, game, **settings):
        self.night = host.tourney(2, start=True, game=game, **{"judge": "herald", **settings})
        self.bout = self.night.call()

    def __getitem__(self, name):
        return self.night.bout(self.bout)[name]

    def say(self, side, *lines):
        for line in lines:
            self.night.say(self.bout, side, line)

    def make_ready(self):
        saluting = self["game"] == "joust" and not self["exchange"]
        for side in "ab":
            self.say(side, *["SALUTE"] * 3 * saluting, "READY")

    def engage(self):
        self.make_ready()
        self.night.on(self.bout, "engage", exchange=self["exchange"])

    def points(self):
        return verdict(read_sheet(self["sheet"]).state)["points"]


@pytest.fixture
def joust(host, clock):
    return Fight(host, "joust", rules={"points": 2})


@pytest.fixture
def swordplay(host, clock):
    return Fight(host, "swordplay")


def test_three_salutes_and_two_readies_come_before_the_call(joust, clock):
    joust.say("a", "SALUTE", "")
    with refused(409, "First salute the opponent"):
        joust.say("a", "READY")
    joust.say("a", "SALUTE", "SALUTE", "READY")
    joust.say("b", "SALUTE", "SALUTE", "SALUTE", "READY", "NAY")
    with refused(409, "Both must answer READY"):
        joust.night.on(joust.bout, "engage", exchange=0)
    joust.say("b", "READY")
    clock.wait(10)
    with refused(409, "Wait for the judge's call."):
        joust.say("a", "ADVANCE")
    herald(joust.night).post(f"/bouts/{joust['id']}/engage", exchange=0)
    assert (joust["engaged"], joust["sheet"]["lines"]) == (True, [["judge", "JOUST"]])


def test_the_software_judge_calls_after_a_short_wait_that_it_keeps_to_itself(host, clock):
    joust = Fight(host, "joust", judge="software")
    joust.make_ready()
    clock.wait(0.9)
    assert (joust["engaged"], joust["deadline"]) == (False, None)
    clock.wait(2.1)
    assert joust["engaged"]


def test_a_joust_is_won_on_points_and_a_late_line_is_never_scored(joust):
    joust.engage()
    joust.say("b", "RETREAT")
    late = joust["exchange"]
    joust.say("a", " ADVANCE ", "SWEEP", "LUNGE", "THRUST")
    joust.engage()
    with refused(409, "too late"):
        joust.night.knight(joust["b"]).post(f"/bouts/{joust['id']}/line", exchange=late, text="PARRY")
    joust.say("b", "advance")
    assert joust.points() == [["a", "unanswered"], ["a", "typo"]]
    assert (joust["by"], joust["score"], joust.night.facts()["champion"]) == ("points", [2, 0], joust["a"])


def test_the_judge_voids_a_point_even_the_winning_one(joust):
    with refused(409, "No point has been scored"):
        joust.night.on(joust.bout, "void")
    for line in ("oops", "SWEEP"):
        joust.engage()
        joust.say("b", line)
    assert warning(joust.night.on, joust.bout, "void") == ["Knight 1 is no longer champion."]
    joust.night.on(joust.bout, "void", confirm=True, why="Slow line.")
    assert (joust["state"], joust["sheet"]["lines"]) == ("live", [["judge", "JOUST"], ["b", "oops"]])
    assert notices(joust.night)[0].startswith("Point 2 of Knight 1 v Knight 2 (Final) was voided.")


def test_the_judge_replays_an_exchange(joust):
    joust.engage()
    joust.say("a", "ADVANCE", "SWEEP")
    joust.night.on(joust.bout, "undo")
    assert (joust["engaged"], joust["ready"], joust["sheet"]["lines"]) == (False, [False, False], [])
    assert notices(joust.night) == ["The open exchange of Knight 1 v Knight 2 (Final) was undone."]


def test_an_idle_exchange_restarts_and_keeps_earlier_points(joust, clock):
    joust.engage()
    joust.say("a", "oops")
    joust.engage()
    clock.wait(15)
    joust.say("a", "ADVANCE")
    clock.wait(19)
    assert joust["engaged"]
    clock.wait(1)
    assert (joust["engaged"], joust["sheet"]["lines"]) == (False, [["judge", "JOUST"], ["a", "oops"]])
    assert log(joust.night, joust.bout)[-1]["data"] == {"keep": 2, "why": "Nobody moved."}


def test_the_ploy_clock_runs_against_a_fighter_who_keeps_a_ready_opponent_waiting(host, clock):
    fight = Fight(host, "swordplay", ploy_seconds=30)
    clock.wait(60)
    fight.say("a", "READY")
    clock.wait(29)
    assert fight["ready"] == [True, False]
    clock.wait(1)
    assert fight["ready"] == [True, True]


@pytest.mark.parametrize("toss", [0, 1])
def test_a_toss_picks_who_leads_swordplay_and_the_right_knight_moves_on(host, dice, monkeypatch, toss):
    monkeypatch.setattr(dice, "randrange", lambda _: toss)
    fight = Fight(host, "swordplay", rules={"points": 1})
    assert fight["a"] == fight.night.ids[toss]
    fight.engage()
    fight.say("a", "oops")
    assert fight.night.facts()["champion"] == fight.night.ids[1 - toss]


def test_swordplays_clock_shrinks_and_running_out_loses_the_round(swordplay, clock):
    swordplay.engage()
    for line in OPENING:
        swordplay.say("a", line)
        swordplay.say("b", line.lower())
    seconds = []
    for side, line in [("a", "THRUSTS Midsection"), ("b", "Parries Thrust, Lunges Upper Body")]:
        swordplay.say(side, line)
        seconds.append(round(swordplay["deadline"] - clock.now, 1))
    assert (seconds, swordplay["turn"]) == ([18.0, 16.2], "a")
    clock.wait(16)
    swordplay.say("b", "out of turn")
    clock.wait(0.3)
    assert swordplay.points() == [["b", "time"]]
    swordplay.engage()
    assert swordplay["turn"] == "b"


def test_a_flood_of_lines_silences_only_the_one_who_sent_it(swordplay, monkeypatch):
    monkeypatch.setattr(typed, "_LINES_EACH", 3)
    swordplay.engage()
    swordplay.say("b", "la", "la", "la")
    with refused(413, "at most 3 lines"):
        swordplay.say("b", "la")
    swordplay.say("a", OPENING[0])
    assert swordplay["turn"] == "b"


def test_each_game_refuses_the_others_moves(joust, host):
    with refused(409, "That bout is not a tilt."):
        joust.night.seal(joust.bout, "a", "helm", 1)
    with refused(409, "That bout is not a typed game."):
        Fight(host, "tilt").say("a", "READY")
