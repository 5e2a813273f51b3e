from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from tilts.rules.joust import ATTACKS, CALL, DEFENCES, STANCES, WORDS, Joust
from tilts.rules.sides import Side
from tilts.rules.typed import JUDGE, Tally, exchanges

MOVES = st.tuples(st.sampled_from("ab"), st.sampled_from([*WORDS, *ATTACKS, *DEFENCES, "sweep", " "]))
OPENED = [(JUDGE, CALL), ("a", "ADVANCE"), ("b", "RETREAT")]
BOUTS = st.lists(
    st.tuples(st.sampled_from([OPENED, OPENED, OPENED[:1], []]), st.lists(MOVES, max_size=8)), max_size=8
).map(lambda parts: [line for opening, moves in parts for line in (*opening, *moves)])


def play(lines, target=3):
    return reduce(Joust.play, lines, Joust(Tally(target)))


def first_point(moves):
    """The table of the rules, read from the history of one exchange and with no running state."""

    def open_attacks(who, history):
        answered = max((at for at, (by, word) in enumerate(history) if by != who and word in DEFENCES), default=-1)
        return sum(by == who and word in ATTACKS for by, word in history[answered + 1 :])

    moves = [move for move in moves if move[1].strip()]
    for place, (who, word) in enumerate(moves):
        before, other = moves[:place], "b" if who == "a" else "a"
        own = [said for by, said in before if by == who]
        rows = [
            (word not in WORDS, other, "typo"),
            (word == "ADVANCE" and open_attacks(other, before), other, "advanced"),
            (bool(own) if word in STANCES else not own, other, "stance"),
            (own[-2:] == [word, word], other, "repeat"),
            (word in ATTACKS and open_attacks(other, before), other, "clash"),
            (word in ATTACKS and open_attacks(who, before) == 2, who, "unanswered"),
        ]
        if fitting := [(side, reason) for fits, side, reason in rows if fits]:
            return fitting[:1]
    return []


@given(st.integers(1, 3), st.lists(MOVES, max_size=12))
def test_an_exchange_follows_the_table_and_gives_one_point_at_most(opened, moves):
    lines = OPENED[:opened] + moves
    assert [(side.letter, reason) for side, reason in play(lines).tally.points] == first_point(lines[1:])


@given(BOUTS)
def test_neither_side_is_favoured(lines):
    swapped = [({"a": "b", "b": "a"}.get(who, who), text) for who, text in lines]
    assert play(swapped).tally.points == tuple((side.other, reason) for side, reason in play(lines).tally.points)


@given(BOUTS, st.integers(1, 4))
def test_the_first_to_the_target_wins_and_later_lines_are_ignored(lines, target):
    bout = play(lines, target)
    tally = bout.tally
    assert tally.score == tuple(sum(point.side is side for point in tally.points) for side in Side)
    assert [side for side in Side if tally.score[side] >= target] == [tally.winner] * (tally.winner is not None)
    assert (bout.play((JUDGE, CALL)) is bout) == (tally.winner is not None)


@given(BOUTS)
def test_the_lines_that_counted_replay_to_the_same_bout(lines):
    found = exchanges(Joust(), lines)
    assert play(lines[place] for exchange in found for place in exchange.places) == play(lines)
    assert tuple(exchange.point for exchange in found if exchange.point) == play(lines).tally.points


@given(st.lists(MOVES))
def test_nothing_counts_before_the_call(moves):
    assert play([(JUDGE, "READY?"), *moves]) == Joust()
