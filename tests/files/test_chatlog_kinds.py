"""Logs as games, add-ons and Discord really write them, and logs that can be read two ways."""

import json
import random
from pathlib import Path

import pytest

from tilts.files.chatlog import hear, read_log
from tilts.refusals import Invalid
from tilts.rules import swordplay
from tilts.rules.games import Game

CASES = Path(__file__).parent.parent / "cases"
CLASH = [("Enid", "JOUST"), ("Kay", "ADVANCE"), ("Bors", "RETREAT"), ("Kay", "LUNGE"), ("Bors", "SWEEP")]
TO_KAY = [["a", "clash"]]
CHARGE, UNSEAT, _ = swordplay.OPENING

# A form of line, and what else Kay may do in such a log without its being a move.
KINDS = {
    "1/2 21:30:10.000  {}-ArgentDawn says: {}": [
        "1/2 21:30:10.000  Kay-ArgentDawn salutes the judges.",
        "1/2 21:30:10.000  Kay-ArgentDawn raises a banner: red and gold.",
        "1/2 21:30:10.000  Kay-ArgentDawn whispers: SWEEP",
        "1/2 21:30:10.000  To Kay-ArgentDawn: SWEEP",
        "1/2 21:30:10.000  |Hchannel:GUILD|h[Guild]|h Kay-ArgentDawn: SWEEP",
        "1/2 21:30:10.000  [Party] Kay-ArgentDawn: lag",
    ],
    "1/2 21:30:10.000  [Guild] {}-Azjol-Nerub: {}": ["1/2 21:30:10.000  Kay-Azjol-Nerub says: hello"],
    "20:14 [{}] says: [Common] {}": ["20:14 [Kay] whispers: hi", "20:14 To [Kay]: hi", "20:14 Kay - at last - bows."],
    "[20:14] <Away>[{}-Moon] yells: {}": ["[20:14] [2. Trade] [Kay-Moon]: wts lance"],
    "[20:14] {}-Moon: {}": ["[20:14] Kay-Moon bows."],
    "|cffc69b6d|Hplayer:x:1|h[{}]|h|r says: {}": [],
    "[02.01.27][20:14:00] [P] [70:{}:2]: {}": ["[20:14:00] [W From] [70:Kay]: hi", "[20:14:00] [G] [70:Kay]: hi"],
    "20:14:00 | [{}]: {}": [],
    "1/2 21:30:10.000  {}-DieAldor sagt: {}": ["Kay-DieAldor flüstert: hi", "[Gilde] Kay-DieAldor: hi"],
    "[Gruppe] [{}]: {}": ["An [Kay]: hi", "[Kay] schreit: hi"],
    "[{}] dit\xa0: {}": ["[Kay] chuchote\xa0: hi", "[Guilde] [Kay]\xa0: hi", "À [Kay]\xa0: hi"],
    "[Groupe] {}-KirinTor : {}": ["Kay-KirinTor crie : hi"],
    "2027-01-02T20:14:00.000-05:00 0,{}^Mx,{}": [
        f"2027-01-02T20:14:00.000-05:00 {n},Kay,hi" for n in (2, 4, 6, 12, 31)
    ],
    "[20:14]{}: {}": ["[20:14]Kay bows.", "[20:14]Kay >> hi", "[20:14]>> Kay: hi", "[20:14][FC]<Kay> hi"],
    "[20:14](\ue090{}\ue05dGilgamesh) {}": ["[20:14]((Kay\ue05dGilgamesh)) hi"],
    "[8:14 p.m.][CWLS1]<{}Gilgamesh> {}": ["[8:14 p.m.][2]<KayGilgamesh> hi"],
    "[20:14][1]<★{}> {}": ["[20:14]Kay: hi"],
    "[18:48] <{}> {}": ["[18:48] * Kay bows", "[18:48] -!- Kay has joined", "[18:48] -Kay- a notice"],
    "{} [KNGT],  — 9:30 PM\n{}": [" [KNGT], ", "👍\n2", ":clap:\n1", "January 2, 2027", "Enid\nJOUST", "@Enid JOUST"],
    "{}Role icon, Knight — Yesterday at 21:30\n{}": [":thumbsup:\nClick to react\nAdd Reaction\nReply\nForward\nMore"],
    "{} [KNGT], Role icon, Knight\nOP\n — 02/01/2027 21:30\n{}": [],
    "{} [KNGT], KNGT — 8:52 AMThursday, March 12, 2026 8:52 AM\n{}": [],
    "{}\n—\n9:52 AM\n{}": [],
    "{} — heute um 21:30 Uhr\n{}": [],
    "{}Icône de rôle, Chevalier — Aujourd’hui à 21:30\n{}": [],
    "[9:30 PM]{} [KNGT], : {}": [],
}


def plain(*lines):
    return "\n".join(f"{who}: {text}" for who, text in lines)


def judged(log, game=Game.JOUST, **options):
    return read_log(log, game=game, **{"a": "Kay", "b": "Bors", **options})


def points(log, game=Game.JOUST, **options):
    return judged(log, game, **options).verdict()["points"]


@pytest.mark.parametrize("file", sorted((CASES / "chats").iterdir()), ids=lambda file: file.name)
def test_each_worked_log_gives_kay_the_point(file):
    assert points(file.read_bytes()) == TO_KAY


@pytest.mark.parametrize("form", KINDS)
def test_only_what_is_spoken_on_the_bouts_channel_counts(form):
    lines = [form.format(*line) for line in CLASH]
    for aside in ["", *KINDS[form]]:
        assert points("\n".join([*lines[:2], aside, *lines[2:]])) == TO_KAY, aside
    assert points("\n".join([*lines[:3], form.format("Kay", "lunge!")])) == [["b", "typo"]]


@pytest.mark.parametrize("title", ["Spring Tourney — 20/03/2027", "Final — Today at 9:30 PM", "Kay — 2 January 2027"])
def test_a_dated_title_does_not_make_a_discord_log(title):
    assert points(f"{title}\n{plain(*CLASH)}") == TO_KAY


@pytest.mark.parametrize("kay", ["Kay", "[KNGT] Kay"])
def test_a_guilds_tag_is_not_a_channel(kay):
    assert points(plain(*CLASH).replace("Kay", "[KNGT] Kay"), a=kay) == TO_KAY


def test_leaders_and_raid_warnings_are_heard_by_the_party():
    labels = {"Enid": "Raid Warning", "Kay": "Party Leader", "Bors": "Party"}
    assert points("\n".join(f"[{labels[who]}] {who}: {text}" for who, text in CLASH)) == TO_KAY


def test_a_fight_on_two_channels_needs_one_named_and_the_rest_is_told():
    party = "[Party] Enid: JOUST\n[Party] Bors: ADVANCE\n[Party] Kay: SWEEP"
    log = f"{party}\n{plain(*CLASH)}"
    with pytest.raises(Invalid, match="both 'Party' and 'Say'"):
        judged(log)
    assert (points(log, channel="say"), points(log, channel="Gruppe")) == (TO_KAY, [["b", "stance"]])
    assert judged(log, channel="say").notes == ("Left out: 3 of their lines in 'Party', the first at line 1.",)


def test_another_games_moves_do_not_make_a_second_channel():
    party = "\n".join(f"[Party] {who}: {text}" for who, text in CLASH)
    practice = "[Guild] Enid: JOUST\n[Guild] Kay: Charges Opponent\n[Guild] Bors: Charges Opponent"
    assert points(f"{party}\n{practice}") == TO_KAY


@pytest.mark.parametrize(("text", "cause"), [("LUNGE (edited)", "was edited"), ("LUNGE\n👍", "may be a reaction")])
def test_what_discord_leaves_in_doubt_is_not_judged(text, cause):
    log = "\n".join(f"{who} — 9:30 PM\n{said}" for who, said in CLASH)
    with pytest.raises(Invalid, match=cause):
        judged(log.replace("LUNGE", text))
    assert points(f"{log}\n{text}") == TO_KAY


@pytest.mark.parametrize("early", [[], [("Kay", "READY")], [("Kay", "not yet"), ("Bors", "hush")]])
def test_a_bystander_who_says_joust_first_is_not_the_judge(early):
    log = judged(plain(("Tor", "JOUST"), *early, *CLASH, *CLASH))
    assert (log.judge, log.verdict()["points"]) == ("Enid", TO_KAY * 2)


def test_two_who_are_both_heeded_need_the_judge_named():
    log = plain(*CLASH, ("Tor", "JOUST"), ("Bors", "ADVANCE"), ("Kay", "oops"))
    with pytest.raises(Invalid, match="Name the judge"):
        judged(log)
    assert points(log, judge="Enid") == TO_KAY


def test_other_knights_exchanges_are_not_this_bouts():
    others = [("Enid", "JOUST"), ("Tor", "ADVANCE"), ("Kay", "go on, Tor!"), ("Lot", "RETREAT"), ("Tor", "SWEEP")]
    assert points(plain(*others, *CLASH)) == TO_KAY
    with pytest.raises(Invalid, match="'Kay' seems to fight 'Tor'"):
        judged(plain(*CLASH).replace("Bors", "Tor") + "\n" + plain(*CLASH))


ROUNDS = [
    *[("Enid", "READY?"), ("Kay", "READY"), ("Bors", "READY"), ("Bors", "good luck"), ("Kay", "draws sword")],
    *[("Bors", CHARGE), ("Kay", CHARGE), ("Bors", UNSEAT), ("Kay", "what?")],
    *[("Kay", "well struck"), ("Enid", "READY?"), ("Kay", "READY"), ("Bors", "READY")],
    *[("Kay", CHARGE), ("Bors", CHARGE), ("Enid", "TIME")],
]


def test_swordplay_is_led_by_whoever_charges_first_and_talk_between_rounds_is_no_move():
    assert points(plain(*ROUNDS), Game.SWORDPLAY) == [["b", "wrong"], ["b", "time"]]
    assert points(plain(*ROUNDS), Game.SWORDPLAY, a="Bors", b="Kay") == [["a", "wrong"], ["a", "time"]]


def test_a_bystanders_time_is_no_call_if_they_fight_on():
    lines = [("Kay", CHARGE), ("Bors", CHARGE), ("Tor", "TIME"), ("Kay", UNSEAT), ("Bors", "no")]
    assert points(plain(*lines), Game.SWORDPLAY) == [["a", "wrong"]]


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        (ROUNDS, {"judge": "Enyd"}, "'Enyd' never speaks"),
        ([*ROUNDS[7:9], ("Kay", UNSEAT)], {}, "middle of a round"),
        (ROUNDS[:10], {}, "may be talk or a wrong line"),
        (ROUNDS[:9] + ROUNDS[5:9], {}, "'Bors' leads a round that 'Kay' should lead"),
    ],
)
def test_swordplay_that_can_be_read_two_ways_says_so(lines, options, cause):
    with pytest.raises(Invalid, match=cause):
        judged(plain(*lines), Game.SWORDPLAY, **options)


@pytest.mark.parametrize("game", [Game.JOUST, Game.SWORDPLAY])
def test_every_worked_sheet_scores_the_same_as_a_log_in_any_form(game):
    chance, names = random.Random(1), {"a": "Kay", "b": "Bors", "judge": "Enid"}
    for sheet in map(json.loads, (CASES / f"{game}.jsonl").read_text().splitlines()):
        lines = [("a", "hail"), ("b", "hail"), ("judge", "hail"), *sheet["lines"]]
        for form in chance.sample(sorted(KINDS), 5):
            log = "\n".join(form.format(names[who], text) for who, text in lines)
            assert judged(log, game, **sheet.get("rules", {})).verdict() == sheet["expect"], log


def test_a_call_that_does_not_count_is_told():
    (note,) = judged(plain(*CLASH, ("Enid", "Joust!"), *CLASH[1:])).notes
    assert note.startswith("Line 6, 'Joust!', starts no exchange")


def test_who_was_heard():
    assert hear(plain(*CLASH, ("kay", "ha"))).voices == [("Enid", 1, 0, 1), ("Kay", 3, 2, 0), ("Bors", 2, 2, 0)]
