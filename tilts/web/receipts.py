"""A form that is sent twice acts once: the second sending is given the answer to the first, cookies and all.

Django masks the CSRF token afresh each time that it prints one, so the token names one copy of one form.
A page that sends the same copy again on purpose says so with a new `once` field.
"""

import hashlib
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from http.cookies import SimpleCookie
from typing import NamedTuple

from django.conf import settings
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH, rotate_token
from django.urls import is_valid_path
from django.utils.crypto import salted_hmac

from tilts.access.actors import COOKIES
from tilts.access.sessions import SessionStore

logger = logging.getLogger(__name__)

KEPT_SECONDS = 30 * 60
LONGEST_ACT_SECONDS = 60
_TOKEN = "csrfmiddlewaretoken"
_NAMING_FIELDS = (_TOKEN, "once")
_SIGN_UPS = ("join", "favour")
_LANDING_HEADERS = ("Location", "HX-Redirect")
_local = LocMemCache("receipts", {"OPTIONS": {"MAX_ENTRIES": 5000}})


class Receipt(NamedTuple):
    said: str  # a digest of the form
    browser: str
    status: int
    headers: dict[str, str]
    content: bytes
    cookies: SimpleCookie
    session: str | None  # the one that the form logged in


@cache
def _shared(url: str) -> BaseCache:
    return RedisCache(url, {"OPTIONS": {"socket_timeout": 1, "socket_connect_timeout": 1}})


def _digest(*parts: object) -> str:
    return salted_hmac("tiltyard.receipt", ascii(parts), algorithm="sha256").hexdigest()


def _browser(request: HttpRequest) -> str:
    return _digest(request.COOKIES.get(settings.CSRF_COOKIE_NAME))


def _name(request: HttpRequest) -> str:
    page = is_valid_path(request.path_info)
    if page and page.url_name in _SIGN_UPS:
        # Until its key has reached a browser, even a fresh copy of the form is the same sign-up.
        return _digest(request.path, _browser(request), [request.COOKIES.get(name) for name in COOKIES.values()])
    return _digest([request.POST.get(name) for name in _NAMING_FIELDS])


def _said(request: HttpRequest) -> str:
    fields = [(name, values) for name, values in request.POST.lists() if name not in _NAMING_FIELDS]
    files = []
    for upload in request.FILES.values():
        files.append(hashlib.sha256(upload.read()).hexdigest())  # type: ignore[union-attr]
        upload.seek(0)  # type: ignore[union-attr]
    return _digest(request.get_full_path(), fields, files)


def _has_acted(request: HttpRequest, response: HttpResponse) -> bool:
    """A refusal changed nothing, and neither did a form that is answered with a page, such as a preview."""
    if response.status_code in (301, 307) or response.status_code >= 400:
        return False
    if any(header in response for header in _LANDING_HEADERS):
        return True
    is_page = response.status_code == 200 and response["Content-Type"].startswith("text/html")
    return "once" in request.POST and not is_page


def _receipt(request: HttpRequest, said: str, response: HttpResponse) -> Receipt:
    session = None
    if request.session.modified and not request.session.is_empty():
        request.session.save()
        session = request.session.session_key
    headers = dict(response.headers)
    return Receipt(said, _browser(request), response.status_code, headers, response.content, response.cookies, session)


def _replay(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    response = HttpResponse(status=receipt.status, headers=receipt.headers)
    if receipt.browser != _browser(request):
        return response  # logging in changes a browser's CSRF cookie, so this one has had the rest, or has no right
    response.content = receipt.content
    response.cookies = receipt.cookies
    if receipt.session and SessionStore().exists(receipt.session):
        request.session = SessionStore(receipt.session)
        request.session.modified = True
        rotate_token(request)
    return response


def _take_turn(name: str) -> BaseCache:
    """Waits for any other sending of this form to be answered, and gives the place where receipts are kept."""
    store = _shared(settings.REDIS_URL) if settings.REDIS_URL else _local
    while True:
        try:
            if store.add(f"turn:{name}", True, LONGEST_ACT_SECONDS):
                return store
        except _outages():
            logger.warning("Redis is not answering, so each process is keeping its own receipts.")
            store = _local
        time.sleep(0.02)


def _outages() -> tuple[type[Exception], ...]:
    if not settings.REDIS_URL:
        return ()
    from redis import RedisError  # installed only for a cluster

    return (RedisError,)


def answer_once(request: HttpRequest, respond: Callable[[HttpRequest], HttpResponse]) -> HttpResponse:
    if len(request.POST.get(_TOKEN, "")) != CSRF_TOKEN_LENGTH:
        return respond(request)
    name = _name(request)
    said = _said(request)
    store = _take_turn(name)
    try:
        with suppress(*_outages()):
            earlier: Receipt | None = store.get(name)
            if earlier and earlier.said == said:
                return _replay(request, earlier)
        response = respond(request)
        if _has_acted(request, response):
            with suppress(*_outages()):
                store.set(name, _receipt(request, said, response), KEPT_SECONDS)
        return response
    finally:
        with suppress(*_outages()):
            store.delete(f"turn:{name}")
