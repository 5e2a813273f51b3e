"""What any game must do, so that a new one is tried as soon as it is in the table. Computer knights play it."""

import pytest

from tests.doors.callers import Browser, Page
from tests.guild import Evening
from tilts.boards.games import board_of
from tilts.files.score_sheets import read_sheet
from tilts.models.night import load
from tilts.rules import games
from tilts.rules.games import GAMES, Game
from tilts.rules.sides import Side
from tilts.voice.phrases import standard

pytestmark = pytest.mark.parametrize("game", list(Game))
PAGES = ["", "hall/", "overlay/", "desk/", "desk/small/", "host/", "chronicle/"]
RECORDS = ["cries", "chronicle", "chronicle?format=recap", "results.csv", "champion.png"]


def called(host, game, *, computers=2, **settings):
    night = host.tourney(game=game, **settings)
    for number, name in enumerate(("Kay", "Bors")):
        night.enter(name, computer=number < computers)
    night.do("start", seeding="entry")
    return night, night.call()


def stored(night, bout):
    return load(night.code).bouts[bout["id"]]


def wait_until(clock, is_so):
    for _ in range(2000):
        if is_so():
            return
        clock.wait(1)
    pytest.fail("The computer knights do not play on.")


def look_round(night, bout):
    browser = Browser.of_host(night.host)
    for page in [*PAGES, f"bouts/{bout['id']}/"]:
        assert "Kay" in Page(browser.get(f"/t/{night.code}/{page}")).text, page


def copied(night):
    _, archive = night.host.raw("GET", f"/tourneys/{night.code}/archive")
    return Evening(night.host, night.host.send("POST", "/archives", archive)["code"])


def test_it_is_played_undone_shown_and_kept(host, clock, dice, game):
    dice.seed(1)
    night, bout = called(host, game, format="round_robin", telling="full")
    look_round(night, bout)
    wait_until(clock, lambda: stored(night, bout).moves)
    look_round(night, bout)
    assert copied(night).bouts("live")
    wait_until(clock, lambda: stored(night, bout).winner_id)
    played = len(stored(night, bout).moves)
    night.on(bout, "undo", confirm=True)
    assert len(stored(night, bout).moves) < played
    wait_until(clock, lambda: night.facts()["champion"])
    look_round(night, bout)
    for record in RECORDS:
        assert host.raw("GET", f"/tourneys/{night.code}/{record}")[0] == 200, record

    ended = night.bout(bout)
    sheet = read_sheet(ended["sheet"])
    result = games.of(sheet.setup).result(sheet.state)
    assert (ended[result.winner.letter], list(result.score)) == (ended["winner"], ended["score"])
    copy = copied(night)
    assert copy.bout(copy.bouts()[0])["sheet"] == ended["sheet"]


def test_a_seat_has_controls_and_the_computer_waits_for_its_knight(host, clock, game):
    night, bout = called(host, game, computers=1)
    seat = Browser.by_link(night.keys[night.ids[1]])
    clock.wait(30)
    assert Page(seat.get(f"/t/{night.code}/ride/")).order("bouts.")
    assert night.bout(bout)["state"] == "live"
    assert not stored(night, bout).timers


def test_the_desk_has_a_way_on_when_the_knights_have_no_phones(host, game):
    night = host.tourney(game=game)
    for name in ("Kay", "Bors"):
        night.enter(name, phoneless=True)
    night.do("start")
    bout = stored(night, night.call())
    board = board_of(bout)
    assert board.question(load(night.code), bout).answers or board.ploys_to_enter(bout, Side.A)


def test_a_favour_promises_a_re_roll_only_where_there_is_one(host, game):
    night = host.tourney(2, game=game)
    token = night.do("favours", giver="Anne")
    host.using(token["key"]).post(f"/favours/{token['id']}/offer", description="a ribbon", jouster=night.ids[0])
    offer = Page(Browser.by_link(night.keys[night.ids[0]]).get(f"/t/{night.code}/ride/")).text
    asking = Page(Browser().get(f"/t/{night.code}/favour/")).text
    assert "a ribbon" in offer
    assert "A ribbon" in asking
    assert ("re-roll one die" in offer, "re-roll one die" in asking) == (game == Game.TILT, game == Game.TILT)


def test_the_herald_has_words_for_each_reason_for_a_point(game):
    assert {f"fault.{reason}" for reason in GAMES[game].reasons} <= standard().keys()
