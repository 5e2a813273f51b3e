"""The owner invites the guild, hears of a new address, and stops the site, all by buttons."""

import os
import signal

from playwright.sync_api import expect

from tests.browser.conftest import Screens
from tests.sharing.tunnels import Tunnels
from tests.site.processes import serving


def test_from_inviting_the_guild_to_stopping_the_site(browser, tmp_path):
    tunnels = Tunnels(tmp_path)
    with serving(tmp_path / "data", **tunnels.variables) as server:
        host = server.add_host("Morgan")
        night = host.tourney(2)
        screens = Screens(browser, server.url, [])
        page = screens.phone(host.link)
        page.get_by_label("Password").fill("lances at dawn")
        page.get_by_role("button", name="Continue").click()
        page.wait_for_url("**/host/")
        page.goto(f"/t/{night.code}/host/")

        tunnels.be("offline")
        page.get_by_role("button", name="Invite my guild").click()
        expect(page.get_by_text("Cloudflare cannot be reached")).to_be_visible()
        page.get_by_text("Keep the same address").click()
        tunnels.be("unready")
        page.get_by_role("button", name="Invite my guild").click()
        expect(page.get_by_text("Opening the link")).to_be_visible()
        tunnels.be("working")
        expect(page.locator("main")).to_contain_text(f"https://name-2.trycloudflare.com/t/{night.code}/")

        desk = page.context.new_page()
        desk.goto(f"/t/{night.code}/desk/")
        expect(desk.locator("#link-alarm")).to_have_text("")
        tunnels.be("unready")
        os.kill(*tunnels.running(), signal.SIGKILL)
        expect(desk.get_by_text("Your guild cannot reach the tourney")).to_be_visible()
        tunnels.be("working")
        expect(desk.locator("#link-alarm")).to_contain_text(f"https://name-3.trycloudflare.com/t/{night.code}/")
        desk.close()
        expect(page.get_by_text("Paste this into your guild's chat")).to_be_visible()
        expect(page.get_by_role("button", name="Copy link")).to_be_hidden()
        page.get_by_role("link", name="Show the new links").click()
        expect(page.locator("main")).to_contain_text(f"https://name-3.trycloudflare.com/t/{night.code}/")

        page.goto("/host/site/")
        page.get_by_role("button", name="Stop Tiltyard").click()
        page.get_by_role("button", name="Go ahead").click()
        expect(page.get_by_role("heading", name="Tiltyard has stopped")).to_be_visible()
        assert server.process.wait(60) == 0
        assert tunnels.running() == []
        screens.close()
