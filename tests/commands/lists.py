"""Short ways to say what these tests do and look at."""

import re

import pytest

from tests.guild import Refused

# Shield against Helm, between knights of Body 4 and Handling 4.
BOTH_MISS = (1, 1)
A_BREAKS_A_LANCE = (4, 1, 1)
B_BREAKS_A_LANCE = (1, 4, 1)
A_UNHORSES_B = (6, 6, 1, 6)


def refused(status, words=""):
    return pytest.raises(Refused, match=f"^{status}: .*{re.escape(words)}")


def seed(night, jouster_id):
    return night.ids.index(jouster_id) + 1 if jouster_id else None


def pairs(night, state=None, **where):
    bouts = [bout for bout in night.bouts(state) if where.items() <= bout.items()]
    return [(seed(night, bout["a"]), seed(night, bout["b"])) for bout in bouts]


def between(night, *seeds):
    """The latest bout of these two."""
    wanted = {night.ids[each - 1] for each in seeds}
    return next(bout for bout in reversed(night.bouts()) if {bout["a"], bout["b"]} == wanted)


def beats(night, winner, loser):
    night.on(bout := between(night, winner, loser), "result", winner=night.ids[winner - 1])
    return bout


def upon(night, number, verb, **fields):
    """The host does something about the knight of this seed."""
    return night.host.post(f"/jousters/{night.ids[number - 1]}/{verb}", **fields)


def entry(night, number):
    return night.host.get(f"/jousters/{night.ids[number - 1]}")


def notices(night):
    return [notice["text"] for notice in night.facts()["notices"]]


def log(night, bout):
    return night.host.get(f"/bouts/{bout['id']}/log")["entries"]


def herald(night):
    return night.host.using(night.do("herald")["key"])


def warning(send, *arguments, **fields):
    with refused(409, "Confirm to go on.") as caught:
        send(*arguments, **fields)
    return caught.value.body["consequences"]


def fell(night, dice, bout):
    """Side a wins at the first blow."""
    dice.load(*A_UNHORSES_B)
    return night.ride(night.call(bout))
