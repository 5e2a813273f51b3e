from tests.rules.draws.night import Night
from tilts.rules.draws import Format, Met, TieBreak, free_seat, standings

A, B, C, D = range(4)


def robin(field):
    return Night(Format.ROUND_ROBIN, field)


def ride_in_a_ring(night, margins=(1, 1, 1)):
    for winner, loser in (B, C), (A, B), (C, A):
        night.win(winner, loser, margins[winner])
    return night


def test_six_knights_ride_in_berger_order():
    assert [f"{bout.seats[0] + 1}{bout.seats[1] + 1}" for bout in robin(6).bouts] == [
        *("16", "25", "34"),
        *("64", "53", "12"),
        *("26", "31", "45"),
        *("65", "14", "23"),
        *("36", "42", "51"),
    ]


def test_a_bout_waits_only_for_its_own_two_knights():
    night = robin(6)
    night.win(0, 5)
    night.win(1, 4)
    assert [bout.seats for bout in night.ready] == [(2, 3), (0, 1)]


def test_a_reopened_bout_waits_for_one_under_way():
    night = robin(4)
    first = night.ready[0]
    night.ride_round()
    night.begin(night.between(A, B))
    night.correct(first, Met(first.seats))
    assert [bout.seats for bout in night.ready] == [(A, B)]


def test_a_tie_that_outlasts_a_ride_off_goes_back_to_the_host():
    night = ride_in_a_ring(robin(3))
    assert (night.plan.finished, night.plan.champion, night.plan.tied) == (False, None, (A, B, C))
    assert night.table == [(A, 1, "level"), (B, 1, "level"), (C, 1, "level")]

    night.break_tie()
    assert (night.plan.tied, len(night.titled("Ride-off"))) == ((), 3)
    ride_in_a_ring(night)
    assert (night.plan.finished, night.plan.tied, night.plan.tie_breaks_used) == (False, (A, B, C), {1})

    night.break_tie(lot=C)
    assert (night.plan.finished, night.plan.champion, night.plan.runner_up) == (True, C, None)
    assert night.table == [(C, 1, "lots"), (A, 2, "level"), (B, 2, "level")]


def test_a_second_ride_off_can_decide_and_adds_nothing_to_the_table():
    night = ride_in_a_ring(robin(3))
    night.break_tie()
    ride_in_a_ring(night).break_tie()
    night.ride_out(max)
    assert night.table == [(C, 1, "ride-off"), (B, 2, "ride-off"), (A, 3, "ride-off")]
    assert {(row.played, row.wins, row.losses, row.margin) for row in standings(night.draw)} == {(2, 1, 1, (0, 0))}


def test_a_correction_that_ends_the_tie_voids_the_tie_breaks():
    night = ride_in_a_ring(robin(3))
    night.break_tie()
    night.ride_out(max)
    night.reverse(night.titled("Round 3")[0])
    assert (night.plan.champion, night.plan.tie_breaks_used, night.titled("Ride-off")) == (A, set(), [])


def test_a_tie_break_among_others_is_ignored_with_all_after_it():
    night = ride_in_a_ring(robin(3))
    night.change(tie_breaks=(TieBreak(frozenset({A, B}), A), TieBreak(frozenset({A, B, C}), A)))
    assert (night.plan.tied, night.plan.tie_breaks_used) == ((A, B, C), set())


def test_head_to_head_comes_before_margin():
    night = robin(4)
    for result in (A, D, 9), (C, B, 1), (D, C, 1), (B, A, 1), (B, D, 1), (A, C, 9):
        night.win(*result)
    assert night.table == [(seat, rank, "head to head") for rank, seat in enumerate((B, A, D, C), 1)]


def test_margin_parts_a_ring():
    night = ride_in_a_ring(robin(3), margins=(1, 5, 2))
    assert night.table == [(B, 1, "margin"), (A, 2, "margin"), (C, 3, "margin")]


def test_a_knight_who_leaves_after_their_last_bout_keeps_place_and_title():
    night = robin(3)
    night.win(B, C)
    night.win(A, B)
    night.record(night.between(C, A), A)
    night.leave(A)
    assert [seat for seat, _, _ in night.table] == [A, B, C]
    assert (night.plan.champion, night.plan.runner_up, night.plan.third) == (A, B, C)


def test_a_knight_who_leaves_with_a_bout_to_ride_keeps_their_place_but_not_the_title():
    night = robin(4)
    for result in (A, D), (B, C), (A, B), (D, C):
        night.win(*result)
    night.leave(A)
    night.win(B, D)
    assert ([seat for seat, _, _ in night.table][:2], night.plan.champion) == ([A, B], B)


def test_a_late_arrival_to_an_odd_field_changes_no_other_pairing():
    for field in range(3, 32, 2):
        night = robin(field)
        before = {(bout.key, bout.seats) for bout in night.bouts}
        assert night.arrive() == field
        assert {(bout.key, bout.seats) for bout in night.bouts if field not in bout.seats} == before
        assert free_seat(night.draw) is None


def test_nobody_arrives_after_the_last_bout():
    assert free_seat(robin(3).ride_out().draw) is None


def test_a_large_field_is_listed_a_few_rounds_ahead_and_never_unlisted():
    assert len(robin(32).bouts) == 496
    night = robin(256)
    first = night.ready
    assert len(night.bouts) == 4 * 128
    night.ride_round()
    assert len(night.bouts) == 5 * 128
    night.met.update({bout.key: Met(bout.seats) for bout in first})
    night.settle()
    assert len(night.bouts) == 5 * 128
