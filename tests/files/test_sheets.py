import io
import json
import random
from pathlib import Path

import pytest
from django.core.management import call_command

from tilts.files.score_sheets import SHEETS_SIZE, Sheet, read_setup, read_sheet, read_sheets, verdict
from tilts.refusals import Invalid, Refusal, TooLarge
from tilts.rules import games
from tilts.rules.games import Game
from tilts.rules.knights import Virtue
from tilts.rules.sides import SIDES
from tilts.rules.tilt import KEEP, SPEND

FOLDER = Path(__file__).parent.parent / "cases"
CASES = [json.loads(line) for file in sorted(FOLDER.glob("*.jsonl")) for line in file.read_bytes().splitlines()]
KNIGHT = {"body": 4, "handling": 4}
TILT = {"game": "tilt", "a": KNIGHT, "b": KNIGHT, "passes": []}
JOUST = {"game": "joust", "lines": [["judge", "JOUST"], ["a", "Jürgen"]]}


def judged(data):
    return [str(each) if isinstance(each, Refusal) else verdict(each.state) for each in read_sheets(data)]


def with_a(**keys):
    return {**TILT, "a": {**KNIGHT, **keys}}


def with_dice(*dice, **keys):
    return {**with_a(**keys), "passes": [{"ploys": ["shield", "dodge"], "dice": list(dice)}]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_worked_case(case):
    [sheet] = read_sheets(json.dumps(case).encode())
    assert ("error" if isinstance(sheet, Refusal) else verdict(sheet.state)) == case["expect"]


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ([], "must be a JSON object"),
        ({}, "The game is missing"),
        ({"game": "chess"}, f"{', '.join(Game)}, not the text 'chess'"),
        ({"game": "joust"}, "'lines' is missing"),
        ({**TILT, "b": None}, "Knight b is missing"),
        ({**TILT, "rules": {"points": 3}}, "'points' is not a rule"),
        ({**TILT, "rules": {"passes": 10}}, "1 to 9, not 10"),
        ({**TILT, "rules": {"naturals": 1}}, "true or false, not 1"),
        ({**TILT, "rules": {"lance_breaks_on": "miss"}}, "hit, wound"),
        ({**TILT, "passes": [{"ploys": ["helm"]}]}, "Pass 1: 'ploys' must be a list of two"),
        ({**TILT, "passes": [{"ploys": ["helm", "kick"]}]}, "'kick'"),
        ({**JOUST, "rules": {"passes": 3}}, "'passes' is not a rule"),
        ({**JOUST, "rules": {"points": 0}}, "1 to 99"),
        ({**JOUST, "lines": [["c", "SWEEP"]]}, "speaker in entry 1"),
        ({**JOUST, "lines": [["a", 4]]}, "must be text"),
        (with_a(body=True), "Knight a: 'body' .* not true"),
        (with_a(body="4"), "not the text '4'"),
        (with_a(handling=21), "'handling' .* 1 to 20"),
        (with_a(armour_save=1), "2 to 6"),
        (with_a(armor_save=3), "'armor_save' is not a key"),
        (with_a(wounds=5), "'wounds' .* 1 to 4"),
        (with_a(wounds=0), "'wounds' .* 1 to 4"),
        (with_a(rerolls=1), "Without a token"),
        (with_a(token=True, rerolls=2), "'rerolls' .* 0 to 1"),
        (with_a(token="yes"), "true or false"),
        (with_a(virtue="thrift"), "'thrift'"),
        (with_a(name="Sir\x1bKay"), "control"),
        (with_dice(7), "1 to 6, not 7"),
        (with_dice(True), "not true"),
        (with_dice("keep"), "'keep'"),
        (with_dice(6), "Knight a's wound die is missing"),
        (with_dice(1, 1), "place 2 on are left over"),
        (with_dice(6, "token", 6, token=True), "token at place 2"),
        (with_dice(1, "token", token=True), "hit die is missing"),
        (with_dice(*[1] * 501), "500 dice at most"),
    ],
)
def test_an_illegal_sheet_names_its_cause(raw, cause):
    with pytest.raises(Refusal, match=cause):
        read_sheet(raw)


def test_letter_case_and_other_keys_are_forgiven():
    raw = {"game": "Tilt", "when": 7, "a": {**KNIGHT, "virtue": "ARDOUR"}, "b": {**KNIGHT, "virtue": None}}
    sheet = read_sheet({**raw, "passes": [{"ploys": ["Dodge", "DODGE"], "dice": []}]})
    assert sheet.moves == [("dodge", "dodge")]
    assert read_setup(raw) == {"game": "tilt", "rules": {}, "a": {**KNIGHT, "virtue": "ardour"}, "b": raw["b"]}
    assert read_sheet({"game": "joust", "lines": [["Judge", "JOUST"]]}).moves == [("judge", "JOUST")]


@pytest.mark.parametrize("seed", range(30))
def test_the_sheet_of_any_tilt_reads_back_as_its_moves(seed):
    chance = random.Random(seed)
    knight = {**KNIGHT, "token": True, "virtue": chance.choice(list(Virtue)).value}
    setup = {"game": "tilt", "rules": {"passes": chance.randint(1, 9)}, "a": knight, "b": knight}
    tilt, moves = games.begin(setup), []
    while tilt.winner is None:
        if tilt.mid_pass:
            moves.append(chance.choice([SPEND, KEEP, KEEP]) if tilt.offer else chance.randint(1, 6))
        else:
            moves.append(tuple(chance.choice(tilt.ploys_open(side)) for side in SIDES))
        tilt = tilt.play(moves[-1])
    assert list(read_sheets(json.dumps(games.sheet(setup, moves)).encode())) == [Sheet(setup, moves, tilt)]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{", "not JSON"),
        ("[1, 2]", "JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ("9" * 100_000, "too many digits"),
        ('{"game": "tilt", "game": "joust"}', "given twice"),
        (json.dumps(with_a(body=10**400)), "so large a number"),
        (json.dumps(with_a(body=float("nan"))), "NaN"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_line_stops_no_other(bad, cause):
    first, good, last = judged(f"{bad}\n{json.dumps(JOUST)}\n\n{bad}".encode())
    assert (first[:7], good["score"], last[:7]) == ("Line 1:", [0, 1], "Line 4:")
    assert cause in first


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        f"\r\n{json.dumps(TILT)}\r\n\r\n{json.dumps(JOUST, ensure_ascii=False)}\r\n",
        json.dumps([TILT, JOUST], indent=2),
        f"{json.dumps(TILT, indent=2)}\n{json.dumps(JOUST, indent=2)}\n",
    ],
    ids=["lines", "array", "indented"],
)
def test_every_layout_and_encoding_reads_alike(text, encoding):
    assert list(read_sheets(text.encode(encoding))) == [read_sheet(TILT), read_sheet(JOUST)]


def test_a_fault_in_an_indented_sheet_is_one_error():
    [error] = judged(b'{\n  "game": "joust"\n  "lines": []\n}\n')
    assert error.startswith("Line 3: This is not JSON")


def test_empty_and_oversized_files_are_refused():
    with pytest.raises(Invalid, match="no score sheets"):
        read_sheets(b"\n")
    with pytest.raises(TooLarge, match="64 MB"):
        read_sheets(bytes(SHEETS_SIZE + 1))


def test_mangled_sheets_give_a_verdict_or_a_refusal():
    chance = random.Random(1)
    junk = [None, True, -1, 0, 3, 2.5, 10**30, "", "token", "\ud800", [], [[]], {}, {"body": []}, ["a", "b"]]

    def mangled(value):
        if chance.random() < 0.04:
            return chance.choice(junk)
        if isinstance(value, dict):
            return {key: mangled(each) for key, each in value.items()}
        return [mangled(each) for each in value] if isinstance(value, list) else value

    outcomes = judged("\n".join(json.dumps(mangled(case)) for case in CASES * 30).encode())
    assert len(outcomes) == len(CASES) * 30
    assert {type(outcome) for outcome in outcomes} == {str, dict}


def test_the_command_judges_every_line_before_it_fails(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"nonsense\n{json.dumps(JOUST)}".encode())))
    with pytest.raises(Invalid, match="Line 1"):
        call_command("adjudicate", "-", "--json")
    bad, good = map(json.loads, capsys.readouterr().out.splitlines())
    assert list(bad) == ["error"]
    assert good == {"winner": None, "score": [0, 1], "points": [["b", "typo"]]}


def test_the_command_tells_each_game_in_words(tmp_path, capsys):
    file = tmp_path / "sheets.jsonl"
    file.write_text(f"{json.dumps(with_dice(6, 1, name='Sir Kay'))}\n{json.dumps(JOUST)}")
    call_command("adjudicate", file)
    tilt, joust = capsys.readouterr().out.split("\n\n")
    assert "Sir Kay" in tilt.splitlines()[1]
    assert "Point to Knight B: a word mistyped. 0–1." in joust


def test_the_command_names_a_file_that_it_cannot_read(tmp_path):
    with pytest.raises(Invalid, match=r"Cannot read .*absent"):
        call_command("adjudicate", tmp_path / "absent")
