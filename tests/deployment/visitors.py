"""A websocket and a browser's cookie jar, for tests that need no browser."""

import json
import time
from contextlib import contextmanager
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from websockets.sync.client import connect

from tests.deployment.programs import PATIENCE

PASSWORD = "lances at dawn"


class Viewer:
    def __init__(self, socket):
        self.socket = socket
        self.greeting = self.hears(lambda frame: frame.get("whole"))

    def hears(self, wanted):
        """The next frame that is wanted."""
        deadline = time.monotonic() + PATIENCE
        while not wanted(frame := json.loads(self.socket.recv(deadline - time.monotonic()))):
            pass
        return frame

    def sees(self, text):
        return self.hears(lambda frame: any(text in html for html in frame.get("put", {}).values()))

    def say(self, **message):
        self.socket.send(json.dumps(message))

    def order(self, command, subject, **fields):
        self.say(do=command, id=subject, ref=1, **fields)
        return self.hears(lambda frame: "ref" in frame)

    def seal(self, bout, ploy):
        return self.order("bouts.ploy", bout["id"], **{"pass": bout["pass"], "ploy": ploy})


@contextmanager
def viewing(site, night, jouster=None, origin=None):
    """The crowd's socket, or that jouster's. The site is a server or nginx."""
    path = f"/t/{night.code}/ride/socket/" if jouster else f"/ws/t/{night.code}/"
    with connect(
        site.url.replace("http", "ws", 1) + path,
        ssl=getattr(site, "tls", None),
        origin=origin,
        additional_headers={"Cookie": f"jouster={night.keys[jouster]}"} if jouster else {},
        proxy=None,
        open_timeout=PATIENCE,
        max_queue=None,
    ) as socket:
        yield Viewer(socket)


class Visitor:
    def __init__(self, site):
        self.site, self.cookies = site, SimpleCookie()

    def ask(self, path, *request, **headers):
        jar = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        answer = self.site.ask(path, *request, Cookie=jar, **headers)
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return answer

    def post(self, path, origin=None, **fields):
        self.ask("/login/")
        form = urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **fields})
        origin = origin or getattr(self.site, "public_url", self.site.url)
        return self.ask(path, "POST", form, Content_Type="application/x-www-form-urlencoded", Origin=origin)


def logged_in(site, host):
    """It uses up the host's link, and sets their password."""
    visitor = Visitor(site)
    assert visitor.post(host.link, password=PASSWORD).status == 302
    return visitor
