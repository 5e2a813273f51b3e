import csv
import io
import json
import random

import pytest
from django.core.management import call_command

from tilts.fields.entries import Entry
from tilts.fields.limits import LENGTHS
from tilts.files.roster import read_roster
from tilts.files.signups.files import ROSTER_SIZE
from tilts.refusals import Invalid, Refusal, TooLarge
from tilts.rules.knights import ENTRY_LIMIT

HEADER = "Jouster Name | Body Score | Handling Score | Armour Save | Knightly Virtues or Favours |\n"
THREAD = f"""Sign up below, one reply each!
{HEADER}Insert name here | Insert Body here | Insert Handling here | 4+ | Insert any here |

Posted 2 March 2027, 10:15
| **Jouster Name** | **Body** | **Handling (no focus)** | **Armor save** | **Virtues/Favors** |
|---|:-:|---|---|---|
| Sir Kay | 4 | 3 | 4+ | a ribbon \\| a glove |
"Good luck, all
Reply | Quote | Report
Handling | Name | Body
5 | Jürgen | 3
"""


def entries(data, **options):
    roster = read_roster(data, **options)
    assert (roster.problems, roster.faults) == ((), ())
    return [(row.name, row.body, row.handling, row.armour_save, row.notes) for row in roster.rows]


def left_out(data, **options):
    return [each.line for each in read_roster(data, **options).left_out]


def marked(data, **options):
    return [(problem.line, problem.column) for problem in read_roster(data, **options).problems]


def test_a_forum_thread_gives_its_entries_and_says_what_it_passed_over():
    assert entries(THREAD) == [("Sir Kay", 4, 3, 4, "a ribbon | a glove"), ("Jürgen", 3, 5, 4, "")]
    assert left_out(THREAD) == [1, 3, 5, 9, 10]


def test_a_table_copied_from_a_web_page_may_have_chatter_too():
    pasted = 'Name\tBody\tHandling\n"Good luck, all\nSir Kay\t4\t3\n"Black" Bors\t5\t2\n'
    assert entries(pasted) == [("Sir Kay", 4, 3, 4, ""), ('"Black" Bors', 5, 2, 4, "")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_every_delimiter_and_encoding_gives_the_same_entries(delimiter, encoding, quoting):
    file = io.StringIO()
    rows = [["Jousters"], [], ["Save", "NAME", "Paid", "handling", "Body", "Notes"]]
    rows += [["3+", "Jürgen", "yes", "4.0", " 5 ", 'a; "b",\nc | d'], [""] * 6, ["", "Søren", "", "2", "3", ""]]
    csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert entries(file.getvalue().encode(encoding)) == [("Jürgen", 5, 4, 3, 'a; "b", c | d'), ("Søren", 3, 2, 4, "")]


@pytest.mark.parametrize(
    "name",
    [
        "D'Arcy",
        "Ash+Oak",
        "Добрыня",
        "武田",
        "Sir <Bold>",
        "=1+1",
        "@everyone",
        "{{ 7 }}",
        "x" * 60,
        "Knight",
        "Zoë 🐎",
        "€5",
    ],
)
def test_a_name_stays_itself(name):
    for text in (f"{HEADER}{name} | 4 | 3 | 4+ | Favour", f"name,body,handling,notes\n{name},4,3,Favour"):
        assert entries(text.encode()) == [(name, 4, 3, 4, "Favour")]


def test_title_house_and_dedication_are_optional_columns():
    text = "Title,Name,House,Dedication,Body,Handling,Virtue,Favour\nSir,Kay,Ector,To Enid,4,3,ardour,a glove"
    [row] = read_roster(text).rows
    assert (row.title, row.house, row.dedication, row.notes) == ("Sir", "Ector", "To Enid", "ardour; a glove")


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ("Kay | 0 | 21 | 7+ |", ["body", "handling", "armour_save"]),
        ("Kay | four | 3.5 |", ["body", "handling"]),
        ("Kay | 4 (5 with focus) | 3", ["body"]),
        ("Kay |", ["body", "handling"]),
        ("| | 4 | 3 |", ["name"]),
        ("| 4 | 3 | 4+ |", ["name", "handling"]),
        ("Insert name here | 4 | 3 | 4+ |", ["name"]),
        ("Kay | Insert Body here | 3", ["body"]),
        ("K\x07ay | 4 | 3", ["name"]),
        (f"{'x' * 61} | 4 | 3 | 4 | {'x' * 501}", ["name", "notes"]),
        ("Kay | 4 | 3 | 4 | a ribbon | x | a glove", ["name"]),
        ("Sir Kay 4 3 4+", ["name"]),
        ("Body: 4", ["name", "handling"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_problems_are_marked_by_row_and_column(row, columns):
    assert marked(f"{HEADER}Bors | 4 | 4\n{row}") == [(3, column) for column in columns]


def test_a_cell_with_a_problem_is_kept_as_typed():
    [row] = read_roster(f"{HEADER}Kay | four | 3").rows
    assert (row.body, row.cells["body"]) == (None, "four")


def test_a_fence_a_row_of_totals_and_the_hosts_own_comments_are_left_out():
    text = "```csv\nName,Body,Handling,Favours,Comments\nKay,4,3,a glove,paid\nTotal,4,3,,\n```"
    assert entries(text) == [("Kay", 4, 3, 4, "a glove")]
    assert left_out(text) == [4]


def test_an_entry_above_the_headings_is_not_lost():
    assert [entry[0] for entry in entries(f"Kay | 4 | 3\n{HEADER}Bors | 5 | 2")] == ["Kay", "Bors"]


def test_every_duplicate_is_flagged_and_a_house_tells_namesakes_apart():
    text = "Name,House,Body,Handling\nSir Kay,,4,3\nsir kay ,,5,2\nSir Kay,Ector,4,4\n"
    assert marked(text) == [(2, "name"), (3, "name")]
    assert "row 3. If they are true namesakes, a house" in read_roster(text).problems[0].message
    assert marked(text, taken=[("sir kay", "ector")]) == [(2, "name"), (3, "name"), (4, "name")]


def test_a_typed_tourney_needs_only_names():
    expected = [("Kay, the Bold", None, None, 4, ""), ("Bors", None, None, 4, "")]
    assert entries("Name\nKay, the Bold\nBors", stats=False) == expected
    assert entries(f"{HEADER}Kay, the Bold | | |\nGood luck!\nBors |", stats=False) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no entries"),
        (b"Good luck, all!", "needs: Name, Body, Handling"),
        (b"Name,Body\nKay,4", "No column was found for: Handling"),
        (b"Name,Body,Handling,Body\nKay,4,3,5", "two headings for Body"),
        (HEADER, "no entries"),
        (b'Name,Body,Handling\n"Kay,4,3\nBors,5,2', "Row 2 .* quotation mark"),
        (b"\xd0\xcf\x11\xe0", "xls"),
        (b"\x81\x8d\xff", "not text"),
    ],
)
def test_a_fault_of_the_whole_file_is_refused(data, cause):
    with pytest.raises(Invalid, match=cause):
        read_roster(data).require_table()


def test_the_limits_hold():
    full = HEADER + "".join(f"Knight {number} | 4 | 3\n" for number in range(ENTRY_LIMIT))
    assert len(entries(full)) == ENTRY_LIMIT
    with pytest.raises(TooLarge, match="512 entries"):
        read_roster(full + "Kay | 4 | 3")
    with pytest.raises(TooLarge, match="20,000 lines"):
        read_roster(full + "chatter\n" * 20_000)
    with pytest.raises(TooLarge, match="1 MB"):
        read_roster(bytes(ROSTER_SIZE + 1))


def test_the_lengths_are_those_of_an_entry():
    fields = Entry.model_json_schema()["properties"]
    assert {field: fields[field]["maxLength"] for field in LENGTHS} == LENGTHS


def test_mangled_rosters_give_rows_or_a_refusal():
    chance, sound = random.Random(1), []
    for _ in range(300):
        data = bytearray(THREAD.replace("|", chance.choice("|,;\t")).encode())
        for _ in range(chance.randint(1, 20)):
            data[chance.randrange(len(data))] = chance.choice(b'|,;"\t\n\r 4+\0\xff\x81')
        try:
            sound += [row for row in read_roster(bytes(data)).rows if not row.problems]
        except Refusal:
            continue
    assert sound
    assert all(row.name and 1 <= row.body <= 20 and 1 <= row.handling <= 20 for row in sound)


def test_the_command_prints_json_or_a_table(tmp_path, capsys):
    file = tmp_path / "roster"
    file.write_text(f"{HEADER}Sir Kay | 4 | 3 | 4+ |\nGood luck!")
    call_command("roster", file, "--json")
    expected = {"name": "Sir Kay", "body": 4, "handling": 3, "armour_save": 4, "notes": ""}
    assert json.loads(capsys.readouterr().out) == [expected]
    call_command("roster", file)
    assert capsys.readouterr().out.splitlines() == [
        "Name     Body  Handling  Armour Save",
        "Sir Kay  4     3         4+",
        "",
        "Lines that hold no entry:",
        "3: Good luck!",
    ]


def test_the_command_lists_problems_and_no_entries(tmp_path, capsys):
    file = tmp_path / "roster"
    file.write_text(f"{HEADER}Kay | 4 | 3\nBors | 40 | 3")
    with pytest.raises(Invalid, match="Row 3, Body: '40' is not a whole number from 1 to 20"):
        call_command("roster", file, "--json")
    assert capsys.readouterr().out == ""
