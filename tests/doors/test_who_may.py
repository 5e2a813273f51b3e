"""Who may do what, written out by hand. A new page, call, socket or command fails here until it is listed."""

import re
from collections import defaultdict

import pytest

from tests.doors.company import SCREENS, calls, pages, routes
from tilts.boards import screens
from tilts.commands import COMMANDS
from tilts.commands.act import Act
from tilts.live import routing

REVOKED = {"old_jouster", "old_herald", "old_giver"}
OWNER = {"host"}
SITE_OWNER = {"other_host"}
HOSTS = {"host", "cohost"}
STAFF = {"host", "cohost", "herald"}
ACCOUNTS = {"host", "cohost", "other_host"}
JOUSTER, JOUSTERS = {"jouster"}, {"jouster", "rival"}
GIVER, GIVERS = {"giver"}, {"giver", "other_giver"}
ANYONE = {"nobody", "foreign_jouster", "foreign_herald", *REVOKED, *GIVERS, *JOUSTERS, *STAFF, *ACCOUNTS}

PAGES = {
    "GET /": ANYONE,
    "GET /rules/": ANYONE,
    "GET /healthz": ANYONE,
    "GET POST /login/": ANYONE,
    "POST /logout/": ANYONE,
    "GET POST /k/<key>/": ANYONE,
    "GET /host/": ACCOUNTS,
    "GET POST /host/new/": ACCOUNTS,
    "GET POST /host/friendly/": ACCOUNTS,
    "GET POST /host/account/": ACCOUNTS,
    "GET POST /host/site/": SITE_OWNER,
    "GET POST /host/site/sharing/": SITE_OWNER,
    "GET /host/site/backups/<backup_id>/": SITE_OWNER,
    "GET /host/knights/": ACCOUNTS,
    "GET POST /host/knights/<knight_id>/": ACCOUNTS,
    "GET POST /host/phrasebook/": ACCOUNTS,
    "GET /host/phrasebook.json": ACCOUNTS,
    "GET POST /host/honour/": ACCOUNTS,
    "GET /honour/<honours_code>/": ANYONE,
    "GET POST /host/seasons/": ACCOUNTS,
    "GET /host/careers/<knight_id>/": ACCOUNTS,
    "GET /s/<season_code>/": ANYONE,
    "GET /s/<season_code>/table.csv": ANYONE,
    "GET /s/<season_code>/careers/<knight_id>/": ANYONE,
    "POST /s/<season_code>/do/": ACCOUNTS,  # and then only its own host: see tests/roll/test_seasons.py
    "GET /t/<code>/careers/<knight_id>/": ANYONE,
    "GET POST /host/import/": ACCOUNTS,
    "GET /t/<code>/": ANYONE,
    "GET /t/<code>/hall/": ANYONE,
    "GET /t/<code>/overlay/": ANYONE,
    "GET /t/<code>/bouts/<bout_id>/": ANYONE,
    "GET /t/<code>/bouts/<bout_id>/sheet.jsonl": ANYONE,
    "GET /t/<code>/chronicle/": ANYONE,
    "GET /t/<code>/chronicle/markdown/": ANYONE,
    "GET /t/<code>/chronicle/bbcode/": ANYONE,
    "GET /t/<code>/recap/": ANYONE,
    "GET /t/<code>/calendar.ics": ANYONE,
    "GET /t/<code>/keepsake.html": ANYONE,
    "GET /t/<code>/champion.png": ANYONE,
    "GET /t/<code>/draw.png": ANYONE,
    "GET /t/<code>/results.csv": ANYONE,
    "GET /t/<code>/summons/": ANYONE,
    "GET POST /t/<code>/join/": ANYONE,
    "GET POST /t/<code>/ride-again/": ANYONE,
    "GET POST /t/<code>/thats-me/": ANYONE,
    "GET POST /t/<code>/practice/": ANYONE,
    "GET POST /t/<code>/picks/": ANYONE,
    "GET /t/<code>/picks/own/": ANYONE,
    "GET POST /t/<code>/favour/": ANYONE,
    "POST /t/<code>/do/": ANYONE,  # and then as the command allows
    "GET /t/<code>/ride/": JOUSTERS,
    "GET /t/<code>/profile/": JOUSTERS,
    "GET /t/<code>/ping/": JOUSTERS,
    "GET /t/<code>/discord/": HOSTS,
    "GET POST /t/<code>/grudge/": JOUSTERS,
    "GET /t/<code>/link/": STAFF,
    "GET /t/<code>/desk/": STAFF,
    "GET /t/<code>/desk/small/": STAFF,
    "GET /t/<code>/knights/<jouster_id>/": STAFF,
    "GET POST /t/<code>/judge/": STAFF,
    "GET /t/<code>/host/": HOSTS,
    "GET /t/<code>/ledger/": HOSTS,
    "GET /t/<code>/tokens/<favour_id>/": HOSTS,
    "GET /t/<code>/settings/": HOSTS,
    "GET /t/<code>/seeding/": HOSTS,
    "GET /t/<code>/champion/": HOSTS,
    "GET /t/<code>/cards/": HOSTS,
    "GET /t/<code>/cards/<jouster_id>.svg": HOSTS,
    "GET /t/<code>/staff/": HOSTS,
    "GET POST /t/<code>/pick/": HOSTS,
    "GET POST /t/<code>/roster/": HOSTS,
    "GET /t/<code>/registry.csv": HOSTS,
    "GET /t/<code>/ledger.csv": HOSTS,
    "GET /t/<code>/archive.json": HOSTS,
    "POST /t/<code>/delete/": OWNER,
}
LIVE_SCREENS = {"crowd": ANYONE, "ride": JOUSTERS, "favour": GIVERS, "desk": STAFF, "host": HOSTS, "ledger": HOSTS}
PAGES |= {f"GET /t/<code>/{screen}/now/": allowed for screen, allowed in LIVE_SCREENS.items()}
SOCKET_ROUTES = [
    "^ws/t/(?P<code>[^/]+)/$",
    "^t/(?P<code>[^/]+)/(?P<screen>ride|favour|desk|host|ledger)/socket/$",
    "",  # refuses everything
]
API_PAGES = {"/api/v1/", "/api/v1/docs", "/api/v1/openapi.json"}

CALLS = {
    "GET /tourneys": ACCOUNTS,
    "POST /tourneys": ACCOUNTS,
    "POST /friendlies": ACCOUNTS,
    "POST /archives": ACCOUNTS,
    "GET /phrasebook": ACCOUNTS,
    "GET /phrasebook/export": ACCOUNTS,
    "POST /phrasebook": ACCOUNTS,
    "GET /champions": ACCOUNTS,
    "GET /honours": ACCOUNTS,
    "POST /honours": ACCOUNTS,
    "GET /honours/{code}": ANYONE,
    "GET /seasons": ACCOUNTS,
    "POST /seasons": ACCOUNTS,
    **{f"POST /seasons/{{code}}/{verb}": ACCOUNTS for verb in ("rename", "close", "reopen", "delete")},
    "GET /seasons/{code}": ANYONE,
    "GET /seasons/{code}/table.csv": ANYONE,
    "GET /seasons/{code}/careers/{id}": ANYONE,
    "GET /tourneys/{code}/careers/{id}": ANYONE,
    "GET /careers/{id}": ACCOUNTS,
    "GET /knights": ACCOUNTS,
    "GET /knights/{id}": ACCOUNTS,
    **{f"POST /knights/{{id}}/{verb}": ACCOUNTS for verb in ("merge", "part", "retire", "delete", "link", "relink")},
    "GET /keys": ACCOUNTS,
    "POST /keys": ACCOUNTS,
    "DELETE /keys/{id}": ACCOUNTS,
    "POST /invitations": ACCOUNTS,
    "DELETE /invitations/{id}": ACCOUNTS,
    "GET /hosts": SITE_OWNER,
    "POST /hosts/{id}/remove": SITE_OWNER,
    "GET /backups": SITE_OWNER,
    "POST /backups": SITE_OWNER,
    "GET /backups/{id}": SITE_OWNER,
    "GET /warnings": SITE_OWNER,
    "DELETE /warnings": SITE_OWNER,
    "GET /sharing": SITE_OWNER,
    "POST /sharing": SITE_OWNER,
    "GET /network": SITE_OWNER,
    "POST /network": SITE_OWNER,
    "POST /stop": SITE_OWNER,
    "GET /tourneys/{code}": ANYONE,
    "GET /tourneys/{code}/chronicle": ANYONE,
    "GET /tourneys/{code}/invitation": ANYONE,
    "GET /tourneys/{code}/calendar.ics": ANYONE,
    "GET /tourneys/{code}/keepsake": ANYONE,
    "GET /tourneys/{code}/champion.png": ANYONE,
    "GET /tourneys/{code}/draw.png": ANYONE,
    "GET /tourneys/{code}/results.csv": ANYONE,
    "POST /tourneys/{code}/practice": ANYONE,
    "GET /tourneys/{code}/cries": STAFF,
    "GET /tourneys/{code}/grudges": JOUSTERS,
    "POST /tourneys/{code}/grudge": JOUSTERS,
    "GET /tourneys/{code}/desk": STAFF,
    "GET /tourneys/{code}/claims": STAFF,
    "POST /tourneys/{code}/collect": ANYONE,
    "POST /tourneys/{code}/adjudicate": STAFF,
    "POST /bouts/{id}/judged": STAFF,
    "GET /tourneys/{code}/registry": HOSTS,
    "GET /tourneys/{code}/registry.csv": HOSTS,
    "GET /tourneys/{code}/discord": HOSTS,
    "GET /tourneys/{code}/forecast": HOSTS,
    "GET /tourneys/{code}/ledger": HOSTS,
    "GET /tourneys/{code}/ledger.csv": HOSTS,
    "GET /tourneys/{code}/archive": HOSTS,
    "POST /tourneys/{code}/roster": HOSTS,
    "POST /tourneys/{code}/delete": OWNER,
    # These tell a key's holder more than others, so a revoked key is told that it is.
    "GET /tourneys/{code}/picks": ANYONE,
    "GET /bouts/{id}": ANYONE - REVOKED,
    "GET /bouts/{id}/log": ANYONE - REVOKED,
    "GET /bouts/{id}/odds": ANYONE - REVOKED,
    "GET /jousters/{id}": ANYONE - REVOKED,
    "GET /favours/{id}": GIVER | HOSTS,
}

_COMMANDS = [
    (ANYONE, "tourneys", "join ride-again ask claim"),
    (STAFF, "tourneys", "parade call-all chat said said-part skip"),
    (STAFF, "tourneys", "grant-claim grant-claims refuse-claim refuse-claims"),
    (HOSTS, "tourneys", "jousters entries approve-all signups start undraw break-tie host-champion melee"),
    (HOSTS, "tourneys", "settings favours herald relink-herald check-in refuse-all refuse-requests end reopen"),
    (ANYONE, "tourneys", "spectate"),
    (HOSTS, "tourneys", "approve-name strike-name"),
    (JOUSTERS, "bouts", "pick"),  # and spectators: see test_picks.py
    (OWNER, "tourneys", "invite dismiss count"),
    (HOSTS, "tourneys", "discord"),
    (JOUSTER | HOSTS, "jousters", "discord"),
    (JOUSTER, "bouts", "ploy line"),
    (JOUSTER | STAFF, "bouts", "reroll"),
    (STAFF, "bouts", "call whisper advance engage pause resume extend result forfeit reverse undo void"),
    (JOUSTER, "jousters", "profile leave"),
    (JOUSTER, "jousters", "challenge accept-challenge decline-challenge begin-melee"),
    (JOUSTER | STAFF, "jousters", "check-in"),
    (JOUSTER | HOSTS, "jousters", "virtue"),
    (STAFF, "jousters", "withdraw disqualify reinstate replace seat"),
    (HOSTS, "jousters", "edit approve remove link relink"),
    (GIVER | HOSTS, "favours", "offer"),
    (JOUSTER | STAFF, "favours", "accept decline"),
    (HOSTS, "favours", "confirm void refund edit relink"),
]
ORDERS = {f"{noun}.{verb}": allowed for allowed, noun, verbs in _COMMANDS for verb in verbs.split()}
for _name, _allowed in ORDERS.items():
    CALLS["POST /" + _name.replace(".", "/{code}/" if _name.startswith("tourneys") else "/{id}/")] = _allowed
JSON = {"Accept": "application/json"}


@pytest.fixture
def everyone(company, monkeypatch):
    """Commands are authorised and decided but never saved, so that every caller meets the same tourney."""
    company.with_outsiders()
    assert set(company.keys) == ANYONE
    monkeypatch.setattr(Act, "save", lambda act: False)
    return company


def let_in(outcomes):
    """Of each role's status. Those who are turned away must be told which of the two ways it is."""
    for role, status in outcomes.items():
        assert status < 500
        assert status not in (401, 403) or status == (401 if role in {"nobody", *REVOKED} else 403), role
    return {role for role, status in outcomes.items() if status not in (401, 403)}


def test_the_table_has_every_page_call_socket_and_command():
    assert {line.split()[-1] for line in PAGES} == set(pages())
    assert {tuple(line.split()) for line in CALLS} == set(calls())
    under_the_api = {re.sub(r"<(\w+)>", r"{\1}", route) for route in routes() if route.startswith("/api/")}
    assert under_the_api == API_PAGES | {f"/api/v1{path}" for _, path in calls()}
    assert [str(route.pattern) for route in routing.urlpatterns] == SOCKET_ROUTES
    assert set(LIVE_SCREENS) == set(screens.SCREENS) == set(SCREENS)
    assert set(ORDERS) == set(COMMANDS)


def _turned_away(response):
    assert response.status_code < 500
    return response.status_code in (401, 403) or re.search(r"^/login/\?|/join/$", response.get("Location", ""))


def test_pages(everyone):
    found = defaultdict(set)
    for role in ANYONE:
        reader = everyone.browser(role)
        for line in PAGES:
            *methods, route = line.split()
            path, browser = everyone.fill(route), everyone.browser(role) if "POST" in methods else reader
            for method in methods:
                response = browser.get(path) if method == "GET" else browser.send(path)
                if not _turned_away(response) or route == "/login/":
                    found[line, method].add(role)
    assert found == {(line, method): PAGES[line] for line in PAGES for method in line.split()[:-1]}


def test_each_page_takes_only_its_own_methods_and_posts_only_with_a_csrf_token(everyone):
    browser = everyone.browser("host")
    browser.cookies["csrftoken"] = "t" * 32
    for line in PAGES:
        *methods, route = line.split()
        path = everyone.fill(route)
        if "POST" in methods:
            assert browser.post(path).status_code == 403, line
            assert browser.post(path, {"csrfmiddlewaretoken": "x" * 32}).status_code == 403, line
            assert browser.send(path, headers={"Origin": "http://elsewhere.example"}).status_code == 403, line
        else:
            assert browser.send(path).status_code == 405, line
        assert "GET" in methods or browser.get(path).status_code == 405, line


def test_calls(everyone):
    def outcomes(method, route):
        return {role: everyone.api(role).raw(method, everyone.fill(route))[0] for role in ANYONE}

    def admitted(line):
        found = outcomes(*line.split())
        # With no tourney in question, an old link is just another key that is no host's.
        if CALLS[line] is ACCOUNTS or CALLS[line] is SITE_OWNER:
            assert {found.pop(role) for role in REVOKED} == {403}
        return let_in(found)

    assert {line: admitted(line) for line in CALLS} == CALLS


def test_the_api_takes_no_cookie_for_a_key(everyone):
    assert everyone.browser("host").send(f"/api/v1/tourneys/{everyone.code}/herald").status_code == 401
    assert everyone.browser("jouster").send(f"/api/v1/jousters/{everyone.jouster}/leave").status_code == 401


def _order(company, name):
    return {"do": name, "id": company.ids.get(name.partition(".")[0], "")}


def test_commands_posted_by_a_page(everyone):
    browsers = {role: everyone.browser(role) for role in ANYONE}

    def outcomes(name):
        order = _order(everyone, name)
        return {role: each.send(f"{everyone.home}do/", order, JSON).status_code for role, each in browsers.items()}

    assert {name: let_in(outcomes(name)) for name in ORDERS} == ORDERS


@pytest.mark.parametrize("proof", ["cookie", "authorization"])
def test_sockets_and_their_messages(connect, everyone, proof):
    opened, obeyed = {screen: set() for screen in LIVE_SCREENS}, {name: set() for name in ORDERS}
    for role, key in everyone.keys.items():
        headers = {proof: everyone.browser(role).cookie if proof == "cookie" else f"Bearer {key}"} if key else {}
        sockets = {screen: connect(everyone.socket(screen), **headers) for screen in LIVE_SCREENS}
        for screen, socket in sockets.items():
            if socket.is_open:
                opened[screen].add(role)
                socket.say({"cheer": everyone.jouster})
                assert "pong" in socket.ask({"ping": 1})
        assert sockets.pop("crowd").ask(_order(everyone, "tourneys.herald"))["status"] == 403
        for socket in [each for each in sockets.values() if each.is_open][:1]:
            for name in ORDERS:
                if socket.ask(_order(everyone, name)).get("status") not in (401, 403):
                    obeyed[name].add(role)
    assert opened == LIVE_SCREENS
    assert obeyed == {name: allowed & (JOUSTERS | GIVERS | STAFF) for name, allowed in ORDERS.items()}
    assert not connect(f"{everyone.home}crowd/socket/").is_open


def test_a_row_is_not_reached_through_another_tourney(everyone):
    other = everyone.hosts["other_host"]
    home, browser = f"/t/{other.tourney().code}/", everyone.browser("other_host")
    for name in (name for name in ORDERS if not name.startswith("tourneys") and "host" in ORDERS[name]):
        assert browser.send(f"{home}do/", _order(everyone, name), JSON).status_code == 404, name
    for route in (route for route in pages() if "_id>" in route):
        assert browser.get(everyone.fill(route).replace(everyone.home, home)).status_code == 404, route
    assert other.raw("POST", "/tourneys", f'{{"name": "Copy", "copy_of": "{everyone.code}"}}')[0] == 403
    assert browser.get(f"/host/new/?copy={everyone.code}").status_code == 403
    key, invitation = everyone.host.post("/keys")["id"], everyone.host.post("/invitations")["id"]
    assert other.raw("DELETE", f"/keys/{key}")[0] == other.raw("DELETE", f"/invitations/{invitation}")[0] == 404
