"""Takes the README's pictures from a real server: `python -m tests.browser.pictures`."""

import shutil
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser import tableaux
from tests.browser.gestures import roll
from tests.browser.tableaux import PHONE, WIDE
from tests.site.processes import ROOT, serving

PICTURES = ROOT / "docs" / "pictures"
WINDOW = {"width": 1184, "height": 666}
FRAME = "border: 7px solid #2a2118; border-radius: 24px"


def an_evening(host):
    """One quarter-final is won and two are live. Gives the first of those."""
    night = tableaux.muster(host, 8, start=False, dice="table")
    night.favour(night.ids[0], "Lady Isolde", "a green ribbon")
    night.do("start", seeding="entry")
    bout, other = night.call(), night.call()
    night.ride(other, "shield", "helm")
    roll(night, other, 6, 6, 1, 6)
    night.call()
    return night, bout


def take(browser, server):
    night, bout = an_evening(server.add_host("Morgan"))

    def opened(sight, size, **options):
        page = browser.new_page(viewport=size, **{"reduced_motion": "reduce", **options})
        tableaux.visit(page, server.url, [], sight)
        return page

    def picture(page):
        page.wait_for_function("() => !document.querySelector('.live .odds')?.textContent.includes('…')")
        return page.screenshot(animations="disabled")

    hall = opened(*tableaux.watched(night, "", "hall"), WINDOW, reduced_motion="no-preference")
    night.ride(bout, "shield", "helm")
    roll(night, bout, 5, 6)
    hall.locator("body:not(.playing) .featured .dice li").nth(1).wait_for()
    yield "hall", picture(hall)

    roll(night, bout, 4, 2)
    night.seal(bout, "a", "crest")
    waiting, token = night.bouts("ready")[0]["a"], night.do("favours", giver="Lord Pellam")
    night.host.post(f"/favours/{token['id']}/offer", description="a hawk's feather", jouster=waiting)
    seats = {each: opened(tableaux.seat(night, "", each), PHONE) for each in night.ids[:3] + night.ids[5:]}
    desk = opened(tableaux.at(night, "run/desk.html", "", "desk/", herald=night.do("herald")["key"]), WIDE)
    desk.locator(".live .away").first.wait_for(state="detached")
    yield "desk", picture(desk)

    crowd = opened(*tableaux.watched(night, "", "crowd"), PHONE, color_scheme="dark")
    phones = seats[waiting], seats[bout["a"]], crowd
    shots = (f'<img style="{FRAME}" src="data:image/png;base64,{b64encode(picture(p)).decode()}">' for p in phones)
    row = browser.new_page(viewport=WINDOW)
    row.set_content(f'<body style="margin: 6px; display: flex; justify-content: space-evenly">{"".join(shots)}')
    yield "phones", row.screenshot(omit_background=True)


def main():
    PICTURES.mkdir(exist_ok=True)
    with TemporaryDirectory() as folder, serving(Path(folder, "site")) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-lcd-text"])
        for name, png in take(browser, server):
            (PICTURES / f"{name}.png").write_bytes(png)
            print(f"{name}.png: {len(png) // 1000} KB")


if __name__ == "__main__":
    main()
