"""Those who come to the doors: a browser with no JavaScript, and a socket, both in this process."""

import asyncio
import json
import queue
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlencode

from django.apps import apps
from django.test import Client

from tilts.live import hub
from tilts.live.routing import application

PASSWORD = "a lance of ash"
PATIENCE = 30


@dataclass
class Form:
    action: str | None
    values: dict = field(default_factory=dict)  # what a browser would send
    buttons: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.tags, self.text = [], [], ""
        self._form = self._select = self._area = None
        self.feed(html if isinstance(html, str) else html.content.decode())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags.append((tag, given))
        name, value = given.get("name"), given.get("value") or ""
        if tag == "form":
            self.forms.append(form := Form(given.get("action")))
            self._form = form
        elif self._form is None or "disabled" in given:
            return
        elif tag == "option" and self._select and ("selected" in given or self._select not in self._form.values):
            self._form.values[self._select] = [value]
        elif tag == "select":
            self._select = name
        elif tag == "textarea":
            self._area, self._form.values[name] = name, [""]
        elif tag == "button" and name:
            self._form.buttons.append((name, value))
        elif tag == "input" and name and ("checked" in given or given.get("type") not in ("checkbox", "radio", "file")):
            self._form.values.setdefault(name, []).append(value)

    def handle_endtag(self, tag):
        self._form, self._area = None if tag == "form" else self._form, None

    def handle_data(self, data):
        self.text += data
        if self._area:
            self._form.values[self._area][0] += data

    def form(self, mark):
        """The first that has a field or button of this name, or that gives this command."""
        for form in self.forms:
            commands = [value.partition("?")[0] for value in form.values.get("do", [])]
            if mark in (*form.values, *dict(form.buttons), *commands):
                return form
        raise AssertionError(f"No form has {mark!r}.")

    def order(self, start):
        """The command that a button carries."""
        return next(a["value"] for _, a in self.tags if a.get("name") == "do" and a["value"].startswith(start))


class Browser(Client):
    def __init__(self, address="127.0.0.1"):
        super().__init__(enforce_csrf_checks=True, REMOTE_ADDR=address)

    @classmethod
    def of_host(cls, api):
        browser = cls()
        browser.force_login(api.user)
        return browser

    @classmethod
    def by_link(cls, key):
        browser = cls()
        assert browser.send(f"/k/{key}/").status_code == 302
        return browser

    def send(self, path, fields=(), headers=None):
        """Posts these fields, and a good CSRF token."""
        if "csrftoken" not in self.cookies:
            self.cookies["csrftoken"] = "t" * 32
        form = {"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **dict(fields)}
        if any(hasattr(value, "read") for value in form.values()):
            return self.post(path, form, headers=headers)
        return self.post(path, urlencode(form, doseq=True), "application/x-www-form-urlencoded", headers=headers)

    def fill(self, page, mark, /, **typed):
        """Sends a form as it was served, CSRF token and all, but for what is typed. A page is a path or a response."""
        response = self.get(page) if isinstance(page, str) else page
        form = Page(response).form(mark)
        return self.post(form.action or response.wsgi_request.get_full_path(), form.values | typed)

    def log_in(self, name, password=PASSWORD):
        return self.send("/login/", {"name": name, "password": password})

    @property
    def cookie(self):
        return "; ".join(f"{name}={morsel.coded_value}" for name, morsel in self.cookies.items())


class ClosedError(Exception):
    pass


async def _onlookers_served():
    while any(each._owed for each in hub._hubs.values()):
        await asyncio.sleep(0.001)


class Socket:
    """On the real ASGI application, whose loop runs in another thread."""

    def __init__(self, loop, path, address="127.0.0.1", **headers):
        self.loop, self.sent, self.received = loop, asyncio.Queue(), queue.Queue()
        named = [(name.encode(), value.encode("latin-1")) for name, value in {"host": "testserver", **headers}.items()]
        scope = {"type": "websocket", "path": path, "headers": named, "client": [address, 1]}
        self.put({"type": "websocket.connect"})
        self.life = asyncio.run_coroutine_threadsafe(application(scope, self.sent.get, self._deliver), loop)
        self.life.add_done_callback(lambda _: self.received.put({"type": "websocket.close"}))
        self.handshake = self.received.get(timeout=PATIENCE)
        self.is_open = self.handshake["type"] == "websocket.accept"
        self.greeting = self.frame() if self.is_open else None

    async def _deliver(self, message):
        self.received.put(message)

    def put(self, message):
        self.loop.call_soon_threadsafe(self.sent.put_nowait, message)

    def say(self, message):
        self.put({"type": "websocket.receive", "text": message if isinstance(message, str) else json.dumps(message)})

    def frame(self):
        message = self.received.get(timeout=PATIENCE)
        if message["type"] == "websocket.close":
            raise ClosedError(message.get("code"))
        return json.loads(message["text"])

    def until(self, wanted):
        """Every frame up to the first that is wanted."""
        frames = [self.frame()]
        while not wanted(frames[-1]):
            frames.append(self.frame())
        return frames

    def ask(self, message):
        self.say(message)
        return self.until(lambda frame: "ref" in frame or "pong" in frame)[-1]

    def drain(self):
        asyncio.run_coroutine_threadsafe(_onlookers_served(), self.loop).result(PATIENCE)
        self.say({"ping": 1})
        return self.until(lambda frame: "pong" in frame)[:-1]

    def closing_code(self):
        try:
            self.until(lambda frame: False)
        except ClosedError as closed:
            return closed.args[0]

    def leave(self):
        """Raises whatever the application raised."""
        self.put({"type": "websocket.disconnect"})
        self.life.result(PATIENCE)


def stored():
    """Every row of the product's own tables."""
    models = apps.get_app_config("tilts").get_models()
    return {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}
