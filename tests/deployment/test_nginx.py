"""Behind nginx with TLS, with the site and the service that docs/hosting.md shows."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from websockets.exceptions import InvalidStatus

from tests.browser.compressed import AGREED_EXTENSION
from tests.deployment.programs import PATIENCE, PUBLIC_NAME, Nginx, eventually, find, shown_in
from tests.deployment.visitors import PASSWORD, Visitor, logged_in, viewing
from tests.site.processes import serving
from tilts.access import rates
from tilts.web.jinja import qr

[SITE] = shown_in("hosting.md", "nginx")
[SERVICE] = shown_in("hosting.md", "ini")


@pytest.fixture(scope="module")
def nginx(tmp_path_factory):
    return Nginx(tmp_path_factory.mktemp("nginx"))


@pytest.fixture(scope="module")
def server(nginx, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    service = SERVICE.replace("https://tourney.example.org", nginx.public_url).replace("/var/lib/tiltyard", str(folder))
    variables = dict(re.findall(r"^Environment=(\w+)=(.*)", service, re.MULTILINE))
    with serving(folder, **variables) as running:
        yield running


def test_the_service_runs_the_command_that_these_tests_do_at_the_port_that_nginx_expects(server):
    arguments = re.search(r"^ExecStart=\S+/tiltyard (.*) (\d+)$", SERVICE, re.MULTILINE)
    assert " ".join(server.process.args[2:-1]) == arguments[1]
    assert f"server 127.0.0.1:{arguments[2]};" in SITE


@pytest.fixture
def proxy(nginx, server):
    with nginx.configure(SITE, server):
        yield nginx


@pytest.fixture(scope="module")
def host(nginx, server):
    host = server.add_host("Morgan")
    with nginx.configure(SITE, server):
        host.browser = logged_in(nginx, host)
    return host


@pytest.fixture(scope="module")
def chromium():
    flags = [f"--host-resolver-rules=MAP {PUBLIC_NAME} 127.0.0.1", "--no-proxy-server"]
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find("chromium"), args=flags) as it,
    ):
        yield it


@contextmanager
def page_at(chromium, nginx, path):
    with chromium.new_context(base_url=nginx.public_url, ignore_https_errors=True, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(path)
        yield page


def logs(nginx, server):
    return "".join(log.read_text() for log in nginx.folder.glob("*.log")) + server.complaints()


@pytest.mark.parametrize(("upgrades", "state"), [(True, "live"), (False, "polling")])
def test_a_night_in_the_browser_with_websockets_and_without(chromium, nginx, server, host, upgrades, state):
    night = host.tourney(["Sir Kay"], approval=False)
    with (
        nginx.configure(SITE if upgrades else re.sub(".*Upgrade.*\n", "", SITE), server),
        page_at(chromium, nginx, f"/t/{night.code}/host/") as dashboard,
        page_at(chromium, nginx, f"/t/{night.code}/join/") as joiner,
        page_at(chromium, nginx, f"/k/{night.keys[night.ids[0]]}/") as invited,
    ):
        dashboard.get_by_label("Name").fill("Morgan")
        dashboard.get_by_label("Password").fill(PASSWORD)
        dashboard.get_by_role("button", name="Log in").click()
        invited.get_by_role("button", name="Take").click()
        for field, value in {"name": "Dame Ragnell", "body": "4", "handling": "4"}.items():
            joiner.locator(f"[name={field}]").fill(value)
        joiner.get_by_role("button", name="Enter").click()
        for page in (dashboard, joiner, invited):
            expect(page.locator("#connection")).to_have_attribute("data-state", state)
        expect(dashboard.locator("main")).to_contain_text("Dame Ragnell")
        expect(dashboard.get_by_text("Websockets are not getting through")).to_be_visible(visible=not upgrades)

        night.do("start", seeding="entry")
        bout, posted = night.call(), []
        for page, ploy in ((invited, "helm"), (joiner, "dodge")):
            page.on("request", lambda request: posted.append(request.method == "POST"))
            page.locator(f"[data-ploy={ploy}]").click()
        assert eventually(lambda: night.bout(bout)["sheet"]["passes"])[0]["ploys"] == ["helm", "dodge"]

        dashboard.goto("/host/")
        assert upgrades or any(posted)
        cookies = [cookie for page in (dashboard, joiner, invited) for cookie in page.context.cookies()]
        assert {cookie["name"] for cookie in cookies} >= {"csrftoken", "sessionid", "jouster"}
        assert all(cookie["secure"] for cookie in cookies)
        dashboard.get_by_role("button", name="Log out").click()
        dashboard.wait_for_url("/")
        dashboard.goto("/host/")
        assert dashboard.url.startswith(f"{nginx.public_url}/login/")
    assert "/k/" not in logs(nginx, server)


def test_the_crowds_frames_come_through_compressed(chromium, host, proxy):
    night = host.tourney(2, start=True)
    with page_at(chromium, proxy, f"/t/{night.code}/") as crowd:
        expect(crowd.locator("#connection")).to_have_attribute("data-state", "live")
        assert crowd.evaluate(AGREED_EXTENSION) == "permessage-deflate"
        night.ride(night.call(), "dodge", "dodge")
        expect(crowd.locator("#lists [data-pass='1']")).to_be_attached()


def test_ploys_go_by_socket_and_by_post(host, proxy):
    night, phone = host.tourney(2, start=True), Visitor(proxy)
    bout = night.call()
    phone.post(f"/k/{night.keys[bout['b']]}/")
    with viewing(proxy, night, bout["a"], proxy.public_url) as rider:
        assert rider.seal(bout, "helm")["ok"]
    phone.post(f"/t/{night.code}/do/", do="bouts.ploy", id=bout["id"], **{"pass": 1, "ploy": "dodge"})
    assert night.bout(bout)["sheet"]["passes"][0]["ploys"] == ["helm", "dodge"]


def test_links_and_their_qr_codes_use_the_public_address(host, proxy):
    night = host.tourney(1)
    for page, path in (("host", f"/t/{night.code}/"), ("cards", f"/k/{night.keys[night.ids[0]]}/")):
        html = host.browser.ask(f"/t/{night.code}/{page}/").body.decode()
        assert proxy.public_url + path in html
        assert qr(proxy.public_url + path) in html


@pytest.mark.parametrize("origin", ["https://elsewhere.test", f"https://{PUBLIC_NAME}", "null"])
def test_another_origin_can_use_neither_forms_nor_sockets(host, proxy, origin):
    night = host.tourney(2)
    assert host.browser.post(f"/t/{night.code}/do/", origin, do="tourneys.start").status == 403
    with pytest.raises(InvalidStatus, match="403"), viewing(proxy, night, night.ids[0], origin):
        pass
    assert night.facts()["phase"] == "pageant"


def test_a_visitor_is_known_by_the_address_that_nginx_saw_and_not_one_they_claim(proxy):
    def guess(code, source, claimed):
        return proxy.ask(f"/api/v1/tourneys/{code}", source=source, X_Forwarded_For=claimed).status

    assert 429 in (guess(n, "127.0.0.2", f"198.51.100.{n}") for n in range(2 * rates.WRONG_CODES.limit.amount + 1))
    assert guess("ANOTHER", "127.0.0.3", "127.0.0.2") == 404


def test_no_private_link_is_logged_even_while_the_server_is_down(host, proxy, server):
    night = host.tourney(1)
    link = f"/k/{night.keys[night.ids[0]]}/"
    assert proxy.ask(link).status == 200
    server.kill()
    statuses = [proxy.ask(link).status, proxy.ask("/favicon.ico", Referer=proxy.public_url + link).status]
    server.start()
    assert statuses == [502, 502]
    assert "/k/" not in logs(proxy, server)


def test_the_deployment_checks_are_clean(server, proxy):
    assert "no issues" in server.run("check", "--deploy", "--fail-level", "WARNING")
    assert "max-age" in proxy.ask("/").headers["Strict-Transport-Security"]
