"""Tilts for tests: written out, or ridden at random."""

from tilts.rules.games import begin, replay
from tilts.rules.knights import Virtue
from tilts.rules.sides import SIDES
from tilts.rules.tilt import KEEP, SPEND


def setup_of(a=None, b=None, **rules):
    knight = {"body": 4, "handling": 4}
    return {"game": "tilt", "rules": rules, "a": knight | (a or {}), "b": knight | (b or {})}


def ride(*moves, a=None, b=None, **rules):
    return replay(setup_of(a, b, **rules), moves)


def random_setup(chance, *, most_passes=9):
    def knight():
        body = chance.choice([1, 2, 3, 4, 4, 5, 6, 7, 8, 20])
        return {
            "body": body,
            "wounds": chance.choice([body, chance.randint(1, body)]),
            "handling": chance.choice([1, 2, 3, 4, 5, 6, 7, 20]),
            "armour_save": chance.randint(2, 6),
            "virtue": chance.choice([None, *Virtue]),
            "token": chance.random() < 0.6,
        }

    return setup_of(
        knight(),
        knight(),
        passes=chance.randint(1, most_passes),
        naturals=chance.random() < 0.5,
        lance_breaks_on=chance.choice(["hit", "wound"]),
    )


def random_move(tilt, chance):
    if tilt.offer:
        return chance.choice([SPEND, KEEP])
    if tilt.die:
        return chance.randint(1, 6)
    return tuple(chance.choice(tilt.ploys_open(side)) for side in SIDES)


def random_ride(setup, chance):
    """The moves of a whole tilt, and its states from the first to the last."""
    moves, states = [], [begin(setup)]
    while states[-1].winner is None:
        assert len(moves) < 500, "the tilt does not end"
        moves.append(random_move(states[-1], chance))
        states.append(states[-1].play(moves[-1]))
    return moves, states
