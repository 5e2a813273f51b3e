"""Who is crowned when knights leave, and when the host ends the night."""

import random

import pytest

from tests.commands.lists import A_BREAKS_A_LANCE, beats, between, entry, notices, pairs, refused, seed, upon, warning
from tests.records.nights import archive_of, browser, imported

FORMATS = ["knockout", "double_elimination", "round_robin", "swiss"]


def champion(night):
    return seed(night, night.facts()["champion"])


def ranks(night):
    return [(seed(night, row["jouster"]), row["rank"]) for row in night.facts()["standings"]]


def test_a_knight_who_wins_every_bout_and_goes_home_before_the_end_is_crowned(host):
    night = host.tourney(6, start=True, format="round_robin")
    while any(1 in pair for pair in pairs(night, "ready") + pairs(night, "waiting")):
        bout = min(night.bouts("ready"), key=lambda each: night.ids[0] not in (each["a"], each["b"]))
        night.on(bout, "result", winner=min(bout["a"], bout["b"], key=night.ids.index))
    assert night.facts()["phase"] == "tilt"
    upon(night, 1, "withdraw")
    night.rule_out()
    assert (champion(night), night.facts()["standings"][0]["gone"]) == (1, True)


@pytest.mark.parametrize("format", FORMATS)
def test_a_disqualified_champion_loses_place_title_and_virtue(host, format):
    night = host.tourney(4, start=True, format=format, rounds=3)
    night.rule_out()
    upon(night, 1, "virtue", virtue="ardour")
    upon(night, 1, "disqualify", confirm=True)
    assert (champion(night), night.facts()["virtue"], night.facts()["phase"]) == (2, None, "done")
    assert (ranks(night)[0], 1 in dict(ranks(night))) == ((2, 1), False)
    with refused(409, "Only the champion"):
        upon(night, 1, "virtue", virtue="ardour")
    upon(night, 1, "reinstate", confirm=True)
    assert champion(night) == 1


def test_beaten_semi_finalists_ride_off_for_a_title_that_neither_finalist_can_hold(host):
    night = host.tourney(4, start=True)
    night.rule_out()
    for number in (1, 2):
        upon(night, number, "disqualify", confirm=True)
    assert (champion(night), night.facts()["tied"]) == (None, night.ids[2:])
    night.do("break-tie", by="ride_off")
    beats(night, 4, 3)
    assert champion(night) == 4
    assert browser().get(f"/t/{night.code}/").status_code == 200


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("luck", range(4))
def test_if_all_withdraw_nobody_is_crowned(host, format, luck):
    chance = random.Random(luck)
    size = chance.randint(2, 7)
    night = host.tourney(size, start=True, format=format)
    for number in chance.sample(range(1, size + 1), size):
        upon(night, number, "withdraw")
    assert (night.facts()["phase"], champion(night)) == ("done", None)


@pytest.mark.parametrize("format", FORMATS)
def test_ending_strikes_out_what_is_unfinished_and_can_be_taken_back(host, dice, format):
    night = host.tourney(5, start=True, format=format, ploy_seconds=60)
    night.on(first := night.bouts("ready")[0], "result", winner=first["a"])
    dice.load(*A_BREAKS_A_LANCE)
    live, before = night.ride(night.call()), night.bouts()
    assert "Nobody is champion." in warning(night.do, "end")[0]
    night.do("end", confirm=True, why="The server is down for patching.")
    assert (night.facts()["phase"], champion(night), [bout["id"] for bout in night.bouts()]) == (
        "done",
        None,
        [first["id"]],
    )
    with refused(409, "ended before that bout was finished"):
        night.seal(live, "a", "helm", 2)
    with refused(409, "take the ending back first"):
        night.on(first, "reverse", confirm=True)
    for path in ("", "host/", "desk/", "chronicle/", "settings/", f"bouts/{live['id']}/"):
        assert browser(host).get(f"/t/{night.code}/{path}").status_code == 200
    copy = imported(host, archive_of(night))
    for each in (night, copy):
        each.do("reopen")
        assert [bout["state"] for bout in each.bouts()] == [bout["state"] for bout in before]
    assert (night.bout(live)["pass"], bool(night.bout(live)["deadline"])) == (2, True)


def test_only_a_tables_sole_leader_can_be_crowned_early(host):
    night, bracket = host.tourney(4, start=True, format="round_robin"), host.tourney(4, start=True)
    beats(night, 1, 4)
    beats(night, 2, 3)
    with refused(409, "Nobody leads the table alone"):
        night.do("end", confirm=True, champion=night.ids[0])
    beats(night, 1, 2)
    with refused(409, "Only Knight 1, who leads"):
        night.do("end", confirm=True, champion=night.ids[1])
    with refused(409, "Only the leader of a round robin or a Swiss"):
        bracket.do("end", confirm=True, champion=bracket.ids[0])
    night.do("end", confirm=True, champion=night.ids[0])
    assert (night.facts()["phase"], champion(night)) == ("done", 1)
    upon(night, 1, "disqualify", confirm=True)
    assert champion(night) == 2


def test_a_tourney_can_be_ended_before_its_draw(host):
    night = host.tourney(3)
    night.do("end", confirm=True)
    for path in ("", "host/", "chronicle/", "results.csv", "settings/"):
        assert browser(host).get(f"/t/{night.code}/{path}").status_code == 200
    assert imported(host, archive_of(night)).facts()["phase"] == "done"
    night.do("reopen")
    assert night.facts()["phase"] == "pageant"


@pytest.mark.parametrize(("verb", "fields"), [("end", {"confirm": True}), ("melee", {"choice": "end"})])
def test_ending_without_a_melee_keeps_the_champion_and_the_setting(host, verb, fields):
    night = host.tourney(2, start=True, melee="swordplay")
    night.rule_out()
    night.do(verb, **fields)
    copy = host.post("/tourneys", name="Again", copy_of=night.code)
    assert (night.facts()["phase"], champion(night)) == ("done", 1)
    assert host.get(f"/tourneys/{copy['code']}")["melee"] == "swordplay"
    night.do("reopen")
    assert night.facts()["phase"] == "melee"


def test_a_new_champion_of_the_host_inherits_neither_victory_nor_link(host):
    night = host.tourney(2, start=True, melee="elsewhere")
    first = night.do("host-champion", name="Sir Tor")
    second = night.do("host-champion", name="Sir Bors")
    with refused(401):
        host.using(first["key"]).get(f"/jousters/{first['id']}")
    beats(night, 1, 2)
    night.on(night.bouts("ready")[0], "result", winner=second["id"])
    with refused(409, "Sir Bors has already met"):
        night.do("host-champion", name="Sir Kay")
    assert night.facts()["host_champion"]["name"] == "Sir Bors"


def test_the_crowd_is_told_of_a_rematch_that_a_swiss_could_not_avoid(host):
    night = host.tourney(4, start=True, format="swiss", rounds=3)
    beats(night, 1, 3)
    for number in (2, 4):
        upon(night, number, "withdraw")
    assert notices(night)[-1] == "Knight 1 v Knight 3 (Round 3) is a rematch: no pairing of the round could avoid one."


def test_withdrawing_can_say_first_that_it_ends_the_tourney(host):
    night = host.tourney(2, start=True)
    assert warning(upon, night, 2, "withdraw", confirm=False) == [
        "Knight 2 leaves the tourney.",
        "Knight 1 v Knight 2 (Final) becomes a walkover.",
        "Knight 1 is champion.",
        "That ends the tourney.",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_reinstating_gives_back_walkovers_and_the_favour_and_says_so(host, format):
    night = host.tourney(4, format=format)
    night.favour(night.ids[3])
    night.do("start", seeding="entry")
    before = night.bouts()
    upon(night, 4, "withdraw")
    assert entry(night, 4)["favour"] is None
    upon(night, 4, "reinstate")
    assert (night.bouts(), entry(night, 4)["favour"]["rerolls"]) == (before, 1)
    assert notices(night)[-1].startswith("Knight 4 was reinstated. Knight 4 wears their favour again. The walkover in")


def test_reinstating_warns_before_it_undoes_later_play_and_can_leave_it(host):
    night = host.tourney(4, start=True)
    upon(night, 4, "withdraw")
    night.rule_out()
    assert warning(upon, night, 4, "reinstate")[0] == "Knight 1 v Knight 2 (Final) loses its result."
    upon(night, 4, "reinstate", walkovers_stand=True)
    assert (champion(night), between(night, 1, 4)["by"]) == (1, "walkover")


def test_a_new_round_robin_takes_at_most_64(host):
    night = host.tourney(format="round_robin", game="joust")
    night.do("entries", entries=[{"name": f"Squire {number}"} for number in range(65)])
    with refused(409, "at most 64 knights. For this field, choose a Swiss or pools."):
        night.do("start")
