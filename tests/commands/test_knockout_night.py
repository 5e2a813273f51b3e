import json

import pytest

from tests.guild import Refused
from tilts.files.score_sheets import read_sheet, verdict
from tilts.models.night import memory


@pytest.mark.parametrize("size", [2, 3, 5, 16])
def test_a_night_is_ridden_to_a_champion_and_every_sheet_agrees(host, size):
    night = host.tourney(size, start=True)
    while night.bouts("ready"):
        bout = night.ride_out(night.call())
        judged = verdict(read_sheet(json.loads(json.dumps(bout["sheet"]))).state)
        assert (bout[judged["winner"]], judged["by"], judged["lances"]) == (bout["winner"], bout["by"], bout["score"])
    facts = night.facts()
    assert (facts["phase"], len(facts["bouts"])) == ("done", size - 1)
    assert facts["champion"] == facts["bouts"][-1]["winner"]


def test_one_entrant_is_plainly_refused(host):
    with pytest.raises(Refused, match="409: A draw needs at least two knights"):
        host.tourney(1, start=True)


def test_finished_tourneys_are_let_go_before_one_in_play_and_read_again_when_asked_for(host, monkeypatch):
    monkeypatch.setattr(memory, "FINISHED_HELD", 1)
    playing, older, newer = (host.tourney(2, start=True) for _ in range(3))
    older.rule_out()
    newer.rule_out()
    assert [memory.held(night.code) is not None for night in (playing, older, newer)] == [True, False, True]
    assert older.facts()["champion"] == older.ids[0]
