import pytest

from tilts.access.actors import Actor
from tilts.commands import live_bouts
from tilts.commands.act import Act
from tilts.models.night import load
from tilts.rules.typed import JUDGE

TILT = {"game": "tilt", "a": {"body": 4, "handling": 4}, "b": {"body": 4, "handling": 4, "token": True}}
A_LEADS_INTO_THE_LAST = [("crest", "dodge"), 1, ("swipe", "dodge"), 6, 1]


@pytest.mark.parametrize(
    ("setup", "moves", "to_move"),
    [
        (TILT, [], "ab"),
        (TILT, [("dodge", "swipe"), 1], "b"),
        (TILT, [*A_LEADS_INTO_THE_LAST, ("dodge", "dodge")], ""),
        ({"game": "joust"}, [], ""),
        ({"game": "joust"}, [(JUDGE, "JOUST"), ("a", "ADVANCE")], "ab"),
        ({"game": "swordplay"}, [], "a"),
        ({"game": "swordplay"}, [("a", "Charges Opponent")], "b"),
        ({"game": "swordplay", "rules": {"points": 1}}, [(JUDGE, "TIME")], ""),
    ],
)
def test_a_computer_knight_has_a_delay_only_when_it_has_a_move(host, setup, moves, to_move):
    night = host.tourney(2)
    night.favour(night.ids[1])
    night.do("start", seeding="entry")
    called = night.call()
    act = Act(load(night.code), Actor())
    for knight in act.night.jousters.values():
        act.edit(knight).computer = True
    bout = act.edit(act.night.bouts[called["id"]])
    bout.setup = setup
    bout.moves = moves
    bout.ready = [1, 1]
    bout.engaged = setup["game"] == "swordplay" or (setup["game"] == "joust" and bool(moves))
    live_bouts.sync_bout(act, bout)
    assert "".join(letter for letter in "ab" if letter in bout.timers) == to_move
