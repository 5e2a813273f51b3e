"""Each format at each size from 2 to 64, under seeded chance."""

import re
from collections import Counter
from random import Random

import pytest

from tests.rules.draws.night import Night
from tilts.rules.draws import Format, Met, forecast, standings

FIELDS = range(2, 65)
LIVES = {Format.KNOCKOUT: 1, Format.DOUBLE_ELIMINATION: 2}
NEED_A_SET_UP = (Format.POOLS, Format.WAR)  # which their own files ride
every_format = pytest.mark.parametrize("format", [each for each in Format if each not in NEED_A_SET_UP])


def check(night):
    riding = [seat for bout in night.ready for seat in bout.seats]
    assert len(riding) == len(set(riding))
    assert bool(riding) + bool(night.plan.tied) + night.plan.finished == 1


def check_the_end(night):
    plan = night.plan
    assert plan.finished
    assert all(met.done for met in night.met.values())
    assert len({pairing.key for pairing in plan.pairings}) == len(plan.pairings)
    assert all(re.fullmatch(r"[A-Za-z0-9.-]{1,12}", pairing.key) for pairing in plan.pairings)
    rows = standings(night.draw)
    assert sorted(row.seat for row in rows) == night.draw.field
    if plan.champion is not None:
        rank = next(row.rank for row in rows if row.seat == plan.champion)
        assert night.draw.gone.issuperset(row.seat for row in rows if row.rank <= rank and row.seat != plan.champion)
    if plan.champion in night.draw.gone:
        theirs = [met for met in night.met.values() if plan.champion in met.seats]
        assert any(met.begun and met.winner == plan.champion for met in theirs)
        assert all(met.begun or met.winner == plan.champion for met in theirs)
    if night.draw.format not in LIVES:
        # A bye is (seat, None), so this rules out an unnoted second bye as well as a rematch.
        meetings = [frozenset(each.seats) for each in plan.pairings if each.section == "main" and not each.note]
        assert len(meetings) == len(set(meetings))
        assert plan.champion is not None or night.draw.gone.issuperset(night.draw.field)


def upset(night, chance):
    """One of the things that go wrong on the night."""
    decided = [bout for bout in night.bouts if None not in bout.seats and night.met[bout.key].winner is not None]
    match chance.choice(["leave", "rejoin", "forfeit", "reverse", "reopen", "arrive"]):
        case "leave":
            night.leave(chance.choice(night.draw.field))
        case "rejoin" if night.draw.gone:
            night.rejoin(min(night.draw.gone))
        case "forfeit" if night.ready:
            night.record(chance.choice(night.ready), None)
            night.settle()
        case "reverse" if decided:
            night.reverse(chance.choice(decided))
        case "reopen" if decided:
            bout = chance.choice(decided)
            night.correct(bout, Met(bout.seats, begun=True))
        case "arrive":
            begun = {key: met for key, met in night.met.items() if met.begun}
            night.arrive()
            assert begun.items() <= night.met.items()


@every_format
def test_an_untroubled_night_matches_its_forecast(format):
    # Each round robin above 32 is ridden out in the troubled nights below; twice would be slow.
    for field in FIELDS[:32] if format == Format.ROUND_ROBIN else FIELDS:
        chance = Random(field)
        night = Night(format, field, third_place=format == Format.KNOCKOUT and field % 3 == 0).ride_out(chance.choice)
        expected = forecast(format, field, third_place=night.draw.third_place)
        extra = len(night.titled("Deciding final"))
        assert len(night.bouts) == (expected.most if extra else expected.bouts)
        assert night.plan.rounds == expected.rounds + extra
        if night.plan.tied:
            night.break_tie(chance.choice(night.plan.tied))
        check_the_end(night)
        if format in LIVES and not night.draw.third_place:
            losses = Counter(row.losses for row in standings(night.draw))
            assert losses[LIVES[format]] == field - 1


@every_format
def test_a_troubled_night_still_ends(format):
    for field in FIELDS:
        chance = Random(f"{format}{field}")
        night = Night(format, field, third_place=chance.random() < 0.5)
        for _ in range(8):
            upset(night, chance)
            check(night)
            for bout in night.ready:
                if (luck := chance.random()) < 0.5:
                    night.record(bout, chance.choice(bout.seats), by=chance.randint(1, 2))
                elif luck < 0.7:
                    night.met[bout.key] = Met(bout.seats[::-1], begun=True)
            night.settle()
            check(night)
        if format == Format.ROUND_ROBIN:
            ride_all_listed(night, chance)
        night.ride_out(chance.choice)
        for by_lot in False, True:
            if night.plan.tied:
                night.break_tie(chance.choice(night.plan.tied) if by_lot else None)
                check(night)
                night.ride_out(chance.choice)
        check_the_end(night)
        if format == Format.ROUND_ROBIN:
            bouts = sum(bout.section == "main" for bout in night.bouts)
            assert bouts == forecast(format, len(night.draw.field)).bouts


def ride_all_listed(night, chance):
    """Several rounds for each plan, to keep large round robins quick."""
    while bouts := [bout for bout in night.bouts if not night.met[bout.key].done]:
        for bout in bouts:
            night.record(bout, chance.choice(bout.seats))
        night.settle()


@every_format
@pytest.mark.parametrize("field", [2, 3, 5, 8, 13])
def test_when_everyone_leaves_it_ends_with_no_champion(format, field):
    night = Night(format, field, third_place=True)
    night.leave(*range(field))
    check_the_end(night)
    assert (night.plan.champion, night.plan.runner_up, night.plan.third) == (None, None, None)
