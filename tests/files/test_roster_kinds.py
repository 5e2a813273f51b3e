"""The kinds of sign-ups that people bring, and the host's mends."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command

from tilts.files.roster import read_roster
from tilts.refusals import Invalid

CASES = sorted((Path(__file__).parent / "rosters").iterdir())
BOTH = [("Sir Kay", 4, 3), ("Dame Enid", 5, 4)]
TABLE = "Name | Body | Handling | Save\nSir Kay | 4 | 3 | 4+\n"


def knights(data, **options):
    roster = read_roster(data, **options)
    roster.require_sound("", " ")
    return [(row.name, row.body, row.handling) for row in roster.rows]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
@pytest.mark.parametrize("game", ["tilt", "joust", "swordplay"])
def test_the_command_reads_each_worked_case(case, game, capsys):
    has_stats = case.stem != "names-only"
    if game == "tilt" and not has_stats:
        with pytest.raises(Invalid, match="Body, Handling"):
            call_command("roster", case)
        return
    call_command("roster", case, "--json", "--game", game)
    read = [(each["name"], each["body"], each["handling"]) for each in json.loads(capsys.readouterr().out)]
    assert read == (BOTH if has_stats else [(name, None, None) for name, *_ in BOTH])


@pytest.mark.parametrize(
    "text",
    [
        "[TABLE=x][TR][TD]Name[/TD][TD]Body[/TD][TD]Handling[/TD][/TR][TR][TD][COLOR=red]Sir Kay[/COLOR][/TD][TD]4[/TD]"
        "[TD][B]3[/B][/TD][/TR]\n[TR]\n[TD][url=http://x]Dame Enid[/url][/TD]\n[TD]5[/TD]\n[TD]4[/TD]\n[/TR][/TABLE]",
        "<table>\n<tr><td>Sir Kay</td><td>4</td><td>3</td></tr>\n<tr><td>Dame Enid</td><td>5</td><td>4</td></tr>",
        "Name | Body | Handling\n**Sir Kay** | *4* | `3`\n[_Dame Enid_](https://x.example) | 5 | __4__",
        "Your name,Name of your knight,Horse's name,1. Body (1-20),What's their Handling?\n"
        "Al,Sir Kay,Dobbin,4,3\nBo,Dame Enid,Star,5,4",
        'Name (Discord),"Who will you ride as, which character?","Body score,\nplease",Handling\n'
        "al,Sir Kay,4,3\nbo,Dame Enid,5,4",
        "Player Name;Name;Body;Handling\nAl;Sir Kay;4;3\nBo;Dame Enid;5;4",
        "First name,Last name,Character name,Body,Handling\nAl,A,Sir Kay,4,3\nBo,B,Dame Enid,5,4",
        "Surname,First name,Body,Handling\nKay,Sir,4,3\nEnid,Dame,5,4",
        "Character first name,Character last name,Body,Handling\nSir,Kay,4,3\nDame,Enid,5,4",
        "Sir Kay,4,3\nDame Enid,5,4",
        "ID,Name,Main character,Body,Handling\n1,Al,Sir Kay,4,3\n2,Bo,Dame Enid,5,4\nTotal,,,9,7",
        "Name: Sir Kay\nStats: Body 4, Handling 3\nName: Dame Enid Body: 5 Handling: 4",
        "1\tSir Kay\t4\t3\n2\tDame Enid\t5\t4",
        "Riders so far:\n1. Sir Kay - 4 - 3\n2. Dame Enid - 5 - 4",
        "Sir Kay 4 3 4+\nDame Enid 5/4",
        "Name       Body  Handling\nSir Kay    4     3\nDame Enid  5     4",
        "Post your name, body and handling\nName: Sir Kay, Body: 4, Handling: 3\nName: Dame Enid | Body 5 | Handling 4",
        "Name:\nBody:\nHandling:\n\n- Name: Sir Kay\n\n- Body: 4\n\n- Handling: 3\n\n[b]Name[/b]: Dame Enid\n"
        "Body = 5\nHandling - 4\n\nNote: we start at eight",
        "Name: Al\nCharacter: Sir Kay\nDiscord: al\nBody: 4\nHandling: 3\nKnight: Dame Enid\nBody: 5\nHandling: 4",
        "Sir Kay\nBody: 4\nHandling: 3\n\n**Dame Enid**\nBody 5, Handling 4",
        "Sir Kay (Body 4, Handling 3)\nDame Enid: 4 handling and 5 body",
        TABLE + "Posts: 12 | Joined 2019\nGood luck, Sir Kay!\nDame Enid, 5, 4",
        TABLE + "Joined 2019 | Posts: 12\nDame Enid\t5\t4",
        f"Saves are between 2 and 6, and a Body of 4 is usual.\n{TABLE}Dame Enid | 5 | 4",
        TABLE + "Dame Enid | Body 5 | Handling 4",
        TABLE + "> Sir Kay | 4 | 3 | 4+\nDame Enid | 5 | 4",
    ],
    ids=lambda text: text[:40],
)
def test_other_spellings_of_each_kind(text):
    assert knights(text) == BOTH


@pytest.mark.parametrize(
    "heading", ["Armour Save Roll", "What is their armor save?", "Save (2+ to 6+)", "Armour roll needed"]
)
def test_a_save_is_read_under_any_heading(heading):
    assert read_roster(f"Name,Body,Handling,{heading}\nKay,4,3,5+").rows[0].armour_save == 5


@pytest.mark.parametrize("line", ["Kay - Body 4, Handling 3, save 5+", "Name: Kay\nBody: 4\nHandling: 3\n\n\nSave: 5+"])
def test_a_save_is_read_outside_a_table(line):
    assert [row.armour_save for row in read_roster(line).rows] == [5]


@pytest.mark.parametrize(
    "text",
    [
        "Sir Kay\nDame Enid",
        "Who is in?\n- Sir Kay\n- **Dame Enid**\nSee you there\nlol",
        "[list]\n[*]Sir Kay\n[*]Dame Enid\n[/list]",
        "Timestamp,What is your character's name?\n2027/01/02,Sir Kay\n2027/01/03,Dame Enid",
        "Name: Sir Kay\nCount me in!\nName: Dame Enid",
    ],
)
def test_names_alone_are_enough_for_a_typed_game(text):
    assert knights(text, stats=False) == [("Sir Kay", None, None), ("Dame Enid", None, None)]


@pytest.mark.parametrize(
    "line",
    [
        "I would like to enter Dame Enid, body 5, handling 4",
        "Dame Enid - Body 5, Handling 4, if the wedding is off",
        "Please add Dame Enid",
        "Enid has body five",
        "put Enid down with 5 and 4",
        "~~Dame Enid~~ | 5 | 4",
    ],
)
def test_a_line_that_may_be_an_entry_is_refused_until_the_host_settles_it(line):
    with pytest.raises(Invalid, match=r"Row 3, .* may be an entry"):
        knights(TABLE + line)
    [doubt] = read_roster(TABLE + line).left_out
    assert doubt.text == line
    assert knights(TABLE + line, mends={doubt.key: "out"}) == BOTH[:1]
    cells = {f"{doubt.key}.name": "Dame Enid", f"{doubt.key}.body": "5", f"{doubt.key}.handling": "4"}
    assert knights(f"A new first line.\n{TABLE}{line}", mends={doubt.key: "in", **cells}) == BOTH


def test_a_name_that_looks_like_talk_is_never_dropped_from_a_list():
    assert [name for name, *_ in knights("1. Henry I\n2. Knight 2", stats=False)] == ["Henry I", "Knight 2"]
    assert [each.doubtful for each in read_roster("Sir Kay\nHenry I", stats=False).left_out] == [True]


def test_the_hosts_choice_of_a_column_takes_the_place_of_the_guess():
    text = "Name,Alias,Körper,Reiten\nAl,Sir Kay,4,3\nBo,Dame Enid,5,4"
    roster = read_roster(text)
    assert roster.faults == ("No column was found for: Body, Handling.",)
    keys = [column.key for column in roster.columns]
    assert knights(text, mends=dict(zip(keys[1:], ["name", "body", "handling"], strict=True))) == BOTH


def test_of_two_texts_without_headings_neither_is_taken_for_the_name():
    assert read_roster("Al,Sir Kay,4,3\nBo,Dame Enid,5,4").faults == ("No column was found for: Name.",)


def test_one_of_two_equal_lines_can_be_left_out():
    text = "Sir Kay,4,3\nSir Kay,4,3"
    assert knights(text, mends={read_roster(text).rows[1].key: "out"}) == BOTH[:1]
