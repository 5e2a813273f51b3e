"""Picks, their points, and the names on the leaderboard."""

import re

import pytest

from tests.commands.lists import BOTH_MISS, beats, between, fell, refused, upon
from tests.records.nights import archive_of, browser, imported
from tilts.boards import picks as board
from tilts.commands import cheers
from tilts.models.night import load


def spectator(night, name):
    return night.host.using(night.host.using(None).post(f"/tourneys/{night.code}/spectate", name=name)["key"])


def pick(who, night, bout, seed):
    return who.post(f"/bouts/{bout['id']}/pick", jouster=night.ids[seed - 1])


def table(night, key=None):
    return [(row["name"], row["points"]) for row in night.host.using(key).get(f"/tourneys/{night.code}/picks")["table"]]


def honours(night):
    return [tuple(each) for each in board.honours(load(night.code))]


@pytest.fixture
def night(host):
    """Ann and Bea pick knight 1 over knight 4, and Col picks knight 4."""
    night = host.tourney(4, start=True)
    night.first = between(night, 1, 4)
    night.crowd = {name: spectator(night, name) for name in ("Ann", "Bea", "Col")}
    for name, seed in (("Ann", 4), ("Ann", 1), ("Bea", 1), ("Col", 4)):
        pick(night.crowd[name], night, night.first, seed)
    return night


def test_a_right_pick_is_a_point_and_an_upset_two_and_a_reversal_moves_them(night, dice):
    fell(night, dice, night.first)
    assert table(night) == [("Ann", 1), ("Bea", 1), ("Col", 0)]
    night.on(night.first, "reverse", confirm=True)
    assert table(night) == [("Col", 2), ("Ann", 0), ("Bea", 0)]
    own = night.crowd["Bea"].get(f"/tourneys/{night.code}/picks")["own"]
    assert (own["points"], own["rank"], own["of"]) == (0, 2, 3)


def test_exactly_half_is_no_upset(night):
    pick(night.knight(night.ids[1]), night, night.first, 4)
    beats(night, 4, 1)
    assert table(night)[:2] == [("Col", 1), ("Knight 2", 1)]


def test_a_forfeit_or_a_walkover_scores_nothing(night):
    night.on(night.first, "forfeit", loser=night.ids[3])
    assert {points for _, points in table(night)} == {0}
    night.on(night.first, "undo", confirm=True)
    upon(night, 1, "withdraw")
    assert {points for _, points in table(night)} == {0}


def test_picks_close_at_the_reveal_and_an_undo_does_not_open_them(night, dice):
    bout = night.call(night.first)
    night.seal(bout, "a", "shield")
    pick(night.crowd["Col"], night, bout, 1)
    assert all(each.view.picks is None for each in board.ballots(load(night.code)).children)
    dice.load(*BOTH_MISS)
    night.seal(bout, "b", "helm")
    split = board.ballots(load(night.code)).children[0].view
    assert (split.picks, split.a.share, split.b.share) == (3, 100, 0)
    for _ in range(2):  # the pass, and then the call
        night.on(bout, "undo", confirm=True)
        with refused(409, "Picks are closed"):
            pick(night.crowd["Col"], night, bout, 4)


def test_picks_in_a_typed_game_close_at_the_first_exchange(host):
    night = host.tourney(2, start=True, game="joust", judge="herald")
    ann = spectator(night, "Ann")
    bout = night.call()
    pick(ann, night, bout, 1)
    for side in "ab":
        for text in ("SALUTE", "SALUTE", "SALUTE", "READY"):
            night.say(bout, side, text)
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
    with refused(409, "Picks are closed"):
        pick(ann, night, bout, 2)


def test_who_may_pick_and_in_what(night, host):
    with refused(409, "your own bout"):
        pick(night.knight(night.ids[0]), night, night.first, 1)
    with refused(409, "once both knights are known"):
        pick(night.crowd["Ann"], night, night.bouts("waiting")[0], 1)
    with refused(409, "not in this bout"):
        pick(night.crowd["Ann"], night, night.first, 2)
    with refused(403):
        pick(spectator(host.tourney(2), "Ann"), night, night.first, 1)
    with refused(409, "has that name already"):
        spectator(night, "ANN")
    night.do("settings", picks=False)
    with refused(409, "no picks"):
        pick(night.crowd["Ann"], night, night.first, 1)
    assert table(night) == []


def test_a_bout_that_is_given_other_knights_loses_its_picks_and_their_points(night):
    beats(night, 1, 4)
    beats(night, 2, 3)
    pick(night.crowd["Bea"], night, between(night, 1, 2), 2)
    beats(night, 2, 1)
    assert table(night)[0] == ("Bea", 2)
    night.on(night.first, "reverse", confirm=True)
    beats(night, 2, 4)
    assert table(night) == [("Col", 2), ("Ann", 0), ("Bea", 0)]


def test_pickers_pages_learn_that_a_correction_has_cleared_their_picks(host):
    night = host.tourney(4, start=True)
    first = between(night, 1, 4)
    beats(night, 1, 4)
    beats(night, 2, 3)
    pick(spectator(night, "Ann"), night, between(night, 1, 2), 2)
    before = board.leaders(load(night.code)).view.scorings
    night.on(first, "reverse", confirm=True)
    assert board.leaders(load(night.code)).view.scorings > before


def test_a_spectator_with_a_knights_name_is_told_apart(night):
    pick(spectator(night, "knight 2"), night, night.first, 1)
    pick(night.knight(night.ids[1]), night, night.first, 1)
    assert table(night)[3:] == [("knight 2 (spectator)", 0), ("Knight 2", 0)]


def test_every_one_of_sixteen_live_bouts_has_a_ballot(host):
    night = host.tourney(32, start=True)
    night.do("call-all")
    assert {each.view.bout for each in board.ballots(load(night.code)).children} == {
        b["id"] for b in night.bouts("live")
    }


def test_a_spectator_takes_their_points_to_another_device(night, client):
    beats(night, 1, 4)
    leaderboard = f"/t/{night.code}/picks/"
    client.cookies["spectator"] = night.crowd["Ann"].key
    link = re.search(r"/k/[^/]+/", client.get(leaderboard).text)[0]
    client.cookies.clear()
    assert "Ann" in client.get(link).text
    assert "spectator" not in client.cookies
    client.post(link)
    assert "<bdi>Ann</bdi>: 1 point" in client.get(leaderboard).text


def test_a_pick_is_no_new_version_so_it_sends_no_frame(night):
    version = load(night.code).tourney.version
    pick(spectator(night, "Dee"), night, night.first, 1)
    assert load(night.code).tourney.version == version


def test_a_name_waits_for_approval_and_can_be_struck(host):
    night = host.tourney(2, start=True, approval=True)
    rude = spectator(night, "Rude")
    pick(rude, night, night.bouts()[0], 1)
    beats(night, 1, 2)
    assert table(night) == [("Spectator 1", 1)]
    assert not [path for path, text in in_public(night, night.bouts()[0]).items() if b"Rude" in text]
    (waiting,) = board.names_to_approve(load(night.code)).view
    night.do("approve-name", picker=waiting.id, name="Rude")
    assert honours(night)[0] == ("Best picker", "Rude", "1 point")
    night.do("strike-name", picker=waiting.id)
    assert table(night) == []
    assert "Rude" not in str(honours(night))


def test_a_flood_of_names_is_cleared_in_one_step(night):
    (ann, *_) = night.host.get(f"/tourneys/{night.code}/picks")["table"]
    night.do("strike-name", picker=ann["id"], everyone_there=True)
    assert table(night) == []
    with refused(401, "Give a name again"):
        pick(night.crowd["Bea"], night, night.first, 1)


def test_the_favourite_is_counted_by_people_not_taps(night):
    cheers.count(night.code, {night.ids[0]: 50}, [(night.ids[0], "one")] * 50)
    cheers.count(night.code, {night.ids[2]: 2}, [(night.ids[2], "one"), (night.ids[2], "another")])
    night.rule_out()
    assert honours(night) == [
        ("Best pickers", "Ann, Bea", "1 point"),
        ("The crowd's favourite", "Knight 3", "backed by 2 people"),
    ]


def test_an_archive_carries_picks_and_fans(night, host):
    cheers.count(night.code, {night.ids[2]: 1}, [(night.ids[2], "one")])
    night.rule_out()
    copy = imported(host, archive_of(night))
    assert (table(copy), honours(copy)) == (table(night), honours(night))
    assert archive_of(copy) == archive_of(night)


def in_public(night, bout):
    """The pages and answers that anybody may read, without the time of day and the forms' tokens."""
    pages = ["", "hall/", "overlay/", "picks/", "chronicle/", "recap/", f"bouts/{bout['id']}/"]
    calls = [f"/tourneys/{night.code}{each}" for each in ("", "/picks", "/chronicle", "/results.csv", "/keepsake")]
    calls += [f"/bouts/{bout['id']}{each}" for each in ("", "/log")]
    passing = re.compile(rb'(data-now|"csrfmiddlewaretoken" value)="[^"]*"')
    texts = {page: passing.sub(b"", browser().get(f"/t/{night.code}/{page}").content) for page in pages}
    return texts | {call: night.host.using(None).raw("GET", call)[1] for call in calls}


def test_nothing_public_changes_with_the_tally_while_picks_are_open(night):
    before = in_public(night, night.first)
    pick(night.crowd["Ann"], night, night.first, 4)
    pick(night.crowd["Bea"], night, between(night, 2, 3), 3)
    assert in_public(night, night.first) == before


def after_a_picked_melee(host):
    night = host.tourney(2, start=True, melee="tilt")
    beats(night, 1, 2)
    night.ids.append(night.do("host-champion", name="The Green Knight", body=4, handling=4)["id"])
    crowd = {name: spectator(night, name) for name in ("Ann", "Bea", "Col")}
    for name, seed in (("Ann", 1), ("Bea", 3), ("Col", 3)):
        pick(crowd[name], night, night.bouts("ready")[0], seed)
    night.rule_out()
    return night, crowd


def test_a_melees_picks_outlast_an_archive_made_while_its_champion_is_disqualified(host):
    night, crowd = after_a_picked_melee(host)
    before = table(night)
    upon(night, 1, "disqualify", confirm=True)
    pick(crowd["Bea"], night, night.bouts("ready")[0], 2)
    copy = imported(host, archive_of(night))
    assert archive_of(copy) == archive_of(night)
    assert {points for _, points in table(copy)} == {0}
    upon(copy, 1, "reinstate", confirm=True)
    assert table(copy) == before

    archive = archive_of(night)
    archive["pickers"][0]["set_aside"] = [[1, 1]]  # a bout that is not void
    with refused(422, "a bout that is not in it"):
        imported(host, archive)


def test_the_picks_on_a_melee_go_with_a_disqualified_champion_and_come_back_with_them(host):
    night, crowd = after_a_picked_melee(host)
    before = (table(night), honours(night))
    assert before[0] == [("Ann", 2), ("Bea", 0), ("Col", 0)]
    for _ in range(2):
        upon(night, 1, "disqualify", confirm=True)
        assert {points for _, points in table(night)} == {0}
        assert not crowd["Ann"].get(f"/tourneys/{night.code}/picks")["own"]["picks"]
        pick(crowd["Bea"], night, night.bouts("ready")[0], 2)
        night.rule_out()
        assert table(night)[0] == ("Bea", 1)
        upon(night, 1, "reinstate", confirm=True)
        assert (table(night), honours(night)) == before
    assert table(imported(host, archive_of(night))) == before[0]
