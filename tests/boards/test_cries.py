"""What the herald has to say is a record: nothing in it is lost, and nothing is offered twice."""

import json

import pytest

from tests.commands.lists import fell, herald, refused, upon
from tilts.boards import herald_lines
from tilts.fields.chats import MESSAGE_LENGTHS, ChatOptions
from tilts.models.night import load
from tilts.rules.draws import Format

NAMES = [
    *("Sir Aldric Thornwood", "Dame Isolde of the Vale", "St. Hilda of Whitby", "Ser Bors the Younger"),
    *("Lady Maerwynn Ashdown", "Sir Gawain", "Thorgrim Ironhand", "Éowyn Léofwine", "Captain Rosalind Hale"),
    *("Sir Percival de Galles", "Brannoc the Unwashed", "Dame Katarzyna Wolska"),
]
GAME_CHATS = ("wow", "ffxiv", "eso", "gw2")
TELLINGS = ("full", "pass", "bout")


def cries(night):
    return night.host.get(f"/tourneys/{night.code}/cries")["cries"]


def waiting(night):
    return [cry for cry in cries(night) if not cry["said"]]


def kinds(found):
    return [cry["kind"] for cry in found]


def words(found):
    return " ".join(line for cry in found for line in cry["lines"])


def say_all(night):
    herald(night).post(f"/tourneys/{night.code}/said", cries=[cry["id"] for cry in waiting(night)], said=True)


def ride_the_night(night):
    while night.bouts("ready"):
        night.ride_out(night.call())


def test_twelve_knights_need_at_most_thirty_lines_in_any_games_chat(host):
    night = host.tourney(NAMES, start=True, melee="tilt", name="The Midsummer Tourney at Northshire Abbey")
    ride_the_night(night)
    night.do("host-champion", name="Sir Mordred the Black", body=4, handling=4, computer=True)
    melee = night.call()
    night.on(melee, "result", winner=melee["a"])
    assert kinds(cries(night))[:3] == ["welcome", "draw", "call"]
    assert kinds(cries(night)).count("round") == 2
    assert kinds(cries(night))[-1] == "honours"
    for chat in GAME_CHATS:
        night.do("chat", chat=chat, chat_prefix="/yell")
        lines = [line for cry in cries(night) for line in cry["lines"]]
        assert 24 < len(lines) <= 30
        assert max(map(len, lines)) <= MESSAGE_LENGTHS[chat]


def test_the_forecast_counts_the_lines_of_each_telling_and_a_pass_takes_one(host):
    night = host.tourney(NAMES, start=True)
    ride_the_night(night)
    for chat in MESSAGE_LENGTHS:
        for telling in TELLINGS:
            night.do("chat", chat=chat, telling=telling)
            told = cries(night)
            lines_a_bout = sum(len(cry["lines"]) for cry in told) / (len(NAMES) - 1)
            assert ChatOptions(chat=chat, telling=telling).lines_a_bout() == pytest.approx(lines_a_bout, rel=0.2)
            assert telling == "full" or {len(cry["lines"]) for cry in told} == {1}
            assert all(
                sum(name in line for line in cry["lines"]) or name not in words([cry]) for cry in told for name in NAMES
            )


@pytest.mark.parametrize("telling", TELLINGS)
def test_no_change_of_prefix_name_chat_or_telling_offers_an_old_line(host, telling):
    night = host.tourney(4, telling=telling)
    night.favour(night.ids[0])
    night.do("start", seeding="entry")
    ride_the_night(night)
    say_all(night)
    ids = [cry["id"] for cry in cries(night)]
    upon(night, 1, "edit", name="Sir Renamed")
    assert "Knight 1" not in words(cries(night))
    for other in (*TELLINGS, telling):
        night.do("chat", telling=other, chat="eso", chat_prefix="/e")
        assert waiting(night) == []
    assert [cry["id"] for cry in cries(night)] == ids


def test_a_pass_ridden_again_is_a_new_cry_and_the_old_one_keeps_its_words(host, dice):
    night = host.tourney(2, start=True, telling="full")
    bout = fell(night, dice, night.bouts("ready")[0])
    say_all(night)
    before = cries(night)
    night.on(bout, "undo", why="Wrong dice", confirm=True)
    dice.load(1, 1)
    night.ride(bout)
    after = cries(night)
    assert [cry["id"] for cry in after[: len(before)]] == [cry["id"] for cry in before]
    assert kinds(cry for cry in after if cry["undone"]) == ["play", "result", "honours"]
    assert after[3]["lines"] == before[3]["lines"]
    assert kinds(waiting(night)) == ["notice", "play"]
    assert all(part in words(waiting(night)[:1]) for part in ("Knight 1", "Knight 2", "Wrong dice"))


def test_a_mark_comes_off_with_all_that_it_covered(host):
    night = host.tourney(2, start=True)
    night.ride_out(night.call())
    result = next(cry["id"] for cry in cries(night) if cry["kind"] == "result")
    night.do("said", cries=[result], said=True)
    assert [cry["id"] for cry in cries(night) if cry["said"]] == [result]
    with refused(404, "no such cry"):
        night.do("said", cries=[result, "0"], said=False)
    assert result not in [cry["id"] for cry in waiting(night)]
    night.do("said", cries=[result], said=False)
    night.do("chat", telling="full")
    assert waiting(night) == cries(night)


def test_a_long_cry_goes_on_from_where_it_was_left_in_another_chat(host):
    night = host.tourney(2, start=True, telling="full", chat="other", chat_limit=60)
    night.ride(night.call())
    cry = next(cry for cry in cries(night) if cry["kind"] == "play")
    night.do("said-part", cry=cry["id"], upto=cry["upto"][1], length=cry["upto"][-1])
    night.do("chat", chat="ffxiv")
    now = next(each for each in waiting(night) if each["id"] == cry["id"])
    assert " ".join(now["lines"][now["lines_said"] :]) == " ".join(cry["lines"][2:])


def test_skipping_leaves_results_corrections_and_the_live_bout(host, dice):
    night = host.tourney(8, start=True, telling="full")
    for bout in night.bouts("ready")[:2]:
        fell(night, dice, bout)
    upon(night, 3, "withdraw", why="Called away")
    dice.load(1, 1)
    night.ride(night.call())
    night.do("skip")
    assert kinds(waiting(night)) == ["result", "result", "notice", "result", "call", "play"]


def test_each_correction_has_a_line_with_names_and_reason(host):
    night = host.tourney(8, start=True)
    first, second = night.bouts("ready")[:2]
    names = {knight["id"]: knight["name"] for knight in night.facts()["jousters"]}
    corrections = [
        (first, "result", {"winner": first["a"]}),
        (first, "reverse", {"confirm": True}),
        (first, "undo", {"confirm": True}),
        (first, "forfeit", {"loser": first["a"]}),
        (second, "forfeit", {"loser": "both"}),
    ]
    for bout, verb, fields in corrections:
        say_all(night)
        night.on(bout, verb, why=f"Because of {verb}", **fields)
        told = words(waiting(night)[:1])
        assert all(part in told for part in (names[bout["a"]], names[bout["b"]], f"Because of {verb}")), told
    for verb in ("disqualify", "reinstate"):
        say_all(night)
        upon(night, 2, verb, why="The marshal's whim", confirm=True)
        assert all(part in words(waiting(night)[:1]) for part in ("Knight 2", "The marshal's whim"))


def test_each_knight_of_the_parade_keeps_one_cry(host):
    night = host.tourney(3)
    for knight in (*night.ids, night.ids[0], ""):
        night.do("parade", jouster=knight)
    assert kinds(cries(night)) == ["welcome", "parade", "parade", "parade"]


@pytest.mark.parametrize("telling", TELLINGS)
def test_no_cry_runs_ahead_of_the_crowd(host, dice, telling):
    night = host.tourney(2, start=True, pace="herald", telling=telling)
    bout = night.call()
    before = cries(night)
    night.ride(bout)
    assert cries(night) == before
    night.on(bout, "advance")
    assert [cry["dice"] for cry in cries(night)[len(before) :]] == ([""] if telling == "full" else [])


@pytest.mark.parametrize("format", Format)
def test_every_format_is_cried_from_the_welcome_to_the_honours_and_an_archive_keeps_the_marks(host, format):
    night = host.tourney(format=format)
    for number in range(8):
        night.enter(f"Knight {number}", house="York" if number % 2 else "Lancaster")
    night.do("start", seeding="entry")
    say_all(night)
    night.rule_out()
    told = cries(night)
    assert kinds(told).count("result") == sum(bool(bout["a"] and bout["b"]) for bout in night.bouts("done"))
    assert kinds(told)[:2] + kinds(told)[-1:] == ["welcome", "draw", "honours"]
    archive = host.get(f"/tourneys/{night.code}/archive")
    night.code = host.send("POST", "/archives", json.dumps(archive).encode())["code"]
    assert [(cry["lines"], cry["said"]) for cry in cries(night)] == [(cry["lines"], cry["said"]) for cry in told]

    archive["cries"][-2] |= {"kind": "play", "stage": 7, "end": 1}
    with refused(422, "tells of something that is not in the archive"):
        host.send("POST", "/archives", json.dumps(archive).encode())


def test_the_desk_holds_a_bounded_part_of_a_long_night(host):
    night = host.tourney(16, start=True, format="round_robin")
    night.rule_out()
    assert len(waiting(night)) > 120
    assert len(herald_lines.script(load(night.code)).children) == herald_lines.WAITING_SHOWN


@pytest.mark.parametrize("format", ["knockout", "double_elimination"])
def test_the_draw_of_a_bracket_says_who_has_a_bye(host, format):
    night = host.tourney(NAMES[:3], start=True, format=format)
    assert cries(night)[-1]["lines"][-1].endswith("first round: Aldric.")


def test_a_round_of_a_double_elimination_is_cried_by_the_name_that_its_calls_have(host):
    night = host.tourney(8, start=True, format="double_elimination")
    night.rule_out()
    openings = [cry["lines"][0] for cry in cries(night) if cry["kind"] == "round"]
    assert openings
    assert all(line.startswith(("Winners' ", "Losers' ")) for line in openings)


@pytest.mark.parametrize("settings", [{"best_of": 3}, {"third_place": True}])
def test_a_final_needs_no_cry_of_its_round(host, settings):
    night = host.tourney(4, start=True, **settings)
    night.rule_out()
    assert "round" not in kinds(cries(night))


def test_a_rulings_reason_comes_before_what_the_win_means(host):
    night = host.tourney(4, start=True)
    bout = night.bouts("ready")[0]
    night.on(bout, "forfeit", loser=bout["a"], why="gone to dinner")
    (line,) = cries(night)[-1]["lines"]
    ruling, sequel = line.split(" The reason: gone to dinner. ")
    assert "Final" in sequel
    assert ruling not in sequel


@pytest.mark.parametrize("why", ["He said “I yield.”", "降参。"])
def test_a_reason_that_has_its_own_stop_is_given_no_other(host, why):
    night = host.tourney(4, start=True)
    bout = night.bouts("ready")[0]
    night.on(bout, "forfeit", loser=bout["a"], why=why)
    assert f"The reason: {why} " in " ".join(cries(night)[-1]["lines"])


def test_a_herald_who_is_behind_is_offered_the_correction_and_not_what_it_undid(host):
    night = host.tourney(4, start=True)
    say_all(night)
    bout = night.bouts("ready")[0]
    night.on(bout, "result", winner=bout["a"])
    night.on(bout, "reverse", confirm=True)
    now = load(night.code)
    cuts = [row.view.cut for row in herald_lines.script(now).children]
    assert [(cut.kind, cut.undone) for cut in cuts if not cut.said] == [("notice", False), ("result", False)]
    assert herald_lines.lectern(now).view.waiting == 2
