"""Serves an HTTP request in one hop to a worker thread, which is chosen by who is asking.

Django's own ASGI handler makes a thread and a database connection for each request, and hops for each middleware.
"""

import gc
from collections.abc import AsyncIterator
from functools import partial
from http import HTTPStatus
from io import BytesIO

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase, JsonResponse, StreamingHttpResponse

from tilts.access.priority import Priority
from tilts.callers import Job, Receive, Scope, caller_of
from tilts.live import polls
from tilts.live.audience import Send
from tilts.refusals import Refusal
from tourney_site import bodies

LARGEST_QUICK_BODY = 16 * 1024
PICTURE_ENDINGS = ("/champion.png", "/draw.png", "/keepsake", "/keepsake.html")
# The chronicle is slow only in the API, where it is not in parts.
SLOW_ENDINGS = ("/archive", "/archive.json", "/chronicle", "/delete", "/delete/")


class OneHopHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:  # type: ignore[override]
        response: HttpResponseBase
        caller = await caller_of(scope)
        try:
            body = await _read(scope, receive, caller.priority)
            answer = partial(caller.serve, _job(scope, body), lambda: self._respond_and_tidy(scope, body))
            response = await answer()
            if response.status_code == HTTPStatus.NO_CONTENT and await polls.wait_for_news(scope):
                response = await answer()
        except RequestAborted:
            return
        except Refusal as refusal:
            response = JsonResponse(refusal.body, status=refusal.status)
        await self.send_response(response, send)

    def _respond_and_tidy(self, scope: Scope, body: bytes) -> HttpResponseBase:
        response = self._respond(scope, body)
        if len(body) > LARGEST_QUICK_BODY:
            gc.collect(1)  # a refusal's traceback keeps copies of the body in a cycle, and collections are rare
        return response

    def _respond(self, scope: Scope, body: bytes) -> HttpResponseBase:
        signals.request_started.send(sender=type(self), scope=scope)
        request, refused = self.create_request(scope, BytesIO(body))
        response = refused if request is None else self.get_response(request)
        assert response is not None
        if isinstance(response, StreamingHttpResponse) and not response.is_async:
            # Read here, off the loop. Daphne would take it all into memory anyway, however slow the client.
            response.streaming_content = _one_by_one(list(response))
        response.close()  # sends request_finished in this thread; the content is already whole
        return response


async def _one_by_one(parts: list[bytes]) -> AsyncIterator[bytes]:
    parts.reverse()
    while parts:
        yield parts.pop()


async def _read(scope: Scope, receive: Receive, priority: Priority) -> bytes:
    body = BytesIO()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise RequestAborted
        body.write(message.get("body", b""))
        bodies.check_size(scope["method"], scope["path"], body.tell(), priority)
        if not message.get("more_body"):
            return body.getvalue()


def _job(scope: Scope, body: bytes) -> Job:
    """Archives, pictures, and forms with a password to hash, must not take the threads that ploys need."""
    if len(body) > LARGEST_QUICK_BODY or b"password" in body or scope["path"] in settings.ARCHIVE_PATHS:
        return Job.SLOW
    if scope["path"].endswith(SLOW_ENDINGS):
        return Job.SLOW
    if scope["path"].endswith(PICTURE_ENDINGS):
        return Job.PICTURE
    return Job.WRITE if scope["method"] == "POST" else Job.READ
