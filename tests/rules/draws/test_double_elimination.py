import pytest

from tests.rules.draws.night import Night
from tilts.rules.draws import Format, free_seat


def double(field):
    return Night(Format.DOUBLE_ELIMINATION, field)


@pytest.mark.parametrize("field", range(2, 65))
def test_a_second_final_is_ridden_only_if_the_unbeaten_finalist_loses(field):
    night = double(field).ride_out()
    assert (len(night.bouts), night.plan.champion, night.plan.runner_up) == (2 * field - 2, 0, 1)
    assert night.plan.third == (2 if field > 2 else None)

    night.reverse(night.titled("Final")[0])
    (deciding,) = night.ready
    assert (deciding.title, night.plan.finished, night.plan.champion) == ("Deciding final", False, None)
    assert deciding.note == "second_final"
    night.win(1, 0)
    assert (len(night.bouts), night.plan.champion, night.plan.runner_up) == (2 * field - 1, 1, 0)


def test_the_second_losers_round_of_eight_has_no_rematch():
    night = double(8).ride_out()
    assert [{seat + 1 for seat in bout.seats} for bout in night.titled("Losers' round 2")] == [{3, 5}, {4, 6}]
    assert [rank for _, rank, _ in night.table] == [1, 2, 3, 4, 5, 5, 7, 7]


def test_a_disqualified_knights_later_bouts_forfeit_themselves():
    night = double(8)
    night.ride_round()
    night.leave(0)
    night.ride_out()
    theirs = [(bout.section, night.met[bout.key]) for bout in night.bouts if 0 in bout.seats]
    assert [(section, met.begun, met.winner) for section, met in theirs] == [
        ("main", True, 0),
        ("main", False, 3),
        ("losers", False, 5),
    ]


def test_both_of_a_double_forfeit_are_out_and_their_next_opponents_walk_over():
    night = double(8)
    night.record(night.between(3, 4), None)
    night.ride_out()
    assert sum(not {3, 4}.isdisjoint(bout.seats) for bout in night.bouts) == 1
    assert [bout.seats for bout in night.bouts if None in bout.seats][:2] == [(7, None), (0, None)]
    assert night.plan.champion == 0


def test_sources_skip_byes_to_name_a_real_bout():
    for field in range(2, 65):
        night = double(field)
        earlier = {}
        for pairing in night.plan.pairings:
            assert all(earlier[source.key] < pairing.round for source in pairing.sources if source)
            if not pairing.bye:
                assert [seat is None for seat in pairing.seats] == [bool(source) for source in pairing.sources]
                earlier[pairing.key] = pairing.round


def test_a_late_arrival_cannot_undo_a_bout_among_the_losers():
    night = double(7)
    for winner, loser in (3, 4), (1, 6), (2, 5), (1, 2):
        night.win(winner, loser)
    assert free_seat(night.draw) == 7
    night.begin(night.between(2, 4))
    assert free_seat(night.draw) is None
