"""A real server with its link open: those who come by it, those who do not, and how it all ends."""

import heapq
from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.guild import Refused
from tests.sharing.tunnels import Tunnels, eventually
from tests.site.processes import Server
from tilts.sharing.lasting import LastingLink
from tilts.sharing.quick import QuickLink
from tilts.web.sharing import Turns

NAME = "name-1.trycloudflare.com"
FORWARDED = {"X-Forwarded-For": "127.0.0.1, 203.0.113.7", "X-Forwarded-Proto": "https"}
VISITOR = {"Host": NAME, **FORWARDED}


def shared(folder):
    folder.mkdir(exist_ok=True)
    tunnels = Tunnels(folder)
    server = Server(folder / "data", **tunnels.variables)
    server.options = ["--share"]
    server.tunnels = tunnels
    return server


def owner_of(server):
    host = server.add_host("Morgan")
    eventually(lambda: host.get("/sharing")["state"] == "open")
    return host


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with shared(tmp_path_factory.mktemp("site")) as server:
        yield server
    assert server.complaints() == ""


@pytest.fixture(scope="module")
def host(server):
    return owner_of(server)


@pytest.mark.parametrize(
    ("headers", "origin"),
    [(VISITOR, f"https://{NAME}"), ({"Host": "localhost"}, "http://localhost"), ({"Host": "pc.lan"}, "http://pc.lan")],
)
def test_forms_work_by_the_link_and_over_plain_http_beside_it(server, host, headers, origin):
    page = server.ask("/login/", **headers)
    assert ("Secure" in page.headers["Set-Cookie"]) == origin.startswith("https")
    assert origin.replace("http", "ws") in page.headers["Content-Security-Policy"]
    cookie = page.headers["Set-Cookie"].split(";")[0]
    form = {"Cookie": cookie, "X-CSRFToken": cookie.split("=")[1], **headers}
    assert server.ask("/logout/", "POST", Origin=origin, **form).status == 302
    assert server.ask("/logout/", "POST", Origin="https://elsewhere.test", **form).status == 403


def test_the_links_visitors_are_held_to_its_name_and_to_https(server, host):
    assert server.ask("/", **VISITOR | {"Host": "elsewhere.test"}).status == 400
    moved = server.ask("/rules/?a=1", **VISITOR | {"X-Forwarded-Proto": "http"})
    assert moved.headers["Location"] == f"https://{NAME}/rules/?a=1"


def test_only_the_overlay_takes_injected_styles_and_no_page_takes_scripts(server, host):
    code = host.tourney().code
    policies = {
        page: server.ask(f"/t/{code}/{page}").headers["Content-Security-Policy"] for page in ("", "hall/", "overlay/")
    }
    loose = [(page, rule) for page, policy in policies.items() for rule in policy.split("; ") if "unsafe" in rule]
    assert [(page, rule.split()[0]) for page, rule in loose] == [("overlay/", "style-src")]


def test_only_polls_by_the_link_are_slowed_and_jousters_least(server, host):
    night = host.tourney(2, start=True)
    jouster = {"Cookie": f"jouster={night.keys[night.ids[0]]}"}
    assert server.ask(f"/t/{night.code}/crowd/now/").headers["Retry-After"] is None
    assert server.ask(f"/t/{night.code}/crowd/now/", **VISITOR).headers["Retry-After"] == "5"
    assert server.ask(f"/t/{night.code}/ride/now/", **VISITOR, **jouster).headers["Retry-After"] == "1"


def test_a_full_link_turns_away_its_spectators_and_nobody_else(server, host):
    night = host.tourney(2, start=True)
    crowd = f"/ws/t/{night.code}/"
    with ExitStack() as sockets:

        def enter(path, **headers):
            url = f"ws://127.0.0.1:{server.port}{path}"
            socket = connect(url, additional_headers=headers, origin=f"https://{NAME}", proxy=None, open_timeout=60)
            return sockets.enter_context(socket).recv(60)

        for _ in range(QuickLink.tunnel.most_sockets):
            enter(crowd, **FORWARDED)
        with pytest.raises(InvalidStatus, match="503"):
            enter(crowd, **FORWARDED)
        assert enter(crowd)
        assert enter(f"/t/{night.code}/ride/socket/", **FORWARDED, Authorization=f"Bearer {night.keys[night.ids[0]]}")
        assert enter(f"/t/{night.code}/desk/socket/", **FORWARDED, Authorization=f"Bearer {host.key}")


@pytest.mark.parametrize(
    ("pace", "pages", "most"),
    [
        *((LastingLink.tunnel.crowd_pace, pages, 1100) for pages in (1, 10, 150)),
        (LastingLink.tunnel.players_pace, 5, 1900),
        (QuickLink.tunnel.crowd_pace, 1000, 21 * 3600),
    ],
)
def test_an_hour_of_polling_costs_little_however_many_poll(pace, pages, most):
    turns = Turns()
    due = [0] * pages
    asked = 0
    while due[0] < 3600:
        heapq.heapreplace(due, due[0] + turns.wait(pace, due[0]))
        asked += 1
    assert asked <= most


def test_the_owner_stops_the_site_and_its_link(tmp_path):
    with shared(tmp_path) as server:
        host = owner_of(server)
        with pytest.raises(Refused, match="422"):
            host.post("/stop", owner="Nimue")
        host.post("/stop", owner="Morgan")
        assert server.process.wait(60) == 0
        assert f"https://{NAME}" in server.banner + server.process.stdout.read()
        assert server.tunnels.running() == []


def test_a_killed_server_leaves_no_tunnel(tmp_path):
    with shared(tmp_path) as server:
        owner_of(server)
        assert server.tunnels.running()
    eventually(lambda: not server.tunnels.running())
