from itertools import combinations
from random import Random

import networkx
import pytest

from tests.rules.draws.night import Night
from tilts.rules.draws import Format, free_seat, stale_keys, standings
from tilts.rules.draws.matching import Pool, pair_round


def swiss(field, rounds=None):
    return Night(Format.SWISS, field, rounds=rounds)


def bye_holders(night):
    return [pairing.seats[0] for pairing in night.plan.pairings if pairing.bye]


@pytest.mark.parametrize("seed", range(20))
def test_five_knights_over_three_rounds(seed):
    night = swiss(5, 3).ride_out(Random(seed).choice)
    assert len(set(bye_holders(night))) == 3
    assert len({frozenset(bout.seats) for bout in night.bouts}) == len(night.bouts) == 6


def test_leaving_and_rejoining_earns_neither_a_win_nor_a_bye():
    night = swiss(5, 3)
    night.win(0, 2)
    night.leave(2)
    night.ride_round()
    night.rejoin(2)
    assert all(2 not in pairing.seats for pairing in night.titled("Round 2"))
    night.ride_round()
    (row,) = (row for row in standings(night.draw) if row.seat == 2)
    assert (row.wins, row.byes) == (0, 0)
    assert any(2 in bout.seats for bout in night.ready)


def test_like_scores_meet():
    night = swiss(64)
    pick = Random(1).choice
    for _ in range(4):
        night.ride_round(pick)
        wins = {row.seat: row.wins for row in standings(night.draw)}
        assert all(wins[bout.seats[0]] == wins[bout.seats[1]] for bout in night.ready)


def test_head_to_head_is_passed_over_unless_all_have_met():
    night = swiss(4, 1)
    night.win(0, 2, by=1)
    night.win(3, 1, by=2)
    assert night.table[:2] == [(3, 1, "margin"), (0, 2, "margin")]


@pytest.mark.parametrize(("field", "asked", "rounds"), [(2, 5, 1), (4, 9, 3), (5, 9, 5), (9, None, 4), (16, 2, 2)])
def test_rounds_are_held_to_what_is_possible(field, asked, rounds):
    assert swiss(field, asked).plan.rounds == rounds


@pytest.mark.parametrize("field", [5, 6])
def test_a_small_field_does_not_pair_itself_into_a_corner(field):
    for seed in range(30):
        assert swiss(field, 5).ride_out(Random(seed).choice).plan.rounds == 5


def test_the_last_two_ride_a_rematch_sooner_than_end_early():
    night = swiss(4)
    night.win(0, 2)
    night.leave(1, 3)
    assert [(bout.seats, bout.note) for bout in night.ready] == [((0, 2), "rematch")]


@pytest.mark.parametrize(("field", "rounds"), [(10, 8), (10, 9), (9, 9), (12, 11), (7, 7)])
def test_every_round_that_was_asked_for_is_ridden_with_the_fewest_repeats(field, rounds):
    for seed in range(15):
        night, met = swiss(field, rounds).ride_out(Random(seed).choice), set()
        for number in range(1, rounds + 1):
            pairings = night.titled(f"Round {number}")
            seats = [seat for pairing in pairings for seat in pairing.seats]
            assert set(seats) - {None} == set(range(field))
            fresh = networkx.Graph(
                [(str(a), str(b)) for a, b in combinations(seats, 2) if frozenset((a, b)) not in met]
            )
            repeats = [pairing for pairing in pairings if frozenset(pairing.seats) in met]
            assert len(repeats) == len(pairings) - len(networkx.max_weight_matching(fresh, maxcardinality=True))
            assert repeats == [pairing for pairing in pairings if pairing.note]
            met.update(frozenset(pairing.seats) for pairing in pairings)


def test_matching_reaches_across_the_whole_table_when_it_must():
    seats = range(40)
    pool = Pool(dict.fromkeys(seats, 0), frozenset(), seats).barring([(seat, 39) for seat in range(1, 39)])
    pairs = pair_round(pool, another_follows=False)
    assert (0, 39) in pairs
    assert sorted(seat for pair in pairs for seat in pair) == list(seats)
    assert pair_round(pool.barring([(0, 39)]), another_follows=False) is None


def test_a_correction_pairs_the_next_round_again_until_it_has_begun():
    night = swiss(4)
    first = night.between(0, 2)
    night.ride_round()
    assert stale_keys(night.draw) == {bout.key for bout in night.ready}
    night.reverse(first)
    assert {bout.seats for bout in night.ready} == {(1, 2), (0, 3)}

    night.begin(night.between(1, 2))
    assert stale_keys(night.draw) == set()
    night.reverse(first)
    assert {bout.seats for bout in night.ready} == {(1, 2), (0, 3)}


def test_a_walkover_does_not_fix_a_round_but_a_ruling_does():
    night = swiss(8)
    night.ride_round()
    night.leave(0)
    assert len(stale_keys(night.draw)) == 4
    ruled = night.ready[0]
    night.met[ruled.key] = night.met[ruled.key]._replace(done=True, winner=ruled.seats[0])
    assert stale_keys(night.draw) == set()


def test_a_late_arrival_takes_the_bye_or_waits_for_the_next_round():
    night = swiss(5)
    assert night.arrive() == 5
    assert (bye_holders(night), night.ready[-1].seats) == ([], (4, 5))
    assert night.arrive() == 6
    assert len(night.ready) == 3
    night.ride_round()
    assert any(6 in bout.seats for bout in night.ready)


def test_nobody_arrives_in_a_last_round_with_no_bye():
    night = swiss(4)
    night.ride_round()
    assert free_seat(night.draw) is None


@pytest.mark.parametrize("field", [26, 31, 40])
def test_a_long_swiss_seats_everyone_once_in_each_round(field):
    night = swiss(field, field // 2).ride_out(Random(field).choice)
    for number in range(1, field // 2 + 1):
        seats = [seat for pairing in night.titled(f"Round {number}") for seat in pairing.seats if seat is not None]
        assert sorted(seats) == list(range(field))
