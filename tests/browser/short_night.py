"""A short night in one engine. test_engines.py runs this as a program, cut off from the network."""

import subprocess
import sys
from pathlib import Path

from tests.browser.compressed import AGREED_EXTENSION
from tests.browser.webdriver import window_of
from tests.guild import Evening
from tests.site.processes import serving

LIVE = "#connection[data-state=live]"


def found_a_tourney(host, site):
    api = site.add_host("Morgan")
    host.visit(site.url + api.link)
    host.fill(password="lances at dawn")
    host.press("Continue")
    host.press("New tourney")
    host.fill(name="Midsummer")
    host.press("Create the tourney")
    host.finds(LIVE)
    night = Evening(api, host.run("return location.pathname").split("/")[2])
    night.do("settings", melee="none")
    return night


def sign_up(jouster, address, name):
    jouster.visit(f"{address}join/")
    jouster.fill(name=name, body=4, handling=4)
    jouster.press("Enter")
    jouster.shows("You are entered")


def ride_a_night(engine, folder):
    with serving(folder / "site") as site, window_of(engine) as host, window_of(engine) as jouster:
        night = found_a_tourney(host, site)
        address = f"{site.url}/t/{night.code}/"
        sign_up(jouster, address, "Sir Kay")
        host.shows("Sir Kay")
        rival = night.enter("Sir Bors")
        host.shows("Sir Bors")
        host.press("Close sign-ups")
        host.shows("Make the draw")
        host.press("Draw by lot")
        host.press("Call them to the lists")
        jouster.shows("Pass 1")

        spectator = host
        spectator.visit(address)
        spectator.finds(LIVE)
        assert spectator.run(f"return {AGREED_EXTENSION}") == "permessage-deflate"
        [bout] = night.bouts()
        rivals_side = "a" if bout["a"] == rival else "b"
        jouster.press("Helm")
        jouster.shows("Helm is sealed")
        night.seal(bout, rivals_side, "dodge")
        for window in (jouster, spectator):
            window.finds("#lists [data-pass='1']")
        if night.bout(bout)["state"] == "live":
            night.on(bout, "result", winner=rival)

        champion = night.facts()["champion"]
        for page in ("", "hall/", "overlay/"):
            spectator.visit(address + page)
            spectator.finds(f"[data-champion='{champion}']")
            spectator.finds(LIVE)


if __name__ == "__main__":
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    ride_a_night(sys.argv[1], Path(sys.argv[2]))
