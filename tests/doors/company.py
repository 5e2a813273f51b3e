"""A tourney under way with somebody in every role, and the site's routes to try them on."""

import re
from functools import cache, cached_property, partial

from django.urls import URLResolver, get_resolver

from tests.doors.callers import Browser
from tilts.access import keys
from tilts.api import api
from tilts.commands import hosts

SCREENS = ("crowd", "ride", "favour", "desk", "host", "ledger")


class Company:
    """`jouster` is in the live bout and has been offered `giver`'s token. `rival` is in the other semi-final.

    `other_host` has no part in the tourney, but came first and so owns the site.
    """

    def __init__(self, make_host, names=4, *, giver="Lady Anne", description="a ribbon", suffix="", **settings):
        self.hosts = {role: make_host(role + suffix) for role in ("other_host", "host", "cohost")}
        self.host = host = self.hosts["host"]
        self.night = night = host.tourney(names, start=True, **settings)
        self.code, self.home = night.code, f"/t/{night.code}/"
        hosts.accept_invitation(hosts.open_invitation(night.do("invite")["id"]), self.hosts["cohost"].user)
        self.bout, rival = night.call(), night.bouts("ready")[0]["a"]
        self.jouster, self.token = self.bout["a"], night.do("favours", giver=giver)
        host.post(f"/favours/{self.token['id']}/offer", description=description, jouster=self.jouster)
        self.keys = {
            "nobody": None,
            "giver": self.token["key"],
            "other_giver": night.do("favours", giver="Lord Bryn")["key"],
            "jouster": night.keys[self.jouster],
            "rival": night.keys[rival],
            "herald": night.do("herald")["key"],
            **{role: each.key for role, each in self.hosts.items()},
        }

    def with_outsiders(self):
        """Adds the holders of links that have been replaced, and of links to another tourney."""
        night, elsewhere = self.night, self.host.tourney(1)
        self.keys |= {"old_herald": self.keys["herald"], "herald": night.do("relink-herald")["key"]}
        for role, row in (("jouster", f"jousters/{self.jouster}"), ("giver", f"favours/{self.token['id']}")):
            self.keys |= {f"old_{role}": self.keys[role], role: self.host.post(f"/{row}/relink")["key"]}
        self.keys["foreign_jouster"] = elsewhere.keys[elsewhere.ids[0]]
        self.keys["foreign_herald"] = elsewhere.do("herald")["key"]
        return self

    def api(self, role):
        return self.host.using(self.keys[role])

    def browser(self, role):
        if role in self.hosts:
            return Browser.of_host(self.hosts[role])
        browser = Browser()
        if key := self.keys[role]:
            browser.cookies[{"j": "jouster", "h": "herald", "g": "giver"}[keys.read_badge(key).holder]] = key
        return browser

    @cached_property
    def ids(self):
        return {"bouts": self.bout["id"], "jousters": self.jouster, "favours": self.token["id"]}

    def fill(self, route):
        """A page's or a call's route as a path. A row that the company has none of is given an id that is not there."""
        named = {"code": self.code, "key": self.keys["jouster"], "id": self.ids.get(route.strip("/").split("/")[0])}
        named |= {f"{noun[:-1]}_id": row for noun, row in self.ids.items()}
        return re.sub(r"[<{](?:\w+:)?(\w+)[>}]", lambda found: named.get(found[1]) or "0" * 16, route)

    def readings(self, role):
        """For every page and call that can be read as text, a function that gives its status and content."""
        browser, caller = self.browser(role), self.api(role)

        def page(path):
            response = browser.get(path)
            return response.status_code, response.content

        found = {route: partial(page, self.fill(route)) for route in pages() if "<key>" not in route}
        found |= {path: partial(caller.raw, "GET", self.fill(path)) for verb, path in calls() if verb == "GET"}
        return {route: read for route, read in found.items() if not route.endswith(".png")}

    def everything(self, role):
        """The text of all that this role is let see, by route."""
        answers = {route: read() for route, read in self.readings(role).items()}
        return {route: content.decode() for route, (status, content) in answers.items() if status == 200}

    def socket(self, screen):
        return f"/ws{self.home}" if screen == "crowd" else f"{self.home}{screen}/socket/"


def _routes(patterns, prefix):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def routes():
    return sorted({re.sub(r"<\w+:", "<", route) for route in _routes(get_resolver().url_patterns, "/")})


def pages():
    """Every route that is not under the API, with one for each screen that can be polled."""
    found = (route.replace("<screen>", screen) for route in routes() for screen in SCREENS)
    return sorted({route for route in found if not route.startswith("/api/")})


@cache
def calls():
    paths = api.get_openapi_schema()["paths"]
    return sorted(
        (method.upper(), path.removeprefix("/api/v1")) for path, methods in paths.items() for method in methods
    )
