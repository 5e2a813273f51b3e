"""Chromium on the real `serve`. Playwright's event loop makes Django refuse the ORM, so tests set up by the API."""

import shutil
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.processes import serving

PATIENCE_MS = 15_000
LAN_NAME = "tiltyard.test"  # not localhost, so plain http to it is an insecure context, as on a LAN
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
WIDE = {"viewport": {"width": 1280, "height": 800}}
REPORT_CSP = """addEventListener("securitypolicyviolation", (event) => {
  reportError(new Error(`CSP ${event.violatedDirective}: ${event.blockedURI} ${event.sourceFile}`));
})"""

expect.set_options(timeout=PATIENCE_MS)


class Screens:
    """Opens pages, each in a browser profile of its own. A path is taken from `base`.

    `key` claims a private link first, and without a path stays where that leads. `host=True` is logged in.
    Other options are those of Playwright's `new_context`.
    """

    def __init__(self, browser, base, login):
        self.browser, self.base, self.login = browser, base, login
        self.contexts, self.faults = [], []

    def phone(self, path=None, **options):
        return self.open(path, **PHONE | options)

    def wide(self, path=None, **options):
        return self.open(path, **WIDE | options)

    def open(self, path, *, key=None, host=False, base=None, **options):
        base = base or self.base
        context = self.browser.new_context(**{"base_url": base, "reduced_motion": "reduce", **options})
        self.contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_CSP)
        context.on("weberror", lambda fault: self.faults.append(f"{fault.page.url}: {fault.error.stack}"))
        if host:
            context.add_cookies([{"name": c["name"], "value": c["value"], "url": base} for c in self.login])
        page = context.new_page()
        if key:
            page.goto(f"/k/{key}/")
            page.get_by_role("button", name="Take").click()
            page.wait_for_url("**/t/**")
        if path and page.url != urljoin(base, path):
            page.goto(path)
        return page

    def close(self):
        for context in self.contexts:
            context.close()
        assert not self.faults


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="session")
def host(server):
    return server.add_host("Morgan")


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need `chromium` on PATH."
    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1", "--no-proxy-server"]
        launched = playwright.chromium.launch(executable_path=chromium, args=flags)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def login(browser, server, host):
    """The host's cookies."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.url + host.link)
        page.get_by_label("Password").fill("lances at dawn")
        page.get_by_role("button", name="Continue").click()
        page.wait_for_url("**/host/")
        return context.cookies()


@pytest.fixture
def screens(browser, server, login):
    opened = Screens(browser, server.url, login)
    yield opened
    opened.close()
