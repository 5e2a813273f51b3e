"""Pools, series, wars and the ways to share out stats, through the API."""

import re

import pytest

from tests.commands.lists import A_UNHORSES_B, beats, between, entry, notices, pairs, refused, seed, upon, warning
from tests.records.nights import archive_of, browser, imported
from tilts.boards import contests, overview, play_by_play
from tilts.files.pictures import chart
from tilts.models.night import load
from tilts.voice import stakes
from tilts.voice.bouts import contest_score, speaker_for


def in_knockout(night):
    return [bout for bout in night.bouts() if bout["pool"] is None]


def war(host, houses="RRBBB", **settings):
    night = host.tourney(format="war", **settings)
    for number, house in enumerate(houses, 1):
        night.enter(f"Knight {number}", house={"R": "Red", "B": "Blue", "G": "Green"}[house])
    return night


def test_each_quarter_of_the_bracket_holds_one_knight_from_each_of_four_pools(host):
    night = host.tourney(16, start=True, format="pools", advance=4)
    pool = {bout[side]: bout["pool"] for bout in night.bouts() if bout["pool"] for side in "ab"}
    night.rule_out()
    first = [pool[bout[side]] for bout in in_knockout(night)[:8] for side in "ab"]
    assert [sorted(first[at : at + 4]) for at in (0, 4, 8, 12)] == [[1, 2, 3, 4]] * 4
    assert night.facts()["champion"] == night.ids[0]


def test_correcting_a_pool_warns_of_only_what_depends_on_it(host):
    night = host.tourney(8, start=True, format="pools")
    night.rule_out()
    assert warning(night.on, between(night, 4, 5), "reverse")[1:] == [
        "Knight 2 v Knight 4 (Semi-final) loses its result.",
        "Knight 1 v Knight 2 (Final) loses its result.",
        "Knight 1 is no longer champion.",
    ]
    night.on(between(night, 4, 5), "reverse", confirm=True)
    assert (pairs(night, "ready"), between(night, 1, 3)["state"]) == ([(2, 5)], "done")


def test_lots_settle_a_tie_for_two_places_at_once(host):
    night = host.tourney(3, start=True, format="pools")
    for winner, loser in (2, 3), (1, 2), (3, 1):
        beats(night, winner, loser)
    assert night.facts()["tied"] == night.ids
    night.do("break-tie", by="lots")
    assert (len(night.bouts("ready")), night.facts()["tied"]) == (1, [])
    assert notices(night)[-1].startswith("Level for a place in the knockout")
    assert [len(group["going_on"]) for group in night.facts()["groups"]] == [2]


def test_a_series_lists_only_the_bouts_that_it_needs_and_is_corrected_bout_by_bout(host):
    night = host.tourney(2, start=True, best_of=3)
    first = beats(night, 1, 2)
    beats(night, 1, 2)
    assert (len(night.bouts()), night.facts()["champion"]) == (2, night.ids[0])
    assert warning(night.on, first, "reverse")[0] == "Knight 2 wins Knight 1 v Knight 2 (Final, first bout) instead."
    night.on(first, "reverse", confirm=True)
    assert [bout["series"] for bout in night.bouts("ready")] == [{"best_of": 3, "bout": 3, "wins": [1, 1]}]
    beats(night, 2, 1)
    night.on(first, "undo", confirm=True)
    night.on(first, "result", winner=night.ids[0])
    assert (len(night.bouts()), night.facts()["champion"]) == (2, night.ids[0])
    assert notices(night)[-1] == "Knight 1 v Knight 2 (Final, third bout) loses its result."
    assert notices(imported(host, archive_of(night))) == notices(night)


def test_opening_an_earlier_bout_of_a_series_warns_of_the_later_ones_of_that_series_alone(host):
    night = host.tourney(4, start=True, best_of=5, best_of_from="start")
    first, second, third = beats(night, 1, 4), beats(night, 4, 1), beats(night, 1, 4)
    for winner, loser in (2, 3), (3, 2), (2, 3):
        beats(night, winner, loser)
    assert warning(night.on, first, "undo") == [
        "The bouts after Knight 1 v Knight 4 (Semi-final, first bout) stand, unless its new result makes them needless."
    ]
    night.on(third, "undo")
    assert night.bout(third)["state"] == "ready"
    night.on(first, "undo", confirm=True)
    assert night.bout(second)["state"] == "done"
    assert "stand" not in notices(night)[-1]


def test_opening_an_earlier_bout_of_a_series_warns_of_a_later_one_that_is_live(host):
    night = host.tourney(2, start=True, best_of=3)
    first = beats(night, 1, 2)
    night.call()
    assert warning(night.on, first, "undo")[0].startswith("The bouts after Knight 1 v Knight 2 (Final, first bout)")


def test_the_bracket_ticks_nobody_while_an_earlier_bout_of_a_series_is_ridden_again(host):
    night = host.tourney(2, start=True, best_of=3)
    first = night.ride_out(night.call())
    won, lost = (1, 2) if first["winner"] == night.ids[0] else (2, 1)
    beats(night, lost, won)
    beats(night, won, lost)
    night.on(first, "undo", confirm=True)
    (bracket,) = overview.knockouts(load(night.code))
    (slot,) = bracket.columns[0].slots
    assert (slot.number, slot.state, [place.won for place in slot.places]) == (1, "live", [None, None])


@pytest.mark.parametrize("last_to_move", ["knight", "clock"])
def test_the_crowd_is_told_of_a_bout_that_play_has_made_needless(host, dice, clock, last_to_move):
    night = host.tourney(2, start=True, best_of=3, ploy_seconds=20)
    first = beats(night, 2, 1)
    beats(night, 1, 2)
    beats(night, 2, 1)
    night.on(first, "undo", confirm=True)
    night.call()
    dice.load(*A_UNHORSES_B)
    night.seal(first, "b", "helm")
    if last_to_move == "knight":
        night.seal(first, "a", "shield")
    else:
        clock.wait(30)
    told = night.facts()["notices"][-1]
    assert (told["text"], told["by"]) == ("Knight 1 v Knight 2 (Final, third bout) loses its result.", "Tiltyard")


@pytest.mark.parametrize(
    ("again", "winner", "told"),
    [
        (0, 1, "Bout 1, best of 3: Knight 1 wins the series 2–1"),
        (0, 2, "Bout 1, best of 3: Knight 2 wins the series 2–0"),
        (1, 1, "Bout 2, best of 3: Knight 1 wins the series 2–0"),
        (1, 2, "Bout 2, best of 3: Knight 1 wins the series 2–1"),
    ],
)
def test_a_bout_that_is_ridden_again_ends_with_the_whole_series_score(host, again, winner, told):
    night = host.tourney(2, start=True, best_of=3)
    bout = [beats(night, 1, 2), beats(night, 2, 1), beats(night, 1, 2)][again]
    night.on(bout, "undo", confirm=True)
    night.on(bout, "result", winner=night.ids[winner - 1])
    now = load(night.code)
    ridden = now.bouts[bout["id"]]
    assert contests.running_score(now, ridden) == told
    proclaimed = contest_score(speaker_for(now, ridden), now, ridden)
    assert re.search(f"{now.label(now.tourney.champion_id)}( takes the series|'s, by)", proclaimed)


def test_a_war_is_won_by_the_house_with_a_knight_left(host):
    night = war(host)
    night.do("start", seeding="entry")
    for winner, loser in (1, 3), (1, 4), (5, 1), (2, 5):
        beats(night, winner, loser)
    facts = night.facts()
    assert (facts["winning_house"], seed(night, facts["champion"])) == ("Red", 1)
    in_bold = re.findall(r"<text[^>]*weight=.600[^>]*>(Knight \d)<", chart.svg(load(night.code)))
    assert in_bold == ["Knight 1"]
    assert "Red" in browser().get(f"/t/{night.code}/chronicle/").text.partition('id="roll"')[0]


def test_in_a_war_jousters_choose_a_side_and_keep_it(host):
    night = war(host, "RB")
    stranger, path = host.using(None), f"/tourneys/{night.code}/join"
    for house in ("", "Green"):
        with refused(422, "choose the house that you ride for: Red or Blue."):
            stranger.post(path, name="Kay", body=4, handling=4, house=house)
    assert 'type="radio" name="house" value="Blue"' in browser().get(f"/t/{night.code}/join/").text
    night.do("start", seeding="entry")
    with refused(409, "Nobody can change sides"):
        upon(night, 1, "edit", house="Blue")
    night.enter("Knight 3", house="Green", late=True)
    with refused(409, "rides for neither side"):
        upon(night, 3, "seat")
    upon(night, 3, "edit", house="blue")
    with refused(409, "does not ride for Red"):
        upon(night, 1, "replace", reserve=night.ids[2])
    upon(night, 3, "seat")
    beats(night, 1, 2)
    assert pairs(night, "ready") == [(1, 3)]


def test_an_impossible_set_up_is_refused_with_its_reason_before_the_draw(host):
    with refused(422, "A series needs a knockout"):
        host.tourney(format="swiss", best_of=3)
    with refused(422, "Best of must be 1, 3 or 5"):
        host.tourney(best_of=2)
    for night, why in (
        (war(host, "RGBB"), "this field has 3: Blue (2), Red (1), Green (1)."),
        (host.tourney(6, format="pools", pools=2, advance=4), "4 cannot go on from a pool of 3"),
    ):
        with refused(409, why):
            night.do("start")
        assert night.facts()["phase"] == "pageant"


@pytest.mark.parametrize("settings", [{"format": "pools", "best_of": 3}, {"format": "war"}])
def test_a_night_can_be_read_and_archived_at_every_step(host, settings):
    night = war(host, "RBRBRBRB")
    night.do("settings", **settings)
    night.do("start", seeding="entry")
    while ready := night.bouts("ready"):
        night.on(ready[0], "result", winner=min(ready[0]["a"], ready[0]["b"], key=night.ids.index))
        assert len(imported(host, archive_of(night)).bouts()) == len(night.bouts())
    for path in ("", "hall/", "desk/", "host/", "chronicle/", "chronicle/markdown/", "results.csv"):
        assert browser(host).get(f"/t/{night.code}/{path}").status_code == 200


def test_with_equal_stats_nobody_is_asked_and_all_ride_alike(host):
    night = host.tourney(stats="equal")
    night.enter("Kay", body=20, handling=20)
    night.enter("Tor", body=None, handling=None)
    assert 'name="body"' not in browser().get(f"/t/{night.code}/join/").text
    night.do("start")
    sheet = night.call()["sheet"]
    assert [(sheet[side]["body"], sheet[side]["handling"]) for side in "ab"] == [(4, 4)] * 2
    assert (entry(night, 1)["body"], entry(night, 2)["handling"]) == (4, 4)


@pytest.mark.parametrize(("body", "handling"), [(7, 1), (4, 3), (5, 5), (None, None)])
def test_a_budget_must_be_spent_exactly_on_stats_from_two_to_six(host, body, handling):
    night = host.tourney(stats="budget")
    night.enter("Tor", body=6, handling=2)
    with refused(422, "must add up to 8, and each be from 2 to 6."):
        night.enter("Kay", body=body, handling=handling)


def test_entries_made_before_a_budget_are_named_at_the_draw(host):
    night = host.tourney(2)
    night.do("settings", stats="budget", budget=9)
    upon(night, 1, "edit", body=5)
    with refused(409, "Edit these entries: Knight 2."):
        night.do("start")


def test_a_house_cannot_be_both_sides_of_a_war(host):
    with refused(422, "two different houses"):
        host.tourney(format="war", first_house="Red", second_house="red")


def houses(night):
    return [load(night.code).jousters[each].house for each in night.ids]


@pytest.mark.parametrize(
    ("change", "then"),
    [
        ({"first_house": "York"}, ["York", "Blue", "York"]),
        ({"first_house": "RED", "second_house": "Tudor"}, ["RED", "Tudor", "RED"]),
        ({"first_house": "Blue", "second_house": "Red"}, ["Red", "Blue", "Red"]),
        ({"first_house": "Blue", "second_house": ""}, ["Red", "Blue", "Red"]),
        ({"first_house": ""}, ["Red", "Blue", "Red"]),
    ],
)
@pytest.mark.parametrize("bouts_ridden", [None, 0, 1])
def test_a_side_that_is_renamed_takes_its_knights_with_it(host, change, then, bouts_ridden):
    night = war(host, "RBR")
    night.do("settings", first_house="Red", second_house="Blue")
    if bouts_ridden is not None:
        night.do("start", seeding="entry")
    if bouts_ridden:
        beats(night, 1, 2)
    night.do("settings", **change)
    assert houses(night) == then
    if bouts_ridden is None:
        night.do("start", seeding="entry")
    night.rule_out()
    assert night.facts()["winning_house"] == then[0]


def test_a_wars_title_passes_to_the_next_in_line_if_nobody_else_rode(host):
    night = war(host, "RRRB")
    night.do("start", seeding="entry")
    beats(night, 1, 4)
    upon(night, 1, "disqualify", confirm=True)
    facts = night.facts()
    assert (facts["phase"], seed(night, facts["champion"]), facts["winning_house"]) == ("done", 2, "Red")
    for number in (2, 3):
        upon(night, number, "disqualify", confirm=True)
    assert (seed(night, night.facts()["champion"]), night.facts()["winning_house"]) == (4, "Blue")


def test_a_house_keeps_the_wins_of_a_knight_who_is_replaced_and_leavers_are_not_standing(host):
    night = war(host, "RRBBBB")
    night.do("start", seeding="entry")
    beats(night, 1, 3)
    upon(night, 1, "replace", reserve=night.enter("Knight 7", house="Red", late=True))
    upon(night, 5, "withdraw")
    now = load(night.code)
    assert [(army.wins, army.standing) for army in contests.armies(now)] == [(1, 2), (0, 2)]
    assert {contests.running_score(now, bout) for bout in now.bouts.values()} == {"Red 1–0 Blue"}
    assert [knight.name for knight in contests.in_reserve(now)] == ["Knight 2", "Knight 6"]
    night.do("end", confirm=True)
    assert not any(each.is_up for army in contests.armies(load(night.code)) for each in army.knights)


def test_a_series_that_ends_in_a_walkover_is_not_told_by_its_score(host):
    night = host.tourney(2, start=True, best_of=5)
    beats(night, 1, 2)
    beats(night, 1, 2)
    upon(night, 1, "withdraw")
    story = browser().get(f"/t/{night.code}/chronicle/").text
    assert "Bout 3, best of 5: Knight 2 wins the series by walkover" in story
    assert "beaten 2–0" not in story
    now = load(night.code)
    told = play_by_play.contest_score(now, now.bouts[between(night, 1, 2)["id"]])
    assert "2's" in told


def test_the_knockout_after_pools_is_cried_by_its_own_rounds(host):
    night = host.tourney(8, start=True, format="pools", advance=4)
    night.rule_out()
    cries = host.get(f"/tourneys/{night.code}/cries")["cries"]
    assert any("Quarter-final" in cry["lines"][0] for cry in cries if cry["kind"] == "round")


def test_a_new_tourneys_lengths_follow_the_choices_made_so_far(host):
    def minutes(query):
        page = browser(host).get(f"/host/new/?{query}").text
        return int(re.search(r'id="length-knockout">about (\d+)', page)[1])

    assert minutes("guess=6") < minutes("") < minutes("best_of=3&best_of_from=start")
    assert minutes("rules.passes=1") < minutes("") < minutes("rules.passes=5")
    assert minutes("game=joust&rules.points=1") < minutes("game=joust") < minutes("game=joust&rules.points=5")
    assert minutes("melee=none") < minutes("melee=tilt") < minutes("") < minutes("rules.points=3")
    assert minutes("melee=none&rules.points=9") == minutes("melee=elsewhere")
    assert minutes("guess=-1&pools=0&best_of=x") == minutes("")


def test_settings_that_the_draw_has_fixed_are_not_offered(host):
    night = host.tourney(4)
    assert 'name="format"' in browser(host).get(f"/t/{night.code}/settings/").text
    night.do("start")
    page = browser(host).get(f"/t/{night.code}/settings/").text
    assert ('name="format"' in page, 'name="stats"' in page, 'name="third_place"' in page) == (False, False, True)


def test_a_wars_score_has_each_house_on_its_knights_side_after_a_toss(host):
    night = war(host, "R" + "B" * 8, game="swordplay")
    night.do("start", seeding="entry")
    sides = set()
    for wins in range(8):
        bout = night.call()
        now = load(night.code)
        red_leads = bout["a"] == night.ids[0]
        expected = f"Red {wins}–0 Blue" if red_leads else f"Blue 0–{wins} Red"
        assert contests.running_score(now, now.bouts[bout["id"]]) == expected
        sides.add(red_leads)
        night.on(bout, "result", winner=night.ids[0])
    assert sides == {True, False}


def test_a_reversal_that_decides_the_final_series_says_so(host):
    night = host.tourney(2, start=True, best_of=3)
    first = beats(night, 1, 2)
    beats(night, 2, 1)
    assert warning(night.on, first, "reverse")[0].endswith("instead. That makes Knight 2 champion.")


def test_the_herald_and_the_screens_agree_on_a_wars_score_after_a_replacement(host):
    night = war(host, "RBBB")
    night.do("start", seeding="entry")
    beats(night, 1, 2)
    reserve = night.enter("Knight 5", house="Red", late=True)
    upon(night, 1, "replace", reserve=reserve, confirm=True)
    upon(night, 1, "edit", house="Green")
    now = load(night.code)
    (bout,) = now.in_state("ready")
    assert (stakes.war_wins(now, bout), contests.running_score(now, bout)) == ((1, 0), "Red 1–0 Blue")
