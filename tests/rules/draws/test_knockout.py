import pytest

from tests.rules.draws.night import Night
from tilts.refusals import Illegal
from tilts.rules.draws import Draw, Format, Source, forecast, free_seat, plan


def knockout(field, **options):
    return Night(Format.KNOCKOUT, field, **options)


def test_five_knights_mean_three_byes_and_four_tilts():
    night = knockout(5)
    assert sorted(pairing.seats for pairing in night.plan.pairings if pairing.bye) == [(0, None), (1, None), (2, None)]
    assert [bout.seats for bout in night.bouts if bout.round == 1] == [(3, 4)]
    assert len(night.bouts) == 4
    assert night.titled("Semi-final")[0].sources == (None, Source(night.between(3, 4).key, True))


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("field", [0, 1])
def test_too_few_knights_are_refused(format, field):
    assert forecast(format, field) == (0, 0, 0)
    with pytest.raises(Illegal, match="at least two knights"):
        plan(Draw(format, (True,) * field, {}))


@pytest.mark.parametrize(
    "seeds",
    [
        [(1, 8), (4, 5), (2, 7), (3, 6)],
        [(1, 16), (8, 9), (4, 13), (5, 12), (2, 15), (7, 10), (3, 14), (6, 11)],
    ],
)
def test_seeding(seeds):
    assert [(bout.seats[0] + 1, bout.seats[1] + 1) for bout in knockout(2 * len(seeds)).ready] == seeds


def test_every_bye_is_in_round_one_and_goes_to_a_top_seed():
    for field in range(2, 257):
        byes = [pairing for pairing in plan(Draw(Format.KNOCKOUT, (True,) * field, {})).pairings if pairing.bye]
        assert all(bye.round == 1 for bye in byes)
        assert sorted(bye.seats[0] for bye in byes) == list(range(len(byes)))


def test_a_double_forfeit_gives_the_next_opponent_a_walkover():
    night = knockout(4)
    night.leave(0, 3)
    assert not night.titled("Final")[0].ready
    night.win(2, 1)
    (final,) = night.titled("Final")
    assert (final.seats, final.sources, final.ready, final.bye) == ((2, None), (None, None), True, False)
    assert (night.plan.finished, night.plan.champion, night.plan.runner_up) == (True, 2, None)


def test_a_champion_who_then_leaves_is_still_champion():
    night = knockout(4).ride_out()
    night.leave(0)
    assert night.plan.champion == 0


def test_a_reversed_semi_final_undoes_the_final_and_nothing_else():
    night = knockout(4).ride_out()
    first, second = night.titled("Semi-final")
    night.reverse(first)
    assert [bout.seats for bout in night.ready] == [(3, 1)]
    assert night.plan.champion is None
    assert night.met[second.key].winner == 1


def test_the_end_waits_for_third_place_but_the_champion_does_not():
    night = knockout(4, third_place=True)
    night.ride_round()
    assert [bout.title for bout in night.ready] == ["Third place", "Final"]
    night.win(1, 0)
    assert (night.plan.finished, night.plan.champion, night.plan.runner_up) == (False, 1, 0)
    night.win(3, 2)
    assert (night.plan.finished, night.plan.third) == (True, 3)
    assert night.table == [(1, 1, ""), (0, 2, ""), (3, 3, ""), (2, 4, "")]


def test_third_of_three_needs_no_bout():
    night = knockout(3, third_place=True).ride_out()
    assert (len(night.bouts), night.plan.third) == (2, 2)


def test_knights_who_fall_in_the_same_round_share_a_rank():
    assert [rank for _, rank, _ in knockout(8).ride_out().table] == [1, 2, 3, 3, 5, 5, 5, 5]


def test_late_arrivals_meet_the_lowest_seed_with_a_bye_first():
    night = knockout(5)
    assert [night.arrive() for _ in range(4)] == [5, 6, 7, None]
    assert [bout.seats for bout in night.ready] == [(0, 7), (3, 4), (1, 6), (2, 5)]


def test_a_late_arrival_passes_over_byes_whose_holders_are_riding():
    night = knockout(5)
    night.begin(night.between(1, 2))
    assert night.arrive() == 7
    assert {bout.seats for bout in night.ready} == {(0, 7), (3, 4), (1, 2)}
    assert free_seat(night.draw) is None
