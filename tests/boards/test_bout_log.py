import pytest

from tilts.boards import bout_log
from tilts.boards.games import BOARDS
from tilts.models.night import load

pytestmark = pytest.mark.django_db
NAMES = {"a": "Kay", "b": "Bors"}


def told(evening, bout):
    night = load(evening.code)
    return " ".join(line.text for line in bout_log.lines(night, night.bouts[bout["id"]]))


def test_a_tilts_log_has_its_ploys_and_dice(host):
    night = host.tourney(["Kay", "Bors"], start=True, dice="table")
    bout = night.call()
    night.ride(bout, "helm", "dodge")
    night.on(bout, "advance", face=1)
    assert "'s Helm against " in told(night, bout)
    assert "Rolled 1" in told(night, bout)


def test_a_typed_line_has_its_speaker():
    assert BOARDS["joust"].move_in_words(["b", "PARRY"], NAMES) == "Bors: PARRY"
    assert BOARDS["joust"].move_in_words(["judge", "JOUST"], NAMES) == "The judge: JOUST"


@pytest.mark.parametrize("game", BOARDS)
@pytest.mark.parametrize("move", [4, "keep", ["helm", "dodge"], ["a", "LUNGE"]])
def test_an_imported_move_of_another_game_is_still_told(game, move):
    assert BOARDS[game].move_in_words(move, NAMES)
