"""Two `serve`s post one night to a stand-in Discord."""

from tests.deployment.programs import Redis, postgresql
from tests.discord.stand_in import WEBHOOK, Discord, wait_for
from tests.guild import Api
from tests.site.processes import Server


def test_several_processes_post_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp
    with postgresql() as database, Redis(folder("redis")) as redis, Discord() as discord:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": redis.url, "DISCORD_API": discord.api}
        variables = {f"TILTYARD_{name}": url for name, url in urls.items()}
        with Server(folder("serve"), **variables) as first:
            night = first.add_host("Morgan").tourney(4, start=True)
            night.do("discord", webhook=WEBHOOK)
            wait_for(lambda: discord.having("## The draw"))
            with Server(folder("serve"), **variables) as second:
                night.host = Api(night.host.key, second.url)
                night.call()
                wait_for(lambda: night.host.get(f"/tourneys/{night.code}/discord")["posted"] >= 4)
                first.kill()
                night.on(night.bouts("live")[0], "result", winner=night.ids[0])
                night.rule_out()
                wait_for(lambda: discord.having("How it was won"))
    assert len(discord.texts) == len(set(discord.texts)) == 8
    assert "Traceback" not in first.complaints() + second.complaints()
