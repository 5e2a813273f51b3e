"""The ASGI application. `tiltyard serve` runs it fastest, but plain daphne can too."""

import asyncio
import os

import django
from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI  # type: ignore[import-untyped]

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tourney_site.settings")
if not apps.ready:
    django.setup(set_prefix=False)

from tilts import live
from tilts.access import rates
from tilts.access.priority import Priority
from tilts.callers import Receive, Scope, caller_of
from tilts.live.audience import Send
from tilts.live.routing import application as sockets
from tourney_site import assets
from tourney_site.handler import OneHopHandler
from tourney_site.proxy import as_forwarded

assets.collect()
# Made before any thread runs, since `limits` fails if another thread is half way through importing redis.
rates.limiter(settings.REDIS_URL)
pages = ServeStaticASGI(
    OneHopHandler(),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    immutable_file_test=lambda path, url: True,
    mimetypes={".webmanifest": "application/manifest+json"},
)
# Strangers pass a few at a time, so that each round of the event loop stays short for a ploy.
_turnstile = asyncio.Semaphore(4)
_static_files = asyncio.Semaphore(4)  # each holds a file and a thread while it is sent


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    live.start()
    scope = as_forwarded(scope)
    if scope["type"] == "http" and scope["path"] in pages.files:
        async with _static_files:
            await asyncio.sleep(0)
            await pages(scope, receive, send)
        return
    if (await caller_of(scope)).priority < Priority.SEATED:
        async with _turnstile:
            await asyncio.sleep(0)
    door = sockets if scope["type"] == "websocket" else pages
    await door(scope, receive, send)
