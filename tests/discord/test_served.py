"""A real server, by the real clock."""

import subprocess
import sys

from tests.discord.stand_in import TOKEN, WEBHOOK, Discord, wait_for
from tests.site.processes import environment, serving, sql


def test_a_server_that_is_killed_carries_on_where_it_stopped(tmp_path):
    with Discord() as discord, serving(tmp_path / "site", TILTYARD_DISCORD_API=discord.api) as server:
        night = server.add_host("Morgan").tourney(4, start=True)
        night.do("discord", webhook=WEBHOOK)
        wait_for(lambda: discord.having("## The draw"))
        discord.is_down = True
        night.rule_out()
        wait_for(lambda: "Discord cannot be reached" in server.complaints())
        server.kill()
        sql(tmp_path / "site" / "tiltyard.sqlite3", "UPDATE tilts_discordchannel SET held_until = 0")  # saves the wait
        discord.is_down = False
        server.start()
        wait_for(lambda: discord.having("How it was won"))
    assert len(discord.texts) == len(set(discord.texts)) == 8
    assert discord.refusals == []
    assert TOKEN not in server.complaints()


def test_a_site_starts_without_the_library(tmp_path):
    program = "import sys, tourney_site.asgi, tourney_site.urls, tilts.discord; sys.exit('discord' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], env=environment(tmp_path), check=False).returncode == 0
