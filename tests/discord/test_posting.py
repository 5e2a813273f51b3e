"""What reaches the channel, and when."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.discord.stand_in import THREAD_ID, WEBHOOK
from tilts.boards import play_by_play
from tilts.discord import threads
from tilts.discord.courier import TAKEN_BACK
from tilts.discord.delay import SCENE_SECONDS
from tilts.discord.messages import TEST_MESSAGE
from tilts.discord.text import ROOM, in_messages
from tilts.files.forum_posts import length
from tilts.models.night import load
from tilts.rules.draws import Format

USER = "222222222222222222"


def headings(discord):
    return [text.splitlines()[0] for text in discord.texts]


def six_knights_drawn(host, **chosen):
    night = host.tourney(**chosen)
    for number in range(6):
        night.enter(f"Knight {number}", house=["York", "Lancaster"][number % 2])
    night.do("discord", webhook=WEBHOOK)
    night.do("start", seeding="entry")
    return night


def test_a_whole_night_is_one_message_a_bout_between_the_draw_and_the_honours(night, discord, poster):
    while night.bouts("ready"):
        bout = night.call()
        poster.finish()
        while night.bout(bout)["state"] == "live":
            night.ride(bout)
            poster.finish()
    test, invitation, draw, *bouts, honours, recap = discord.messages
    assert test.text == TEST_MESSAGE
    assert "Midsummer" in invitation.text
    assert "- Ash v Dogwood\n- Birch v Cedar" in draw.text
    assert [len(each.versions) > 1 for each in bouts] == [True] * 3
    assert bouts[0].text.startswith("### Semi-final: Ash v Dogwood\n")
    assert all(each.text.endswith("**") for each in bouts)
    champion = next(each["name"] for each in night.facts()["jousters"] if each["id"] == night.facts()["champion"])
    assert champion in honours.text
    assert champion in recap.text
    assert [picture[:4] for picture in honours.files] == [b"\x89PNG"]
    assert discord.refusals == discord.pinged == []


@pytest.mark.parametrize("format", Format)
def test_every_format_has_its_draw_and_each_bout_once(host, discord, poster, format):
    night = six_knights_drawn(host, format=format)
    poster.finish()
    night.rule_out()
    poster.finish()
    (draw,) = discord.having("## The draw")
    assert len(draw.versions) == 1
    assert " v " in draw.text
    assert len(discord.having("### ")) == sum(bool(bout["a"] and bout["b"]) for bout in night.bouts("done"))
    assert discord.refusals == []


@pytest.mark.parametrize("game", ["joust", "swordplay"])
def test_a_typed_game_is_posted_too(host, discord, poster, game):
    night = host.tourney(2, start=True, game=game)
    night.do("discord", webhook=WEBHOOK)
    bout = night.call()
    poster.finish()
    night.on(bout, "result", winner=bout["a"])
    poster.finish()
    (message,) = discord.having("### ")
    assert len(message.versions) == 2


def test_a_result_in_a_series_gives_its_score(host, discord, poster):
    night = host.tourney(2, start=True, best_of=3)
    night.do("discord", webhook=WEBHOOK)
    bout = night.call()
    night.on(bout, "result", winner=bout["a"])
    poster.finish()
    now = load(night.code)
    score = play_by_play.contest_score(now, now.bouts[bout["id"]])
    assert score
    assert discord.texts[-1].count(score) == 1


def test_a_seasons_table_ends_the_night(host, discord, poster):
    season = host.post("/seasons", name="The *winter* league")["code"]
    night = host.tourney(["Ash", "Birch"], start=True, season=season)
    night.do("discord", webhook=WEBHOOK)
    night.rule_out()
    poster.finish()
    heading, first, second = discord.texts[-1].splitlines()
    assert heading == r"## The \*winter\* league"
    assert first.startswith("**1.** Ash: ")
    assert second.startswith("**2.** Birch: ")


def test_sixteen_lists_keep_within_the_limits_by_merging_edits(host, discord, poster):
    night = host.tourney(32, start=True)
    night.do("discord", webhook=WEBHOOK)
    night.do("call-all")
    poster.run(15)
    assert len(discord.having("### ")) == 16
    passes = 0
    while live := night.bouts("live"):
        for bout in live:
            night.ride(bout)
            passes += 1
        poster.run(10)
    poster.finish()
    bouts = discord.having("### ")
    assert [each.text.endswith("**") for each in bouts] == [True] * 16
    assert sum(len(each.versions) - 1 for each in bouts) < passes
    assert discord.refusals == []


def test_nothing_is_posted_until_the_crowd_has_seen_the_pass(night, discord, poster):
    bout = night.call()
    poster.finish()
    before = discord.texts
    night.seal(bout, "a", "helm")
    poster.finish()
    assert discord.texts == before
    night.seal(bout, "b", "shield")
    night.call()
    poster.run(SCENE_SECONDS)
    assert discord.texts == before
    poster.run(3)
    assert discord.texts[len(before) - 1] != before[-1]
    assert len(discord.texts) == len(before) + 1


def test_a_correction_is_posted_with_its_reason_and_what_it_undid_is_taken_back(night, discord, poster):
    night.rule_out()
    poster.finish()
    honours = discord.messages[-2]
    night.on(night.bouts()[-1], "reverse", why="The *wrong* button", confirm=True)
    poster.finish()
    assert (honours.text, honours.files) == (TAKEN_BACK, [])
    correction, new_honours, _ = discord.texts[-3:]
    assert "reversed in favour of Birch" in correction
    assert r"The \*wrong\* button" in correction
    assert "Birch" in new_honours


def test_a_new_draw_is_a_new_message(night, discord, poster):
    night.do("undraw", confirm=True)
    night.do("start", seeding="entry")
    poster.finish()
    assert discord.texts[2] == TAKEN_BACK
    assert "taken back" in discord.texts[3]
    assert headings(discord)[4:] == ["## The draw"]


def test_a_jouster_is_pinged_at_each_call_and_never_else(night, discord, poster):
    ash = night.ids[0]
    night.knight(ash).post(f"/jousters/{ash}/discord", discord_id=f" <@{USER}> ")
    bout = night.call()
    poster.finish()
    night.on(bout, "undo", confirm=True)
    poster.finish()
    night.call(bout)
    poster.finish()
    night.ride(bout)
    poster.finish()
    night.on(bout, "result", winner=ash)
    night.rule_out()
    poster.finish()
    assert [(whom, text.splitlines()[0]) for whom, text in discord.pinged] == [
        (USER, "### Semi-final: Ash v Dogwood")
    ] * 2


def test_names_stay_text(host, discord, poster):
    names = ["@everyone", f"<@{USER}>", "[a](http://b.example)", "# ||x|| **y discord.gg/z"]
    night = host.tourney(names, start=True, name="@here `z`")
    night.do("discord", webhook=WEBHOOK)
    night.ride_out(night.call())
    night.rule_out()
    poster.finish()
    everything = "\n".join(discord.texts)
    assert "everyone" in everything
    assert [each for each in [*names, "discord.gg", "@here", "`z`"] if each in everything] == []
    assert discord.pinged == []


def test_a_long_bout_of_long_names_stays_one_message(host, discord, poster):
    night = host.tourney(["A" + "*🐎" * 29, "B" + "_🐴" * 29], start=True)
    night.do("discord", webhook=WEBHOOK)
    night.ride_out(night.call())
    poster.finish()
    (bout,) = discord.having("### ")
    assert bout.text.endswith("**")
    assert discord.refusals == []


@given(st.lists(st.builds(str.__mul__, st.text("a \\🐎", max_size=6), st.integers(1, 1500)), max_size=4))
def test_any_lines_are_cut_to_fit_with_nothing_lost(lines):
    messages = in_messages(lines)
    assert all(0 < length(each) <= ROOM for each in messages)
    assert "".join("".join(messages).split()) == "".join("".join(lines).split())


def test_an_outage_and_a_restart_lose_nothing_and_keep_the_order(night, discord, poster, host):
    discord.is_down = True
    first, second = night.bouts("ready")
    night.ride_out(night.call(second))
    night.on(second, "reverse", confirm=True)
    night.ride_out(night.call(first))
    night.rule_out()
    poster.run(20)
    assert host.get(f"/tourneys/{night.code}/discord")["state"] == "unreachable"
    poster.restart()
    discord.is_down = False
    poster.finish()
    told = [each for each in headings(discord)[3:] if "awarded" not in each]
    assert told[0] == "### Semi-final: Birch v Cedar"
    assert "reversed" in told[1]
    assert told[2] == "### Semi-final: Ash v Dogwood"
    assert told[3].startswith("### Final")
    assert told[4:] == ["## The honours", "# Midsummer"]
    assert host.get(f"/tourneys/{night.code}/discord")["state"] == "posting"


@pytest.mark.parametrize(
    ("fault", "least_wait", "copies"),
    [
        ((429, {"retry_after": 40.5}), 40.5, 1),
        ((429, "<h1>Cloudflare</h1>"), 60, 1),
        ((502, "<h1>Bad gateway</h1>"), 1, 1),
        ((403, "<h1>Cloudflare</h1>"), 1, 1),
        ((200, "<h1>Log in to the hotel's Wi-Fi</h1>"), 1, 1),
        ("hang up", 1, 1),
        ("lose the answer", 1, 2),
    ],
)
def test_a_failed_call_is_made_again_after_a_wait(night, discord, poster, fault, least_wait, copies):
    poster.run(3)
    discord.faults.append(fault)
    failed_at = poster.now
    night.call()
    poster.finish()
    assert len(discord.having("### ")) == copies
    assert discord.messages[-1].times[0] >= failed_at + least_wait


def test_a_refused_or_deleted_message_holds_up_no_other(night, discord, poster, host):
    bout = night.call()
    poster.finish()
    discord.messages.pop()
    discord.blocked_word = "Cedar"
    night.ride_out(bout)
    night.ride_out(night.call())
    poster.finish()
    discord.blocked_word = None
    night.rule_out()
    poster.finish()
    assert discord.having("### Semi") == []
    assert headings(discord)[-2] == "## The honours"
    assert host.get(f"/tourneys/{night.code}/discord")["refused"] == 1


@pytest.mark.parametrize("query", ["", f"?thread_id={THREAD_ID}"])
def test_a_forum_gets_the_night_in_one_thread(host, discord, poster, query):
    discord.is_forum = True
    night = host.tourney(2, start=True)
    night.do("discord", webhook=WEBHOOK + query)
    bout = night.call()
    poster.finish()
    night.ride_out(bout)
    poster.finish()
    assert [each.thread for each in discord.messages] == [THREAD_ID] * 6
    assert discord.refusals == ([] if query else [400])
    assert discord.having("### ")[0].text.endswith("**")


def test_one_process_has_a_channel_until_it_falls_silent(night):
    night.call()
    (channel,) = threads.with_news()
    assert threads.hold(channel, "one", 100)
    assert not threads.hold(channel, "two", 105)
    assert threads.hold(channel, "one", 108)
    assert not threads.hold(channel, "two", 115)
    assert threads.hold(channel, "two", 119)
    assert not threads.hold(channel, "one", 120)


def test_a_knight_is_pinged_on_later_nights_until_they_say_not(night, host, discord, poster):
    def ride_again():
        later = host.tourney(1)
        entry = host.using(None).post(f"/tourneys/{later.code}/ride-again", key=night.keys[ash])
        later.do("start", seeding="entry")
        later.call()
        poster.finish()
        return entry

    ash = night.ids[0]
    night.knight(ash).post(f"/jousters/{ash}/discord", discord_id=USER)
    entry = ride_again()
    assert [whom for whom, _ in discord.pinged] == [USER]
    host.using(entry["key"]).post(f"/jousters/{entry['id']}/discord", discord_id=None)
    ride_again()
    assert len(discord.pinged) == 1


def test_the_draw_names_those_who_have_a_bye(night, host, discord, poster):
    host.tourney(["Elm", "Fir", "Gorse"], start=True)
    poster.finish()
    assert discord.having("## The draw")[-1].text.endswith("- Fir v Gorse\n**With a bye**\n- Elm")


def test_a_ruling_is_posted_before_its_reversal_even_after_an_outage(night, discord, poster):
    bout = night.bouts("ready")[0]
    night.on(bout, "result", winner=bout["a"])
    night.on(bout, "reverse", confirm=True)
    poster.finish()
    assert discord.texts[-2].startswith("### ")
    assert "was reversed" in discord.texts[-1]


def test_a_host_is_told_beforehand_that_a_new_tourney_will_be_posted(night, host, client):
    client.force_login(host.user)
    assert "posted to Discord" in client.get("/host/new/").text
    night.do("discord", webhook=None)
    assert "posted to Discord" not in client.get("/host/new/").text


@pytest.mark.parametrize(
    ("chosen", "told"),
    [
        ({"format": "pools", "pools": 2}, "**Pool A**: Knight 0, Knight 3, Knight 4\n"),
        ({"format": "war"}, "**Lancaster**\n- Knight 1\n- Knight 3\n- Knight 5\n"),
        ({"best_of": 3, "best_of_from": "start"}, "- Knight 3 v Knight 4\n- Knight 2 v Knight 5\n**With a bye**"),
    ],
)
def test_the_draw_has_each_pool_each_line_up_and_a_series_once(host, discord, poster, chosen, told):
    night = six_knights_drawn(host, **chosen)
    night.rule_out()
    poster.finish()
    (draw,) = discord.having("## The draw")
    assert told in draw.text


def test_correcting_one_bout_of_a_series_corrects_the_score_under_the_next(host, discord, poster):
    night = host.tourney(2, start=True, best_of=5)
    night.do("discord", webhook=WEBHOOK)
    for _ in range(2):
        night.on(night.bouts("ready")[0], "result", winner=night.ids[0])
    poster.finish()
    second = discord.having("### ")[1]
    assert "two to none" in second.text
    night.on(night.bouts("done")[0], "reverse", confirm=True)
    poster.finish()
    assert "two to none" not in second.text
