import pytest

from tests.guild import Evening, Refused
from tilts.models.night import load


def knocked_out(host, **settings):
    """The last four of eight have lost their first bout."""
    night = host.tourney(8, start=True, **settings)
    for bout in night.bouts("ready"):
        night.on(bout, "result", winner=min(bout["a"], bout["b"], key=night.ids.index))
    return night


def say(night, who, verb, rival):
    return night.knight(night.ids[who]).post(f"/jousters/{night.ids[who]}/{verb}", rival=night.ids[rival])


def seen(night, who):
    return night.knight(night.ids[who]).get(f"/tourneys/{night.code}/grudges")


def states(night, who):
    return [each["state"] for each in seen(night, who)["challenges"]]


def place(night, who):
    return night.knight(night.ids[who]).post(f"/tourneys/{night.code}/grudge")


def agreed(night, challenger=6, rival=7):
    say(night, challenger, "challenge", rival)
    say(night, rival, "accept-challenge", challenger)
    places = [place(night, rival), place(night, challenger)]
    keys = {each["id"]: each["key"] for each in places}
    match = Evening(night.host, places[0]["code"], list(keys), keys)
    return match, match.bout({"id": places[1]["bout"]})


@pytest.mark.parametrize("game", ["tilt", "joust", "swordplay"])
def test_each_rival_gets_their_own_place_in_one_bout_of_the_nights_game(host, game):
    match, bout = agreed(knocked_out(host, game=game))
    assert (bout["state"], bout["game"]) == ("live", game)
    assert [load(match.code).label(knight) for knight in match.ids] == ["Knight 8", "Knight 7"]


def test_a_match_is_in_no_record_and_frees_its_rivals_when_it_ends(host):
    night = knocked_out(host)

    def records():
        paths = [f"/tourneys/{night.code}/{page}" for page in ("chronicle", "results.csv", "cries")]
        return night.bouts(), [host.raw("GET", path) for path in (*paths, "/honours", "/tourneys")]

    before = records()
    match, bout = agreed(night)
    assert match.ride_out(bout)["winner"]
    assert records() == before
    assert states(night, 6) == states(night, 7) == []
    assert agreed(night)[0].code != match.code


def test_only_those_who_are_out_can_be_rivals(host):
    night = knocked_out(host)
    host.post(f"/jousters/{night.ids[5]}/edit", phoneless=True)
    assert seen(night, 7)["rivals"] == [night.ids[4], night.ids[6]]
    assert seen(night, 0)["rivals"] == []
    for who, rival in ((0, 7), (7, 0), (7, 7), (7, 5)):
        with pytest.raises(Refused, match="out of the tourney"):
            say(night, who, "challenge", rival)


def test_nobody_accepts_for_their_rival_or_pesters_one_who_has_declined(host):
    night = knocked_out(host)
    say(night, 6, "challenge", 7)
    with pytest.raises(Refused, match="no longer stands"):
        say(night, 6, "accept-challenge", 7)
    with pytest.raises(Refused, match="no grudge match"):
        place(night, 6)
    say(night, 7, "decline-challenge", 6)
    assert (states(night, 6), states(night, 7)) == (["declined"], [])
    with pytest.raises(Refused, match="has declined"):
        say(night, 6, "challenge", 7)


def test_a_knight_is_told_that_their_rival_has_given_the_match_up(host):
    night = knocked_out(host)
    agreed(night)
    say(night, 7, "decline-challenge", 6)
    assert states(night, 6) == ["yielded"]
    say(night, 6, "challenge", 7)
    assert states(night, 7) == ["asked"]


def test_crossed_challenges_are_an_agreement_which_ends_the_others(host):
    night = knocked_out(host)
    say(night, 5, "challenge", 7)
    say(night, 6, "challenge", 7)
    say(night, 7, "challenge", 6)
    assert [states(night, who) for who in (5, 6, 7)] == [[], ["accepted"], ["accepted"]]
    with pytest.raises(Refused, match="in a grudge match just now"):
        say(night, 5, "challenge", 7)


def test_a_match_yields_when_a_correction_brings_a_knight_back(host, client):
    night = knocked_out(host)
    match, bout = agreed(night)
    summons = f"/t/{night.code}/summons/?match={match.code}"
    assert "data-recall" not in client.get(summons).text
    lost = next(each for each in night.bouts("done") if night.ids[7] in (each["a"], each["b"]))
    night.on(lost, "reverse", confirm=True)
    assert states(night, 6) == states(night, 7) == ["yielded"]
    assert "data-recall" in client.get(summons).text
    with pytest.raises(Refused, match="called off"):
        match.seal(bout, "a", "helm")
    night.do("call-all")
    assert len(night.bouts("live")) == 2


def test_the_host_can_stop_them(host):
    night = knocked_out(host)
    say(night, 6, "challenge", 7)
    night.do("settings", grudge_matches=False)
    assert seen(night, 6)["rivals"] == []
    assert states(night, 7) == ["yielded"]
    with pytest.raises(Refused, match="allows no grudge"):
        say(night, 6, "challenge", 7)


def test_a_match_that_nobody_finished_binds_nobody_after_its_hour(host, clock):
    night = knocked_out(host)
    agreed(night)
    clock.sleep(3601)
    say(night, 5, "challenge", 7)
    assert states(night, 7) == ["asked"]
