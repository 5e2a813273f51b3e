"""Starting, stopping and remembering a webhook, and keeping it secret."""

import logging

import pytest

from tests.discord.stand_in import TOKEN, WEBHOOK, WEBHOOK_ID
from tests.doors.callers import Browser
from tests.guild import Refused
from tilts.models.night import load

USER = "222222222222222222"
TAIL = f"api/webhooks/{WEBHOOK_ID}/{TOKEN}"


def posts(code):
    return load(code).posts_to_discord


@pytest.mark.parametrize(
    "address",
    [
        f" {WEBHOOK}\n",
        f"{WEBHOOK}/",
        f"{WEBHOOK}?wait=true",
        f"https://discordapp.com/{TAIL}",
        f"https://canary.discord.com/{TAIL}",
        WEBHOOK.replace("api", "api/v10"),
    ],
)
def test_an_address_is_taken_as_discord_gives_it(host, discord, poster, address):
    host.tourney().do("discord", webhook=address)
    poster.finish()
    assert len(discord.messages) == 2


@pytest.mark.parametrize(
    "address",
    [
        "",
        TOKEN,
        f"http://discord.com/{TAIL}",
        f"https://discord.com.example/{TAIL}",
        f"https://discord.com@site.example/{TAIL}",
        f"https://site.example/discord.com/{TAIL}",
        f"https://discord.com:8443/{TAIL}",
        f"{WEBHOOK}/../../../users",
        f"{WEBHOOK}/github",
        WEBHOOK * 9,
        [WEBHOOK],
    ],
)
def test_any_other_is_refused_without_being_repeated(host, address):
    night = host.tourney()
    with pytest.raises(Refused) as refusal:
        night.do("discord", webhook=address)
    assert (refusal.value.status, refusal.value.body["field"]) == (422, "webhook")
    assert TOKEN not in str(refusal.value.body)
    assert not posts(night.code)


def test_it_is_remembered_for_the_hosts_later_tourneys_alone(night, host, make_host, discord, poster):
    knight = {"body": 4, "handling": 4}
    archive = host.raw("GET", f"/tourneys/{night.code}/archive")[1]
    others = [
        host.send("POST", "/archives", archive)["code"],
        host.post(f"/tourneys/{night.code}/practice")["code"],
        host.post("/friendlies", a={"name": "A", **knight}, b={"name": "B", **knight})["code"],
        make_host("Other").tourney().code,
    ]
    assert not any(map(posts, others))
    assert posts(host.tourney(name="Michaelmas").code)
    poster.finish()
    (invitation,) = discord.texts[3:]
    assert "Michaelmas" in invitation


def test_stopping_forgets_it_and_starting_again_repeats_nothing(night, host, discord, poster):
    night.do("discord", webhook=None)
    night.call()
    poster.finish()
    assert len(discord.messages) == 3
    assert not posts(night.code)
    assert not posts(host.tourney().code)
    night.do("discord", webhook=WEBHOOK)
    poster.finish()
    test, bout = discord.texts[3:]
    assert test == discord.texts[0]
    assert bout.startswith("### ")


def test_a_deleted_webhook_stops_it_and_the_host_is_told_until_they_paste_another(night, host, discord, poster):
    browser = Browser.of_host(host)
    home = f"/t/{night.code}"
    discord.webhooks = {USER: "new" * 22}
    night.call()
    poster.finish()
    night.call()
    poster.finish()
    assert discord.refusals == [404]
    assert not posts(night.code)
    assert not posts(host.tourney().code)
    assert "the webhook was deleted" in browser.get(f"{home}/host/").text
    browser.fill(f"{home}/discord/", "webhook", webhook=f"https://discord.com/api/webhooks/{USER}/{'new' * 22}")
    poster.finish()
    assert "the webhook was deleted" not in browser.get(f"{home}/host/").text
    assert "Discord has taken 5 messages" in browser.get(f"{home}/discord/").text


def test_neither_the_webhook_nor_a_jousters_id_is_in_a_page_a_file_or_the_log(night, host, discord, poster, caplog):
    caplog.set_level(logging.DEBUG)
    home = f"/t/{night.code}"
    rider = Browser.by_link(night.keys[night.ids[0]])
    assert f"{home}/ping/" in rider.get(f"{home}/profile/").text
    rider.fill(f"{home}/ping/", "discord_id", discord_id=USER)
    assert USER in rider.get(f"{home}/ping/").text
    discord.faults += ["hang up", (429, {"retry_after": 1}), (500, "Oh.")]
    night.call()
    poster.finish()
    assert [whom for whom, _ in discord.pinged] == [USER]
    browser = Browser.of_host(host)
    pages = ["", "host/", "desk/", "discord/", "settings/", "chronicle/", "archive.json", "registry.csv"]
    seen = [browser.get(f"{home}/{page}").getvalue().decode() for page in pages]
    seen += [str(host.get(f"/tourneys/{night.code}{call}")) for call in ("", "/discord", "/registry")]
    seen.append(browser.fill(f"{home}/discord/", "webhook", webhook=f"{WEBHOOK}/slack").text)
    seen.append(caplog.text)
    assert "Discord cannot be reached" in caplog.text
    assert [text for text in seen if TOKEN in text or USER in text] == []


def test_a_name_is_not_taken_for_an_id_and_an_id_can_be_taken_back(night, discord, poster):
    ash = night.ids[0]
    knight = night.knight(ash)
    with pytest.raises(Refused, match="Copy User ID"):
        knight.post(f"/jousters/{ash}/discord", discord_id="ash#1234")
    knight.post(f"/jousters/{ash}/discord", discord_id=USER)
    knight.post(f"/jousters/{ash}/discord", discord_id=None)
    night.call()
    poster.finish()
    assert discord.having("### Semi-final: Ash")
    assert discord.pinged == []
