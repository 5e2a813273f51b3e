import json
import random

import pytest
from django.core.management import call_command

from tilts.files.chatlog import LOG_SIZE, read_log
from tilts.refusals import Invalid, Refusal, TooLarge
from tilts.rules.games import Game
from tilts.rules.sides import Side

BOUT = [
    ("judge", "READY?"),
    ("a", "READY"),
    ("other", "good luck"),
    ("judge", "JOUST"),
    ("a", "ADVANCE"),
    ("other", "SWEEP"),
    ("other", "JOUST"),
    ("b", "RETREAT"),
    ("a", "SWEEP"),
    ("b", "LUNGE"),
]
LINES = [line for line in BOUT if line[0] != "other"]
FORMS = [
    "{}- {}",
    "{}-{}",
    "{} - {}",
    "{}: {}",
    "{}:{}",
    "[18:48] {}: {}",
    "[18:48] <@{}> {}",
    "18:48:03 < {}> {}",
    "<+{}> {}",
    "2027-03-20 18:48:03\t@{}\t{}",
    "1/2 21:30:45.123  {} says: {}",
    "1/2 21:30:45.123  [Party] {}: {}",
    "{} — Today at 9:30 PM\n{}",
    "{} — 20/03/2027 21:30\n{}",
    "{} — 3/20/27, 9:30\u202fPM\n{}",
    "{} — 9:30 PM\n[9:31 PM]\n{}",
    "{} - Yesterday at 21:30\n{}",
    "{}\n — 20.03.2027 21:30\n{}",
]
CASTS = [
    {"a": "Kay", "b": "Bors", "judge": "Judge", "other": "Kayla"},
    {"a": "Sir Kay", "b": "Sir Kay the Younger", "judge": "Lady Enid", "other": "Sir Kay Fan"},
    {"a": "Jean", "b": "Jean-Luc", "judge": "Mary-Ann", "other": "Jean-Paul"},
    {"a": "Добрыня", "b": "武田", "judge": "Jürgen", "other": "D'Arcy"},
]


def written(form, cast=CASTS[0]):
    return "\n".join(form.format(cast[who], text) for who, text in BOUT)


def joust(log, **options):
    return read_log(log, **{"game": Game.JOUST, "a": "Kay", "b": "Bors", **options})


@pytest.mark.parametrize("cast", CASTS, ids=lambda cast: cast["a"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_lines(form, cast):
    log = joust(written(form, cast).encode(), a=cast["a"].upper(), b=cast["b"])
    assert (log.lines, log.names, log.judge) == (LINES, (cast["a"], cast["b"]), cast["judge"])
    assert log.tally.points == ((Side.A, "clash"),)


@pytest.mark.parametrize("a", ["kay", "Kay-Azjol-Nerub"])
@pytest.mark.parametrize(
    "form",
    [
        "1/2 21:30:45.123  {}-Azjol-Nerub says: {}",
        "1/2/2027 21:30:45.123-5  {}-Azjol-Nerub yells: {}",
        "1/2 21:30:45.123  [2. Trade - City] {}-Azjol-Nerub: {}",
        "1/2 21:30:45.123  |Hchannel:PARTY|h[Party Leader]|h {}-Azjol-Nerub: {}",
    ],
)
def test_a_realm_may_be_given_or_left_off(form, a):
    assert joust(written(form), a=a).lines == LINES


def test_namesakes_of_two_realms_must_be_told_apart():
    log = written("{}-Argent says: {}") + "\nKay-Moon says: hello"
    with pytest.raises(Invalid, match="'Kay-Argent' or 'Kay-Moon'"):
        joust(log)
    assert joust(log, a="Kay-Argent").lines == LINES


@pytest.mark.parametrize("judge", ["Judge", "Lady Enid", "Mary-Ann", "Kay-Ann"])
def test_the_judge_needs_no_colon(judge):
    log = joust(f"{judge} JOUST\nKay has joined\n* Kay bows\nKay- ADVANCE\nBors-retreat")
    assert (log.judge, log.tally.points) == (judge, ((Side.A, "typo"),))


@pytest.mark.parametrize("text", ["SWE-EP", "SWEEP: ha", "SWEEP-"])
@pytest.mark.parametrize("form", ["{}-{}", "{}- {}", "{}: {}", "<{}> {}"])
def test_a_slip_with_a_separator_in_it_is_still_the_jousters(form, text):
    assert joust(f"Judge JOUST\nBors: RETREAT\n{form.format('Kay', text)}").lines[-1] == ("a", text)


def test_a_discord_message_belongs_to_its_heading():
    log = "Judge — 9:30 PM\nJOUST\nKay — 9:30 PM\nADVANCE\nSWEEP\nEnid — 9:30 PM\nBors: oops\nBors — 9:31 PM\nRETREAT"
    assert joust(log).lines == [("judge", "JOUST"), ("a", "ADVANCE"), ("a", "SWEEP"), ("b", "RETREAT")]


def test_a_mention_of_a_time_does_not_make_a_discord_log():
    assert joust("Enid: next bout — 9:30\nEnid- or later — 9:45\n" + written("{}: {}")).lines == LINES


def test_remarks_say_what_each_line_did():
    remarks = joust(written("{}: {}")).remarks
    assert [(remark.line, remark.effect) for remark in remarks] == [
        *((line, "ignored") for line in (1, 2)),
        *((line, "counted") for line in (4, 5, 8, 9)),
        (10, "point"),
    ]
    assert remarks[-1] == (10, "b", "LUNGE", "point", (Side.A, "clash"), "attacked into an open attack", (1, 0))


def test_swordplay_needs_a_judge_only_to_call_time():
    log = "Kay: Charges Opponent\nBors-charges opponent\nEnid: time"
    assert len(joust(log, game=Game.SWORDPLAY).moves()) == 2
    assert joust(log, game=Game.SWORDPLAY, judge="enid").tally.points == ((Side.B, "time"),)


def test_whoever_first_calls_time_judges_swordplay_unless_someone_says_joust():
    log = "Kay: Charges Opponent\nBors-charges opponent\nEnid TIME\nTor: TIME"
    assert joust(log, game=Game.SWORDPLAY).tally.points == ((Side.B, "time"),)
    assert joust(log, game=Game.SWORDPLAY).judge == "Enid"
    assert joust(log + "\nTor: JOUST", game=Game.SWORDPLAY).judge == "Tor"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"b": "Tor"}, "'Tor' never speaks in this log. Those who do: 'Judge', 'Kay', 'Kayla', 'Bors'."),
        ({"judge": "Enid"}, "'Enid' never speaks"),
        ({"b": "Kayla", "judge": "Bors"}, "'Bors' never says JOUST"),
        ({"a": "Judge", "b": "Kayla"}, "No judge says JOUST"),
        ({"b": "KAY"}, "different people"),
        ({"a": " "}, "needs a name"),
        ({"points": 0}, "1 to 99"),
        ({"game": Game.TILT}, "only as the typed joust"),
    ],
)
def test_a_log_that_cannot_be_judged_says_why(options, cause):
    with pytest.raises(Invalid, match=cause):
        joust(written("{}: {}"), **options)


def test_an_oversized_log_is_refused():
    with pytest.raises(TooLarge, match="5 MB"):
        joust(bytes(LOG_SIZE + 1))


def test_mangled_logs_give_a_score_or_a_refusal():
    chance, judged = random.Random(1), 0
    for _ in range(300):
        data = bytearray(written(chance.choice(FORMS)).encode())
        for _ in range(chance.randint(1, 30)):
            data[chance.randrange(len(data))] = chance.choice(b"-:<>[]\t\n\r @|1\0\xff\x81")
        try:
            log = joust(bytes(data), game=chance.choice([Game.JOUST, Game.SWORDPLAY]))
        except Refusal:
            continue
        judged += 1
        assert tuple(remark.point for remark in log.remarks if remark.point) == log.tally.points
    assert judged


def test_the_command_gives_a_verdict_or_the_story(tmp_path, capsys):
    file = tmp_path / "chat.log"
    file.write_text(written("{}: {}") + "\nKay: \x1b[2J", encoding="utf-16")
    arguments = ["adjudicate", file, "--game", "joust", "--a", "kay", "--b", "bors", "--points", "1"]
    call_command(*arguments, "--json")
    assert json.loads(capsys.readouterr().out) == {"winner": "a", "score": [1, 0], "points": [["a", "clash"]]}
    call_command(*arguments)
    assert capsys.readouterr().out.splitlines()[-4:] == [
        "   10  Bors: LUNGE",
        "       Point to Kay: attacked into an open attack. 1–0.",
        r"   11  Kay: \x1b[2J  (ignored)",
        "Kay wins, 1–0.",
    ]


def test_the_command_needs_the_game_and_both_names():
    with pytest.raises(Invalid, match="--game"):
        call_command("adjudicate", "chat.log", "--a", "Kay")
