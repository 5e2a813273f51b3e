"""A Discord on 127.0.0.1 that keeps one channel, enforces the documented limits, and fails when told to."""

import email
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

WEBHOOK_ID = "123456789012345678"
TOKEN = "s3cret-Token_" + "x" * 55
WEBHOOK = f"https://discord.com/api/webhooks/{WEBHOOK_ID}/{TOKEN}"
LIMITS = ((5, 2), (30, 60))  # calls, in so many seconds
THREAD_ID = "777777777777777777"
_PATH = re.compile(r"/api/v10/webhooks/(\d+)/([\w-]+)(?:/messages/(\d+))?")


@dataclass
class Message:
    id: str
    versions: list
    thread: str | None
    files: list
    times: list = field(default_factory=list)

    @property
    def text(self):
        return self.versions[-1]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def error(status, code, **more):
    return status, {"code": code, "message": "No.", **more}


class Discord:
    def __init__(self, clock=time.time):
        self.clock = clock
        self.webhooks = {WEBHOOK_ID: TOKEN}
        self.messages = []
        self.pinged = []  # (whom, the message's text)
        self.calls = []  # when each was let through
        self.refusals = []  # the status of each that was not
        self.faults = []  # for the next calls: an answer, "hang up", or "lose the answer"
        self.is_down = False
        self.is_forum = False
        self.blocked_word = None
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.discord = self
        self.api = f"http://127.0.0.1:{self._server.server_port}/api"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *failure):
        self._server.shutdown()
        self._server.server_close()

    @property
    def texts(self):
        return [message.text for message in self.messages]

    def having(self, words):
        return [message for message in self.messages if words in message.text]

    def allowance(self):
        """The headers that tell how much of the shorter limit is left."""
        most, seconds = LIMITS[0]
        since = self.clock() - seconds
        recent = [moment for moment in self.calls if moment > since]
        return {
            "X-RateLimit-Remaining": most - len(recent),
            "X-RateLimit-Reset-After": min(recent, default=since) - since,
        }

    def answer(self, address, body, files):
        with self._lock:
            fault = self.faults.pop(0) if self.faults else None
            if self.is_down or fault == "hang up":
                return None
            status, answer = fault if isinstance(fault, tuple) else self._decide(address, body, files)
            if status != 200:
                self.refusals.append(status)
            return None if fault == "lose the answer" else (status, answer)

    def _decide(self, address, body, files):
        webhook_id, token, message_id = _PATH.fullmatch(address.path).groups()
        query = dict(parse_qsl(address.query))
        if webhook_id not in self.webhooks:
            return error(404, 10015)
        if token != self.webhooks[webhook_id]:
            return error(401, 50027)
        now = self.clock()
        for most, seconds in LIMITS:
            if len(self.calls) >= most and self.calls[-most] > now - seconds:
                return error(429, 0, retry_after=self.calls[-most] + seconds - now)
        self.calls.append(now)
        text = body.get("content") or ""
        if not 0 < len(text.strip().encode("utf-16-le")) // 2 <= 2000 or len(body.get("thread_name", "")) > 100:
            return error(400, 50035)
        if self.blocked_word and self.blocked_word in text:
            return error(400, 200000)
        return self._edit(message_id, query, body) if message_id else self._post(query, body, files)

    def _post(self, query, body, files):
        assert query["wait"] in ("1", "true")
        thread = THREAD_ID if "thread_name" in body else query.get("thread_id")
        if self.is_forum and not thread:
            return error(400, 220001)
        self.messages.append(Message(str(10**17 + len(self.calls)), [], thread, files))
        return self._write(self.messages[-1], body)

    def _edit(self, message_id, query, body):
        for message in self.messages:
            if (message.id, message.thread) == (message_id, query.get("thread_id")):
                if body.get("attachments") == []:
                    message.files = []
                return self._write(message, body)
        return error(404, 10008)

    def _write(self, message, body):
        text = body["content"]
        message.versions.append(text)
        message.times.append(self.clock())
        allowed = body.get("allowed_mentions", {"parse": ["users", "roles", "everyone"]})
        for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>"), ("everyone", "@(everyone|here)")):
            for whom in re.findall(pattern, text):
                if kind in allowed.get("parse", []) or whom in map(str, allowed.get(kind, [])):
                    self.pinged.append((whom, text))
        author = {"id": WEBHOOK_ID, "username": "Herald", "discriminator": "0000", "avatar": None}
        return 200, {
            "id": message.id,
            "channel_id": message.thread or "1",
            "type": 0,
            "content": text,
            "author": author,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        answer = self.server.discord.answer(urlsplit(self.path), *self._read())
        if answer is None:
            return
        status, body = answer
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
        for name, value in self.server.discord.allowance().items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    do_PATCH = do_POST  # noqa: N815

    def _read(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers.get_content_type() == "application/json":
            return json.loads(data), []
        form = email.message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + data)
        payload, *files = (part.get_payload(decode=True) for part in form.get_payload())
        return json.loads(payload), files

    def log_message(self, *said):
        pass
