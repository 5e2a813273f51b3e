import pytest

from tests.commands.lists import beats, fell, refused, upon, warning
from tests.records.nights import archive_of, imported


@pytest.fixture
def won(host):
    """The Tilt is over, and the Melee is due."""
    night = host.tourney(2, start=True, melee="tilt")
    beats(night, 1, 2)
    return night


def name_champion(night, **fields):
    named = night.do("host-champion", **{"name": "The Green Knight", "body": 4, "handling": 4, **fields})
    night.keys[named["id"]] = named["key"]
    return named["id"]


def honours(night):
    return tuple(night.facts()[name] for name in ("phase", "champion", "melee_victor"))


def test_the_melee_is_swordplay_by_default_and_never_holds_up_the_champion(host):
    night = host.tourney(
        2, start=True, melee=host.get(f"/tourneys/{host.post('/tourneys', name='A')['code']}")["melee"]
    )
    beats(night, 1, 2)
    assert (honours(night), len(night.bouts())) == (("melee", night.ids[0], None), 1)
    name_champion(night)
    assert night.call()["game"] == "swordplay"


def test_both_results_are_kept_when_the_hosts_champion_wins(won):
    defender = name_champion(won)
    won.on(won.call(), "result", winner=defender)
    assert honours(won) == ("done", won.ids[0], defender)
    with refused(409, "That would undo play"):
        won.do("settings", melee="none")


def test_a_melee_held_elsewhere_is_recorded_and_not_called(won):
    won.do("settings", melee="elsewhere")
    name_champion(won)
    with refused(409, "fought elsewhere"):
        won.call()
    won.on(melee := won.bouts("ready")[0], "result", winner=won.ids[0])
    assert (won.bout(melee)["by"], honours(won)) == ("elsewhere", ("done", won.ids[0], won.ids[0]))


def test_a_melee_of_dice_waits_for_the_hosts_champion_to_have_stats(won):
    name_champion(won, body=None)
    with refused(409, "The Green Knight has no Body and Handling yet"):
        won.call()


def test_a_person_named_in_place_of_the_computer_rides_for_themself(won, clock):
    assert name_champion(won, computer=True) == name_champion(won, name="Sir Tor")
    melee = won.call()
    clock.wait(10)
    assert won.bout(melee)["sealed"] == [False, False]


def test_the_runner_up_is_sent_only_for_a_champion_who_has_left(won, dice):
    name_champion(won)
    with refused(409, "The champion is still here"):
        won.do("melee", choice="runner_up")
    won.call()
    upon(won, 1, "withdraw")
    won.do("melee", choice="runner_up")
    fell(won, dice, won.bouts("ready")[0])
    assert honours(won) == ("done", won.ids[0], won.ids[1])
    upon(won, 1, "reinstate")
    assert honours(won) == ("done", won.ids[0], won.ids[1])


def test_a_champion_who_comes_back_in_time_fights_after_all(won):
    name_champion(won)
    upon(won, 1, "withdraw")
    won.do("melee", choice="runner_up")
    upon(won, 1, "reinstate")
    assert [bout["a"] for bout in won.bouts("ready")] == [won.ids[0]]


def test_a_champion_who_leaves_in_mid_melee_gives_a_walkover(won):
    defender = name_champion(won)
    melee = won.ride(won.call(), "dodge", "dodge")
    upon(won, 1, "withdraw")
    assert (won.bout(melee)["by"], honours(won)) == ("walkover", ("done", won.ids[0], defender))


def test_with_nobody_to_send_the_host_ends_there(won):
    upon(won, 1, "withdraw")
    upon(won, 2, "withdraw")
    with refused(409, "no runner-up to send"):
        won.do("melee", choice="runner_up")
    won.do("melee", choice="end")
    assert honours(won) == ("done", won.ids[0], None)


def test_ending_a_melee_under_way_needs_confirming(won):
    name_champion(won)
    won.call()
    assert warning(won.do, "melee", choice="end") == ["Knight 1 v The Green Knight (Melee) is stopped."]


def test_reversing_the_final_takes_back_the_melee_and_the_virtue(won, dice):
    name_champion(won)
    fell(won, dice, won.bouts("ready")[0])
    upon(won, 1, "virtue", virtue="ardour")
    assert warning(won.on, won.bouts()[0], "reverse")[1:] == [
        "Knight 1 is no longer champion.",
        "Knight 1 v The Green Knight (Melee) loses its result.",
        "Knight 2 is champion.",
    ]
    won.on(won.bouts()[0], "reverse", confirm=True)
    assert (honours(won), won.facts()["virtue"]) == (("melee", won.ids[1], None), None)


def test_only_the_champion_chooses_a_virtue_and_only_once(won):
    champion, loser = won.ids
    with refused(409, "Only the champion"):
        won.knight(loser).post(f"/jousters/{loser}/virtue", virtue="ardour")
    won.knight(champion).post(f"/jousters/{champion}/virtue", virtue="precision")
    with refused(409, "chosen already"):
        won.knight(champion).post(f"/jousters/{champion}/virtue", virtue="ardour")
    assert won.facts()["virtue"] == "precision"


def test_virtues_can_be_granted_by_hand_or_switched_off(host):
    night = host.tourney(4, start=True)
    for number in (1, 2):
        upon(night, number, "edit", virtue="ardour")
    assert night.call()["sheet"]["a"]["virtue"] == "ardour"
    night.do("settings", virtues=False)
    assert "virtue" not in night.call()["sheet"]["a"]


@pytest.mark.parametrize("game", ["tilt", "swordplay", "ruled"])
@pytest.mark.parametrize("is_imported", [False, True])
def test_a_reinstated_champion_has_their_virtue_and_their_melee_again(host, game, is_imported):
    night = host.tourney(2, start=True, melee="swordplay" if game == "ruled" else game)
    beats(night, 1, 2)
    night.ids.append(name_champion(night))
    upon(night, 1, "virtue", virtue="ardour")
    if game == "ruled":
        night.rule_out()
    elif game == "tilt":
        night.ride_out(night.call())
    else:
        night.on(night.call(), "forfeit", loser=night.ids[0])
    assert "Knight 1 loses the Virtue of Ardour." in warning(upon, night, 1, "disqualify")

    def melee():
        return {name: night.bouts()[-1][name] for name in ("state", "by", "score")}

    before = melee()
    upon(night, 1, "disqualify", confirm=True)
    upon(night, 2, "virtue", virtue="devotion")
    night.rule_out()
    if is_imported:
        night = imported(host, archive_of(night))
        night.ids = [each["id"] for each in night.facts()["jousters"]]
    upon(night, 1, "reinstate", confirm=True)
    assert (melee(), honours(night)[:2]) == (before, ("done", night.ids[0]))
    assert archive_of(imported(host, archive_of(night)))["tourney"]["virtue"] == "ardour"
