"""Requests for the login page, through our handler and every middleware."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest
from django.core.signals import request_started
from django.http import FileResponse

from tests.doors.company import routes
from tourney_site.handler import PICTURE_ENDINGS, SLOW_ENDINGS, OneHopHandler
from tourney_site.proxy import as_forwarded

pytestmark = pytest.mark.django_db


def ask(method="GET", path="/login/", chunks=(b"",), peer="127.0.0.1", **headers):
    pairs = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": method, "path": path, "client": [peer, 1], "headers": pairs}
    incoming = [{"type": "http.request", "body": chunk, "more_body": True} for chunk in chunks]
    incoming[-1]["more_body"] = False
    sent = []

    async def receive():
        return incoming.pop(0)

    async def send(message):
        sent.append(message)

    asyncio.run(OneHopHandler()(as_forwarded(scope), receive, send))
    answered = {name.decode(): value.decode() for name, value in sent[0]["headers"]}
    body = b"".join(message.get("body", b"") for message in sent[1:])
    return SimpleNamespace(status=sent[0]["status"], headers=answered, text=body.decode())


def submit(host, origin):
    """The cookie that a form sets, and the answer to posting it."""
    given = ask(host=host).headers["Set-Cookie"]
    cookie = given.split(";")[0]
    return given, ask("POST", "/logout/", host=host, origin=origin, cookie=cookie, x_csrftoken=cookie.split("=")[1])


@pytest.fixture
def behind_a_proxy(settings):
    settings.PUBLIC_URL = "https://example.org"
    settings.CSRF_TRUSTED_ORIGINS = [settings.PUBLIC_URL]
    settings.CSRF_COOKIE_SECURE = settings.SECURE_SSL_REDIRECT = True
    settings.SECURE_SSL_HOST = "example.org"


def test_pages_carry_a_strict_policy_that_allows_their_own_socket():
    headers = ask(host="192.168.1.9:8000").headers
    policy = set(headers["Content-Security-Policy"].split("; "))
    assert {"default-src 'self'", "frame-ancestors 'none'", "connect-src 'self' ws://192.168.1.9:8000"} <= policy
    assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("who", "body", "thread"),
    [
        ("jouster", b"ploy=helm", "work"),
        ("jouster", b"password=x", "public"),
        ("host", b"do=call", "staff"),
        ("host", b"x" * 99_999, "run_slow"),
        ("stranger", b"", "public"),
        ("stranger", b"password=x", "public"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_requests_thread_depends_on_who_asks_and_how_slow_it_looks(host, who, body, thread):
    def note(**request):
        threads.append(threading.current_thread().name)

    night, threads = host.tourney(2, start=True), []
    key = {"host": host.key, "jouster": night.keys[night.ids[0]], "stranger": ""}[who]
    request_started.connect(note)  # weakly, so that it ends with this test
    ask(chunks=[body], host="localhost", authorization=f"Bearer {key}")
    assert threads[0].startswith(thread)


def test_a_file_is_sent_whole_and_closed(tmp_path, monkeypatch):
    text = "".join(map(str, range(50_000)))
    (tmp_path / "backup").write_text(text)
    with (tmp_path / "backup").open("rb") as file:
        monkeypatch.setattr(OneHopHandler, "get_response", lambda self, request: FileResponse(file))
        answer = ask(host="localhost")
        assert file.closed
    assert (answer.text, answer.headers["Content-Length"]) == (text, str(len(text)))


def test_a_large_body_is_refused_under_plain_daphne_too():
    answer = ask("POST", chunks=[b"x" * 2**20] * 7, host="localhost")
    assert answer.status == 413
    assert "1 MB" in json.loads(answer.text)["detail"]


@pytest.mark.usefixtures("behind_a_proxy")
@pytest.mark.parametrize(
    ("host", "origin", "secure"),
    [
        ("example.org", "https://example.org", True),
        ("127.0.0.1:8000", "https://example.org", True),
        ("127.0.0.1:8000", "http://127.0.0.1:8000", True),
        ("localhost:8000", "http://localhost:8000", False),
    ],
)
def test_forms_work_through_the_proxy_and_at_the_machine(host, origin, secure):
    cookie, answer = submit(host, origin)
    assert answer.status == 302
    assert ("Secure" in cookie) == secure


@pytest.mark.usefixtures("behind_a_proxy")
def test_plain_http_from_elsewhere_is_sent_to_the_public_address():
    assert ask(host="192.168.1.9:8000", peer="192.168.1.5").headers["Location"] == "https://example.org/login/"
    assert ask(host="example.org", x_forwarded_proto="http").headers["Location"] == "https://example.org/login/"


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/t/NOSUCH/draw.png", "/t/NOSUCH/keepsake.html", "/api/v1/tourneys/NOSUCH/keepsake"])
def test_those_who_wait_for_a_picture_take_no_thread_that_a_page_needs(host, path):
    def note(**request):
        threads.append(threading.current_thread().name)

    threads = []
    request_started.connect(note)
    ask(path=path, host="localhost")
    ask(path=path, host="localhost", authorization=f"Bearer {host.key}")
    assert threads == ["pictures_0"] * 2


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("path", ["/t/NOSUCH/delete/", "/api/v1/tourneys/NOSUCH/delete"])
def test_deleting_a_tourney_is_slow_work_at_either_door(host, path):
    def note(**request):
        threads.append(threading.current_thread().name)

    threads = []
    request_started.connect(note)
    ask("POST", path, host="localhost", authorization=f"Bearer {host.key}")
    assert threads[0].startswith("run_slow")


def test_each_path_that_is_spelt_out_for_the_handler_is_still_a_route(settings):
    """It chooses a thread and a limit before any address is resolved, so it cannot use their names."""
    known = routes()
    assert set(settings.ARCHIVE_PATHS) <= set(known)
    for ending in (*SLOW_ENDINGS, *PICTURE_ENDINGS):
        assert any(route.endswith(ending) for route in known), ending
