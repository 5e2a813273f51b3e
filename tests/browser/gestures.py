"""What people do at a page, and what the network does to them."""

import re
import time

from playwright.sync_api import expect

MOTION = {"reduced_motion": "no-preference"}


def button(within, name):
    """The name's first words will do."""
    return within.get_by_role("button", name=re.compile(rf"^\s*{re.escape(name)}(?!\w)"))


def press(within, name):
    button(within, name).first.click()


def middle(control):
    """Where to tap it, once it can be tapped."""
    control.hover()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def follow(within, name):
    within.get_by_role("link", name=name).first.click()


def unfold(page, summary):
    page.locator("summary", has_text=summary).first.click()


def fill(within, **fields):
    for name, value in fields.items():
        within.locator(f"[name='{name}']:not([type=hidden])").fill(str(value))


def agree(page):
    press(page.get_by_role("dialog"), "Go ahead")


def shows(page, text, region="main"):
    """Hidden text does not count, and the stylesheet may change its case."""
    expect(page.locator(region)).to_contain_text(text, use_inner_text=True, ignore_case=True)


def live(page):
    expect(page.locator("#connection")).to_have_attribute("data-state", "live")
    return page


def seat(screens, night, index, **options):
    return live(screens.phone(key=night.keys[night.ids[index]], **options))


def desk_of(screens, night, **options):
    return live(screens.wide(key=night.do("herald")["key"], **options))


def at(night, path=""):
    return f"/t/{night.code}/{path}"


def choose(phone, number, ploy):
    expect(phone.locator("#controls")).to_have_attribute("data-turn", re.compile(f"/{number}$"))
    phone.locator(f"[data-ploy={ploy}]").click()


def roll(night, bout, *faces):
    """For a tourney whose dice are rolled at the table."""
    for face in faces:
        night.on(bout, "advance", step=night.bout(bout)["step"], face=face)


def engaged(host, **options):
    """A typed joust in which the judge has just called JOUST."""
    night = host.tourney(2, start=True, game="joust", judge="herald", **options)
    bout = night.call()
    for side in "ab":
        for word in ("SALUTE", "SALUTE", "SALUTE", "READY"):
            night.say(bout, side, word)
    night.on(bout, "engage", exchange=night.bout(bout)["exchange"])
    return night, bout


def held(page):
    """Loads the page afresh with its timers standing still, until the test runs them."""
    now = time.time()
    page.clock.install(time=now - 600)
    page.clock.pause_at(now)
    page.reload()
    return page


def clipboard(page):
    """Read by pasting, which needs no permission and works on plain http."""
    other = page.context.new_page()
    other.set_content("<textarea></textarea>")
    other.locator("textarea").press("ControlOrMeta+v")
    text = other.locator("textarea").input_value()
    other.close()
    return text


class Wire:
    """Stands between a page and its sockets, from the page's next load."""

    def __init__(self, page, *, blocked=False):
        self.blocked, self.era = blocked, 0
        self.page = page
        self.stalled = None
        self.answers = []
        page.route_web_socket("**", self._connect)

    def cut(self):
        """Open sockets carry nothing more, and neither end is told."""
        self.era += 1

    def stall(self):
        """What the page sends is kept back, until `flush`."""
        self.stalled = []

    def flush(self):
        for far, message in self.stalled:
            far.send(message)
        self.stalled = None

    def await_answer(self, words):
        for _ in range(300):
            if any(words in answer for answer in self.answers):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"The server never said {words!r}.")

    def _connect(self, near):
        if self.blocked:
            return near.close()
        far, era = near.connect_to_server(), self.era

        def upward(message):
            if self.stalled is not None:
                self.stalled.append((far, message))
            elif era == self.era:
                far.send(message)

        def downward(message):
            self.answers.append(message)
            if era == self.era:
                near.send(message)

        near.on_message(upward)
        near.on_close(lambda *_: self.stalled is None and far.close())
        far.on_message(downward)
        return None
