"""Runs tourneys through the public API, in this process or against a real server."""

import json
import urllib.error
import urllib.request
from dataclasses import dataclass, field

from django.test import Client


class Refused(Exception):
    def __init__(self, status, body):
        super().__init__(f"{status}: {body.get('detail')}")
        self.status, self.body = status, body


class Api:
    """`base` is a server's address; without one, requests go through Django's test client."""

    patience = 30  # seconds

    def __init__(self, key=None, base=None):
        self.key, self.base = key, base

    def using(self, key):
        return Api(key, self.base)

    def raw(self, method, path, data=b""):
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        if self.base is None:
            response = Client().generic(method, f"/api/v1{path}", data, "application/json", headers=headers)
            return response.status_code, response.content
        headers["Content-Type"] = "application/json"
        request = urllib.request.Request(f"{self.base}/api/v1{path}", data or None, headers, method=method)
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=self.patience)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read()

    def send(self, method, path, data=b""):
        status, content = self.raw(method, path, data)
        if status >= 300:
            raise Refused(status, json.loads(content))
        return json.loads(content)

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, **fields):
        """A trailing underscore is dropped, for `pass_`."""
        return self.send("POST", path, json.dumps({key.rstrip("_"): value for key, value in fields.items()}).encode())

    def tourney(self, knights=0, *, start=False, **settings):
        """Knights are a number, or their names. Unless told otherwise there is no Melee."""
        night = Evening(self, self.post("/tourneys", **{"name": "Midsummer", "melee": "none", **settings})["code"])
        for name in [f"Knight {n}" for n in range(1, knights + 1)] if isinstance(knights, int) else knights:
            night.enter(name)
        if start:
            night.do("start", seeding="entry")
        return night


@dataclass
class Evening:
    host: Api
    code: str
    ids: list = field(default_factory=list)  # in order of entry, which `start=True` makes the seeding
    keys: dict = field(default_factory=dict)

    def do(self, verb, **fields):
        return self.host.post(f"/tourneys/{self.code}/{verb}", **fields)

    def enter(self, name, **fields):
        entry = self.do("jousters", **{"name": name, "body": 4, "handling": 4, **fields})
        self.ids.append(entry["id"])
        self.keys[entry["id"]] = entry["key"]
        return entry["id"]

    def knight(self, jouster_id):
        return self.host.using(self.keys[jouster_id])

    def facts(self):
        return self.host.using(None).get(f"/tourneys/{self.code}")

    def bouts(self, state=None):
        return [bout for bout in self.facts()["bouts"] if state in (None, bout["state"])]

    def bout(self, bout):
        return self.host.using(None).get(f"/bouts/{bout['id']}")

    def on(self, bout, verb, **fields):
        return self.host.post(f"/bouts/{bout['id']}/{verb}", **fields)

    def call(self, bout=None):
        """The first ready bout, unless one is given."""
        bout = bout or self.bouts("ready")[0]
        self.on(bout, "call")
        return self.bout(bout)

    def seal(self, bout, side, ploy, number=None):
        number = number or self.bout(bout)["pass"]
        return self.knight(bout[side]).post(f"/bouts/{bout['id']}/ploy", pass_=number, ploy=ploy)

    def ride(self, bout, a="shield", b="helm"):
        number = self.bout(bout)["pass"]
        self.seal(bout, "a", a, number)
        self.seal(bout, "b", b, number)
        return self.bout(bout)

    def ride_out(self, bout):
        while (now := self.bout(bout))["state"] == "live":
            if now["offer"]:
                self.knight(now[now["offer"]["side"]]).post(f"/bouts/{now['id']}/reroll", spend=True)
            else:
                self.ride(now)
        return now

    def say(self, bout, side, text):
        now = self.bout(bout)
        return self.knight(now[side]).post(f"/bouts/{now['id']}/line", exchange=now["exchange"], text=text)

    def favour(self, jouster_id, giver="Lady Anne", description="a ribbon"):
        token = self.do("favours", giver=giver)
        self.host.using(token["key"]).post(f"/favours/{token['id']}/offer", description=description, jouster=jouster_id)
        self.knight(jouster_id).post(f"/favours/{token['id']}/accept")
        return token

    def rule_out(self):
        """Every bout goes to the earlier entry."""
        while ready := self.bouts("ready"):
            for bout in ready:
                self.on(bout, "result", winner=min(bout["a"], bout["b"], key=self.ids.index))
