"""Firefox and WebKit, driven over WebDriver, with the few gestures that a short night needs."""

import json
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager

from tests.site.processes import free_port

PATIENCE_SECONDS = 40
DRIVERS = {"firefox": "geckodriver", "webkit": "WebKitWebDriver"}
CAPABILITIES = {"firefox": {"moz:firefoxOptions": {"args": ["-headless"]}}, "webkit": {}}
WATCH_FOR_FAULTS = """
  if (window.faults) return;
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message));
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));
"""
# A control that has just arrived takes no taps, and neither does one under a scene.
FIND_CONTROL = """
  return [...document.querySelectorAll("button, a")].find((control) =>
    control.checkVisibility() && control.textContent.trim().startsWith(arguments[0])
    && !control.disabled && getComputedStyle(control).pointerEvents !== "none" && !control.getAnimations().length);
"""
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class DriverError(Exception):
    pass


def eventually(attempt, awaited):
    """The first true result. A page that is still loading may fail meanwhile."""
    gives_up_at = time.monotonic() + PATIENCE_SECONDS
    failure = None
    while time.monotonic() < gives_up_at:
        try:
            if result := attempt():
                return result
        except (DriverError, OSError) as error:
            failure = error
        time.sleep(0.1)
    raise AssertionError(f"Waited in vain for {awaited}.") from failure


def call(url, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    try:
        with _direct.open(request, timeout=2 * PATIENCE_SECONDS) as answer:
            return json.load(answer)["value"]
    except urllib.error.HTTPError as error:
        raise DriverError(error.read().decode()) from None


class Window:
    def __init__(self, session):
        self.session = session

    def run(self, script, *arguments):
        return call(f"{self.session}/execute/sync", {"script": script, "args": arguments})

    def visit(self, url):
        call(f"{self.session}/url", {"url": url})
        self.run(WATCH_FOR_FAULTS)

    def act_on(self, element, verb, **body):
        [identity] = element.values()
        call(f"{self.session}/element/{identity}/{verb}", body)

    def press(self, words):
        """The button or link whose name begins so. If it is redrawn before the click, it is looked for again."""

        def click():
            if control := self.run(FIND_CONTROL, words):
                self.act_on(control, "click")
            return control

        eventually(click, f"the control {words!r}")

    def fill(self, **fields):
        for name, value in fields.items():
            field = self.finds(f"[name={name}]:not([type=hidden])")
            self.act_on(field, "clear")
            self.act_on(field, "value", text=str(value))

    def finds(self, selector):
        """Waits for the element, and fails if the page has met a fault since it was first looked at."""
        script = "return document.readyState === 'complete' && document.querySelector(arguments[0])"
        element = eventually(lambda: self.run(script, selector), selector)
        self.run(WATCH_FOR_FAULTS)
        assert self.run("return faults") == []
        return element

    def shows(self, words):
        eventually(lambda: words.lower() in self.run("return document.body.innerText").lower(), repr(words))
        self.finds("main")


@contextmanager
def window_of(engine):
    """A browser with cookies of its own."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with subprocess.Popen([DRIVERS[engine], "--host=127.0.0.1", f"--port={port}"]) as driver:
        try:
            eventually(lambda: call(f"{address}/status"), "the driver")
            opened = call(f"{address}/session", {"capabilities": {"alwaysMatch": CAPABILITIES[engine]}})
            session = f"{address}/session/{opened['sessionId']}"
            yield Window(session)
            call(session, method="DELETE")
        finally:
            driver.terminate()
