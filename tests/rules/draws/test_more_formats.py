"""Pools, series and wars."""

from collections import Counter
from random import Random

import pytest

from tests.rules.draws.night import Night
from tests.rules.draws.test_every_field import upset
from tilts.rules.draws import FORMATS, Draw, Format, Met, bracket, forecast, objection, separation, standings


def pool_of(night):
    return {seat: bout.pool for bout in night.bouts if bout.pool for seat in bout.seats}


def knockout_bouts(night):
    return [bout for bout in night.bouts if bout.pool is None]


def finish(night, chance):
    for _ in range(200):
        night.ride_out(chance.choice)
        if not night.plan.tied:
            return night
        night.break_tie(chance.choice([None, *night.plan.tied]))
    raise AssertionError("The ties never ended.")


def test_seeds_are_dealt_in_a_snake_to_pools_of_four_or_more():
    assert [pool_of(Night(Format.POOLS, 16))[seat] for seat in range(9)] == [1, 2, 3, 4, 4, 3, 2, 1, 1]
    assert [max(pool_of(Night(Format.POOLS, field)).values()) for field in (3, 7, 8, 13)] == [1, 1, 2, 3]


@pytest.mark.parametrize("advance", [1, 2, 3, 4, 5, 8])
def test_pool_winners_are_the_top_seeds_and_pool_mates_are_spread_evenly_over_every_part(advance):
    for pools in range(2 if advance == 1 else 1, 18):
        seeded = separation.seeded(pools, advance)
        assert [each.place for each in seeded] == sorted(list(range(1, advance + 1)) * pools)
        assert len(set(seeded)) == len(seeded)
        lines = bracket.seeding(2 ** (len(seeded) - 1).bit_length())
        for parts in (2, 4, 8):
            shares = Counter(
                (seeded[seed].pool, line * parts // len(lines)) for line, seed in enumerate(lines) if seed < len(seeded)
            )
            assert max(shares.values()) <= -(-advance // parts)


def test_a_tie_across_the_cut_is_parted_and_the_pools_winner_does_not_wait():
    night = Night(Format.POOLS, 4)
    for winner, loser in (0, 3), (1, 2), (3, 1), (0, 2), (2, 3), (0, 1):
        night.win(winner, loser)
    assert (night.plan.tied, knockout_bouts(night)[0].seats) == ((1, 2, 3), (0, None))
    night.break_tie(lot=3)
    assert night.ready[0].seats == (0, 3)


def test_correcting_a_pool_undoes_only_what_depends_on_it():
    night = Night(Format.POOLS, 16).ride_out()
    before = dict(night.met)
    night.reverse(next(bout for bout in night.bouts if set(bout.seats) == {7, 8}))
    lost = [key for key, met in before.items() if key.startswith("M") and night.met[key] != met]
    assert lost
    assert all(7 in before[key].seats or key > "M2" for key in lost)
    assert sum(night.met[key].done for key in before if key.startswith("M1.")) == 3


def test_a_knight_who_leaves_in_the_pools_makes_way_but_later_gives_a_walkover():
    night = Night(Format.POOLS, 4)
    night.ride_round()
    night.ride_round()
    night.win(0, 2)
    night.leave(0)
    night.win(1, 3)
    assert night.ready[0].seats == (1, 2)
    night.leave(1)
    assert night.plan.champion == 2


@pytest.mark.parametrize(("winners", "bouts"), [((0, 0), 2), ((0, 1, 1), 3)])
def test_a_series_stops_at_a_majority(winners, bouts):
    night = Night(Format.KNOCKOUT, 2, best_of=3)
    for winner in winners:
        night.win(winner, 1 - winner)
    assert (len(night.bouts), night.plan.champion) == (bouts, winners[-1])
    assert night.bouts[-1].series.wins == (winners.count(0), winners.count(1))


def test_a_bye_or_a_withdrawal_settles_a_whole_series():
    night = Night(Format.KNOCKOUT, 3, best_of=5, best_of_from="start")
    night.win(2, 1)
    night.leave(2)
    assert [(bout.seats, bout.series.bout) for bout in night.ready] == [((0, 1), 1)]


def test_a_correction_touches_one_bout_of_a_series():
    night = Night(Format.KNOCKOUT, 2, best_of=3).ride_out()
    first, second = night.bouts
    night.correct(first, Met(first.seats, begun=True))
    assert (night.met[second.key].done, night.plan.finished) == (True, False)
    night.win(1, 0)
    assert [bout.series for bout in night.ready] == [(3, 3, (1, 1))]


def test_the_winner_stays_on_and_among_equals_the_later_is_champion():
    night = Night(Format.WAR, 6, houses=tuple("RRRBBB"))
    for winner, loser in (0, 3), (4, 0), (1, 4), (5, 1), (2, 5):
        night.win(winner, loser)
    assert (night.plan.champion, [group.has_won for group in FORMATS[Format.WAR].groups(night.draw)]) == (
        2,
        [True, False],
    )


@pytest.mark.parametrize(
    ("format", "field", "settings", "why"),
    [
        (Format.POOLS, 8, {"advance": 5}, "5 cannot go on from a pool of 4"),
        (Format.POOLS, 5, {"pools": 3}, "Each pool needs two"),
        (Format.POOLS, 4, {"advance": 1}, "at least two must go on"),
        (Format.WAR, 3, {"houses": tuple("RGB")}, "this field has 3"),
        (Format.WAR, 2, {"houses": tuple("RR")}, "this field has 1"),
        (Format.WAR, 2, {"houses": ("R", "")}, "every knight needs a house"),
    ],
)
def test_an_impossible_set_up_has_its_reason(format, field, settings, why):
    assert why in objection(Draw(format, (True,) * field, {}, **settings))


def random_night(chance, format):
    while True:
        field = chance.randint(2, 24)
        settings = {
            "pools": chance.choice([None, chance.randint(1, 6)]),
            "advance": chance.choice([None, chance.randint(1, 4)]),
            "best_of": chance.choice([1, 3, 5]),
            "best_of_from": chance.choice(["final", "semi_finals", "start"]),
            "third_place": chance.random() < 0.3,
            "houses": tuple(chance.choice("RB") for _ in range(field + 20)),
        }
        if not objection(Draw(format, (True,) * field, {}, **settings)):
            return Night(format, field, **settings), forecast(format, field, **settings)


@pytest.mark.parametrize("format", [Format.POOLS, Format.KNOCKOUT, Format.WAR])
@pytest.mark.parametrize("troubles", [0, 8])
def test_any_night_comes_to_a_right_end(format, troubles):
    for seed in range(60):
        chance = Random(seed)
        night, expected = random_night(chance, format)
        for _ in range(troubles):
            upset(night, chance)
            for bout in night.ready:
                if chance.random() < 0.7:
                    night.record(bout, chance.choice(bout.seats), by=chance.randint(1, 2))
            night.settle()
            assert night.ready or night.plan.tied or night.plan.finished
        finish(night, chance)
        assert night.plan.finished
        assert sorted(row.seat for row in standings(night.draw)) == night.draw.field
        for bout in night.bouts:
            assert bout.series is None or max(bout.series.wins) <= bout.series.best_of // 2 + 1
        if not troubles:
            assert expected.bouts <= sum(bout.section != "ride_off" for bout in night.bouts) <= expected.most
            winner = night.met[night.bouts[-1].key].winner
            houses = night.draw.houses
            assert (
                houses[night.plan.champion] == houses[winner] if format == Format.WAR else night.plan.champion == winner
            )


def test_a_knight_whose_turn_never_came_is_not_a_wars_runner_up():
    night = Night(Format.WAR, 4, houses=("Ash", "Oak", "Ash", "Oak"))
    night.win(0, 1)
    night.win(0, 3)
    assert (night.plan.champion, night.plan.runner_up) == (0, None)
