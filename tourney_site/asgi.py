"""The ASGI application. `tiltyard serve` runs it fastest, but plain daphne can too."""

import os

import django
from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI  # type: ignore[import-untyped]

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tourney_site.settings")
if not apps.ready:
    django.setup(set_prefix=False)

from tilts import live
from tilts.live.routing import application as sockets
from tourney_site import assets
from tourney_site.handler import OneHopHandler, Receive, Scope, Send
from tourney_site.proxy import as_forwarded

assets.collect()
pages = ServeStaticASGI(
    OneHopHandler(),
    root=settings.STATIC_ROOT,
    prefix=settings.STATIC_URL,
    immutable_file_test=lambda path, url: True,
    mimetypes={".webmanifest": "application/manifest+json"},
)


async def application(scope: Scope, receive: Receive, send: Send) -> None:
    live.start()
    door = sockets if scope["type"] == "websocket" else pages
    await door(as_forwarded(scope), receive, send)
