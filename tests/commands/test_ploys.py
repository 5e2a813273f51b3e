import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.commands.lists import A_BREAKS_A_LANCE, BOTH_MISS, entry, herald, notices, refused, upon


@pytest.fixture
def night(host):
    return host.tourney(4, start=True)


def test_a_ploy_can_be_changed_until_the_other_is_in_and_only_its_owner_sees_it(night, dice):
    bout = night.call()
    night.seal(bout, "a", "helm")
    night.seal(bout, "a", "dodge")
    readers = night.knight(bout["a"]), night.knight(bout["b"]), night.host, herald(night)
    assert [reader.get(f"/bouts/{bout['id']}")["my_ploy"] for reader in readers] == ["dodge", None, None, None]
    assert night.bout(bout)["sealed"] == [True, False]
    night.seal(bout, "b", "dodge")
    now = night.bout(bout)
    assert (now["pass"], now["sealed"]) == (2, [False, False])
    assert now["sheet"]["passes"] == [{"ploys": ["dodge", "dodge"], "dice": []}]


def test_crest_tapped_twice_is_spent_once_and_a_late_ploy_is_refused(night, dice):
    bout = night.call()
    night.seal(bout, "a", "crest")
    night.seal(bout, "a", "crest")
    dice.load(*BOTH_MISS)
    night.seal(bout, "b", "helm")
    after = night.bout(bout)
    with refused(409, "That ploy was for pass 1, but this is pass 2."):
        night.seal(bout, "a", "helm", 1)
    with refused(409, "That ploy was for pass 3"):
        night.seal(bout, "a", "helm", 3)
    with refused(409, "Crest can be used only once"):
        night.seal(bout, "a", "crest")
    with refused(422, "Ploy"):
        night.seal(bout, "a", "headbutt")
    assert night.bout(bout) == after


def test_a_ploy_needs_a_live_bout_and_one_of_its_own_knights(night):
    first, _, final = night.bouts()
    with refused(409, "not been called"):
        night.seal(first, "a", "helm", 1)
    with refused(409, "waiting for an earlier one"):
        night.call(final)
    night.call(first)
    for stranger in (night.host, night.knight(night.ids[1])):
        with refused(403, "Only the knight concerned"):
            stranger.post(f"/bouts/{first['id']}/ploy", pass_=1, ploy="helm")
    night.on(first, "result", winner=first["b"])
    with refused(409, "That bout is over."):
        night.seal(first, "a", "helm", 1)


def test_a_live_bout_keeps_the_rules_and_stats_that_it_began_with(night, dice):
    bout = night.call()
    night.do("settings", rules={"passes": 1})
    upon(night, 1, "edit", body=2)
    dice.load(*A_BREAKS_A_LANCE)
    now = night.ride(bout)
    assert (now["state"], now["sheet"]["rules"]["passes"], now["sheet"]["a"]["body"]) == ("live", 3, 4)
    assert night.call()["sheet"]["rules"]["passes"] == 1


def test_carried_wounds_come_from_the_tilt_ridden_last_though_an_earlier_one_is_reversed(host, dice):
    night = host.tourney(4, start=True, format="round_robin", rules={"passes": 1, "carry_wounds": True})
    ridden = []
    for _ in range(4):
        ridden.append(bout := night.call())
        dice.load(6, 6, 6, 6, 6, 6)  # each wounds the other, and both keep the saddle
        night.ride(bout)
        night.on(bout, "result", winner=bout["a"])
    night.on(ridden[0], "reverse", confirm=True)
    for bout in night.bouts("ready"):
        assert [night.bout(bout)["sheet"][side]["wounds"] for side in "ab"] == [2, 2]
    assert len(night.bouts("ready")) == 2


def test_a_tilt_whose_reversal_is_undone_keeps_its_place_in_the_order_of_riding(host, dice):
    night = host.tourney(4, start=True, format="round_robin", rules={"passes": 1, "carry_wounds": True})
    ridden = []
    for _ in range(4):
        ridden.append(bout := night.call())
        dice.load(6, 6, 6, 1)  # a wounds b, who keeps the saddle and misses
        assert night.ride(bout)["state"] == "done"

    def calls_and_wounds():
        cries = host.get(f"/tourneys/{night.code}/cries")["cries"]
        sheets = [night.bout(bout)["sheet"] for bout in night.bouts("ready")]
        return [cry["lines"] for cry in cries if cry["kind"] == "call"], sheets

    before = calls_and_wounds()
    night.on(ridden[0], "reverse", confirm=True)
    night.on(ridden[0], "undo", confirm=True)
    assert calls_and_wounds() == before


def test_the_herald_enters_a_whispered_ploy_but_cannot_change_a_knights_own(night):
    bout, desk = night.call(), herald(night)
    night.seal(bout, "a", "dodge")
    with refused(409, "Knight 1 has already sealed"):
        desk.post(f"/bouts/{bout['id']}/whisper", jouster=bout["a"], pass_=1, ploy="helm")
    desk.post(f"/bouts/{bout['id']}/whisper", jouster=bout["b"], pass_=1, ploy="dodge")
    assert night.bout(bout)["sheet"]["passes"] == [{"ploys": ["dodge", "dodge"], "dice": []}]


@pytest.mark.parametrize("post", ["me", "herald"])
def test_staff_who_ride_seal_before_they_enter_their_opponents_ploy(night, post):
    upon(night, 1, "edit", staff=post)
    bout, staff = night.call(), night.host if post == "me" else herald(night)
    with refused(409, "seal your own ploy before"):
        staff.post(f"/bouts/{bout['id']}/whisper", jouster=bout["b"], pass_=1, ploy="dodge")
    for side in "ab":
        staff.post(f"/bouts/{bout['id']}/whisper", jouster=bout[side], pass_=1, ploy="dodge")
    assert night.bout(bout)["pass"] == 2


def test_table_dice_are_asked_for_one_by_one(host):
    night = host.tourney(2, start=True, dice="table")
    bout, asked = night.ride(night.call()), []
    with refused(422, "Say what the die showed"):
        night.on(bout, "advance")
    for face in (4, 4, 3, 4):
        asked.append(tuple(night.bout(bout)["die"].values()))
        night.on(bout, "advance", face=face)
    assert asked == [("a", "hit", "4+"), ("a", "wound", "4+"), ("b", "saddle", "4+"), ("b", "recovery", "3 or less")]
    assert (night.bout(bout)["by"], night.facts()["champion"]) == ("unhorsed", night.ids[0])


def test_at_the_heralds_pace_nothing_shows_early_and_a_reroll_waits_for_its_die(host, dice):
    night = host.tourney(2, start=True, pace="herald")
    night.favour(night.ids[0])
    upon(night, 1, "edit", phoneless=True)
    bout = night.ride(night.call())
    assert (bout["sealed"], bout["sheet"]["passes"], bout["die"]) == ([True, True], [], None)
    with refused(409, "Both ploys are in"):
        night.seal(bout, "a", "helm")
    night.on(bout, "advance", step=bout["step"])
    with refused(409, "has moved on"):
        night.on(bout, "advance", step=bout["step"])
    assert night.bout(bout)["offer"] is None
    dice.load(2)
    night.on(bout, "advance")
    assert night.bout(bout)["offer"] == {"side": "a", "purpose": "hit", "needs": "4+"}
    herald(night).post(f"/bouts/{bout['id']}/reroll", spend=True)
    assert notices(night) == ["Knight 1's favour was spent on a re-roll, at their word."]
    dice.load(*BOTH_MISS)
    night.do("settings", pace="at_once")
    assert night.bout(bout)["sheet"]["passes"] == [{"ploys": ["shield", "helm"], "dice": [2, "token", 1, 1]}]
    assert entry(night, 1)["favour"]["rerolls"] == 0


def test_a_pass_takes_the_same_few_queries_in_any_field(host, dice):
    counts = []
    for size in (2, 64):
        night = host.tourney(2)
        night.do("entries", entries=[{"name": f"Squire {n}", "body": 4, "handling": 4} for n in range(size - 2)])
        night.do("start", seeding="hand", order=[each["id"] for each in night.facts()["jousters"]])
        night.keys |= {bout["b"]: host.post(f"/jousters/{bout['b']}/link")["key"] for bout in night.bouts()[:1]}
        bout = night.call()
        dice.load(*BOTH_MISS)
        with CaptureQueriesContext(connection) as queries:
            night.seal(bout, "a", "shield", 1)
        first = [query["sql"].split()[0] for query in queries if "SAVEPOINT" not in query["sql"]]
        with CaptureQueriesContext(connection) as queries:
            night.seal(bout, "b", "helm", 1)
        counts.append((first, [query["sql"].split()[0] for query in queries if "SAVEPOINT" not in query["sql"]]))
    assert counts == [(["SELECT", "UPDATE", "UPDATE"], ["SELECT", "UPDATE", "INSERT", "INSERT", "UPDATE"])] * 2
