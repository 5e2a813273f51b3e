import gzip
import json
import sys
import time
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from tests.guild import Refused
from tests.records import nights
from tests.records.nights import archive_of, browser, imported
from tilts.commands import cheers
from tilts.files.archives import schema
from tilts.models import Bout, Jouster, LogEntry, Tourney
from tilts.refusals import Invalid


def timeless(value):
    if isinstance(value, dict):
        return {
            key: timeless(each)
            for key, each in value.items()
            if key not in ("at", "knight") and not key.endswith("_at")
        }
    return [timeless(each) for each in value] if isinstance(value, list) else value


def story(night):
    text = night.host.raw("GET", f"/tourneys/{night.code}/chronicle")[1].decode()
    return [line.partition("[Replay]")[0] for line in text.splitlines()]


@pytest.mark.parametrize("make", nights.NIGHTS)
def test_another_host_imports_the_tourney_whole(host, make_host, make):
    night = make(host)
    cheers.count(night.code, {night.ids[0]: 7})
    archive = archive_of(night)
    copy = imported(make_host("Elsewhere"), archive)
    archive["settings"]["season"] = None  # which is the first host's
    assert archive_of(copy) == archive
    assert story(copy) == story(night)
    assert cheers.totals(copy.code) == {copy.ids[0]: 7}
    for model, owner in ((Bout, "tourney"), (LogEntry, "bout__tourney")):
        assert model.objects.filter(**{owner: copy.code}).count() == model.objects.filter(**{owner: night.code}).count()
    stored = json.dumps([copy.facts(), *LogEntry.objects.filter(bout__tourney=copy.code).values_list("data")])
    assert not [old for old in (night.code, *night.ids) if old in stored]
    with pytest.raises(Refused, match="403"):
        host.get(f"/tourneys/{copy.code}/archive")


def test_an_archive_holds_no_key_and_no_trace_of_a_sealed_ploy(host, dice):
    texts = []
    for ploy in ("helm", "dodge"):
        dice.seed(1)
        night = nights.swiss(host, ploy)
        texts.append(json.dumps(timeless(archive_of(night))))
    assert texts[0] == texts[1]
    assert not [word for word in (*night.keys.values(), night.code, "generation", "sealed") if word in texts[1]]


def test_a_tourney_imported_in_mid_tilt_is_played_on_with_its_clock_wound_afresh(host):
    archive = archive_of(nights.swiss(host))
    before = time.time()
    copy = imported(host, archive)
    (bout,) = map(copy.bout, copy.bouts("live"))
    assert (bout["pass"], bout["sealed"]) == (2, [False, False])
    assert bout["deadline"] > before + timedelta(minutes=10).total_seconds() - 1
    copy.ride_out(bout)
    assert host.raw("GET", f"/bouts/{bout['id']}/log")[1].count(b'"kind":"result"') == 1
    copy.rule_out()
    assert copy.facts()["phase"] == "done" or copy.facts()["tied"]


def test_a_paused_clock_stays_paused(host):
    night = nights.swiss(host)
    night.on(night.bouts("live")[0], "pause")
    copy = imported(host, archive_of(night))
    assert copy.bout(copy.bouts("live")[0])["paused"]


@pytest.mark.parametrize("game", ["joust", "swordplay"])
def test_a_friendly_imported_in_mid_exchange_is_fought_on(host, game):
    made = host.post("/friendlies", game=game, judge="herald", rules={"points": 1}, a={"name": "A"}, b={"name": "B"})
    night = nights.Evening(host, made["code"], keys={each["id"]: each["key"] for each in made["jousters"]})
    nights.engage(night, {"id": made["bout"]})
    copy = imported(host, archive_of(night))
    assert nights.fight_out(copy, copy.bouts()[0])["by"] == "points"


def test_a_stored_result_stands_even_if_its_moves_now_say_otherwise(host):
    night = host.tourney(2, start=True)
    night.ride_out(night.call())
    archive = archive_of(night)
    archive["bouts"][0] |= {"by": "lances", "score": [9, 8]}
    (bout,) = imported(host, archive).bouts()
    assert (bout["by"], bout["score"]) == ("lances", [9, 8])


FAULTS = [
    ("version", 4, "newer format"),
    ("version", "1", "version is unknown"),
    ("version", 0, "version is unknown"),
    ("format", "other", "not a Tiltyard archive"),
    ("jousters/0/name", "Sir\0Kay", "At jousters/0/name: .*control characters"),
    ("jousters/0/body", "4", "Body must be a whole number"),
    ("jousters/0/arms", "or-plain-or-lion-argent", "At jousters/0/arms: .*the charge must be"),
    ("jousters/0/generation", 3, "no field called 'generation'"),
    ("jousters/1/name", "sir  KAY", "same name"),
    ("jousters/1/number", 1, "same number"),
    ("jousters/0/status", "pending", "not entered"),
    ("notices/0/text", "a\0b", "control characters"),
    ("favours/0/bearer", 99, "knight 99, who is not in it"),
    ("favours/0/sold_at", None, "never sold"),
    ("tourney/champion", 1, "honours do not follow"),
    ("tourney/seats/0", 2, "each in one seat"),
    ("tourney/tie_breaks", [[[0, 1], 0]], "do not follow"),
    ("bouts/0/key", "S1", "place in the draw"),
    ("bouts/0/key", "SX1.1", "place in the draw"),
    ("bouts/0/key", "S1000.1", "place in the draw"),
    ("bouts/0/section", "groups", "does not follow from the draw"),
    ("bouts/0/key", "M1.1", "draw calls for"),
    ("bouts/0/seats/0", 40, "empty seat"),
    ("bouts/0/moves/0", 7, "should be a die"),
    ("bouts/0/moves/0", 6, "illegal move. No die is to be rolled now"),
    ("bouts/0/moves/0", ["a", "LUNGE"], "move of another game"),
    ("bouts/0/state", "void", "nothing but its log"),
    ("bouts/0/hands", [], "hands"),
    ("bouts/0", {"moves": [0] * 1_000_002}, "At bouts/0: .*more than 1,000,000 values"),
    ("bouts/0/setup/a/body", 0, "At bouts/0/setup: .*'body' must be"),
    ("bouts/0/log/0/data/knights/0", 99, "knight 99"),
]


def test_a_faulty_archive_is_refused_by_its_cause_and_saves_nothing(host):
    text = json.dumps(archive_of(nights.swiss(host)))
    for path, value, cause in FAULTS:
        holder = archive = json.loads(text)
        *steps, last = (int(step) if step.isdecimal() else step for step in path.split("/"))
        for step in steps:
            holder = holder[step]
        holder[last] = value
        with pytest.raises(Refused, match=f"422: Nothing was imported.*{cause}"):
            imported(host, archive)
    for data in (b"", text[:-40].encode(), b"[" * 100_000):
        with pytest.raises(Refused, match=r"422: .*not JSON"):
            host.send("POST", "/archives", data)
    assert Tourney.objects.count() == 1


def test_nesting_is_refused_at_every_depth_near_the_end_of_the_stack():
    for depth in range(sys.getrecursionlimit() - 200, sys.getrecursionlimit()):
        with pytest.raises(Invalid, match="Nothing was imported"):
            schema.read_archive(f'{{"format": "{schema.FORMAT}", "version": 1, "cries": {"[" * depth}{"]" * depth}}}')


def test_an_archive_over_the_limit_is_refused(host, settings):
    settings.ARCHIVE_LIMIT = 2**20
    with pytest.raises(Refused, match="413"):
        host.send("POST", "/archives", b" " * (2**20 + 1))


def test_a_disk_that_fills_part_way_leaves_nothing_behind(host):
    archive = archive_of(nights.swiss(host))
    before = [model._base_manager.count() for model in (Tourney, Jouster, LogEntry)]

    def filling(execute, sql, *details):
        if sql.startswith('INSERT INTO "tilts_logentry"'):
            raise OperationalError("database or disk is full")
        return execute(sql, *details)

    with connection.execute_wrapper(filling), pytest.raises(Refused, match="503"):
        imported(host, archive)
    assert [model._base_manager.count() for model in (Tourney, Jouster, LogEntry)] == before


def test_the_page_imports_a_file_as_an_editor_may_have_saved_it(host):
    client, night = browser(host), host.tourney(["Jürgen", "Zoë"])
    text = json.dumps(client.get(f"/t/{night.code}/archive.json").json(), indent=2, ensure_ascii=False)
    for encoding in ("utf-8-sig", "utf-16"):
        file = SimpleUploadedFile("a.json", text.replace("\n", "\r\n").encode(encoding))
        assert "Jürgen" in client.post("/host/import/", {"file": file}, follow=True).text
    refused = client.post("/host/import/", {"file": SimpleUploadedFile("a.json", b"[]")})
    assert (refused.status_code, "not a Tiltyard archive" in refused.text) == (422, True)
    assert "Choose an archive" in client.post("/host/import/").text
    assert Tourney.objects.count() == 3


def test_an_export_that_is_too_large_to_import_is_packed_and_then_imports(host, settings):
    night = nights.knockout(host)
    plain = archive_of(night)
    settings.ARCHIVE_LIMIT = 8000
    _, packed = host.raw("GET", f"/tourneys/{night.code}/archive")
    assert json.loads(gzip.decompress(packed)) == plain
    copy = host.send("POST", "/archives", packed)
    assert len(host.get(f"/tourneys/{copy['code']}")["bouts"]) == len(night.bouts())
    with pytest.raises(Refused, match="damaged, or cut short"):
        host.send("POST", "/archives", packed[:-20])
