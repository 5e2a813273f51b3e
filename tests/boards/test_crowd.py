"""What the crowd, the hall and the overlay are told."""

import pytest

from tests.boards.test_screens import spotlight, words
from tests.doors.callers import Browser
from tilts.boards import brackets, crowd, regions, results
from tilts.models.night import load


def war(host, size):
    night = host.tourney(format="war")
    for number in range(size):
        night.enter(f"Knight {number + 1}", house=("York", "Lancaster")[number % 2])
    night.do("start", seeding="entry")
    return night


def rule(night, side="a"):
    bout = night.bouts("ready")[0]
    night.on(bout, "result", winner=bout[side])
    return bout


def test_a_seal_sends_no_name_and_no_arms(host):
    night = host.tourney(2, start=True)
    bout = night.call()
    before = crowd.board(load(night.code))
    night.seal(bout, "a", "helm")
    assert [change.id for change in regions.changes(before, crowd.board(load(night.code)))] == ["mark-1a"]


def test_a_whole_round_of_results_is_kept_and_a_reversal_is_news_again(host):
    night = host.tourney(32, start=True)
    ruled = [rule(night) for _ in range(16)]
    night.on(ruled[0], "reverse", step=night.bout(ruled[0])["step"], confirm=True)
    rows = results.latest(load(night.code)).children
    assert len(rows) == 16
    assert words(rows[0]).startswith("Knight 32 wins by ruling")


def test_the_latest_results_follow_play_and_corrections(host):
    night = host.tourney(8, start=True, format="round_robin")

    def shown():
        region = results.latest(load(night.code))
        return [row.view.number for row in region.children], region.view.more

    ruled = []
    for count in range(1, 13):
        ruled.insert(0, rule(night))
        assert shown() == ([bout["number"] for bout in ruled[:8]], count > 8)
    oldest = ruled.pop()
    night.on(oldest, "reverse", step=night.bout(oldest)["step"], confirm=True)
    ruled = [rule(night), oldest, *ruled]
    assert shown() == ([bout["number"] for bout in ruled[:8]], True)
    undone = ruled.pop(0)
    night.on(undone, "undo", step=night.bout(undone)["step"], confirm=True)
    assert shown() == ([bout["number"] for bout in ruled[:8]], True)


def test_an_earlier_version_is_not_shown_a_later_ones_results(host):
    night = host.tourney(8, start=True, format="round_robin")
    first = rule(night)
    earlier = load(night.code)
    rule(night)
    assert len(results.latest(load(night.code)).children) == 2
    assert [row.view.number for row in results.latest(earlier).children] == [first["number"]]


@pytest.mark.parametrize(
    ("format", "expected"),
    [("knockout", "Knight 1 or Knight 4 v Knight 2 or Knight 3"), ("swiss", "paired when this one ends")],
)
def test_who_is_next_is_told_when_every_ready_bout_is_live(host, format, expected):
    night = host.tourney(4, start=True, format=format)
    night.do("call-all")
    assert expected in words(crowd.up_next(load(night.code)))


@pytest.mark.parametrize(("format", "expected"), [("swiss", "Round 2 of 3"), ("round_robin", "Round 2 of 7")])
def test_a_tables_banner_says_which_round_it_is(host, format, expected):
    night = host.tourney(8, start=True, format=format)
    for _ in range(4):
        rule(night)
    assert crowd.banner(load(night.code)).view.label == f"The Tilt · {expected}"


def test_a_war_keeps_its_score_with_each_result_and_names_the_winning_house(host):
    night = war(host, 4)
    night.on(night.bouts("ready")[0], "result", winner=night.ids[0])
    night.call()
    assert "The winner stays on, to meet Knight 3." in words(crowd.up_next(load(night.code)))
    night.on(night.bouts("live")[0], "result", winner=night.ids[0])
    scores = [row.view.contest for row in results.latest(load(night.code)).children]
    assert scores == ["York 2–0 Lancaster", "York 1–0 Lancaster"]
    assert "The war is won by York" in spotlight(night)


def test_a_tie_in_a_pool_is_not_for_first(host):
    night = host.tourney(3, start=True, format="pools", pools=1, advance=2)
    while ready := night.bouts("ready"):
        a, b = (night.ids.index(ready[0][side]) for side in "ab")
        night.on(ready[0], "result", winner=ready[0]["a" if (b - a) % 3 == 1 else "b"])
    assert spotlight(night).startswith("Level in pool A for a place in the knockout")


def test_a_table_says_how_many_rounds_it_has_and_which_it_leaves_out(host, monkeypatch):
    monkeypatch.setattr(brackets, "SLOTS_SHOWN", 8)
    night = host.tourney(8, start=True, format="swiss", rounds=4)
    assert "Round 1 of 4" in words(brackets.draw(load(night.code)))
    night.rule_out()
    assert "Rounds 3 to 4 are shown here." in words(brackets.draw(load(night.code)))


@pytest.mark.parametrize("format", ["swiss", "round_robin"])
def test_the_houses_have_the_wins_that_the_standings_count(host, format):
    night = host.tourney(format=format)
    for number in range(5):
        night.enter(f"Knight {number}", house=("York", "Lancaster")[number % 2])
    night.do("start", seeding="entry")
    while True:
        now = load(night.code)
        assert sum(house.wins for house in brackets.houses(now)) == sum(row.wins for row in now.standings())
        if not night.bouts("ready"):
            break
        rule(night)


def test_a_bouts_page_tells_its_log_and_its_ruling_in_words(host, dice):
    night = host.tourney(2, start=True)
    bout = night.call()
    dice.load(6, 6, 1, 6)
    night.ride(bout, "helm", "dodge")
    night.on(bout, "reverse", step=night.bout(bout)["step"], why="A loose girth", confirm=True)
    page = Browser().get(f"/t/{night.code}/bouts/{bout['id']}/").text
    for told in ("Dodge · Rolled 6", "Knight 1 wins by unhorsing.", "Knight 2 wins by ruling."):
        assert told in page
    assert page.count("A loose girth") == 2


def test_an_open_page_is_told_a_sides_new_name_in_its_invitation(host):
    night = war(host, 4)
    night.do("settings", first_house="York", second_house="Lancaster")
    before = crowd.board(load(night.code))
    night.do("settings", first_house="Tudor")
    sent = {change.id: change.content for change in regions.changes(before, crowd.board(load(night.code)))}
    assert "Ride for Tudor or for Lancaster." in sent["leaves"]
    assert 'id="leaves"' in Browser().get(f"/t/{night.code}/").text
