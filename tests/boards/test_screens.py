import json
import re
from html import unescape

import pytest

from tilts.boards import crowd, dashboard, desk, herald_lines, next_action, regions, rider
from tilts.boards.games import BOARDS
from tilts.models.night import load
from tilts.rules.games import Game
from tilts.rules.swordplay import OPENING
from tilts.voice import stakes

# Both are hit, wounded and reeling, and both recover after one of them spends a favour.
LONGEST_PASS = (1, 6, 6, 1, 1, 6, 6, 1, 1)
UNHORSING = (6, 6, 1, 6)


def words(region):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", region.__html__())).split())


def step(night, *, host=True, at_desk=True):
    found = next_action.what_next(load(night.code), host=host, at_desk=at_desk).view
    return found.headline, [action.label for action in found.actions]


def phone(night, index):
    now = load(night.code)
    return {region.id: region for region in rider.board(now, now.jousters[night.ids[index]])}


def prospect(night, index):
    return words(phone(night, index)["standing"])


def spotlight(night):
    return words(crowd.spotlight(load(night.code)))


def test_the_host_is_led_from_an_empty_registry_to_the_draw(host):
    night = host.tourney(approval=True)
    assert step(night) == ("Gather the knights", [])
    night.enter("Sir Kay")
    host.using(None).post(f"/tourneys/{night.code}/join", name="Sir Bors", body=4, handling=4)
    assert step(night) == ("1 sign-up to approve", ["Approve Sir Bors"])
    night.do("approve-all")
    assert step(night) == ("2 knights entered", ["Close sign-ups", "Draw by lot", "Seed by hand"])
    assert step(night, host=False) == ("2 knights entered", ["Begin the parade"])
    night.do("signups", open=False)
    assert step(night) == ("Make the draw", ["Draw by lot", "Seed by hand", "Begin the parade", "Reopen sign-ups"])
    night.do("parade", jouster=night.ids[0])
    assert step(night, host=False) == ("Presenting Sir Kay", ["Present Sir Bors", "End the parade"])


def test_the_host_is_led_from_the_draw_to_the_honours(host):
    night = host.tourney(4, start=True, melee="elsewhere")
    assert step(night) == ("Knight 1 v Knight 4", ["Call them to the lists", "Call all 2 ready bouts"])
    night.do("call-all")
    assert step(night) == ("2 bouts under way", [])
    assert step(night, at_desk=False) == ("2 bouts under way", ["Open the herald's desk"])
    for bout in night.bouts("live"):
        night.on(bout, "result", winner=bout["a"])
    night.rule_out()
    assert step(night) == ("Knight 1 wins the Tilt", ["Name your Champion", "End without a Melee"])
    assert step(night, host=False) == ("Knight 1 wins the Tilt", [])
    night.do("host-champion", name="The Green Knight")
    assert step(night) == ("Record the Melee", ["Knight 1 won", "The Green Knight won"])
    night.on(night.bouts("ready")[0], "result", winner=night.ids[0])
    assert step(night, at_desk=False) == ("Knight 1 is champion", ["Read the chronicle", "Choose it for them"])


def test_a_tie_for_first_is_put_to_the_host_alone(host):
    night = host.tourney(3, start=True, format="round_robin")
    for bout in night.bouts():
        a, b = (night.ids.index(bout[side]) for side in "ab")
        night.on(bout, "result", winner=bout["a" if (b - a) % 3 == 1 else "b"])
    assert step(night) == ("Level for first", ["Ride off", "Draw lots"])
    assert step(night, host=False) == ("Level for first", [])
    assert spotlight(night).startswith("Level for first Knight 1 Knight 2 Knight 3")


def test_a_jouster_is_told_whom_they_meet_and_when(host):
    night = host.tourney(7)
    assert prospect(night, 0).startswith("You are entered")
    night.do("start", seeding="entry")
    assert "You meet the winner of Knight 4 v Knight 5." in prospect(night, 0)
    assert "you are next You meet Knight 5" in prospect(night, 3)
    assert "You meet Knight 7 1 bout is to be called first." in prospect(night, 1)
    assert "You meet Knight 6 2 bouts are to be called first." in prospect(night, 2)
    bout = night.call()
    assert "You meet" not in prospect(night, 3)
    assert "you are next You meet Knight 7" in prospect(night, 1)
    night.on(bout, "result", winner=night.ids[4])
    assert "You meet Knight 5" in prospect(night, 0)
    assert prospect(night, 3).startswith("Your riding is done")


def test_a_phone_marks_its_own_side_of_the_card(host):
    night = host.tourney(2, start=True)
    night.call()
    for index, side in enumerate("ab"):
        assert f'data-own="{side}"' in phone(night, index)["lists"].__html__()


def test_a_phone_keeps_the_winning_pass_when_the_next_bout_is_called_at_once(host, dice):
    night = host.tourney(3, start=True, auto_lists=1)
    dice.load(*UNHORSING)
    night.ride(night.bouts("live")[0])
    assert [card.view.live for card in phone(night, 1)["lists"].children] == [True, False]
    night.ride(night.bouts("live")[0], "dodge", "dodge")
    assert [card.view.live for card in phone(night, 1)["lists"].children] == [True]


def test_a_counter_is_prompted_as_the_attack_that_it_must_be_answered_as(host):
    night = host.tourney(2, start=True, game="swordplay", judge="herald")
    bout = night.call()
    for side in "ab":
        night.say(bout, side, "READY")
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])

    def prompt_after(*lines):
        for line in lines:
            night.say(bout, night.bout(bout)["turn"], line)
        return phone(night, night.ids.index(bout[night.bout(bout)["turn"]]))["controls"].view.cue.prompt

    prompt_after(*(line for line in OPENING for _ in "ab"))
    assert prompt_after("THRUSTS Midsection") == "Answer: THRUSTS Midsection"
    assert prompt_after("parries thrust lunges upper body") == "Countered! Answer as: LUNGES Upper Body"
    assert prompt_after("BLOCKS Upper Body", "SWEEPS Low") == "Answer: SWEEPS Low"


def test_the_desk_says_what_to_do_about_a_fighter_who_cannot_type(host):
    night = host.tourney(1, game="joust")
    night.enter("Sir Bors", phoneless=True)
    night.do("start")
    night.call()
    assert "Sir Bors cannot type here. Hold the bout in chat" in words(desk.lists(load(night.code), frozenset()))


def test_the_crowd_sees_who_is_to_ride_while_the_lists_are_empty(host):
    night = host.tourney(4, start=True)
    assert "Knight 1 v Knight 4" in spotlight(night)
    night.call()
    assert spotlight(night) == ""


def test_every_game_has_a_board():
    assert BOARDS.keys() == set(Game)


@pytest.mark.parametrize(("format", "finals"), [("knockout", 1), ("double_elimination", 1), ("round_robin", 0)])
def test_only_the_final_is_called_as_one_whatever_the_bouts_are_titled(host, monkeypatch, format, finals):
    night = host.tourney(4, start=True, format=format, third_place=True)
    night.rule_out()
    now = load(night.code)
    monkeypatch.setattr(stakes, "title", lambda night, bout: "Runde")
    called_as_final = [bout.title for bout in now.bouts.values() if stakes.occasion(now, bout) == "final"]
    assert called_as_final == ["Final"] * finals


def test_a_friendly_speaks_of_no_final_and_no_draw(host):
    made = host.post("/friendlies", game="joust", a={"name": "Sir Kay"}, b={"name": "Sir Bors"})
    shown = [each for each in desk.board(load(made["code"]), frozenset(), host=True) if " hidden>" not in each.shell]
    said = " ".join(map(words, shown))
    assert "A friendly bout" in said
    assert not re.search("final|draw|winners", said, re.IGNORECASE)


@pytest.mark.parametrize("pace", ["at_once", "herald"])
def test_the_script_never_changes_a_line_once_it_is_shown(host, dice, pace):
    night = host.tourney(2, pace=pace, telling="full")
    night.favour(night.ids[0])
    night.do("start", seeding="entry")
    bout, shown = night.call(), []
    dice.load(*LONGEST_PASS)
    while (now := night.bout(bout))["state"] == "live":
        if now["offer"]:
            night.knight(now["a"]).post(f"/bouts/{now['id']}/reroll", spend=True)
        elif now["die"] or all(now["sealed"]):
            night.on(now, "advance", step=now["step"])
        else:
            night.ride(now)
        lines = [line for cry in herald_lines.whole_night(load(night.code)) for line in cry.lines]
        assert lines[: len(shown)] == shown
        shown = lines
    assert len(shown) > 5


def test_the_dice_beside_a_proclamation_say_whose_they_are(host, dice):
    night = host.tourney(2, start=True)
    bout = night.call()
    dice.load(2, 3)
    night.ride(bout)
    a, b = (knight["name"] for side in "ab" for knight in night.facts()["jousters"] if knight["id"] == bout[side])
    night.do("chat", telling="full")
    assert herald_lines.whole_night(load(night.code))[-1].dice == f"{a} to hit: 2 against 4+ · {b} to hit: 3 against 4+"


def boards(night, jouster_id):
    now = load(night.code)
    return {
        "crowd": crowd.board(now),
        "ride": rider.board(now, now.jousters[jouster_id]),
        "desk": desk.board(now, frozenset(), host=True),
        "host": dashboard.board(now, frozenset()),
    }


def frames_of_a_pass(night, bout):
    night.seal(bout, "a", "shield")
    before = boards(night, bout["a"])
    night.seal(bout, "b", "helm")
    after = boards(night, bout["a"])
    return {name: regions.frames(1, list(regions.changes(before[name], after[name]))) for name in before}


@pytest.mark.parametrize(
    ("format", "size"), [("knockout", 2), ("knockout", 256), ("double_elimination", 64), ("swiss", 64)]
)
def test_a_pass_is_told_in_one_frame_however_long_the_names_and_large_the_field(host, dice, format, size):
    night = host.tourney([f"{number:Ж>60}" for number in range(2)], format=format)
    night.do("entries", entries=[{"name": f"{n:Ж>60}", "body": 4, "handling": 4} for n in range(2, size)])
    others = [each["id"] for each in night.facts()["jousters"][2:]]
    night.do("start", seeding="entry" if size == 2 else "hand", order=seated_together(night.ids, others, format))
    bout = night.call(next(each for each in night.bouts() if {each["a"], each["b"]} == set(night.ids)))

    dice.load(*LONGEST_PASS[1:])
    sent = frames_of_a_pass(night, bout)
    assert [len(sent[screen]) for screen in ("crowd", "ride")] == [1, 1]

    dice.load(*UNHORSING)
    ending = frames_of_a_pass(night, bout)
    assert night.bout(bout)["state"] == "done"
    for frames in (*sent.values(), *ending.values()):
        assert {f"{part}-{bout['number']}" for part in ("progress", "play")} <= json.loads(frames[0])["put"].keys()
        assert max(len(frame.encode()) for frame in frames) <= regions.FRAME_BYTES


def seated_together(pair, others, format):
    """A bracket sends the top seed against the last, and a Swiss against the top of the lower half."""
    between = len(others) // 2 if format == "swiss" else len(others)
    return [pair[0], *others[:between], pair[1], *others[between:]]
