import csv
import io
import json
import re

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from tests.records import nights
from tests.records.nights import AWKWARD, browser
from tilts.files.cells import guarded, unguarded


def table(night, name):
    status, data = night.host.raw("GET", f"/tourneys/{night.code}/{name}")
    assert (status, data[:3], data.count(b"\n")) == (200, b"\xef\xbb\xbf", data.count(b"\r\n"))
    assert browser(night.host).get(f"/t/{night.code}/{name}").content == data
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def test_results_list_each_finished_bout_with_formulas_inert(host):
    night = host.tourney(["武田", "=1+1", "Добрыня"], start=True, game="joust", judge="herald", rules={"points": 1})
    nights.fight_out(night, night.call())
    assert len(table(night, "results.csv")) == 2
    night.rule_out()
    assert table(night, "results.csv")[1:] == [
        ["1", "1", "Semi-final", "'=1+1", "Добрыня", "1", "0", "'=1+1", "on points"],
        ["2", "2", "Final", "武田", "'=1+1", "", "", "武田", "by ruling"],
    ]


def test_the_ledger_lists_every_token(host):
    night = host.tourney(["Sir Kay"], price=5, currency="gil")
    night.favour(night.ids[0], "@Anne", "-a ribbon")
    host.using(None).post(f"/tourneys/{night.code}/ask", giver="Tom")
    _, worn, asked = table(night, "ledger.csv")
    assert worn[:4] + worn[5:] == ["'@Anne", "Worn", "5", "gil", "'-a ribbon", "Sir Kay"]
    assert asked == ["Tom", "Asked for", "5", "gil", "", "", ""]


def test_the_registry_reads_back_as_a_roster(host):
    night, again = host.tourney(AWKWARD), host.tourney()
    night.enter('Kay, "the | Tall"', title="Sir", house="Ector", dedication="x;=y", notes="+late", armour_save=3)
    night.enter("'=2", virtue="ardour", arms="azure-chief-or-lion-argent")
    night.enter("1. **[b]Total[/b]**")
    host.send("POST", f"/tourneys/{again.code}/roster", host.raw("GET", f"/tourneys/{night.code}/registry.csv")[1])
    fields = ("name", "title", "house", "dedication", "body", "handling", "armour_save", "notes", "arms")
    first, second = (host.get(f"/tourneys/{each.code}/registry")["jousters"] for each in (night, again))
    assert [[each[name] for name in fields] for each in second] == [[each[name] for name in fields] for each in first]


def test_the_registry_comes_back_without_the_champion_of_the_host(host):
    night, again = host.tourney(["Sir Kay"]), host.tourney()
    night.do("host-champion", name="The Black Knight", body=5, handling=5)
    data = host.raw("GET", f"/tourneys/{night.code}/registry.csv")[1]
    assert b"The Black Knight" in data
    host.send("POST", f"/tourneys/{again.code}/roster", data)
    assert [each["name"] for each in again.facts()["jousters"]] == ["Sir Kay"]


@pytest.mark.parametrize("format", ["double_elimination", "swiss", "round_robin"])
def test_the_round_of_a_result_is_the_one_that_its_stage_names(host, format):
    night = host.tourney(7, start=True, format=format)
    night.rule_out()
    named = [(row[1], found[1]) for row in table(night, "results.csv") if (found := re.search(r"ound (\d+)", row[2]))]
    assert len(named) > 6
    assert all(number == in_title for number, in_title in named)


@given(st.text("=+-@;'\" a", max_size=8))
def test_a_guarded_cell_starts_no_formula_even_if_split_at_semicolons(text):
    assert unguarded(guarded(text)) == text
    assert not [part for part in guarded(text).split(";") if part.lstrip('" ').startswith(tuple("=+-@"))]


def test_adjudicate_agrees_with_each_score_sheet(host, tmp_path):
    night = nights.knockout(host)
    fought = [bout for bout in night.bouts() if bout["by"] != "ruling"]
    sheets = b"".join(browser().get(f"/t/{night.code}/bouts/{bout['id']}/sheet.jsonl").content for bout in fought)
    (file := tmp_path / "sheets.jsonl").write_bytes(sheets)
    call_command("adjudicate", str(file), "--json", stdout=(out := io.StringIO()))
    assert "Sir Kay" in sheets.decode()
    for bout, verdict in zip(fought, map(json.loads, out.getvalue().splitlines()), strict=True):
        assert (bout[verdict["winner"]], verdict.get("lances") or verdict["score"]) == (bout["winner"], bout["score"])


def test_a_bout_whose_knights_are_unknown_has_no_sheet(host):
    night = host.tourney(4, start=True)
    assert browser().get(f"/t/{night.code}/bouts/{night.bouts('waiting')[0]['id']}/sheet.jsonl").status_code == 404


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ('../"Feast"; x=y', 'filename="feast-xy-results.csv"'),
        ("武田", "filename*=utf-8''%E6%AD%A6%E7%94%B0-results.csv"),
        ("???", 'filename="tourney-results.csv"'),
    ],
)
def test_a_file_is_named_safely_after_its_tourney(host, name, header):
    response = browser().get(f"/t/{host.tourney(name=name).code}/results.csv")
    assert response["Content-Disposition"] == f"attachment; {header}"
