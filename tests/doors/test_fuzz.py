"""Seeded nonsense at every door: never a fault, and never a change that goes with a refusal.

TILTYARD_TEST_EFFORT=10 hunts for longer.
"""

import json
import os
import random
from urllib.parse import quote, urlencode

import pytest
from django.db.models import Count, Sum

from tests.doors.callers import Browser, stored
from tests.doors.company import calls, pages
from tilts.commands import COMMANDS
from tilts.models import Tourney

TEXTS = [
    *("", " ", "\0", "a\0b", "\r\n", "\u202e", "²", "٣", "ß" * 60, "\ufdfa" * 60, "🐎", "%", "%00", "../..", "'", "\\"),
    *("0", "1", "4", "-1", "1e999", "nan", "9" * 5000, "x" * 3000, "true", "false", "null", "a", "both", "Kay"),
    *("helm", "tilt", "joust", "hand", "lots", "me", "or-or-or-or-or", "----", "0001-01-01T00:00+14:00", "/", "/\n"),
]
VALUES = [None, True, False, 0, 1, 4, -1, 2**31, 2**63, 10**400, 0.5, 1e308, [], [[]], [None], {}, {"": {}}, "\ud800"]
NAMES = ["", ".", "rules", "rules.", "rules.passes", "rules.x.y", "a", "a.name", "b.name", "name.x", "division", "id"]
PAGE_FIELDS = ["name", "password", "old_password", "label", "revoke", "cancel", "invite", "text", "save", "log", "game"]
QUERIES = ["code", "copy", "knight", "page", "part", "v", "next", "champions", "knights", "format", "preview"]
UNHINGING = {
    "jousters.relink",
    "favours.relink",
    "tourneys.relink-herald",
    "tourneys.undraw",
}  # would lock the callers out


@pytest.fixture(params=range(int(os.environ.get("TILTYARD_TEST_EFFORT", 1))))
def seed(request):
    return request.param


class Nonsense(random.Random):
    def __init__(self, company, seed):
        super().__init__(seed)
        self.texts = [*TEXTS, *company.ids.values(), *company.night.ids, company.code]

    def text(self):
        return self.choice(self.texts)

    def value(self):
        return self.choice([self.text(), self.text(), self.choice(VALUES), [self.text()], {"name": self.text()}])

    def fields(self, names, value):
        chosen = self.sample(names, min(len(names), self.randint(1, 3))) + self.sample(NAMES, self.random() < 0.2)
        return {name: value() for name in chosen}

    def orders(self, company, value, rounds):
        """A command's name, the role that may give it, the id of its subject, and fields."""
        for name in sorted(COMMANDS.keys() - UNHINGING) * rounds:
            kind = COMMANDS[name].params
            role = "jouster" if name.split(".")[1] in ("ploy", "line", "profile") else "host"
            names = [field.alias or key for key, field in kind.model_fields.items()] if kind else []
            if names:
                yield name, role, company.ids.get(name.split(".")[0], ""), self.fields(names, value)


class Watch:
    """Is told each attempt's status, and sees whether any tourney changed with it."""

    def __init__(self):
        self.versions = self._versions()

    def _versions(self):
        return Tourney.objects.aggregate(Count("code"), Sum("version"))

    def __call__(self, status, attempt):
        before, self.versions = self.versions, self._versions()
        assert status < 500, attempt
        assert status < 400 or self.versions == before, attempt


def test_commands_posted_as_forms(company, seed):
    nonsense, browsers = Nonsense(company, seed), {role: company.browser(role) for role in ("jouster", "host")}
    watch = Watch()
    for name, role, subject, fields in nonsense.orders(company, nonsense.text, 4):
        carried = urlencode({"id": subject} | nonsense.fields(list(fields), nonsense.text))
        form = fields | {"do": f"{name}?{carried}", "next": nonsense.text()}
        headers = nonsense.choice([None, {"HX-Request": "true"}])
        watch(browsers[role].send(f"{company.home}do/", form, headers).status_code, form)
    assert company.everything("host")


def test_commands_sent_as_json_and_over_a_socket(connect, company, seed):
    nonsense, watch, screens = Nonsense(company, seed), Watch(), {"jouster": "ride", "host": "ledger"}
    sockets = {role: connect(company.socket(screens[role]), cookie=company.browser(role).cookie) for role in screens}
    for name, role, subject, fields in nonsense.orders(company, nonsense.value, 3):
        path = "/" + name.replace(".", f"/{subject or company.code}/")
        message = {"do": name, "id": subject, **fields, "ref": nonsense.value()}
        watch(company.api(role).raw("POST", path, json.dumps(fields).encode())[0], (path, fields))
        watch(sockets[role].ask(message).get("status", 200), message)
    assert company.everything("host")


def test_frames_that_are_no_message(connect, company):
    socket, before = connect(company.socket("ride"), cookie=company.browser("jouster").cookie), stored()
    shapeless = [{key: value} for key in ("do", "id", "cheer") for value in (None, 1, [], {})]
    for frame in [*TEXTS, "[" * 4000, '{"do": "\\ud800"}', '{"ref": 1e999}', {"do": "\0"}, *shapeless]:
        assert socket.ask(frame)["status"] in (404, 422), frame
    socket.put({"type": "websocket.receive", "bytes": b"\xff"})
    assert socket.frame()["status"] == 422
    assert stored() == before


def test_forms_of_every_page(company, seed):
    nonsense, home = Nonsense(company, seed), f"/t/{company.host.tourney().code}/"
    knights = {"name": "Kay", "body": "4", "handling": "4"}
    sound = {
        "/login/": {"name": "host", "password": "x", "next": "/"},
        "/host/new/": {"name": "May", "copy_of": "", "starts_at": "", "rules.passes": "3", "cap": ""},
        "/host/friendly/": {
            f"{side}.{key}": value + side * (key == "name") for side in "ab" for key, value in knights.items()
        },
        "/host/account/": {},
        company.host.post("/invitations")["link"]: {"name": "Enid", "password": "x"},
        f"{home}join/": knights | {"arms": "", "house": ""},
        f"{home}favour/": {"giver": "Anne"},
        f"{home}practice/": {"game": "tilt"},
        f"{home}roster/": {"text": "Name|Body|Handling\nBors|4|4", "save": "yes"},
        f"{home}judge/": {"log": "J: JOUST\nA: ADVANCE\nB: X", "game": "joust", "a": "A", "b": "B", "judge": ""},
    }
    browser, watch = company.browser("host"), Watch()
    for path in list(sound) * 10:
        form = sound[path] | nonsense.fields(list(sound[path]) or PAGE_FIELDS, nonsense.text)
        watch(browser.send(path, form).status_code, (path, form))
        browser.cookies.pop("jouster", None)
    for charset in ("utf-7", "hex", "idna", "unicode_escape", "utf-16"):
        part = '--x\r\nContent-Disposition: form-data; name="name"\r\n\r\n+2AA-\\ud800\r\n--x--\r\n'
        extra = {"CONTENT_TYPE": f"multipart/form-data; boundary=x; charset={charset}", "HTTP_X_CSRFTOKEN": "t" * 32}
        visitor = Browser()
        visitor.cookies["csrftoken"] = "t" * 32
        assert visitor.generic("POST", f"{home}join/", part, **extra).status_code == 422


def test_paths_queries_and_cookies(company, seed):
    nonsense, before = Nonsense(company, seed), stored()
    browser, key = company.browser("host"), {"Authorization": f"Bearer {company.host.key}"}
    for route in pages() + [path for verb, path in calls() if verb == "GET"]:
        prefix = "" if route in pages() else "/api/v1"
        path = prefix + company.fill(route)
        assert browser.get(path, {name: nonsense.text() for name in QUERIES}, headers=key).status_code < 500, route
        for part in (company.code, *company.ids.values(), company.keys["jouster"]):
            if part in path:
                odd = path.replace(part, quote(nonsense.text()))
                assert browser.get(odd, headers=key).status_code < 500, odd
    for value in ('"\\000aaaaaaaaaaaa"', '"j\\000.0.0"', "é" * 40, "a" * 5000, '"', "j..", ":::"):
        cookies = "; ".join(f"{name}={value}" for name in ("sessionid", "csrftoken", "jouster", "herald", "known"))
        for path in ("/", "/login/", company.home, f"{company.home}desk/"):
            assert Browser().get(path, HTTP_COOKIE=cookies).status_code in (200, 302), (path, value)
    assert stored() == before
