from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from tilts.rules.sides import Side
from tilts.rules.swordplay import ATTACKS, COUNTERS, OPENING, REPLIES, TIME, Swordplay
from tilts.rules.typed import JUDGE, Tally

CHOICES = st.lists(st.integers(0, 65), max_size=30)
EVERY_LINE = (*OPENING, *ATTACKS, *REPLIES)


def fight(choices, bout=None):
    """Right lines only."""

    def say(bout, choice):
        return bout.play((bout.turn.letter, bout.right_lines[choice % len(bout.right_lines)]))

    return reduce(say, choices, bout or Swordplay())


@given(CHOICES)
def test_right_lines_never_score(choices):
    bout = fight(choices)
    assert (bout.tally.points, bout.spoken) == ((), len(choices))


@given(CHOICES)
def test_every_other_line_gives_the_round_away(choices):
    bout = fight(choices)
    for line in {*EVERY_LINE, "Runs Away"} - set(bout.right_lines):
        assert bout.play((bout.turn.letter, line)).tally.points == ((bout.turn.other, "wrong"),)
    assert bout.play((JUDGE, TIME)).tally.points == ((bout.turn.other, "time"),)


@given(CHOICES, st.sampled_from(EVERY_LINE))
def test_lines_out_of_turn_and_blank_lines_are_ignored(choices, line):
    bout = fight(choices)
    assert bout.play((bout.turn.other.letter, line)) is bout
    assert bout.play((bout.turn.letter, " \t")) is bout
    assert bout.play((JUDGE, line)) is bout


@given(CHOICES)
def test_case_commas_and_spaces_do_not_matter(choices):
    bout = fight(choices)
    for line in bout.right_lines:
        sloppy = f" {line.swapcase().replace(',', '').replace(' ', ' , ')} "
        assert bout.play((bout.turn.letter, sloppy)) == bout.play((bout.turn.letter, line))


@given(CHOICES)
def test_only_a_counter_takes_over_the_attack(choices):
    bout = fight([0] * 2 * len(OPENING) + choices)
    for line in bout.right_lines:
        assert (bout.play((bout.turn.letter, line)).attacker is not bout.attacker) == (line in COUNTERS)


@given(st.lists(CHOICES, max_size=6))
def test_the_lead_alternates_whoever_won_the_round(rounds):
    bout = Swordplay(Tally(99))
    for number, choices in enumerate(rounds):
        assert (bout.turn, bout.right_lines) == (Side(number % 2), OPENING[:1])
        bout = fight(choices, bout).play((JUDGE, TIME))


@given(CHOICES, st.booleans())
def test_the_clock_never_grows_within_a_round(choices, tapping):
    assert 0 < fight([*choices, 0]).seconds(tapping=tapping) <= fight(choices).seconds(tapping=tapping)


def test_a_won_bout_ignores_everything():
    bout = Swordplay(Tally(1)).play((JUDGE, TIME))
    assert bout.tally.winner is Side.B
    assert all(bout.play((who, line)) is bout for who in ("a", "b", JUDGE) for line in (TIME, *EVERY_LINE))
